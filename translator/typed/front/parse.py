"""Run libclang on one compiled file."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import dirname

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
from translator.typed.front.cursor import Cursor, Place
from translator.typed.front.kinds import K
from translator.typed.front.library import clang, text_of, to_bytes, translation_unit
from translator.typed.front.library_functions import library_functions, showing
from translator.typed.front.precompiling import Precompiled, precompiled, with_standard_headers
from translator.typed.front.prepare import ROOT, TAKEN_MESSAGE, virtual_path
from translator.typed.front.standard_headers import AddedNames
from translator.typed.front.tree import Tree

_KEEP_GOING = 0x200
_CHECK_SYSTEM_HEADERS = ("-Xclang", "-fmodules-validate-system-headers")
_SHOWN = f"{RENDERED}/library.hpp"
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
    def is_missing_header(self) -> bool:
        return self.message.endswith("file not found")

    @property
    def advice(self) -> str:
        return f"libclang cannot read this ({self.message}). Fix it, or pass the -D and -I that it is built with."


@dataclass
class Parsed:
    tree: Tree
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
        """The declarations that were not precompiled, and the instances of templates."""
        return [one for one in self.tree.top_level() if one.kind not in (K.MACRO, K.INCLUDE)]

    @cached_property
    def library(self) -> dict[str, Cursor]:
        return library_functions(self.top_level)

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
        self.tree.close()


def parse(
    target: TargetHeaders,
    main: str,
    texts: Mapping[str, str],
    settings: Settings,
    standard: int = 17,
    can_take: Callable[[AddedNames], bool] | None = None,
    lists_precompiled: bool = False,
) -> Parsed:
    """Parse `main` after CUDA's declarations and the target's prelude. `texts` are by virtual path.

    With `can_take`, the standard headers may come first too, if it accepts the names that they add.
    """
    encoded = {path: to_bytes(text) for path, text in texts.items()}
    common = _common_flags(target, settings.arch, standard)
    includes = (f"-I{folder}" for folder in (dirname(main), *map(virtual_path, settings.include_dirs)))
    flags = ("-xc++", f"-isystem{RENDERED}", *common, *includes)
    prelude = _including(*filter(None, ("uncuda_prelude.h", target.prelude)))

    def after(headers: Precompiled | None) -> Parsed | None:
        """Return None if libclang gives up, as it does if a header has changed since it was precompiled."""
        first, shown = prelude, {}
        if headers:
            first = ["-include-pch", headers.path, *_CHECK_SYSTEM_HEADERS, *_including(_SHOWN)]
            shown[_SHOWN] = showing(headers.library).encode()
        return _run(main, encoded | shown, (*flags, *first, *_including(EXTRAS)), lists_precompiled)

    parsed = None
    with suppress(OSError):  # No temporary file can be written.
        if can_take and (headers := with_standard_headers((*common, *prelude))) and can_take(headers.added):
            parsed = after(headers)
        if parsed and _may_be_from_clashes(parsed.errors):
            parsed.close()
            parsed = None
        if not parsed and (headers := precompiled((*common, *prelude))):
            parsed = after(headers)
    if not (parsed := parsed or after(None)):
        raise UncudaError(f"libclang stopped on {main.removeprefix(ROOT)}: check the -D options")
    return parsed


def _may_be_from_clashes(errors: Sequence[Error]) -> bool:
    """Return whether names of the standard headers may have caused errors that no missing header explains."""
    is_unexplained = not any(error.is_missing_header for error in errors)
    return any(
        "ambiguous" in error.message or (is_unexplained and error.place.file.startswith(ROOT))
        for error in errors
    )


def _run(
    main: str, texts: Mapping[str, bytes], flags: Sequence[str], lists_precompiled: bool
) -> Parsed | None:
    index = clang.createIndex(not lists_precompiled, 0)
    if not (handle := translation_unit(index, main, texts, flags, _KEEP_GOING)):
        clang.disposeIndex(index)
        return None
    parsed = Parsed(
        Tree(handle, index), {path: text for path, text in texts.items() if path.startswith(ROOT)}
    )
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
    message, place_of = text_of(clang.getDiagnosticSpelling(diagnostic)), parsed.tree.place_of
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
