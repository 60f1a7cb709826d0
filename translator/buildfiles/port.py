"""What build files need to know of the translated tree. Paths are relative to its root."""

import operator
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypeVar

from translator.analysis.closure import closure
from translator.analysis.files import is_standard_header
from translator.analysis.includes import Guesser
from translator.buildfiles.editing import Editor
from translator.rewrite import c_interface
from translator.rewrite.settings import UnitCommand
from translator.rewrite.support import is_support_header
from translator.rewrite.target import Target
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.includes import included_headers
from translator.source.scanner import COMMENT
from translator.toolchains.libraries import Library, libraries_with

CUDA_SUFFIX = re.compile(r"\.cu(?![\w+-]|\.(?!(?:o|obj|d)\b)\w)", re.IGNORECASE)
"""In `a.cu`, and in names made from it, such as `a.cu.o`."""
_REACHES_OUT = re.compile(r"(?:\.\.|[)}])/\S*\.cu\b|(?i:vpath)")
_MAIN = re.compile(r"main\s*\(")
_BEFORE_MAIN = re.compile(r"\b(?:int|void|auto)\s+\Z")
_SYSTEM_HEADER = re.compile(r"(?:\w+/)?(\w+)\.h")

_Answer = TypeVar("_Answer")


def _defines_main(text: str) -> bool:
    def has_head(code: str) -> bool:
        starts = (found.start() for found in _MAIN.finditer(code))
        return any(_BEFORE_MAIN.search(code, max(start - 80, 0), start) for start in starts)

    return has_head(text) and has_head(COMMENT.sub("", text))


def _included_names(text: str) -> list[str]:
    return [header.name for header in included_headers(text)]


def has_support_names(text: str) -> bool:
    return "uncuda::" in text or "sycl::" in text


def _system_header_stems(text: str) -> list[str]:
    names = (header.name for header in included_headers(text) if not header.quoted)
    return [found[1] for found in map(_SYSTEM_HEADER.fullmatch, names) if found]


