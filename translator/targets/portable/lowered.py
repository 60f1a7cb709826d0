"""Ask the typed front end about a file that is otherwise read by its tokens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from translator.analysis.project import Project
from translator.errors import ToolchainError
from translator.rewrite.context import Context
from translator.rewrite.job import Job
from translator.source.limits import LimitError
from translator.syntax.expansion import Expansions

if TYPE_CHECKING:
    from translator.typed.module import Module

_MOST_UNITS = 4
"""A header that more compiled files include is not worth parsing them all for."""

_Answer = TypeVar("_Answer")


def ask_each_unit(context: Context, question: Callable[["Module"], _Answer]) -> list[_Answer]:
    """Lower each compiled file that this one is part of. There are no answers if libclang cannot be run on all.

    `question` is a module's function. Its answers are kept for the other files of those units.
    """
    units, job, answers = sorted(context.view.units), context.job, list[_Answer]()
    if len(units) > _MOST_UNITS:
        return []
    for unit in units:
        if not (
            found := job.project.shared(
                f"{question.__module__}.{question.__qualname__}",
                _MOST_UNITS,
                unit,
                partial(_ask, job, unit, question),
            )
        ):
            return []
        answers += found
    return answers


def _ask(job: Job, unit: str, question: Callable[["Module"], _Answer], project: Project) -> list[_Answer]:
    # libclang is slow to load.
    from translator.typed.front.cuda_headers import compiler_headers
    from translator.typed.front.sources import Sources
    from translator.typed.module import lower_file

    job = replace(job.watched(project.reads), project=project)
    sources = Sources(job, job.texts, unit)
    files = [device.context.syntax for device in sources.files.values()]
    expansions = Expansions(files)
    try:
        compiler_headers()
        for syntax in files:
            expansions.check(syntax)
    except (ToolchainError, LimitError):
        return []
    with lower_file(sources) as module:
        return [question(module)]
