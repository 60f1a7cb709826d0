"""The variables whose address a call surely gets, of which the typed front end could only say that they vary."""

from collections import defaultdict
from collections.abc import Iterator

from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.references import is_writable_reference
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.outline import Function


def addressed_uses(bodies: Bodies, function: Function) -> Iterator[int]:
    """Yield the uses of each such variable of a function."""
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
        and is_writable_reference(view, one.parameter_types[position])
        for one in functions
    )
