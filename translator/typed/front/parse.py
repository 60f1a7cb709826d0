"""Run libclang on one compiled file."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from posixpath import dirname
from tempfile import TemporaryDirectory

from translator.cuda import version
from translator.errors import UncudaError
from translator.rewrite.settings import Settings
from translator.syntax.conditions import UNDEFINED
from translator.typed.front.cuda_headers import (
    DECLARATIONS,
    EXTRAS,
    RENDERED,
    TargetHeaders,
    compiler_headers,
)
from translator.typed.front.cursor import Cursor, Place, forget_places, place_of
from translator.typed.front.kinds import K
from translator.typed.front.library import clang, text_of, to_bytes, translation_unit
from translator.typed.front.precompiling import precompiled
from translator.typed.front.prepare import ROOT, TAKEN_MESSAGE, virtual_path

_KEEP_GOING = 0x200
_CHECK_SYSTEM_HEADERS = ("-Xclang", "-fmodules-validate-system-headers")
_ERROR = 3
_INSTANCE = re.compile(r"in instantiation of function template specialization '(.*)' requested here")
_FLAGS = (
    *"-ferror-limit=0 -fno-spell-checking -fsigned-char -fbracket-depth=2048 -U_FORTIFY_SOURCE".split(),
    *"-Wno-everything -Wdeprecated-declarations -W#pragma-messages".split(),
    *"-D__CUDACC__ -D__NVCC__ -D__CUDACC_EXTENDED_LAMBDA__".split(),
    *(f"-D{name}={value}" for name, value in version.COMPILER_MACROS.items()),
    f"-DUNCUDA_API_VERSION={version.API_VERSION}",
)


@dataclass(frozen=True)
class Error:
    place: Place
    message: str

    @property
    def advice(self) -> str:
        return f"libclang cannot read this ({self.message}). Fix it, or pass the -D and -I that it is built with."


@dataclass
class Parsed:
    handle: int
    index: int
    texts: Mapping[str, bytes]
    errors: list[Error] = field(default_factory=list)
    announced: set[str] = field(default_factory=set)
    """Every instance of a template kernel, as C++ names it."""
    taken_arms: list[Place] = field(default_factory=list)
    host_lambdas: dict[int, Cursor] = field(default_factory=dict)
    """By the key of the closure's class."""
    probed: dict[tuple[str, int], Cursor] = field(default_factory=dict)
    """The special members that probes call, by the name of their `SpecialMember` and the key of their class."""

    @cached_property
    def top_level(self) -> list[Cursor]:
        return Cursor(clang.getTranslationUnitCursor(self.handle)).children

    @cached_property
    def library(self) -> dict[str, Cursor]:
        """The functions of the namespace `uncuda_library`, by name."""
        spaces = (c for c in self.top_level if c.kind == K.NAMESPACE and c.name == "uncuda_library")
        return {function.name: function for space in spaces for function in space.children}

    def error_within(self, declaration: Cursor) -> Error | None:
        if not self.errors:
            return None
        start, end = declaration.start, declaration.end
        inside = (
            e
            for e in self.errors
            if e.place.file == start.file and start.offset <= e.place.offset <= end.offset
        )
        return next(inside, None)

    def close(self) -> None:
        forget_places()
        clang.disposeTranslationUnit(self.handle)
        clang.disposeIndex(self.index)


def parse(
    target: TargetHeaders,
    main: str,
    texts: Mapping[str, str],
    settings: Settings,
    standard: int = 17,
    leading: tuple[str, ...] = (),
) -> Parsed:
    """Parse `main` after CUDA's declarations and the target's prelude. `texts` are by virtual path.

    `leading` are standard headers that `main` includes first of all, and that may thus be precompiled too.
    """
    encoded = {path: to_bytes(text) for path, text in texts.items()}
    common = _common_flags(target, settings.arch, standard)
    includes = (f"-I{folder}" for folder in (dirname(main), *map(virtual_path, settings.include_dirs)))
    flags = ("-xc++", f"-isystem{RENDERED}", *common, *includes)
    prelude = [*filter(None, ("uncuda_prelude.h", target.prelude))]
    index, handle = clang.createIndex(0, 0), None
    with suppress(OSError), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "prelude.pch")
        path.write_bytes(precompiled((*common, *_including(*prelude)), leading))
        using = ("-include-pch", str(path), *_CHECK_SYSTEM_HEADERS, *_including(EXTRAS))
        handle = translation_unit(index, main, encoded, (*flags, *using), _KEEP_GOING)
    if not handle:  # A header has changed since it was precompiled, or no temporary file can be written.
        handle = translation_unit(index, main, encoded, (*flags, *_including(*prelude, EXTRAS)), _KEEP_GOING)
    if not handle:
        raise UncudaError(f"libclang stopped on {main.removeprefix(ROOT)}: check the -D options")
    parsed = Parsed(handle, index, {path: text for path, text in encoded.items() if path.startswith(ROOT)})
    for number in range(clang.getNumDiagnostics(handle)):
        _read_diagnostic(parsed, clang.getDiagnostic(handle, number))
    return parsed


def _common_flags(target: TargetHeaders, arch: int, standard: int) -> tuple[str, ...]:
    """The flags that bear on the precompiled headers."""
    folders = (f"-isystem{folder}" for folder in (target.folder, DECLARATIONS) if folder)
    return (
        *_FLAGS,
        f"-std=gnu++{standard}",
        f"-D__CUDA_ARCH__={arch}",
        f"-D__CUDA_ARCH_LIST__={arch}",
        *folders,
        "-idirafter",
        compiler_headers(),
    )


def _including(*headers: str) -> list[str]:
    return [word for header in headers for word in ("-include", header)]


def command_line_macros(settings: Settings) -> Sequence[str]:
    """-D and -U as lines that follow CUDA's declarations, whose names a macro such as `N` would garble."""
    undefined = [f"#undef {name}" for name, value in settings.macros.items() if value == UNDEFINED]
    split = (definition.replace("\n", " ").partition("=") for definition in settings.definitions)
    defined = (f"#define {name} {text if equals else 1}" for name, equals, text in split)
    return [*defined, *undefined, "#include <assert.h>"]  # Again, since it heeds NDEBUG.


def _read_diagnostic(parsed: Parsed, diagnostic: int) -> None:
    message = text_of(clang.getDiagnosticSpelling(diagnostic))
    if clang.getDiagnosticSeverity(diagnostic) >= _ERROR:
        parsed.errors.append(Error(place_of(clang.getDiagnosticLocation(diagnostic)), message))
    elif message == TAKEN_MESSAGE:
        parsed.taken_arms.append(place_of(clang.getDiagnosticLocation(diagnostic), in_macro_argument=True))
    elif message.endswith("uncuda instance"):
        notes = clang.getChildDiagnostics(diagnostic)
        for number in range(clang.getNumDiagnosticsInSet(notes)):
            note = text_of(clang.getDiagnosticSpelling(clang.getDiagnosticInSet(notes, number)))
            if instance := _INSTANCE.fullmatch(note):
                parsed.announced.add(instance[1])
                break
    clang.disposeDiagnostic(diagnostic)
