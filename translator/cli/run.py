"""`uncuda run`: build a CUDA or HIP program for the simulator, and become that program."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from translator.errors import UsageError


def run(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="SRC... [-- ARGS]", help="The program's files or folders, then its own arguments."
        ),
    ],
    include_dirs: Annotated[
        list[Path] | None, typer.Option("-I", help="A folder to search for headers.")
    ] = None,
    defines: Annotated[list[str] | None, typer.Option("-D", help="A macro, as NAME or NAME=VALUE.")] = None,
    arch: Annotated[int, typer.Option(help="The value of __CUDA_ARCH__ in device code.")] = 800,
    warp_size: Annotated[int, typer.Option(help="Lanes in a warp: 32, or for HIP also 64.")] = 32,
    sanitize: Annotated[
        bool, typer.Option("--sanitize", help="Report bad memory accesses and shared-memory races.")
    ] = False,
) -> None:
    """Run a CUDA or HIP program on the CPU, with no GPU and no SDK. The exit status is the program's."""
    from translator.simulator import build

    # The parser drops the `--`, so its place is read from the command line itself.
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    sources = [Path(word) for word in words[: len(words) - len(arguments)]]
    if not sources:
        raise UsageError("name the program's files or folders before the --")
    program = build(
        sources,
        warp_size=warp_size,
        sanitize=sanitize,
        include_dirs=include_dirs or (),
        defines=defines or (),
        arch=arch,
    )
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execv(program, [sources[0].absolute().stem or "program", *arguments])
    except OSError as error:
        raise UsageError(
            f"cannot run {program}: {error.strerror}; set UNCUDA_CACHE to another folder"
        ) from error
