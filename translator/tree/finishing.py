"""Tell which errors of a translation have been ported by hand in OUT."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from translator.pipeline.result import Result
from translator.rewrite.file import MARKER
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.texts import Texts
from translator.syntax.keywords import ASM_KEYWORDS
from translator.tree.discovery import SourceTree
from translator.tree.merge import lines_of, steps

_MARK = re.compile(rf"/\*{MARKER}\[([^\]]*)\][^*]*\*/")
_WORD, _COMMENT = re.compile(r"[A-Za-z_]\w*"), re.compile(r"//|/\*|^\s*\*\s")
_OF_A_WHOLE_FILE = {code.label for code in (Code.UNREADABLE, Code.MALFORMED, Code.INTERNAL, Code.LIMIT)}


class Finishing:
    """Gives each error a line of the output. The error is ported once that line has been edited away."""

    def __init__(self, tree: SourceTree, result: Result) -> None:
        self._lines: dict[Diagnostic, tuple[str, str]] = {}
        """Each error's output file, and its line there."""
        self._names: dict[Diagnostic, str] = {}
        """The name that an error is at and speaks of."""
        errors = defaultdict(list)
        for found in result.diagnostics:
            if found.severity is Severity.ERROR and found.code not in _OF_A_WHOLE_FILE:
                errors[found.path].append(found)
        sources, outputs = Texts.of(tree.sources).files, Texts.joined(result.files).files
        marked = []
        for path, found_here in errors.items():
            name = result.paths.get(path, path)
            if path in sources and name in outputs:
                marked += self._locate_in_code(found_here, result, sources[path], outputs[name])
            elif path in tree.others and (source := tree.read_outside(path)):
                self._locate_in_build_file(found_here, source, outputs.get(name, source))
        self.result = (
            replace(result, files=Texts.joined(result.files, Texts.of(marked))) if marked else result
        )
        """The result, with a marker for each error whose line has none."""

    def _locate_in_code(
        self, errors: Sequence[Diagnostic], result: Result, source: SourceFile, output: SourceFile
    ) -> list[SourceFile]:
        """Return the output with markers added, if it needs any.

        An error in a kernel that is printed to another file has no line here, so one is added at the end.
        """
        old, new, added = lines_of(source.data), lines_of(output.data), dict[str, None]()
        for error in errors:
            line = _at(new, result.output_line(error.path, error.line))
            if error.code not in _marked_codes(_packed(line)) and error.code != Code.DOES_NOT_COMPILE.label:
                quoted = _at(old, error.line).strip().rstrip("\\?/ ")
                line = f"/* {MARKER}[{error.code}]: not translated */ // {quoted}"
                added[line] = None
            self._lines[error] = output.path, _packed(line)
            word = _WORD.match(_at(old, error.line), error.column - 1)
            if word and word[0] in set(_WORD.findall(error.message)) - ASM_KEYWORDS:
                self._names[error] = word[0]
        text = output.text + output.newline + "".join(line + output.newline for line in added)
        return [SourceFile(output.path, text, output.encoding)] if added else []

    def _locate_in_build_file(
        self, errors: Sequence[Diagnostic], source: SourceFile, output: SourceFile
    ) -> None:
        old, new = lines_of(source.data), lines_of(output.data)
        changes = steps(old, new)
        for error in errors:
            number = error.line
            for _, stop, first, last in (change for change in changes if change[0] < error.line):
                is_within = error.line <= stop
                number = max(last - stop + error.line, first + 1) if is_within else last - stop + error.line
            self._lines[error] = output.path, _packed(_at(new, number))

    def judge(self, edited: Mapping[str, tuple[bytes, bytes]]) -> Iterator[Diagnostic]:
        """Yield the result's diagnostics, given the translation and the content of each file that has hand edits."""
        files = {name for name, _ in self._lines.values()}.intersection(edited)
        versions = {name: _Versions(*edited[name]) for name in files}
        places: dict[tuple[str, str], set[int]] = defaultdict(set)
        for error, place in self._lines.items():
            places[place].add(error.line)
        for found in self.result.diagnostics:
            name, line = self._lines.get(found, ("", ""))
            if name not in versions or not versions[name].has_lost(line, len(places[name, line])):
                yield found
            elif found.code in versions[name].moved_markers:
                advice = f"An edited line of {name} still has such a marker: delete it once that is ported."
                yield replace(found, message=f"{found.message} {advice}")
            elif versions[name].has_same_code_around(line):
                advice = f"Only its marker is gone from {name}. If the line is right as it is, say why in a comment on it."
                yield replace(found, message=f"{found.message} {advice}")
            elif (word := self._names.get(found)) in versions[name].words_of_edits:
                advice = f"An edited line of {name} still has {word}. If that is right, say why in a comment on it."
                yield replace(found, message=f"{found.message} {advice}")
            else:
                message = f"this line ({found.code}) was ported by hand in {name}."
                yield Diagnostic.of(Code.EDIT_KEPT, message, found.path, found.line, found.column)


class _Versions:
    """A file's translation and its edited form, as lines with no white space."""

    def __init__(self, translated: bytes, edited: bytes) -> None:
        self._old, self._new = (
            [*filter(None, map(_packed, lines_of(data)))] for data in (translated, edited)
        )
        self._counts = Counter(self._old), Counter(self._new)
        self.moved_markers = {
            code for line in self._counts[1] - self._counts[0] for code in _marked_codes(line)
        }
        self.words_of_edits = {
            word
            for line in lines_of(edited)
            if _packed(line) not in self._counts[0] and not _COMMENT.search(line)
            for word in _WORD.findall(line)
        }
        """Those of the changed lines that have no comment."""
        self._contexts = Counter(_contexts(self._old)), Counter(_contexts(self._new))

    def has_lost(self, line: str, times: int) -> bool:
        """Whether so many copies of a line are gone."""
        return self._counts[1][line] <= self._counts[0][line] - times

    def has_same_code_around(self, line: str) -> bool:
        old, new = self._contexts
        around = (
            context for own, context in zip(self._old, _contexts(self._old), strict=True) if own == line
        )
        return any(new[context] >= old[context] for context in around)


def _contexts(lines: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Yield each line with its neighbours, all without markers."""
    bare = ["", *(_MARK.sub("", line) for line in lines), ""]
    return zip(bare, bare[1:], bare[2:], strict=False)


def _marked_codes(line: str) -> list[str]:
    return [code for codes in _MARK.findall(line) for code in codes.split(",")]


def _packed(line: str) -> str:
    return "".join(line.split())


def _at(lines: Sequence[str], number: int) -> str:
    return lines[number - 1] if 0 < number <= len(lines) else ""
