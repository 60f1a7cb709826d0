"""Whether a function may change a variable that it is given, by the types of its parameters.

void load(int n, Tile &tile);  load(n, tile);   ->   `tile` may change, and `n` may not
"""

from translator.analysis.facts import FunctionFact
from translator.analysis.project import View
from translator.rewrite.hazards.bodies import NUMBERS, Bodies

_REFERENCES = ("&", "&&")


def may_bind(bodies: Bodies, callee: int, opener: int, argument: int) -> bool:
    """Return whether a device function of the user's may take an argument by a reference that matters."""
    context, view = bodies.context, bodies.context.view
    name, arguments = context.texts[callee], context.syntax.brackets.arguments(opener) or []
    position = sum(run.stop <= argument for run in arguments)
    if context.tokens.has_within("&", range(callee, opener)):  # `f<int &>(x)`
        return True
    here = (function for function in view.functions(name) if function.path == view.path)
    for function in (*here, *bodies.graph.definitions(name)):
        for written in _types_near(function, position, len(arguments)):
            if _is_writable_reference(view, written) or _converts_by_reference(view, written):
                return True
            if "&" in written and function.path != view.path and not _is_steady(bodies, function, argument):
                return True
    return False


def _types_near(function: FunctionFact, position: int, count: int) -> tuple[str, ...]:
    """Return the parameters that an argument may be for. Where the counts differ, a macro or `#if` may shift it."""
    types = function.parameter_types
    if "..." in function.parameter_list:
        first_pack = next((at for at, written in enumerate(types) if "..." in written), len(types))
        count = len(types) if position < first_pack else count
    spare = len(types) - count
    return types[max(position + min(spare, 0), 0) : position + max(spare, 0) + 1]


def _is_writable_reference(view: View, written: str) -> bool:
    words = view.expand(written.split())
    is_const = "&" in written and (written.startswith("const ") or "const &" in written) and "*" not in words
    return not words.isdisjoint(_REFERENCES) and not is_const


def _converts_by_reference(view: View, written: str) -> bool:
    """Return whether a type is a class with a constructor such as `Ref(int &)`."""
    return any(
        name not in taken.split() and _is_writable_reference(view, taken)
        for name in view.expand(written.split()) & view.constructors
        for constructor in view.functions(name)
        for taken in constructor.parameter_types[:1]
    )


def _is_steady(bodies: Bodies, function: FunctionFact, argument: int) -> bool:
    """Return whether a variable is a number that nothing assigns, so that a kept `const &` to it does no harm."""
    context, found = bodies.context, bodies.declaration_of(argument)
    around = context.syntax.function_at(argument)
    if not found or not around or not found[0].words <= NUMBERS or "const_cast" in function.words:
        return False
    uses = context.tokens.find_within(context.texts[argument], range(found[1].name + 1, around.end))
    return not any(context.expressions.is_assigned(context.expressions.selected(at)) for at in uses)
