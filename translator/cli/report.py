"""`uncuda report`."""

from pathlib import Path
from typing import Annotated

import typer

from translator.cli import options as shared
from translator.errors import UsageError


def report(
    context: typer.Context,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SRC...", help="Files and folders, or - for stdin. With none, the whole project."
        ),
    ] = None,
    out: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")] = Path(
        "report.html"
    ),
    to: Annotated[list[str] | None, shared.target_option("Only this target. It may be repeated.")] = None,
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
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
    no_cache: shared.NoCache = False,
    jobs: shared.Jobs = 0,
) -> None:
    """Write one HTML page that shows how big the port is, on each target. It holds your source."""
    from translator.check.findings import adjusted
    from translator.check.silencing import NOT_CHECKED
    from translator.cli import idle, output
    from translator.cli.request import STDIN, Request, read_stdin
    from translator.report.page import refuse_replacing, render_report
    from translator.source.codes import Severity
    from translator.targets import PROGRAM_TARGETS
    from translator.tree import scope, writing

    request = Request.of(context.params, sources or [])
    config, exclude = request.config, request.exclude
    refuse_replacing(out)
    if not sources:
        tree = scope.read_project(config.sources or [Path()], config, exclude)
    else:
        tree = read_stdin(sources) if STDIN in sources else scope.read_named(sources, config, exclude)
    idle.warn_of_paths(request, [tree])
    if not (tree.sources or tree.diagnostics):
        raise UsageError("there is no source file to report on: look at the paths, and at what is excluded")
    options = {
        name: request.options(name, compile=False)
        for name in request.targets(config.values.get("targets") or PROGRAM_TARGETS)
    }
    results = {}
    for name in options:
        result = request.translate(tree, name, options[name])
        idle.warn_of_options(request, tree, name, result)
        results[name] = result = adjusted(tree, result, config.severities, keep_errors=True)
        output.tell(f"{name}: {', '.join(output.by_severity(result.diagnostics))}")
    targets = [chosen.target(name) for name, chosen in options.items()]
    writing.write_file(out, render_report(tree, targets, results).encode())
    unjudged = sorted({d for result in results.values() for d in result.diagnostics if d.code in NOT_CHECKED})
    output.print_diagnostics(unjudged, tree.root)
    output.tell(f"wrote {out}")
    raise typer.Exit(output.exit_status(unjudged, [Severity.ERROR]))
