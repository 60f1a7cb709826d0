"""Apply masks to all functions that hold a collective call, each after its callers."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from translator.targets.opencl.passes.hoisting import Scope
from translator.targets.opencl.passes.masks import Masking
from translator.targets.opencl.passes.uniformity import Uniformity
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_IS_ACTIVE = "active"
_MOST_ROUNDS = 32
"""After these, every variable is taken to vary. That is always safe, and else each might take a round."""


@dataclass
class _Callers:
    calls: list[tuple[n.Call, Scope | None]] = field(default_factory=list)
    varying: set[n.Variable] = field(default_factory=set)


def converge(kernels: list[n.Function], any_thread: n.Function) -> Mapping[n.Function, n.Refusal]:
    """Gives the functions that cannot be made to converge."""
    callers: dict[n.Function, _Callers] = defaultdict(_Callers)
    refused = {}
    for function in reversed(b.callees_first([any_thread, *kernels])):
        if n.Traits.COLLECTIVE not in function.traits:
            continue
        for (
            parameter
        ) in function.parameters:  # A compiler takes `restrict` to mean that no barrier changes it.
            parameter.qualifiers = tuple(word for word in parameter.qualifiers if word != "restrict")
        mask = _add_mask(function, callers[function].calls)
        if function.is_whole_group:
            _pass_mask_on(function, mask, callers)
            continue
        try:
            _mask(
                function, Masking(function, any_thread, Uniformity(callers[function].varying), mask), callers
            )
        except n.Refusal as refusal:
            refusal.place = refusal.place or function.place
            refused[function] = refusal
    return refused


def _add_mask(function: n.Function, calls: list[tuple[n.Call, Scope | None]]) -> n.Variable | None:
    if not any(scope for _, scope in calls):
        return None
    for call, scope in calls:
        call.operands.append(b.ref(scope.mask) if scope else b.number(1, t.BOOL))
    function.parameters.append(n.Variable("active", t.BOOL))
    return function.parameters[-1]


def _pass_mask_on(function: n.Function, mask: n.Variable | None, callers: dict[n.Function, _Callers]) -> None:
    def fill_in(part: n.Expr) -> n.Expr:
        if isinstance(part, n.Call) and part.function.is_whole_group:
            callers[part.function].calls.append((part, Scope(mask, None) if mask else None))
        if isinstance(part, n.Builtin) and part.name == _IS_ACTIVE:
            return b.ref(mask) if mask else b.number(1, t.BOOL)
        return part

    b.replace_expressions(function.body, fill_in)


def _mask(function: n.Function, masking: Masking, callers: dict[n.Function, _Callers]) -> None:
    known = masking.known
    known.escape(function)
    own = {
        *function.parameters,
        *(s.variable for s in b.statements(function.body) if isinstance(s, n.Declare)),
    }
    learned, rounds = None, count(1)
    while learned != (learned := (len(known.varying & own), len(masking.split_loops))):
        body = masking.run()
        if next(rounds) == _MOST_ROUNDS:
            known.varying |= own
    function.body = body
    if masking.root.is_partial or masking.hoisting.has_masks:
        for declared in masking.hoisting.cleared:
            if declared.expression is None and not isinstance(declared.variable.type, t.Array):
                declared.expression = b.zero(declared.variable.type)
    b.summarize(function)
    for call, scope in masking.hoisting.calls:
        callee = callers[call.function]
        callee.calls.append((call, scope))
        pairs = zip(call.function.parameters, call.operands, strict=True)
        callee.varying.update(parameter for parameter, argument in pairs if known.varies(argument))
