"""Tokens nested by their brackets. Each remembers its line, so messages point at the user's source."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from translator.simulator.compiler import BuildError
from translator.simulator.preprocessed import Piece, Preprocessed, unescape

# `<` and `>` stay single, because only the context tells shifts, templates and launches apart.
_TOKEN = re.compile(
    r"""(?P<space>\s*)(?:(?P<directive>\#[^\n]*)|(?P<text>
        (?:u8|[uUL])?R"(?P<delimiter>[^()\s]*)\((?s:.*?)\)(?P=delimiter)"\w*
      | (?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')\w*
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | (?:[\w$]|\\[uU])+
      | \.\.\.|::|->|\+\+|--|&&|\|\||<<=|>>=|[-+*/%&|^=!<>]=|\S))""",
    re.X,
)
_KEPT_PRAGMA = re.compile(
    r"#\s*pragma\s+(?:pack|weak|GCC\s+(?:pch_preprocess|target|push_options|pop_options))"
)
_LIBRARY_MARKERS = re.compile(r"\b__(?:host|device)__\b")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
VERBATIM = "#"


@dataclass(slots=True, eq=False)
class Node:
    """A token, or a bracket with what it encloses. Text that the lowering adds has no file."""

    text: str
    space: str = " "
    file: str = ""
    line: int = 0
    items: "list[Node]" = ()  # type: ignore[assignment]  # a list for brackets only, to keep tokens small
    closer: "Node | None" = None
    verbatim: str = ""  # library code or a pragma, which no pass looks into
    host_only: bool = False

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def place(self) -> str:
        return f"{unescape(self.file)}:{self.line}"


def group(opener: str, *items: Node | str) -> Node:
    nodes = [Node(item) if isinstance(item, str) else item for item in items]
    return Node(opener, items=nodes, closer=Node(_CLOSERS[opener]))


def text_at(items: Sequence[Node], index: int) -> str:
    return items[index].text if 0 <= index < len(items) else ""


def walk(items: Iterable[Node]) -> Iterator[Node]:
    for node in items:
        yield node
        if node.items:
            yield from walk(node.items)


def sequences(items: list[Node], *, device_only: bool = False) -> Iterator[list[Node]]:
    """Every list of siblings, outermost first. The caller may edit the one that it holds."""
    pending = [items]
    while pending:
        siblings = pending.pop()
        yield siblings
        pending += [
            node.items for node in reversed(siblings) if node.items and not (device_only and node.host_only)
        ]


def spell(items: Iterable[Node]) -> str:
    return " ".join(
        f"{node.text} {spell(node.items)} {node.closer.text}" if node.closer else node.text
        for node in items
        if not node.verbatim
    )


def split(items: Sequence[Node], separator: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in items:
        if node.text == separator:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def parse(source: Preprocessed) -> list[Node]:
    root = group("{")
    open_groups = [root]
    for node in _scan(source.pieces):
        if node.text in _CLOSERS.values():
            if len(open_groups) == 1 or _CLOSERS[open_groups[-1].text] != node.text:
                raise BuildError(f"{node.place}: error: this '{node.text}' closes nothing")
            open_groups.pop().closer = node
            continue
        open_groups[-1].items.append(node)
        if node.text in _CLOSERS:
            node.items = []
            open_groups.append(node)
    if len(open_groups) > 1:
        raise BuildError(f"{open_groups[-1].place}: error: this '{open_groups[-1].text}' is never closed")
    return root.items


def _scan(pieces: list[Piece]) -> Iterator[Node]:
    library: list[str] = []
    for piece in pieces:
        if piece.is_library:
            if piece.text.strip():
                library.append(f'# {piece.line} "{piece.file}" 3\n{piece.text}')
            continue
        line = piece.line
        for match in _TOKEN.finditer(piece.text.rstrip()):
            if library:
                yield _library_code(library)
            space, text = match["space"], match["text"]
            line += space.count("\n")
            if text:
                starts_line = "\n" in space or match.start() == 0
                yield Node(text, space.rpartition("\n")[2] or " " * starts_line, piece.file, line)
                line += text.count("\n")
            elif _KEPT_PRAGMA.match(match["directive"]):
                yield Node(VERBATIM, file=piece.file, line=line, verbatim=match["directive"])
    if library:
        yield _library_code(library)


def _library_code(parts: list[str]) -> Node:
    text = "".join(parts)
    parts.clear()
    return Node(VERBATIM, verbatim=_LIBRARY_MARKERS.sub("", text) if "__device__" in text else text)


def render(unit: list[Node]) -> str:
    out: list[str] = []
    file, line, after_added_text = "", 0, False

    def emit(node: Node) -> None:
        nonlocal file, line, after_added_text
        if node.verbatim:
            out.append(f"\n{node.verbatim}\n")
            file = ""
            return
        if node.file and node.file == file and 0 <= node.line - line < 8:
            out.append("\n" * (node.line - line))
        elif node.file:
            out.append(f'\n# {node.line} "{node.file}"\n')
        if node.file:
            file, line = node.file, node.line + node.text.count("\n")
        out.append((node.space or " " * after_added_text) + node.text)
        after_added_text = not node.file
        if node.closer:
            for item in node.items:
                emit(item)
            emit(node.closer)

    for node in unit:
        emit(node)
    return "".join(out) + "\n"
