"""Find the function pointer parameter that a member function does nothing with but call."""

from typing import NamedTuple

from translator.source.tokens import is_word
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Function

_NO_TEMPLATE_HAS = frozenset({"template", "virtual", "friend", "override", "final"})


class Callback(NamedTuple):
    position: int
    parameter: range
    name: int
    calls: list[int]


def callback_of(syntax: FileSyntax, function: Function) -> Callback | None:
    """Return the one parameter `R (*name)(...)` of a function that is defined in its class and could be a template."""
    texts, expressions = syntax.texts, syntax.expressions
    if not function.body or not function.declared.is_member or function.is_structor:
        return None
    found = [
        Callback(
            position, run, at + 2, [*syntax.tokens.find_within(texts[at + 2], range(run.stop, function.end))]
        )
        for position, run in enumerate(syntax.brackets.arguments(function.parameters) or [])
        for at in run
        if texts[at] == "(" and texts[at + 1] == "*" and texts[at + 3 : at + 5] == [")", "("]
        if is_word(texts[at + 2]) and "=" not in texts[run.start : run.stop]
    ]
    if len(found) != 1 or not _NO_TEMPLATE_HAS.isdisjoint(texts[function.start : function.body]):
        return None
    is_in_class = any(b.is_class and b.opener < function.start < b.closer for b in syntax.outline.blocks)
    is_only_called = all(
        expressions.is_called(at) and not expressions.is_member(at) and not expressions.qualifier(at)
        for at in found[0].calls
    )
    return found[0] if is_in_class and is_only_called and found[0].calls else None
