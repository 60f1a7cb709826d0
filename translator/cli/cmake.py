"""`uncuda cmake`."""

from pathlib import Path
from typing import Annotated

import typer

from translator.cli import options as shared
from translator.errors import UsageError

_PANEL = "What the CMake package passes"


def cmake(
    context: typer.Context,
    to: Annotated[str | None, shared.target_option()] = None,
    toolchain: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the target's CMake settings here.", rich_help_panel=_PANEL),
    ] = None,
    job: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Translate one CMake target's sources.", rich_help_panel=_PANEL),
    ] = None,
    arch: shared.Arch = None,
    target_version: shared.TargetVersion = None,
    rules: shared.Rules = None,
    instances: shared.Instances = None,
    native_random: shared.NativeRandom = False,
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
    no_cache: shared.NoCache = False,
    jobs: shared.Jobs = 0,
) -> None:
    """Print the folder of the CMake package, which translates a target's sources as part of its build."""
    if not (toolchain or job):
        print(Path(__file__).resolve().parents[1] / "cmake")
        return
    if not to:
        raise UsageError("name the target with --to")
    from translator.check.findings import adjusted
    from translator.cli import output
    from translator.cli.request import Request
    from translator.cmake import step
    from translator.cmake.job import read_job
    from translator.cmake.toolchain import write_toolchain
    from translator.configuration.values import known_target
    from translator.targets import target_named

    target = target_named(known_target(to))
    if toolchain:
        write_toolchain(target, toolchain)
    if job and (work := read_job(job)).flags:
        request = Request.of(context.params, [work.root])
        fixed = {"build_files": False, "compile": False, "kernels_only": False}
        options = request.options(to, compile_commands=step.write_database(work), **fixed)
        tree = step.read_sources(work, options)
        result = adjusted(
            tree, request.translate(tree, to, options), request.config.severities, keep_errors=True
        )
        if status := output.report(result, tree.root, len(tree.sources)):
            raise typer.Exit(status)
        inputs = (Path(path).absolute() for path in (request.config.path, *options.rules) if path)
        step.write_outputs(work, tree, result, target, list(inputs))
