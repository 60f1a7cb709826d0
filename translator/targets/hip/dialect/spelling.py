"""Keywords, pragmas and literals that clang is stricter about."""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.includes import remove_line
from translator.syntax.vectors import VECTOR_TYPES

_LOOPS = frozenset({"for", "while", "do"})
_NOT_A_SUFFIX = re.compile(r"(?!sv?$)([A-Za-z]|__)\w*")


def drop_refused_keywords(context: Context) -> Iterator[Change]:
    texts, tokens, view = context.texts, context.tokens, context.view
    refused = [
        *tokens.find("register"),  # Gone in C++17.
        # HIP's vector types are aliases.
        *(
            at
            for at in tokens.find("struct")
            if texts[at + 1] in VECTOR_TYPES and not view.declarations(texts[at + 1])
        ),
        *(
            at + step
            for at in tokens.find("__shared__")
            for step in (-1, 1)
            if texts[at + step] == "__device__"
        ),
    ]
    return (
        context.remove(at) for at in refused if context.syntax.is_code(at) and not view.is_macro(texts[at])
    )


def drop_refused_pragmas(context: Context) -> Iterator[Change]:
    """nvcc ignores an `unroll` of zero, or one that no loop follows."""
    texts = context.texts
    for index in context.tokens.find("unroll"):
        directive = context.syntax.directive_at(index)
        if directive and directive.kind == "pragma" and index == directive.operand.start:
            statement = texts[directive.code_after]
            may_loop = statement in _LOOPS or context.view.is_macro(statement) or statement.isupper()
            if texts[index + 1 : index + 3] == ["0", ""] or not may_loop:
                yield from remove_line(context.source, directive)


def part_strings_from_macros(context: Context) -> Iterator[Change]:
    """In `"%"PRIu64`, clang reads the macro as the literal's suffix."""
    tokens = context.tokens
    for string in (text for text in set(context.texts) if text.endswith('"')):
        for index in tokens.find(string):
            if tokens.touch(index) and _NOT_A_SUFFIX.fullmatch(context.texts[index + 1]):
                yield context.insert_after(index, " ")
