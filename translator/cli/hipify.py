"""`uncuda hipify`, with hipify-perl's flags."""

from pathlib import Path
from typing import Annotated, Any

import typer

from translator.cli import options as shared
from translator.errors import UsageError


def _flag(name: str, description: str, metavar: str | None = None, **more: Any) -> Any:
    """Return an option that takes one dash or two, as Perl's do."""
    return typer.Option(f"-{name}", f"--{name}", help=description, metavar=metavar, **more)


def _split(lists: list[str] | None) -> list[str]:
    return [item for text in lists or () for item in text.split(",") if item]


def hipify(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Source files, or - for stdin.")],
    out: Annotated[str | None, _flag("o", "Write to this file, not to stdout.", "FILE")] = None,
    inplace: Annotated[
        bool, _flag("inplace", "Change each file, and keep the original as FILE.prehip.")
    ] = False,
    no_output: Annotated[bool, _flag("no-output", "Write no translation.")] = False,
    print_stats: Annotated[bool, _flag("print-stats", "Count what was converted.")] = False,
    examine: Annotated[bool, _flag("examine", "Both -no-output and -print-stats.")] = False,
    quiet_warnings: Annotated[bool, _flag("quiet-warnings", "Print errors only.")] = False,
    whitelist: Annotated[
        list[str] | None, _flag("whitelist", "Your own names that look like CUDA's.", "A,B")
    ] = None,
    exclude_dirs: Annotated[
        list[str] | None, _flag("exclude-dirs", "Skip the files in these.", "A,B")
    ] = None,
    exclude_files: Annotated[list[str] | None, _flag("exclude-files", "Skip these.", "A,B")] = None,
    experimental: Annotated[bool, _flag("experimental", "No effect: every rule is always on.")] = False,
    cuda_syntax: Annotated[
        bool, _flag("cuda-kernel-execution-syntax", "No effect: launches keep <<<...>>>.")
    ] = False,
    hip_syntax: Annotated[
        bool, _flag("hip-kernel-execution-syntax", "No effect: launches keep <<<...>>>.")
    ] = False,
    roc: Annotated[bool, _flag("roc", "Refused: the output uses hipBLAS and its kin.")] = False,
    version: Annotated[
        bool, _flag("version", "Print the version.", callback=shared.print_version, is_eager=True)
    ] = False,
    include_dirs: shared.IncludeDirs = None,
    defines: shared.Defines = None,
    rules: shared.Rules = None,
    no_config: shared.NoConfig = False,
    no_cache: shared.NoCache = False,
) -> None:
    """Stand in for hipify-perl. Files keep their names, and hold the support code that they need."""
    from translator.cli import output
    from translator.cli.hipifying import Hipify
    from translator.cli.request import Request

    if roc:
        raise UsageError(
            "-roc is not supported: uncuda writes hipBLAS and its kin, which run on the roc libraries"
        )
    if out and (inplace or len(files) > 1):
        raise UsageError("-o takes one input, and does not go with -inplace")
    if hip_syntax and not quiet_warnings:
        output.tell("launches keep <<<...>>>, which hipcc takes as it does hipLaunchKernelGGL")
    excluded = [Path(name).resolve() for name in (*_split(exclude_dirs), *_split(exclude_files))]
    wanted = [file for file in files if not any(map(file.resolve().is_relative_to, excluded))]
    for file in sorted(set(files).difference(wanted)):
        output.tell(f"{file} is excluded")
    if not wanted:
        return
    job = Hipify(
        Request.of(context.params, wanted),
        out=Path(out.removeprefix("=")) if out else None,
        in_place=inplace,
        writes=not (no_output or examine),
        prints_stats=print_stats or examine,
        is_quiet=quiet_warnings,
        own_names=_split(whitelist),
    )
    raise typer.Exit(job.carry_out(wanted))
