"""Run libclang on one compiled file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from ctypes import c_char_p
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import dirname

from translator.errors import UncudaError
from translator.rewrite.settings import Settings
from translator.syntax.conditions import UNDEFINED
from translator.typed.front.cursor import Cursor, Place, place_of
from translator.typed.front.kinds import K
from translator.typed.front.library import UnsavedFile, clang, text_of
from translator.typed.front.prepare import ROOT, TAKEN_MESSAGE, virtual_path
from translator.typed.front.stand_ins import EXTRAS, FOLDERS, compiler_headers

_KEEP_GOING = 0x200
_ERROR = 3
_INSTANCE = re.compile(r"in instantiation of function template specialization '(.*)' requested here")
_FLAGS = (
    "-xc++ -ferror-limit=0 -fno-spell-checking -fsigned-char -fbracket-depth=2048 -Wno-everything "
    "-Wdeprecated-declarations -W#pragma-messages -D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=4 "
    "-D__CUDACC_VER_BUILD__=131 -D__CUDACC_EXTENDED_LAMBDA__ -U_FORTIFY_SOURCE"
).split()


@dataclass(frozen=True)
class Error:
    place: Place
    message: str

    @property
    def advice(self) -> str:
        return f"libclang cannot read this ({self.message}). Mend it, or pass the -D and -I that it is built with."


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
    probed_constructors: dict[int, Cursor] = field(default_factory=dict)
    """By the key of the class."""

    @cached_property
    def top_level(self) -> list[Cursor]:
        return Cursor(clang.getTranslationUnitCursor(self.handle)).children

    @cached_property
    def library(self) -> dict[str, Cursor]:
        """The stand-ins' functions that are looked up by name."""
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
        clang.disposeTranslationUnit(self.handle)
        clang.disposeIndex(self.index)


def parse(main: str, texts: Mapping[str, str], settings: Settings, standard: int = 17) -> Parsed:
    """`texts` are by virtual path."""
    encoded = {path: text.encode("utf-8", "surrogateescape") for path, text in texts.items()}
    files = [UnsavedFile(_bytes(path), text, len(text)) for path, text in encoded.items()]
    flags = [_bytes(flag) for flag in _flags(main, settings, standard)]
    index = clang.createIndex(0, 0)
    arguments = (c_char_p * len(flags))(*flags), len(flags), (UnsavedFile * len(files))(*files), len(files)
    handle = clang.parseTranslationUnit(index, _bytes(main), *arguments, _KEEP_GOING)
    if not handle:
        raise UncudaError(f"libclang stopped on {main.removeprefix(ROOT)}: check the -D options")
    parsed = Parsed(handle, index, {path: text for path, text in encoded.items() if path.startswith(ROOT)})
    for number in range(clang.getNumDiagnostics(handle)):
        _read_diagnostic(parsed, clang.getDiagnostic(handle, number))
    return parsed


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _flags(main: str, settings: Settings, standard: int) -> Iterator[str]:
    yield from (*_FLAGS, f"-std=gnu++{standard}", f"-D__CUDA_ARCH__={settings.arch}")
    yield from (f"-isystem{folder}" for folder in FOLDERS)
    yield from (f"-I{folder}" for folder in (dirname(main), *map(virtual_path, settings.include_dirs)))
    yield from ("-idirafter", compiler_headers(), "-include", "uncuda_cl/prelude.hpp", "-include", EXTRAS)


def command_line_macros(settings: Settings) -> Sequence[str]:
    """As lines that follow the stand-ins, whose names a macro such as `N` would garble."""
    undefined = [f"#undef {name}" for name, value in settings.macros.items() if value == UNDEFINED]
    split = (definition.replace("\n", " ").partition("=") for definition in settings.definitions)
    return [*(f"#define {name} {text if equals else 1}" for name, equals, text in split), *undefined]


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
