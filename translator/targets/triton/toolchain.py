"""Run a translation in Triton's interpreter, and compile it for an AMD and an NVIDIA GPU. Neither needs a GPU."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from translator.errors import ToolchainError
from translator.resources import TEMPLATES
from translator.toolchains.native import run_compiler
from translator.toolchains.toolchain import BuildInputs, Command, Executable, Tool

_SCRIPTS = TEMPLATES / "triton" / "verification"
_REMEDY = 'install uncuda with its extra, as in pip install ".[triton]"'
_PACKAGES = {"triton": "compiles and interprets Triton", "torch": "holds the tensors of Triton's kernels"}
_CANNOT_JUDGE = 77
"""The status with which `interpret.py` says that the interpreter would be wrong."""


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


class Triton:
    """A program's one unit is a module. Its flags are a launcher's name, its parameters, and the launch's shape."""

    def tools(self) -> Sequence[Tool]:
        return [
            Tool(name, purpose, _REMEDY, sys.executable if _version(name) else None, _version(name))
            for name, purpose in _PACKAGES.items()
        ]

    def compiler_versions(self) -> Sequence[str]:
        if missing := [name for name in _PACKAGES if not _version(name)]:
            raise ToolchainError(f"Python has no {' and no '.join(missing)}: {_REMEDY}")
        return list(map(_version, _PACKAGES))

    def syntax_check(self, unit: BuildInputs, is_c: bool, work: Path) -> Command:
        arguments = [
            sys.executable,
            "-BP",
            str(_SCRIPTS / "compile.py"),
            str(unit.units[0]),
            *(unit.flags or ()),
        ]
        return Command(
            "Triton", arguments, {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(work / "triton")}
        )

    def executables(self, program: BuildInputs, work: Path) -> Iterator[Executable]:
        self.compiler_versions()
        words = [
            sys.executable,
            "-BP",
            str(_SCRIPTS / "interpret.py"),
            str(program.units[0]),
            *(program.flags or ()),
        ]
        path = work / "triton-program"
        path.write_text(f"#!/bin/sh\nexec {shlex.join(words)}\n", errors="surrogateescape")
        path.chmod(0o700)
        yield Executable("Triton's interpreter", path, {"TRITON_INTERPRET": "1"}, unable_status=_CANNOT_JUDGE)

    def compile_for_hardware(self, program: BuildInputs, work: Path) -> str:
        command = self.syntax_check(program, False, work)
        run_compiler(command.arguments, work, command.environment, command.compiler)
        return "Triton compiles it for gfx942 and sm_90"
