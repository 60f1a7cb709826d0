"""Build a program with a real compiler, for the targets that run on a real driver."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from translator.toolchains.toolchain import BuildInputs, CompileError

_COMPILE_SECONDS = 1800
_QUOTED_LINES = 20


def run_compiler(command: Sequence[str], work: Path, environment: Mapping[str, str]) -> None:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=work,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_COMPILE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise CompileError(f"{name} did not finish in {_COMPILE_SECONDS} s") from error
    if done.returncode:
        complaint = "\n".join(done.stderr.splitlines()[:_QUOTED_LINES])
        raise CompileError(f"{name} refuses the translation:\n{complaint}")


def build(
    compiler: Sequence[str],
    program: BuildInputs,
    output: Path,
    libraries: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
) -> Path:
    """Compile and link a program. `compiler` is a C++ compiler with its flags, and also builds C files, as C."""
    folders = dict.fromkeys([*program.include_dirs, *(unit.parent for unit in program.units)])
    options = [*(f"-I{folder}" for folder in folders), *(f"-D{define}" for define in program.defines)]
    inputs = []
    for number, unit in enumerate(program.units):
        if unit.suffix == ".c":
            built = f"{output}-{number}.o"
            command = [compiler[0], "-x", "c", "-O1", "-w", *options, "-c", str(unit), "-o", built]
            run_compiler(command, output.parent, environment or {})
            inputs.append(built)
        else:
            inputs.append(str(unit))
    command = [*compiler, *options, *(program.flags or ()), *inputs, *libraries, "-o", str(output)]
    run_compiler(command, output.parent, environment or {})
    return output
