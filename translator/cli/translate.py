"""`uncuda translate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from translator.cli import options as shared


def _writing(*flags: str, description: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, metavar=metavar, help=description, rich_help_panel="Writing the result")


def translate(
    context: typer.Context,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SRC...", help="Files and folders, or - for stdin. With none, those of uncuda.toml."
        ),
    ] = None,
    to: Annotated[list[str] | None, shared.target_option()] = None,
    out: Annotated[
        Path | None,
        _writing(
            "--output", "--out-root", "-o", metavar="OUT", description="The folder that mirrors the sources."
        ),
    ] = None,
    in_root: Annotated[
        Path | None,
        _writing(
            "--in-root",
            metavar="DIR",
            description="Mirror this folder: all of it, or SRC and what it includes.",
        ),
    ] = None,
    in_place: Annotated[
        bool, _writing("--in-place", description="Change the sources, keeping .orig backups.")
    ] = False,
    diff: Annotated[bool, _writing("--diff", description="Print a patch and write nothing.")] = False,
    check: Annotated[
        bool, _writing("--check", description="Write nothing, and exit 1 if OUT is out of date.")
    ] = False,
    fail_on_change: Annotated[
        bool,
        _writing(
            "--fail-on-change",
            description="For hooks: translate what git tracks, and exit 1 if OUT has changes to add.",
        ),
    ] = False,
    force: Annotated[
        bool,
        _writing("--force", description="Replace hand edits and other files in the way, keeping copies."),
    ] = False,
    kernels_only: Annotated[
        bool, _writing("--kernels-only", description="OpenCL: only the .cl files.")
    ] = False,
    exclude: shared.Exclude = None,
    include_dirs: shared.IncludeDirs = None,
    defines: shared.Defines = None,
    undefines: shared.Undefines = None,
    compile_commands: shared.CompileCommands = None,
    arch: shared.Arch = None,
    target_version: shared.TargetVersion = None,
    rules: shared.Rules = None,
    instances: shared.Instances = None,
    native_random: shared.NativeRandom = False,
    no_build_files: shared.NoBuildFiles = False,
    compile: shared.Compile = False,
    no_compile: shared.NoCompile = False,
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
    no_cache: shared.NoCache = False,
    jobs: shared.Jobs = 0,
) -> None:
    """Translate CUDA source and its build files. With one file and no -o, the result goes to stdout."""
    from translator.cli.porting import Port
    from translator.cli.request import Request

    request = Request.of(context.params, [in_root] if in_root else sources or [])
    port = Port(request, sources or [], in_root, out, in_place, diff, check, fail_on_change, force)
    raise typer.Exit(port.carry_out())
