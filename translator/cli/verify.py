"""`uncuda verify`."""

import re
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from translator.cli import options as shared
from translator.errors import UsageError

_KERNEL = "One kernel, with no main"
_COMPARING = "Comparing"
_BUILDING = "Building"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def verify(
    context: typer.Context,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="SRC... [-- ARGS]", help="The program's files or folders, then its arguments."
        ),
    ],
    to: Annotated[str, shared.target_option()],
    translated: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Verify this hand-finished translation instead.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Every subfolder of SRC is a program.")] = False,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, help="Programs at a time, with --each.")] = 1,
    output_format: Annotated[
        Format, typer.Option("--format", metavar="text|json", help="How to print the verdict.")
    ] = Format.TEXT,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The limit on each run.")] = 120.0,
    rtol: Annotated[
        float,
        typer.Option(metavar="X", help="Relative tolerance; never for integers.", rich_help_panel=_COMPARING),
    ] = 1e-5,
    atol: Annotated[
        float, typer.Option(metavar="X", help="Absolute tolerance.", rich_help_panel=_COMPARING)
    ] = 0.0,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Leave out the lines that match.", rich_help_panel=_COMPARING),
    ] = None,
    kernel: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Such as scale or 'scale<float>'.", rich_help_panel=_KERNEL),
    ] = None,
    grid: Annotated[
        str | None, typer.Option(metavar="X[,Y[,Z]]", help="Blocks in the grid.", rich_help_panel=_KERNEL)
    ] = None,
    block: Annotated[
        str | None, typer.Option(metavar="X[,Y[,Z]]", help="Threads in a block.", rich_help_panel=_KERNEL)
    ] = None,
    shared_bytes: Annotated[
        int, typer.Option(min=0, help="Dynamic shared memory.", rich_help_panel=_KERNEL)
    ] = 0,
    arg: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]VALUE",
            help="One for each parameter. A pointer takes COUNT, COUNT:LOW..HIGH, COUNT:zeros, COUNT:iota "
            "or FILE.npy.",
            rich_help_panel=_KERNEL,
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the buffers' values.", rich_help_panel=_KERNEL)] = 0,
    include_dirs: shared.IncludeDirs = None,
    defines: shared.Defines = None,
    compile_commands: shared.CompileCommands = None,
    exclude: shared.Exclude = None,
    arch: shared.Arch = None,
    rules: shared.Rules = None,
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
    sanitize: Annotated[
        bool | None,
        typer.Option(
            help="Stop at bad accesses, races and missing waits; on for --kernel.", rich_help_panel=_BUILDING
        ),
    ] = None,
    vendor_compiler: Annotated[
        bool, typer.Option(help="Also compile with hipcc, if it is installed.", rich_help_panel=_BUILDING)
    ] = True,
) -> None:
    """Run a CUDA program and its translation on the CPU, and compare them. This executes the program."""
    from translator import verification
    from translator.cli import idle
    from translator.cli.request import Request
    from translator.configuration.values import known_target
    from translator.tree.scope import configured_exclusions, read_named
    from translator.verification import batch, report

    sources, arguments = shared.split_at_dashes(words)
    if kernel is None and (grid or block or arg or shared_bytes):
        raise UsageError("--grid, --block, --shared-bytes and --arg describe a launch: they need --kernel")
    if kernel is not None and (each or arguments or not (grid and block)):
        raise UsageError("--kernel needs --grid and --block, and takes neither --each nor arguments after --")
    request = Request.of(context.params, sources)
    options = request.options(known_target(to))
    idle.warn_of_paths(request, [read_named(sources, request.config, request.exclude)] if exclude else [])
    run = partial(
        verification.verify,
        target=to,
        args=arguments if kernel is None else arg or [],
        kernel=kernel,
        grid=_extent("--grid", grid or "1"),
        block=_extent("--block", block or "1"),
        shared_bytes=shared_bytes,
        seed=seed,
        rtol=rtol,
        atol=atol,
        ignore=ignore or [],
        timeout=timeout,
        include_dirs=options.include_dirs,
        defines=options.defines,
        exclude=[*configured_exclusions(request.config), *request.exclude],
        arch=options.arch,
        rules=options.rules,
        compile_commands=options.compile_commands,
        sanitize=sanitize,
        vendor_compiler=vendor_compiler,
    )
    as_json = output_format is Format.JSON
    if not each:
        verdict = run(sources, translated=translated)
        for diagnostic in verdict.diagnostics:
            print(diagnostic, file=sys.stderr)
        print(report.verdict_json(verdict) if as_json else report.verdict_text(verdict))
        raise typer.Exit(verdict.exit_status)
    verdicts = {}
    for name, verdict in batch.verify_each(run, sources, translated, jobs):
        print(f"{name}: {verdict.outcome}", file=sys.stderr)
        verdicts[name] = verdict
    print(report.table_json(verdicts) if as_json else report.table_text(verdicts))
    raise typer.Exit(batch.exit_status(verdicts.values()))


def _extent(option: str, text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,10}(?:[,x][0-9]{1,10}){0,2}", text):
        raise UsageError(f"{option} {text}: write one to three sizes, such as 256 or 16,16")
    return [int(size) for size in re.split("[,x]", text)]
