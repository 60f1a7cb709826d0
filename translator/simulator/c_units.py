"""C files that call the API: they are compiled as C, against declarations that are made for them."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from translator.cache import cached, digest
from translator.simulator.fronts import RUNTIME
from translator.simulator.preprocessed import Piece, Preprocessed, unescape

_WORD = re.compile(r"[A-Za-z_]\w*")
_CXX_HEADER = re.compile(r"^#include <(\w+)>", re.MULTILINE)


@cache
def _cxx_headers() -> list[str]:
    files = (path for path in RUNTIME.rglob("*.h*") if path.is_file())
    return sorted({name for path in files for name in _CXX_HEADER.findall(path.read_text(encoding="utf-8"))})


def empty_cxx_headers() -> Path:
    """Return a folder with which C's preprocessor gets through the API's headers, for their macros."""

    def make(folder: Path) -> None:
        for name in _cxx_headers():
            (folder / name).touch()

    return cached("simulator/empty", digest(*_cxx_headers()), make, keep=2)


def with_api_in_c(
    unit: Preprocessed, version: str, preprocess: Callable[[Path], Preprocessed]
) -> tuple[Preprocessed, Path | None]:
    """Return a C file's text with C's declarations in place of the API's, and the C++ file that defines them."""
    headers = [name for name in unit.library_includes if Path(name).is_relative_to(RUNTIME)]
    if not headers:
        return unit, None
    of_api = set(_WORD.findall("".join(piece.text for piece in unit.pieces if _is_api(piece))))
    names = sorted(of_api.intersection(_WORD.findall(unit.user_code)))
    includes = "".join(f'#include "{name}"\n' for name in dict.fromkeys(headers))

    def make(folder: Path) -> None:
        from translator.simulator.c_api import CApi  # a cached build does without

        (folder / "api.cpp").write_text(includes, encoding="utf-8")
        api = CApi(preprocess(folder / "api.cpp").text, str(RUNTIME), names)
        (folder / "api.cpp").write_text(includes + "\n".join(api.definitions), encoding="utf-8")
        (folder / "api.h").write_text(api.declarations, encoding="utf-8")

    folder = cached("simulator/c", digest(version, includes, *names), make, keep=400)
    declarations = f'# 1 "<the API in C>" 3\n{(folder / "api.h").read_text(encoding="utf-8")}\n'
    kept = (piece for piece in unit.pieces if not _is_api(piece))
    text = "".join(f'# {piece.line} "{piece.file}"{" 3" * piece.is_library}\n{piece.text}' for piece in kept)
    return Preprocessed(declarations + text), folder / "api.cpp"


def _is_api(piece: Piece) -> bool:
    return Path(unescape(piece.file)).is_relative_to(RUNTIME)
