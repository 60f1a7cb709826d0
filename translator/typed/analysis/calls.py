"""The call graph, and the traits that a function takes from what it calls."""

from collections.abc import Iterable

from translator.cuda.intrinsics import Trait
from translator.typed.analysis.speculation import is_harmless
from translator.typed.ir import nodes as n
from translator.typed.ir import walk


def summarize(function: n.Function) -> None:
    """Update a function after its body was made or changed: callees, traits, and the spans of new nodes.

    Its callees must be up to date.
    """
    walk.inherit_spans(function)
    parts = walk.expressions(function.body)
    calls = [part for part in parts if type(part) in walk.CALLS]
    function.callees = list(dict.fromkeys(call.function for call in calls if isinstance(call, n.Call)))
    function.traits = walk.traits_of(calls)
    if any(map(walk.is_volatile, [part for part in parts if type(part) in walk.PLACES])):
        function.traits |= Trait.VARIES
    function.ops = walk.ops_of(calls) | ({function.implements} if function.implements else set())
    code = [statement for statement in function.body if not isinstance(statement, n.Comment)]
    function.is_harmless = (
        len(code) == 1 and isinstance(code[0], n.Return) and is_harmless(code[0].expression)
    )


def callees_first(roots: Iterable[n.Function]) -> list[n.Function]:
    """Return these functions and all that they call, each after its callees."""
    order: dict[n.Function, None] = {}
    _add_in_order(roots, order)
    return list(order)


def _add_in_order(functions: Iterable[n.Function], order: dict[n.Function, None]) -> None:
    for function in functions:
        if function not in order:
            _add_in_order(function.callees, order)
            order[function] = None
