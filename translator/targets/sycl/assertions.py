"""Assertions in a program that waits for them to fail. SYCL's own would end it."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.hazards.traps import ASSERTION_STATUSES
from translator.targets.sycl.file_analysis import FileAnalysis


def outlive_assertions(analysis: FileAnalysis) -> Iterator[Change]:
    """A kernel's `assert` becomes `UNCUDA_ASSERT`, which sets the status, where the host's code names that status."""
    context = analysis.context
    places = context.tokens.find("assert")
    if not places or context.view.is_macro("assert"):
        return
    if context.view.mentions(ASSERTION_STATUSES):
        for index in filter(analysis.may_run_on_device, filter(context.expressions.is_called, places)):
            yield context.replace(index, index, "UNCUDA_ASSERT", needs=("uncuda/assertions.hpp",))
