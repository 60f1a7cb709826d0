"""Whether a function or an operator may change a variable that it is given, by the declared types.

void load(int n, Tile &tile);  load(n, tile);   ->   `tile` may change, and `n` may not
"""

from collections import defaultdict
from collections.abc import Iterator

from translator.analysis.facts import FunctionFact
from translator.analysis.project import View
from translator.rewrite.hazards.bodies import NUMBERS, Bodies
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.outline import Function

_REFERENCES = ("&", "&&")


def may_bind(bodies: Bodies, callee: int, opener: int, argument: int) -> bool:
    """Return whether a device function of the user's may take an argument by a reference that matters."""
    context, view = bodies.context, bodies.context.view
    name, arguments = context.texts[callee], context.syntax.brackets.arguments(opener) or []
    position = sum(run.stop <= argument for run in arguments)
    if "&" in view.expand(context.texts[callee + 1 : opener]):  # `f<int &>(x)`
        return True
    here = (f for f in view.functions(name) if f.path == view.path or "constexpr" in f.specifiers)
    for function in (*here, *bodies.graph.definitions(name)):
        macros = view.macro_names.intersection(function.parameter_types)  # Each may stand for several.
        for written in macros.union(_types_near(function, position, len(arguments))):
            if _is_writable_reference(view, written) or _converts_by_reference(view, written):
                return True
            if "&" in written and function.path != view.path and not _is_steady(bodies, function, argument):
                return True
    return False


def addressed_uses(bodies: Bodies, function: Function) -> Iterator[int]:
    """Yield the uses of each variable whose address a call surely gets. Types cannot show such a one to be uniform."""
    context, body = bodies.context, range(function.body or 0, function.end)
    for name in filter(is_word, set(context.texts[body.start : body.stop])):
        uses = defaultdict(list)
        for at in context.tokens.find_within(name, body):
            found = bodies.declaration_of(at)
            if found and _is_own(*found) and at < (context.syntax.declarations.scope_end(found[0]) or at):
                uses[found[1].name].append(at)
        for places in uses.values():
            yield from places if any(_gives_address(bodies, function, at) for at in places) else ()


def _is_own(declaration: Declaration, one: Declarator) -> bool:
    is_plain = not (one.is_pointer or one.is_reference or one.rank)
    return is_plain and declaration.words.isdisjoint(("__shared__", "static", "constexpr"))


def _gives_address(bodies: Bodies, function: Function, index: int) -> bool:
    """Return whether a variable stands as in `f(&x)`, in `f(x)` where `f` takes a reference, or in `Class x(a, b);`."""
    context, view, brackets = bodies.context, bodies.context.view, bodies.context.syntax.brackets
    if found := context.syntax.declarations.named_at(index):
        return len(brackets.arguments(index + 1) or ()) > 1 and (
            not found[0].words.isdisjoint(view.constructors | context.syntax.type_parameters(function))
        )
    if (last := context.expressions.callee_around(index)) is None:
        return False
    functions = bodies.graph.definitions(context.texts[context.expressions.template_start(last)])
    arguments = brackets.arguments(last + 1) or []
    if range(index, index + 1) not in arguments:
        return (
            bool(functions) and context.texts[index - 1] == "&" and range(index - 1, index + 1) in arguments
        )
    position = arguments.index(range(index, index + 1))
    return bool(functions) and all(
        len(one.parameter_types) == len(arguments)
        and _is_writable_reference(view, one.parameter_types[position])
        for one in functions
    )


def is_bound_by_operator(bodies: Bodies, operand: range) -> bool:
    """Return whether an operator of the user's may take an operand by a reference that it can write: `random >> n`."""
    texts, view = bodies.context.texts, bodies.context.view
    for beside, step, position in ((operand.stop, 1, -2), (operand.start - 1, -1, -1)):
        symbol = texts[beside] * (2 if texts[beside] == texts[beside + step] else 1)
        if symbol != "=" and (name := f"operator{symbol}") in bodies.graph.names:
            taken = (one for f in view.functions(name) for one in f.parameter_types[position:][:1])
            if any(_is_writable_reference(view, one) for one in taken):
                return True
    return False


def decays(bodies: Bodies, operand: range, rank: int) -> bool:
    """Return whether `v`, `v[i]` or `s.row` may be an array, which stands for its address. `rank` is the variable's."""
    context, last, subscripts = bodies.context, operand[-1], 0
    while context.texts[last] == "]":
        last, subscripts = context.syntax.brackets.partner[last] - 1, subscripts + 1
    if last == operand.start:
        return rank > subscripts
    return any(
        one.is_member and one.rank > subscripts for one in context.view.declarations(context.texts[last])
    )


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
    return "reference_wrapper" in words or (not words.isdisjoint(_REFERENCES) and not is_const)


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
