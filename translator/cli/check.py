"""`uncuda check`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from translator.cli import options as shared


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def check(
    context: typer.Context,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SRC...", help="Files and folders, or - for stdin. With none, the whole project."
        ),
    ] = None,
    to: Annotated[list[str] | None, shared.target_option("The default is hip. It may be repeated.")] = None,
    output_format: Annotated[
        Format, typer.Option("--format", metavar="text|json|sarif", help="How to print the findings.")
    ] = Format.TEXT,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Accepted findings; uncuda-baseline.json by default.")
    ] = None,
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Accept today's findings, so that only new ones fail.")
    ] = False,
    changed: Annotated[
        bool,
        typer.Option("--changed", help="For hooks: skip the named files that are no part of the project."),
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
    no_build_files: shared.NoBuildFiles = False,
    compile: shared.Compile = False,
    no_compile: shared.NoCompile = False,
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
    no_cache: shared.NoCache = False,
    jobs: shared.Jobs = 0,
) -> None:
    """List what would not translate, and the hazards in what would. Exits 1 on any error or warning."""
    from translator.cli.linting import Lint

    lint = Lint(baseline, write_baseline, changed)
    lint.examine(context.params, sources or [])
    raise typer.Exit(lint.conclude(output_format.value))
