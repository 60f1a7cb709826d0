"""What the user wrote and libclang's tree does not keep: comments, pragmas, and how numbers were spelled."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from textwrap import dedent

from translator.source.scanner import COMMENT
from translator.typed.front.cursor import Cursor, Place
from translator.typed.ir.nodes import Comment, Stmt

_WORD = re.compile(rb"[\w.]+(?:(?<=[eE])[-+]\w+)?")
_DEFINE = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)
_NUMBER = r"\.?\d[\w.]*(?:(?<=[eE])[-+]\w+)?"
_ARITHMETIC = re.compile(r"\((?:[\w.\s*/%<>&|^~()]|[-+](?![-+]))*\)")
_UNROLL = re.compile(rb"#\s*pragma\s+(nounroll|unroll)[ \t(]*([^\s)/]*)")
_CONDITIONAL = re.compile(r"^\s*#\s*(if|el)", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_OPENING_COMMENT = re.compile(
    r"(?:(?:^[ \t]*//.*\n)+|^[ \t]*/\*(?:[^*]|\*(?!/))*\*/[ \t\r]*\n)[ \t]*\Z", re.MULTILINE
)
_LONGEST_COMMENT = 2000


def _decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def _tidy(comment: str) -> str:
    """Remove a comment's indentation, and anything at a line's end that would join it to the next."""
    first, *rest = (re.sub(r"(\\|\?\?/|\s)+$", "", line) for line in comment.strip().splitlines())
    if first.startswith("//"):
        return "\n".join([first, *("//" + line.strip().removeprefix("//") for line in rest)])
    margin = " " if all(line.lstrip().startswith("*") for line in rest) else "   "
    return "\n".join([first, *(margin + line for line in dedent("\n".join(rest)).splitlines())])


class Spelling:
    def __init__(self, texts: Mapping[str, bytes]) -> None:
        self._texts = texts

    def word_at(self, place: Place) -> str:
        match = _WORD.match(self._texts.get(place.file, b""), place.offset)
        return _decode(match[0]) if match else ""

    def between(self, start: Place, end: Place) -> str:
        same = start.file == end.file
        return _decode(self._texts.get(start.file, b"")[start.offset : end.offset]) if same else ""

    def semicolons(self, start: Place, end: Place) -> int:
        return min(COMMENT.sub("", self.between(start, end)).count(";"), 2)

    @cached_property
    def _macros(self) -> dict[str, set[str]]:
        bodies = defaultdict(set)
        for text in self._texts.values():
            for name, body in _DEFINE.findall(text):
                is_object = not body.startswith(b"(")
                bodies[_decode(name)].add(COMMENT.sub("", _decode(body)).strip() if is_object else "")
        return bodies

    def is_macro(self, name: str) -> bool:
        return name in self._macros

    def body_of(self, macro: str) -> str:
        """Return a macro's body, or "" if it has several definitions."""
        bodies = self._macros.get(macro, set())
        return next(iter(bodies)) if len(bodies) == 1 else ""

    def is_number_macro(self, name: str) -> bool:
        return name in self._macros and all(re.fullmatch(_NUMBER, body) for body in self._macros[name])

    def is_arithmetic_macro(self, name: str, depth: int = 0) -> bool:
        """Whether a macro is one pair of parentheses around numbers and macros for numbers."""

        def is_arithmetic(body: str) -> bool:
            inner = body[1:-1]
            is_whole = all(inner.count("(", 0, at) >= inner.count(")", 0, at) for at in range(len(body)))
            names = re.findall(r"(?<![\w.])[A-Za-z_]\w*", body)
            return bool(_ARITHMETIC.fullmatch(body) and is_whole) and all(
                self.is_number_macro(used) or self.is_arithmetic_macro(used, depth + 1) for used in names
            )

        return name in self._macros and depth < 8 and all(map(is_arithmetic, self._macros[name]))

    def unroll_count(self, loop: Cursor) -> int | None:
        match = _UNROLL.match(self._texts.get(loop.start.file, b""), loop.start.offset)
        if not match:
            return None
        count = "1" if match[1] == b"nounroll" else _decode(match[2])
        count = self.body_of(count) or count
        return 0 if not count else (count.isdigit() and int(count)) or None

    def comments(self, start: Place, end: Place) -> list[Stmt]:
        """Return the comments and blank lines between two statements, but none from an `#if` arm, which may be dead."""
        gap = self.between(start, end)
        if "/" not in gap:
            return [Comment(text="")] if _BLANK_LINE.search(gap) else []
        gap = _CONDITIONAL.split(gap)[0]
        found: list[Stmt] = []
        done = 0
        for match in COMMENT.finditer(gap):
            if _BLANK_LINE.search(gap, done, match.start()):
                found.append(Comment(text=""))
            found.append(Comment(text=_tidy(match[0]), trails=not found and "\n" not in gap[: match.start()]))
            done = match.end()
        return [*found, Comment(text="")] if _BLANK_LINE.search(gap, done) else found

    def comment_before(self, place: Place) -> str:
        text = self._texts.get(place.file, b"")
        before = _decode(text[max(place.offset - _LONGEST_COMMENT, 0) : place.offset])
        if place.offset > _LONGEST_COMMENT:
            before = before.partition("\n")[2]
        last_line = before.rstrip().rpartition("\n")[2]
        match = _OPENING_COMMENT.search(before) if "//" in last_line or "*/" in last_line else None
        return _tidy(match[0]) if match else ""
