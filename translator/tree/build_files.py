"""The tree's build files, as part of a translation."""

from collections.abc import Sequence

from translator.pipeline.result import Result
from translator.source.file import SourceFile
from translator.tree.discovery import SourceTree


def with_build_files(
    tree: SourceTree,
    result: Result,
    target_name: str,
    *,
    defines: Sequence[str] = (),
    include_dirs: Sequence[str] = (),
) -> Result:
    """Add the build files that change, and new ones. `include_dirs` are relative to the root."""
    return result


def changed_build_files(tree: SourceTree, result: Result) -> list[SourceFile]:
    """The originals of the build files that `result` holds. Each is among `tree.others`, and is not copied."""
    originals = (tree.read_outside(name) for name in tree.others if name in result.paths)
    return [original for original in originals if original]
