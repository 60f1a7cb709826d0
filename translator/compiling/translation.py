"""Translate a tree, and compile the result if the options ask for that."""

from collections.abc import Collection
from dataclasses import replace

from translator.pipeline.result import Result
from translator.pipeline.translation import Progress
from translator.tree.discovery import SourceTree
from translator.tree.translation import Options, translate_read_tree


def translate_and_compile(
    tree: SourceTree,
    target: str,
    options: Options,
    jobs: int = 1,
    progress: Progress | None = None,
    only: Collection[str] | None = None,
) -> Result:
    """With `only`, the diagnostics are those of these files."""
    if not options.compile:
        return translate_read_tree(tree, target, options, jobs, progress, only)
    from translator.compiling.checking import compile_result

    options.target(target).toolchain().compiler_versions()  # Report a missing compiler before the work.
    whole = translate_read_tree(
        tree, target, options, jobs, progress
    )  # A file compiles only with its headers.
    result = compile_result(tree, whole, target, options, max(jobs, 1), only)
    return replace(result, diagnostics=tuple(d for d in result.diagnostics if only is None or d.path in only))
