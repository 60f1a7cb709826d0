"""Turn a compiler's errors in the output into diagnostics at the CUDA source.

`a.hip:6:19: error: no such name` becomes `a.cu:4:19: error[UC115]: hipcc: no such name (at a.hip:6)`.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from translator.compiling.messages import Place, read_errors
from translator.pipeline.result import Result
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.toolchains.toolchain import CompileError

_LINE_BREAK = re.compile(r"\r\n?|\n")
_WORD_OR_MARK = re.compile(r"\w+|.")
_FUNCTION_HEAD = re.compile(r"(?=\w).*?\b(?!__attribute__|reqd_|intel_reqd_)(\w+)\(")
_LONGEST_LINE_TO_ALIGN = 1000


@dataclass(frozen=True)
class Locator:
    """`folder` holds the files of `result`, and has no link in its path."""

    sources: Mapping[str, SourceFile]
    result: Result
    folder: Path

    @cached_property
    def _source_of(self) -> dict[str, str]:
        return {output: path for path, output in self.result.paths.items() if path in self.sources}

    def diagnostics(self, failure: CompileError, unit: str | None = None) -> Iterator[Diagnostic]:
        """Yield a diagnostic for each error. One that leads to no line of the user's goes to the top of `unit`."""
        fallback = None if unit is None else Place(unit, 1, 1)
        earlier: dict[str, Place] = {}
        for error in read_errors(failure.output):
            trail = [place._replace(path=self._name(place.path, failure.folder)) for place in error.trail]
            found, at = next(filter(None, map(self._in_source, trail)), fallback), trail[0]
            # clang names an instantiation only with the first of its errors.
            if found and error.causes:
                earlier[at.path] = found
            elif at.path not in self._source_of:
                found = earlier.get(at.path, found)
            if found:
                message = f"{failure.compiler}: {error.text} (at {at.path}:{at.line})"
                yield Diagnostic.of(Code.DOES_NOT_COMPILE, message, *found)

    def _name(self, path: str, working_folder: Path) -> str:
        """Return a path that the compiler printed as a name in the output, or else as an absolute path."""
        real = Path(os.path.realpath(working_folder / path))
        if real.is_relative_to(self.folder):
            return real.relative_to(self.folder).as_posix()
        return path if path.startswith("<") else str(real)

    def _in_source(self, place: Place) -> Place | None:
        if path := self._source_of.get(place.path):
            lines = _LINE_BREAK.split(self.sources[path].text.rstrip("\r\n"))
            line = min(self.result.source_line(path, place.line), len(lines))
            new = "".join(_LINE_BREAK.split(self.result.files[place.path])[place.line - 1 : place.line])
            return Place(path, line, _aligned_column(new, place.column, lines[line - 1]))
        if unit := self.result.origins.get(place.path):
            return self._function_around(place, unit)
        return None

    def _function_around(self, place: Place, unit: str) -> Place:
        """Return the CUDA function that a line of a generated file of kernels is in. These have no line map."""
        above = reversed(_LINE_BREAK.split(self.result.files[place.path])[: place.line])
        name = next((head[1] for head in map(_FUNCTION_HEAD.match, above) if head), "")
        candidates = []
        for path in sorted(self.result.includes.below([unit]) & self.sources.keys()):
            syntax = FileSyntax(self.sources[path])
            for function in syntax.outline.functions:
                # A generated name adds scopes and template arguments to the user's.
                if function.body is not None and f"_{function.declared.name}_" in f"_{name}_":
                    position = syntax.source.position(syntax.tokens.starts[function.start])
                    candidates.append((-len(function.declared.name), Place(path, *position)))
        return min(candidates)[1] if candidates else Place(unit, 1, 1)


def _aligned_column(new: str, column: int, old: str) -> int:
    """Return the column of `old` that corresponds to a column of `new`, which compilers count in bytes."""
    offset = len(new.encode(errors="surrogateescape")[: column - 1].decode(errors="surrogateescape"))
    if max(len(new), len(old)) <= _LONGEST_LINE_TO_ALIGN:
        ours, theirs = _WORD_OR_MARK.findall(old), _WORD_OR_MARK.findall(new)
        index = len(_WORD_OR_MARK.findall(new[:offset]))
        for tag, start, _, first, stop in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
            if first <= index < stop:
                return len("".join(ours[: start + (index - first) * (tag == "equal")])) + 1
    return min(offset, len(old)) + 1
