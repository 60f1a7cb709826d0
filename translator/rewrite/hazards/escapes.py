"""The uses of a variable that let other code, or another name, change it or see it change.

void load(int n, const Size &size, Tile &tile);   load(n, size, tile);
->   `tile` escapes, `n` does not, and `size` is lent: the body of `load` decides
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from translator.analysis.facts import FunctionFact
from translator.rewrite.hazards.bodies import NUMBERS, Bodies
from translator.rewrite.hazards.inert import is_built_in, is_inert_function
from translator.rewrite.hazards.operands import same_object
from translator.rewrite.hazards.references import (
    forms_references,
    is_const_reference,
    is_writable_reference,
    may_be_reference,
)
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import TYPE_KEYWORDS


class Loan(NamedTuple):
    """A parameter that is a `const &`, or whose type may be a reference."""

    path: str
    name: str
    parameter_list: str
    position: int


Way = Loan | None
"""A way out of a function. None is one that cannot be followed."""


def ways_out(bodies: Bodies, operand: range) -> Iterator[Way]:
    """Yield each way by which a reference or a pointer to an operand may come about."""
    context, texts, expressions = bodies.context, bodies.context.texts, bodies.context.expressions
    for run in same_object(bodies, operand):
        is_written = run != operand and texts[run.stop] not in ("++", "--") and expressions.is_assigned(run)
        if is_written or expressions.is_addressed(run.start):
            yield None
        yield from _to_operators(bodies, run)
        before, opener = texts[run.start - 1], context.syntax.brackets.enclosing(run.start)
        if before in ("=", ":") and (declaration := context.syntax.declarations.at(run.start)):
            for one in (one for one in declaration.declarators if one.initializer.start == run.start):
                if (one.is_reference and texts[run.stop] != "?") or one.initializer.stop == run.stop:
                    yield from _to_variable(bodies, declaration, one)
        elif before == "return" and texts[run.stop] == ";":
            yield from _to_result(bodies, run.start)
        elif opener is not None and before in "(,{" and texts[run.stop] in ",)}":
            yield from _to_receiver(bodies, opener, run.start)


def _to_variable(bodies: Bodies, declaration: Declaration, one: Declarator) -> Iterator[Way]:
    if one.is_reference or (
        not one.is_pointer and may_be_reference(bodies.context, declaration.words, one.name)
    ):
        yield None
    elif not one.is_pointer:
        yield from _to_constructors(bodies, declaration.words)


def _to_result(bodies: Bodies, index: int) -> Iterator[Way]:
    """A function's caller follows a reference that it returns. Nothing follows a lambda's."""
    context, function = bodies.context, bodies.context.syntax.function_at(index)
    for one in context.syntax.lambdas_within(range(function.start, function.end)) if function else ():
        head = context.texts[one.run.start : one.body.start]
        if index in one.body and "->" in head and may_be_reference(context, head[head.index("->") :], index):
            yield None
    yield from _to_constructors(bodies, function.declared.specifiers if function else ())


def _to_constructors(bodies: Bodies, words: Iterable[str]) -> Iterator[Way]:
    """Yield the ways through a conversion to a class with a constructor such as `Ref(int &)`."""
    view = bodies.context.view
    for name in view.expand(words) & view.constructors:
        for one in view.functions(name):
            if one.parameter_types and name not in one.parameter_types[0].split():
                yield from _to_parameter(bodies, one, 0)


def _to_receiver(bodies: Bodies, opener: int, argument: int) -> Iterator[Way]:
    """Yield the ways through an item of a call or of a braced list."""
    context, view = bodies.context, bodies.context.view
    callee = context.expressions.template_start(opener - 1)
    name, function = context.texts[callee], context.syntax.function_at(argument)
    if (declared := context.syntax.declarations.named_at(callee)) is not None:
        yield from [None] if any(map(view.is_class, declared[0].words)) else _to_variable(bodies, *declared)
    elif name in ("(", ",", "{", "=", "return") and context.texts[opener] == "{":
        yield from _to_unnamed_class(bodies, opener)
    elif not is_word(name) or view.is_macro(name):
        yield from [None] * (name in (")", "}") and bodies.object_type(callee) is not None)
    elif function and function.parameters < callee < (function.body or 0) and name not in bodies.graph.names:
        members = [word for one in view.declarations(name) for word in one.words]  # `: size(n)`
        yield from [None] if forms_references(view) or not members else _to_constructors(bodies, members)
    elif _is_local(bodies, callee) or (name == "swap" and context.expressions.follows(callee, "std", "::")):
        yield None  # Whatever functions of the user's have that name.
    elif name not in bodies.graph.names:
        yield from [None] * (not is_built_in(context, name))
    elif not is_inert_function(bodies.graph, name):
        yield from _to_function(bodies, callee, opener, argument)


def _is_local(bodies: Bodies, callee: int) -> bool:
    found, function = bodies.declaration_of(callee), bodies.context.syntax.function_at(callee)
    return found is not None and function is not None and found[1].name != function.declared.index


def _to_unnamed_class(bodies: Bodies, opener: int) -> Iterator[Way]:
    """Yield the ways through the braces of `f({n})`, `Ref r = {n}` or `return {n}`."""
    context, view = bodies.context, bodies.context.view
    while context.texts[outer := context.syntax.brackets.enclosing(opener) or opener] == "{" and (
        outer != opener and context.texts[opener - 1] in "{,"
    ):
        opener = outer
    receivers = view.functions(context.expressions.callee_name_around(opener))
    words = {word for one in receivers for word in one.parameter_list.split()}
    if declaration := context.syntax.declarations.at(opener):
        words |= declaration.words
    elif context.texts[opener - 1] == "return" and (function := context.syntax.function_at(opener)):
        words |= function.declared.specifiers
    classes = set(filter(view.is_class, view.expand(words)))
    if classes and forms_references(view):
        yield None
    for one in (one for name in classes for one in view.functions(name)):
        for position in range(len(one.parameter_types)):
            yield from _to_parameter(bodies, one, position)


def _to_function(bodies: Bodies, callee: int, opener: int, argument: int) -> Iterator[Way]:
    context, view = bodies.context, bodies.context.view
    name, arguments = context.texts[callee], context.syntax.brackets.arguments(opener) or []
    position = sum(run.stop <= argument for run in arguments)
    if "&" in view.expand(context.texts[callee + 1 : opener]):  # `f<int &>(x)`
        yield None
    definitions = bodies.graph.definitions(name)
    for function in {*view.functions(name), *definitions}:
        is_on_host = not (function.scope or view.spaces(function.specifiers) - {"__host__"})
        if is_on_host and "constexpr" not in function.specifiers:
            continue
        macros = view.macro_names.intersection(function.parameter_types)  # Each may stand for several.
        if any(is_writable_reference(view, one) for one in macros):
            yield None
        is_deduced = callee + 1 == opener and not any(map(view.is_class, function.scope))
        for at in _positions_near(function, position, len(arguments)):
            yield from _to_parameter(bodies, function, at, is_deduced)
            yield from _to_constructors(bodies, function.parameter_types[at].split())


def _to_parameter(
    bodies: Bodies, function: FunctionFact, position: int, is_deduced: bool = False
) -> Iterator[Way]:
    """With `is_deduced`, the call gives no template arguments, so that a plain `T` is no reference."""
    view, written = bodies.context.view, function.parameter_types[position]
    if is_writable_reference(view, written):
        yield None
        return
    names = set(written.split()) - TYPE_KEYWORDS - NUMBERS
    is_value = "*" in written.rpartition(">")[2] or not names
    is_value |= is_deduced and len(names) == 1 and not view.declarations(*names)
    if is_const_reference(view, written) or (not is_value and forms_references(view)):
        if function.is_defined:
            yield Loan(function.path, function.name, function.parameter_list, position)
        elif not bodies.graph.definitions(function.name) and "default" not in function.words:
            yield None


def _to_operators(bodies: Bodies, operand: range) -> Iterator[Way]:
    """Yield the ways through an operator of the user's, as in `random >> n`."""
    texts, view = bodies.context.texts, bodies.context.view
    for beside, step, back in ((operand.stop, 1, 2), (operand.start - 1, -1, 1)):
        symbol = texts[beside] * (2 if texts[beside] == texts[beside + step] else 1)
        if (name := f"operator{symbol}") not in bodies.graph.names or (symbol == "=" and step == 1):
            continue
        other = beside + step * (1 + (symbol != texts[beside]))
        is_built_in_type = _is_number_or_pointer(bodies, operand)
        has_object = (
            not is_built_in_type or view.is_class(texts[other]) or bodies.object_type(other) is not None
        )
        for one in (one for one in view.functions(name) if len(one.parameter_types) >= back):
            written = one.parameter_types[position := len(one.parameter_types) - back]
            if symbol != "=" and is_writable_reference(view, written):
                yield None
            elif has_object and not (is_built_in_type and any(map(view.is_class, written.split()))):
                yield from _to_parameter(bodies, one, position, is_deduced=True)


def _is_number_or_pointer(bodies: Bodies, operand: range) -> bool:
    name = bodies.context.expressions.last_name(operand)
    types = [] if name is None else bodies.context.names.declared_types(name)
    return bool(types) and not any(words.isdisjoint(NUMBERS | {"void", "*"}) for words in types)


def _positions_near(function: FunctionFact, position: int, count: int) -> range:
    """Return the parameters that an argument may be for. Where the counts differ, a macro or `#if` may shift it."""
    types = function.parameter_types
    if "..." in function.parameter_list:
        first_pack = next((at for at, written in enumerate(types) if "..." in written), len(types))
        count = len(types) if position < first_pack else count
    spare = len(types) - count
    return range(len(types))[max(position + min(spare, 0), 0) : position + max(spare, 0) + 1]
