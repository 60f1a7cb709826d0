"""Whether a call has an argument of one of std's types, and so finds std's functions with no `using`."""

from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import NUMBERS
from translator.rewrite.passes.std_names import STD_NAMES
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.outline import Kind

_GIVE_NO_STD_TYPE = frozenset("data get c_str size length count empty".split())


def passes_std_type(context: Context, index: int) -> bool:
    """Return whether the arguments of a call, or their declarations, show such a type."""
    is_open = "std" in context.view.used_namespaces
    return any(
        ("std" in words or (is_open and not STD_NAMES.isdisjoint(words))) and not _is_number(words)
        for words in _argument_types(context, index)
    )


def may_pass_std_type(context: Context, index: int) -> bool:
    """Return whether a call in a project that names std has an argument that is not plainly of a built-in type."""
    return context.view.mentions(frozenset({"std"})) and not all(
        map(_is_number, _argument_types(context, index))
    )


def _is_number(words: frozenset[str]) -> bool:
    return "<" not in words and not NUMBERS.isdisjoint(words)


def _argument_types(context: Context, index: int) -> Iterator[frozenset[str]]:
    """Yield the words that give each name in the arguments its type. A method's call has no such lookup."""
    expressions, view, call = context.expressions, context.view, context.expressions.call(index)
    if not (call and expressions.is_unqualified(index) and context.syntax.is_used(index)):
        return
    scopes = view.expand(context.syntax.scope_at(index))
    members = (one for one in view.declarations(context.texts[index]) if one.is_member)
    is_method = any(
        "friend" not in one.words and one.scope[-1:] and one.scope[-1] in scopes for one in members
    )
    if not (is_method or context.names.is_local(index) or expressions.is_pasted(index)):
        yield from _types(context, range(call.opener, call.closer))


def _types(context: Context, run: range) -> Iterator[frozenset[str]]:
    texts, view = context.texts, context.view
    for at in run:
        if not texts[at].isidentifier() or texts[at + 1] == "[" or texts[at - 1] == "::":
            continue
        if context.expressions.member_of(at) in _GIVE_NO_STD_TYPE or texts[at] in _GIVE_NO_STD_TYPE:
            continue
        if texts[at] == "std":
            yield frozenset({"std", texts[at + 2]})
        elif local := _local(context, at):
            declaration, declarator = local[-1]
            yield view.expand(texts[declaration.specifiers.start : declaration.specifiers.stop])
            if "auto" in declaration.words and declarator.initializer.stop <= at:
                yield from _types(context, declarator.initializer)
        elif declared := view.declarations(texts[at]):
            yield from (view.expand(one.words) for one in declared if one.kind is not Kind.MACRO)
        elif context.syntax.macro_at(at):
            yield frozenset()


def _local(context: Context, index: int) -> list[tuple[Declaration, Declarator]]:
    """Return the declarations of a name that come before this use in its function."""
    function = context.syntax.function_at(index) if context.expressions.is_unqualified(index) else None
    return context.syntax.declarations.of_name(
        context.texts[index], range(function.start if function else index, index)
    )
