"""Assertions in a program that waits for them to fail. SYCL's own would end it."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.targets.sycl.file_analysis import FileAnalysis

_STATUSES = frozenset({"cudaErrorAssert", "CUDA_ERROR_ASSERT"})


def outlive_assertions(analysis: FileAnalysis) -> Iterator[Change]:
    """A kernel's `assert` becomes `UNCUDA_ASSERT`, which sets the status, where the host's code names that status."""
    context = analysis.context
    places = context.tokens.find("assert")
    if not places or context.view.is_macro("assert"):
        return
    if any(not facts.words.isdisjoint(_STATUSES) for facts in context.view.facts):
        for index in filter(analysis.may_run_on_device, filter(context.expressions.is_called, places)):
            yield context.replace(index, index, "UNCUDA_ASSERT", needs=("uncuda/assertions.hpp",))
