"""The host's C++ compiler: finding it, running it, and explaining its refusals."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from translator.errors import ToolchainError, UncudaError
from translator.simulator.fronts import find_cccl

FAULT_STATUS = 86
MOST_PREPROCESSED_BYTES = 64 << 20

_CANDIDATES = ("g++", "clang++")
_MESSAGE_LINES = 60
_GPU_NAME = (
    r"(?:cu(?:da|blas|fft|rand|sparse|solver|dnn)?[A-Z_]|hip[A-Za-z]|nvml|nvtx|nccl|__|atomic|tex|surf)\w+"
)
_UNDECLARED = re.compile(
    rf"'({_GPU_NAME})' (?:was not declared|has not been declared|does not name a type)"
    rf"|(?:undeclared identifier|unknown type name|arguments to) '({_GPU_NAME})'"
)
_GPU_HEADER = r"(?:cu|hip|roc|nv|nccl|rccl|miopen|thrust|mma|cooperative_groups)[\w/.]*"
_MISSING_HEADER = re.compile(rf"fatal error: '?({_GPU_HEADER})(?:: No such file|' file not found)")


class BuildError(UncudaError):
    """The program does not build for the simulator; the message holds the compiler's own."""


def require_linux() -> None:
    if sys.platform != "linux" or find_spec("fcntl") is None:
        raise ToolchainError("the simulator runs only on Linux: use WSL on Windows, or a container on macOS")


def find_compiler() -> Path | None:
    """`$UNCUDA_CXX` if that is set, or else g++ or clang++ from the PATH."""
    chosen = os.environ.get("UNCUDA_CXX")
    found = (shutil.which(name) for name in ([chosen] if chosen else _CANDIDATES))
    return next((Path(path).absolute() for path in found if path), None)


@dataclass(frozen=True)
class Compiler:
    path: Path

    @staticmethod
    def find() -> "Compiler":
        require_linux()
        path = find_compiler()
        if path is None:
            raise ToolchainError(
                "the simulator needs a C++17 compiler: install g++ or clang++ (Debian: apt install g++), "
                "or name one in UNCUDA_CXX"
            )
        return Compiler(path)

    @property
    def is_clang(self) -> bool:
        return "clang" in self.path.resolve().name

    @property
    def identity(self) -> str:
        """Return a key that changes when the compiler is upgraded."""
        status = self.path.stat()
        return f"{self.path.resolve()} {status.st_size} {status.st_mtime_ns}"

    def run(self, arguments: Sequence[str | Path], what: str) -> str:
        """Return the compiler's output, or raise BuildError saying that `what` failed."""
        with tempfile.TemporaryFile() as messages:
            try:
                process = subprocess.Popen(
                    [self.path, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=messages,
                    env=os.environ | {"LC_ALL": "C"},
                )
            except OSError as error:
                raise ToolchainError(f"cannot run {self.path}: {error.strerror}") from error
            with process:  # Leaving closes the pipe, which ends a preprocessor that still writes.
                output = process.stdout.read(MOST_PREPROCESSED_BYTES + 1) if process.stdout else b""
            if len(output) > MOST_PREPROCESSED_BYTES:
                raise BuildError(f"cannot {what}: it expands to more than {MOST_PREPROCESSED_BYTES:,} bytes")
            if process.returncode:
                messages.seek(0)
                raise BuildError(_explain(what, messages.read().decode(errors="replace")))
        return output.decode(errors="surrogateescape")


def lacks(names: Sequence[str]) -> str:
    """Return the end of a message about names and headers that the simulator does not have."""
    needs_cccl = any(name.startswith(("<thrust/", "<cuda/")) for name in names) and not find_cccl()
    hint = ". Thrust and libcu++ come with an extra: pip install 'uncuda[cccl]'" if needs_cccl else ""
    return f": the simulator lacks {', '.join(dict.fromkeys(names))}{hint}"


def _explain(what: str, messages: str) -> str:
    lacking = [first or second for first, second in _UNDECLARED.findall(messages)]
    lacking += [f"<{header}>" for header in _MISSING_HEADER.findall(messages)]
    summary = lacks(lacking) if lacking else ":"
    lines = messages.strip().splitlines()
    if len(lines) > _MESSAGE_LINES:
        lines[_MESSAGE_LINES:] = [f"... and {len(lines) - _MESSAGE_LINES} more lines"]
    return "\n".join([f"cannot {what}{summary}", *lines])