def joined(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def relative(path: str, folder: str) -> str:
    """Return `path` relative to `folder`. Both lie within the tree."""
    return posixpath.relpath(f"/{path}", f"/{folder}")


def folders_above(path: str) -> list[str]:
    """Return the folders from the file's own up to the root, which is ''."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    """Each path under every folder above it."""
    files = defaultdict(list)
    for path in sorted(paths):
        for folder in folders_above(path):
            files[folder].append(path)
    return files


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


@dataclass(eq=False, repr=False)
class Port:
    target: Target
    files: Collection[str]
    """Every file of the source tree."""
    read: Callable[[str], SourceFile | None]
    """Any text file, in the tree or not."""
    exists: Callable[[str], bool]
    sources: Mapping[str, str] = field(default_factory=dict)
    """Source path to its text."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """Source path to output path."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    """Output path to its text."""
    changed: Collection[str] = ()
    """The sources whose output is another text."""
    device_linked: Collection[str] = ()
    """The sources whose device code uses that of another file."""
    defines: Sequence[str] = ()
    """Those that the translation was given."""
    commands: Mapping[str, UnitCommand] = field(default_factory=dict)
    """What the compilation database gives each source."""
    unused: Collection[str] = ()
    """The headers that call a library, and that no compiled file includes."""
    editors: dict[str, Editor] = field(default_factory=dict)
    support_files: set[str] = field(default_factory=set)
    """Those that the edited files include."""
    _includes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    _reached: dict[str, frozenset[str]] = field(default_factory=dict)

    def editor(self, source: SourceFile) -> Editor:
        if source.path not in self.editors:
            self.editors[source.path] = Editor(source)
        return self.editors[source.path]

    @contextmanager
    def guarded(self, source: SourceFile) -> Iterator[None]:
        """Turn an exception into an error on the build file, so that the other files go on."""
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            message = f"uncuda failed on this file ({type(error).__name__}: {error}). Please report this, with the file."
            self.editor(source).diagnostics.add(Diagnostic.of(Code.INTERNAL, message, source.path))

    @cached_property
    def renames(self) -> dict[str, str]:
        return {path: output for path, output in self.paths.items() if path != output}

    @cached_property
    def clashes(self) -> dict[str, str]:
        """The suffix of each file whose usual new name was taken."""
        suffixes = {path: new[len(posixpath.splitext(path)[0]) :] for path, new in self.renames.items()}
        return {path: suffix for path, suffix in suffixes.items() if suffix != self.target.suffix}

    def has_main(self, path: str) -> bool:
        return self.of_source(path, _defines_main)

    def system_header_stems(self, output_path: str) -> list[str]:
        return self.of_output(output_path, _system_header_stems)

    def of_source(self, path: str, question: Callable[..., _Answer], *arguments: Hashable) -> _Answer:
        """Apply a module-level function to a source's text. The cache records the call and its result."""
        return question(self.sources.get(path, ""), *arguments)

    def of_output(self, path: str, question: Callable[..., _Answer], *arguments: Hashable) -> _Answer:
        return question(self.outputs.get(path, ""), *arguments)

    def mentions(self, path: str, piece: str) -> bool:
        return self.of_source(path, operator.contains, piece)

    def links_device_code(self, source: SourceFile, *, is_asked: bool) -> bool:
        """Whether this build file's code must be built for calls across files.

        A program that asks for it without need does not get it: ROCm 5.2's cooperative groups would not link.
        """
        if not self.target.build.has_own_language:
            return False
        below = self.below(posixpath.dirname(source.path))
        if any(path in self.device_linked for path in below):
            return True
        may_build_one = bool(self.device_linked) and bool(_REACHES_OUT.search(source.text))
        return is_asked and (may_build_one or not any(map(self.has_main, below)))

    @cached_property
    def libraries(self) -> list[Library]:
        """The libraries that the output calls, less those that only unused headers need."""
        return self._called_by(path for path in self.paths if path not in self.unused)

    def libraries_of(self, paths: Iterable[str]) -> list[Library]:
        """Return the libraries that these sources, or those that they include, call."""
        if not self.libraries:
            return []
        used = (path for path in paths if path in self.paths and path not in self.unused)
        return self._called_by({found for path in used for found in self.reached_from(path)})

    def _called_by(self, sources: Iterable[str]) -> list[Library]:
        outputs = (self.paths[path] for path in sources if self.is_changed(path))
        names = {name for path in outputs for name in self.of_output(path, _included_names)}
        return self._called_from([*names, self.c_interface])

    def _called_from(self, headers: Sequence[str]) -> list[Library]:
        def included_by(name: str) -> list[str]:
            return self.of_output(name, _included_names) if is_support_header(name) else []

        found = libraries_with(self.target.name, closure(headers, included_by))
        return [library for library in found if library.variable]

    @cached_property
    def _below(self) -> dict[str, list[str]]:
        return _by_folder(self.files)

    @cached_property
    def _added_below(self) -> dict[str, list[str]]:
        """What the translation puts beside the sources, such as OpenCL's kernels."""
        return _by_folder(set(self.outputs).difference(self.paths.values()))

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(sorted(self.files))

    def below(self, folder: str) -> Sequence[str]:
        return self._below.get("" if folder == "." else folder, ())

    def namesakes(self, name: str) -> Sequence[str]:
        return self._guesser.namesakes(name)

    def find(self, folder: str, name: str) -> str | None:
        """The file that a build file in `folder` means, which a search path may put elsewhere."""
        if not self.namesakes(name):
            return None
        if (path := joined(folder, name)) in self.files:
            return path
        return self._guesser.nearest(folder, name.lstrip("/"))

    def renamed(self, text: str, paths: Iterable[str | None] = ()) -> str:
        """`text` with its `.cu` suffixes changed. `paths` are the files that it is known to name."""
        suffix = next((self.clashes[path] for path in paths if path in self.clashes), self.target.suffix)
        return CUDA_SUFFIX.sub(suffix, text)

    def glob(self, pattern: str, *, recursive: bool = False, translated: bool = False) -> list[str]:
        """The files that match. If `translated`, those whose new names do."""
        parts = pattern.split("/")
        fixed = next((index for index, part in enumerate(parts) if re.search(r"[*?[]", part)), len(parts) - 1)
        found = []
        folder = "/".join(parts[:fixed])
        for path in (*self.below(folder), *(self._added_below.get(folder, ()) if translated else ())):
            names = (self.renames.get(path, path) if translated else path).split("/")
            if recursive and len(names) > len(parts):
                del names[len(parts) - 1 : -1]
            if len(names) == len(parts) and all(map(fnmatchcase, names, parts)):
                found.append(path)
        return found

    def includes(self, path: str) -> list[tuple[str, str]]:
        """Each include of a source that means another: as written, and as found."""
        if path not in self._includes:
            names = self.of_source(path, _included_names)
            folder = posixpath.dirname(path)
            found = (
                (name, joined(folder, name) if is_standard_header(name) else self.find(folder, name))
                for name in names
            )
            self._includes[path] = [(name, other) for name, other in found if other and other in self.sources]
        return self._includes[path]

    def reached_from(self, path: str) -> frozenset[str]:
        if path not in self._reached:
            self._reached[path] = closure(
                [path], lambda includer: [found for _, found in self.includes(includer)]
            )
        return self._reached[path]

    def uses_target(self, path: str) -> bool:
        """Whether the file, or one that it includes, was translated, and so needs the target's compiler."""
        return path in self.renames or any(map(self.is_changed, self.reached_from(path)))

    def is_changed(self, path: str) -> bool:
        return path in self.changed

    @cached_property
    def translated(self) -> "Port":
        """The tree under its new names, with the edits made so far."""

        def read(path: str) -> SourceFile | None:
            editor = self.editors.get(path)
            return replace(editor.source, text=editor.edited()) if editor else self.read(path)

        return Port(self.target, {self.paths.get(path, path) for path in self.files}, read, self.exists)

    @property
    def c_interface(self) -> str:
        """The file that C code must be linked with; "" if there is none."""
        path = c_interface.STEM + self.target.suffix
        return path if path in self.outputs else ""

    def became_cxx(self, path: str) -> bool:
        """Whether a file's translation is C++, as that of a `.c` file with kernels is."""
        return self.is_changed(path) and self.of_output(self.paths[path], has_support_names)

    def needs_cxx(self, name: str) -> str:
        return f"{name} is C, and its translation for {self.target.title} is C++. Compile it as C++."

    @staticmethod
    def lies_outside(name: str) -> str:
        return f"{name} lies outside the sources. Name it too, or see that this path holds from the output."

    def untranslated(self, folder: str, name: str) -> str:
        """Why a `.cu` file that a build file names has no translation; empty if it has, or is not there."""
        path = joined(folder, name)
        if path in self.files or not self.exists(path):
            return ""
        return f"{name} is not among the sources, so it was not translated. Name its folder too."
