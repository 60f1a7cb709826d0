"""The types in a template, other than its parameters, that may turn out to be vectors."""

from collections.abc import Iterator
from itertools import takewhile

from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.outline import Function, Kind


def aliases_in(context: Context, function: Function, types: set[str]) -> set[str]:
    """Return the names of a template that may stand for a dependent type: typedefs of its own and of its class."""
    if not types:
        return set()
    body, view = range(function.body or 0, function.end), context.view
    typedefs = (
        context.syntax.declarations.specified_by(at) for at in context.tokens.find_within("typedef", body)
    )
    names = {context.texts[one.name] for each in typedefs for one in each if not one.is_pointer}
    usings = context.tokens.find_within("using", body)
    for at in (at for at in usings if context.expressions.spells(at + 2, "=")):
        meaning = takewhile(";".__ne__, context.texts[at : body.stop])
        names.update(
            [] if "(*)" in "".join(meaning) else [context.texts[at + 1]]
        )  # It may get an overloaded name.
    if function.declared.scope:
        members = (
            one for word in set(context.texts[body.start : body.stop]) for one in view.declarations(word)
        )
        names.update(
            one.name
            for one in members
            if one.kind is Kind.TYPE and one.is_member and "typedef" in one.words and one.words & types
        )
    return names


def braces_after_typename(context: Context, function: Function) -> Iterator[tuple[int, str]]:
    """Yield where the braces of `typename V::type v{...}` or `typename V::type{...}` would open, with the type."""
    expressions, texts = context.expressions, context.texts
    for keyword in context.tokens.find_within("typename", range(function.body or 0, function.end)):
        last = expressions.template_end(expressions.qualified_end(keyword + 1))
        while texts[last + 1] == "::":
            last = expressions.template_end(last + 2 + (texts[last + 2] == "template"))
        type_ = context.syntax.text(range(keyword, last + 1))
        if texts[last + 1] == "{" and texts[keyword - 1] != "->":
            yield last + 1, type_
        for one in context.syntax.declarations.specified_by(keyword) if is_word(texts[last + 1]) else ():
            if one.initializer and one.name == one.run.start > last and not one.rank:
                yield one.initializer.start, f"decltype({texts[one.name]})"
