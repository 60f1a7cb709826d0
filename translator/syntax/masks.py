"""Blank out what tree-sitter cannot read, keeping every offset, so its nodes are spans of the real text."""

import re
from collections.abc import Iterator

from translator.source.file import SourceFile
from translator.source.tokens import Tokens, is_word
from translator.syntax.brackets import Brackets
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION, Directive
from translator.syntax.keywords import EXECUTION_SPACES, MEMORY_SPACES, STATEMENT_KEYWORDS
from translator.syntax.launches import Launch

_QUALIFIERS = EXECUTION_SPACES | MEMORY_SPACES | {"__forceinline__", "__noinline__", "__grid_constant__"}
_QUALIFIERS_WITH_ARGUMENTS = frozenset({"__align__", "__launch_bounds__", "_Pragma"})
_STATEMENT_BOUNDARY = frozenset({"", ";", "{", "}"})
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_A_LINE_BREAK = re.compile(r"[^\r\n]")

_Mask = tuple[int, int, str]
"""Start, end, and the text that replaces the start of the span; the rest turns to blanks."""


def masked_text(
    source: SourceFile,
    tokens: Tokens,
    brackets: Brackets,
    directives: list[Directive],
    launches: list[Launch],
    qualifier_macros: frozenset[str],
) -> str:
    """ASCII text of the source's length, so that tree-sitter's byte offsets are character offsets."""
    masks = [
        *_directives(tokens, brackets, directives),
        *_qualifiers(tokens, brackets, qualifier_macros),
        *_statement_macros(source, tokens, brackets),
        *((tokens.starts[run.opener], tokens.ends[run.closer + 2], "") for run in launches if run.closer),
    ]
    text, pieces, done = _NOT_ASCII.sub("_", source.text), [], 0
    for start, end, head in sorted(masks):
        if start >= done:
            pieces += [text[done:start], head, _NOT_A_LINE_BREAK.sub(" ", text[start + len(head) : end])]
            done = end
    return "".join([*pieces, text[done:]])


def _directives(tokens: Tokens, brackets: Brackets, directives: list[Directive]) -> Iterator[_Mask]:
    """Every directive goes. So do the later arms of a group that splits a construct."""
    groups: list[list[Directive]] = []
    for directive in directives:
        yield directive.start, directive.end, ""
        if directive.kind in OPENS_CONDITION:
            groups.append([directive])
        elif groups and directive.kind in CONTINUES_CONDITION:
            groups[-1].append(directive)
        elif groups and directive.kind == "endif":
            first, *later = groups.pop()
            uneven = brackets.depth_at[first] != brackets.depth_at[directive]
            if later and (uneven or tokens.texts[later[0].code_after - 1] not in _STATEMENT_BOUNDARY):
                yield later[0].end, directive.start, ""


def _qualifiers(tokens: Tokens, brackets: Brackets, qualifier_macros: frozenset[str]) -> Iterator[_Mask]:
    for index in tokens.find_any(_QUALIFIERS | _QUALIFIERS_WITH_ARGUMENTS | qualifier_macros):
        takes_arguments = tokens.texts[index] in _QUALIFIERS_WITH_ARGUMENTS
        last = max(index, brackets.partner.get(index + 1, index)) if takes_arguments else index
        yield tokens.starts[index], tokens.ends[last], ""


def _statement_macros(source: SourceFile, tokens: Tokens, brackets: Brackets) -> Iterator[_Mask]:
    """`CHECK(x)` with no `;` before the next line's statement."""
    texts = tokens.texts
    for index in tokens.code:
        if texts[index - 1] not in _STATEMENT_BOUNDARY or not texts[index].isupper():
            continue
        last = brackets.partner.get(index + 1, index) if texts[index + 1] == "(" else index
        after = texts[last + 1]
        starts_statement = after == "}" or after in STATEMENT_KEYWORDS or (is_word(after) and last > index)
        if (
            is_word(texts[index])
            and starts_statement
            and tokens.starts[last + 1] > source.line_end(tokens.ends[last])
        ):
            yield tokens.starts[index], tokens.ends[last], ";"
