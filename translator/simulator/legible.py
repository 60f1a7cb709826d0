"""Copies of sources that g++ cannot read as they were saved: UTF-16, Shift-JIS, backslashes in includes."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from translator.cache import cached, digest
from translator.errors import UsageError
from translator.source.double_byte import mask_false_backslashes
from translator.source.file import Encoding, SourceFile

_INCLUDE = re.compile(r'(#[ \t]*include[ \t]*[<"])([^">\r\n]+)')


def legible_mirror(units: Sequence[Path], folders: Sequence[Path]) -> Path | None:
    """A folder that holds these files and all that they include, each under its whole path; None if needless."""
    sources = {source.path: source for source in _with_included(units, folders)}
    texts = {path: _legible(source.text) for path, source in sources.items()}
    if all(texts[path] == one.text and one.encoding.codec == "utf-8" for path, one in sources.items()):
        return None
    key = digest(*(ascii(item) for item in sorted(texts.items())), *map(str, folders))
    return cached("simulator/sources", key, lambda mirror: _write(mirror, texts, folders), keep=20)


def mirrored(mirror: Path, path: Path | str) -> Path:
    return mirror.joinpath(*Path(os.path.normpath(path)).parts[1:])


def _with_included(units: Sequence[Path], folders: Sequence[Path]) -> Iterator[SourceFile]:
    waiting = [os.path.normpath(unit) for unit in units]
    seen = set(waiting)
    while waiting:
        path = Path(waiting.pop())
        with suppress(OSError, UsageError):  # The compiler will say what is wrong with it.
            source = SourceFile.from_bytes(str(path), path.read_bytes())
            yield source
            for _, name in _INCLUDE.findall(source.text):
                places = (folder / _with_slashes(name) for folder in (path.parent, *folders))
                fresh = {os.path.normpath(place) for place in filter(os.path.isfile, places)} - seen
                seen |= fresh
                waiting += fresh


def _with_slashes(name: str) -> str:
    return re.sub(r"\\+", "/", name)


def _legible(text: str) -> str:
    if (masked := mask_false_backslashes(text)) is not text:
        # An octal escape is the same byte in a string, and harmless in a comment.
        text = "".join(old if old == new else "\\134" for old, new in zip(text, masked, strict=True))
    return _INCLUDE.sub(lambda found: found[1] + _with_slashes(found[2]), text)


def _write(mirror: Path, texts: Mapping[str, str], folders: Sequence[Path]) -> None:
    for folder in folders:
        mirrored(mirror, folder).mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        copy, name = mirrored(mirror, path), re.sub(r'[\\"]', r"\\\g<0>", path).replace("\n", "\\n")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(Encoding().encode(f'#line 1 "{name}"\n{text}'))
