"""The preprocessor's output, cut at its line markers into the user's code and the libraries'."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from translator.simulator.fronts import RUNTIME

_MARKER = re.compile(r'^# (\d+) "((?:\\.|[^"\\\n])*)"([ \d]*)\n', re.M)
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_LITERAL = re.compile(r"""R"([^()\s]*)\(.*?\)\1"|'(?:\\.|[^'\\\n])'|"(?:\\.|[^"\\\n])*\"""", re.S)
_CONVERGING_PTX = r"(?:\\[nt])?(?:activemask\.b32|shfl\.(?:up|down|bfly|idx))"
_INSTALLED_GPU_HEADER = re.compile(
    r"/include/((?:hip|hipcub|hipblas|hiprand|hipfft|hipsparse|rocprim|rocblas|thrust|cub|crt|cuda)/.*"
    r"|(?:cuda|cublas|curand|cufft|cusparse|cusolver|cudnn|nvrtc|nccl|mma)\w*\.h)$"
)


@dataclass(frozen=True)
class Piece:
    file: str  # as the marker spells it, escapes included
    line: int
    text: str
    is_library: bool
    is_entry: bool


def unescape(file: str) -> str:
    def character(match: re.Match[bytes]) -> bytes:
        return bytes([int(match[1], 8)]) if len(match[1]) == 3 else match[1].replace(b"n", b"\n")

    return _ESCAPE.sub(character, file.encode(errors="surrogateescape")).decode(errors="surrogateescape")


@dataclass(frozen=True)
class Preprocessed:
    text: str

    @cached_property
    def pieces(self) -> list[Piece]:
        parts = _MARKER.split(self.text)
        pieces = []
        is_library: dict[str, bool] = {}
        for line, file, flags, text in zip(*(parts[start::4] for start in range(1, 5)), strict=True):
            # A library's macro that expands in the user's file is flagged too, so the first sight decides.
            library = is_library.setdefault(file, "3" in flags or file.startswith("<"))
            pieces.append(Piece(file, int(line), text, library, "1" in flags))
        return pieces

    @cached_property
    def files(self) -> set[str]:
        return {unescape(file) for file in {piece.file for piece in self.pieces}}

    @cached_property
    def user_files(self) -> set[str]:
        return {unescape(file) for file in {piece.file for piece in self.pieces if not piece.is_library}}

    @cached_property
    def user_code(self) -> str:
        """For quick questions about names: literals are blanked, unless they could hold PTX that matters."""
        code = "".join(piece.text for piece in self.pieces if not piece.is_library)
        return _LITERAL.sub(lambda match: match[0] if re.search(_CONVERGING_PTX, match[0]) else '""', code)

    @property
    def library_includes(self) -> list[str]:
        """The library headers that the user's files include themselves."""
        pairs = zip(self.pieces, self.pieces[1:], strict=False)
        return [
            unescape(new.file) for old, new in pairs if new.is_entry and new.is_library and not old.is_library
        ]

    @property
    def has_runtime(self) -> bool:
        """Whether the runtime's header is included, as text or as the precompiled prelude."""
        return self.includes("uncuda_sim/lowered.hpp") or "#pragma GCC pch_preprocess" in self.text

    def includes(self, name: str) -> bool:
        return any(file.endswith(f"/{name}") for file in self.files)

    def foreign_gpu_header(self, folders: Sequence[Path], borrowed: tuple[str, ...]) -> str | None:
        """A real SDK's header, which the compiler found because the simulator has none of that name."""
        for file in self.library_includes:
            if match := _INSTALLED_GPU_HEADER.search(file.replace(f"{RUNTIME}/cccl/", "/include/")):
                is_searched = any(map(Path(file).is_relative_to, folders))
                is_own = any(Path(file).is_relative_to(RUNTIME / front) for front in ("cuda", "hip"))
                if not is_own and not (is_searched and match[1].startswith(borrowed)):
                    return f"<{match[1]}>"
        return None

    def sources_mention(self, names: Sequence[str]) -> bool:
        pattern = re.compile("|".join(names).encode())
        return any(
            path.is_file() and pattern.search(path.read_bytes()) for path in map(Path, self.user_files)
        )


@dataclass(frozen=True)
class WholeProgram:
    """What lowering one unit needs to know about the others."""

    converges: bool  # somewhere, a call depends on which lanes arrive together
    imported: frozenset[str]  # the words of every `extern` declaration

    @staticmethod
    def of(texts: Sequence[Preprocessed], converging_calls: frozenset[str]) -> "WholeProgram":
        code = "\n".join(text.user_code for text in texts)
        calls = "|".join([*sorted(converging_calls), _CONVERGING_PTX])
        externs = " ".join(re.findall(r"\bextern\b[^;{]*;", code))
        return WholeProgram(
            bool(re.search(rf"(?<!\w)(?:{calls})\b", code)), frozenset(re.findall(r"\w+", externs))
        )
