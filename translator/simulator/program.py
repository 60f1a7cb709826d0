"""Which files make up a program, and whether it is CUDA or HIP."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from translator.errors import UsageError
from translator.source.file import SourceFile
from translator.source.generated import is_generated

GPU_SUFFIXES = {".cu", ".hip"}
_UNIT_SUFFIXES = GPU_SUFFIXES | {".cpp", ".cc", ".cxx", ".c++", ".c"}
_HEADER_SUFFIXES = {".h", ".hpp", ".hh", ".hxx", ".cuh", ".inl", ".inc"}

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|(?<!include)(?<!include )"(?:\\.|[^"\\\n])*"', re.S)
_HIP_SIGN = re.compile(r'#\s*include\s*[<"]hip/')
_CUDA_SIGN = re.compile(r"#\s*include\s*<cuda|\bcuda(?:Malloc|Memcpy|Free|DeviceSynchronize)\s*\(")


@dataclass(frozen=True)
class ProgramFiles:
    candidates: tuple[
        Path, ...
    ]  # the units, and the files that only look like units because they are included
    folders: tuple[Path, ...]
    is_hip: bool


def find_program(sources: Sequence[Path]) -> ProgramFiles:
    files: list[Path] = []
    folders: list[Path] = []
    for source in (Path(os.path.abspath(source)) for source in sources):  # noqa: PTH100 (links keep their names)
        if source.is_dir():
            folders.append(source)
            files += _walk(source)
        elif source.is_file():
            folders.append(source.parent)
            files.append(source)
        else:
            raise UsageError(f"{source}: no such file or folder")
    candidates = tuple(dict.fromkeys(path for path in files if path.suffix.lower() in _UNIT_SUFFIXES))
    if not candidates:
        suffixes = ", ".join(sorted(_UNIT_SUFFIXES))
        raise UsageError(f"nothing to compile in {', '.join(map(str, sources))}: no file ends in {suffixes}")
    return ProgramFiles(candidates, tuple(dict.fromkeys(folders)), _is_hip(files))


def _walk(folder: Path) -> Iterator[Path]:
    for parent, children, names in os.walk(folder):
        everything = {*children, *names}
        children[:] = sorted(name for name in children if not name.startswith(".") and name != "CMakeFiles")
        if parent != str(folder) and is_generated(parent, everything):
            children.clear()
            continue
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(os.path.isfile, paths)


def _is_hip(files: list[Path]) -> bool:
    if any(path.suffix.lower() == ".hip" for path in files):
        return True
    texts = [_read(path) for path in files if path.suffix.lower() in _UNIT_SUFFIXES | _HEADER_SUFFIXES]
    if not any(_HIP_SIGN.search(text) for text in texts):
        return False
    code = _COMMENT_OR_STRING.sub(" ", "\n".join(texts))
    return bool(_HIP_SIGN.search(code)) and not _CUDA_SIGN.search(code)


def _read(path: Path) -> str:
    try:
        return SourceFile.from_bytes(str(path), path.read_bytes()).text
    except UsageError:
        return ""  # It is no text, which matters only if the compiler is given it.
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
