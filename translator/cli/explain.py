"""`uncuda explain`."""

import re
from typing import Annotated

import typer

from translator.cli import options as shared
from translator.errors import UsageError


def explain(
    context: typer.Context,
    subjects: Annotated[
        list[str],
        typer.Argument(metavar="NAME|CODE...", help="A CUDA name or header, or a code such as UC101."),
    ],
    to: Annotated[list[str] | None, shared.target_option("Only this target. It may be repeated.")] = None,
    rules: shared.Rules = None,
    config_file: shared.ConfigFile = None,
    no_config: shared.NoConfig = False,
) -> None:
    """Show what a CUDA name becomes on each target, or the cause and the fix of a diagnostic code."""
    from translator.cli.request import Request
    from translator.explain.catalogue import catalogue
    from translator.explain.names import name_lines
    from translator.targets import TARGET_NAMES

    answers = []
    for subject in subjects:
        if code := re.fullmatch(r"(?:\w*\[)?(UC\d+)\]?:?", subject.upper()):
            if code[1] not in catalogue():
                raise UsageError(f"there is no code {code[1]}. The codes are {', '.join(catalogue())}.")
            lines = catalogue()[code[1]].lines()
        else:
            request = Request.of(context.params, [])
            targets = [request.options(name).target(name) for name in request.targets(TARGET_NAMES)]
            lines = name_lines(subject, targets)
        answers.append("\n".join(lines))
    print("\n\n".join(answers))
