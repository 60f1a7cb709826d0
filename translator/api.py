"""The public functions that translate."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.pipeline.translation import Progress, translate_sources
from translator.rewrite.settings import DEFAULT_ARCH
from translator.source.file import SourceFile
from translator.targets import target_named
from translator.tree.compile_commands import Database
from translator.tree.discovery import read_tree
from translator.tree.translation import Options, PathLike, listed, translate_read_tree
from translator.tree.writing import write_in_place, write_tree


def translate(
    text: str,
    target: str,
    filename: str = "input.cu",
    *,
    defines: Sequence[str] = (),
    undefines: Sequence[str] = (),
    arch: int = DEFAULT_ARCH,
    target_version: str | None = None,
    kernels_only: bool = False,
    instances: Sequence[str] = (),
) -> Result:
    """Translate one text. No file is read or written; `filename` names the output and the diagnostics."""
    if not isinstance(text, str):
        raise UsageError(
            f"translate takes source text, not {type(text).__name__}: for files, use translate_tree"
        )
    source = SourceFile(posixpath.normpath(os.fspath(filename)), text.removeprefix("\ufeff"))
    options = Options(
        defines=defines,
        undefines=undefines,
        arch=arch,
        target_version=target_version,
        kernels_only=kernels_only,
        instances=instances,
    )
    result = translate_sources([source], target_named(target), options.settings(Database()))
    if kernels_only:
        return result
    name, mark = result.paths[source.path], text[: len(text) - len(source.text)]
    return replace(result, files={**result.files, name: mark + result.files[name]})


def translate_tree(
    src: PathLike | Sequence[PathLike],
    target: str,
    out: PathLike | None = None,
    *,
    in_place: bool = False,
    exclude: Sequence[str] = (),
    include_dirs: Sequence[PathLike] = (),
    defines: Sequence[str] = (),
    undefines: Sequence[str] = (),
    compile_commands: PathLike | None = None,
    arch: int = DEFAULT_ARCH,
    target_version: str | None = None,
    kernels_only: bool = False,
    instances: Sequence[str] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> Result:
    """Translate files and folders as one project, and mirror it into `out` if that is given."""
    if in_place and out is not None:
        raise UsageError("choose either an output folder or in-place translation")
    folder = None if out is None else Path(out)
    tree = read_tree([Path(path) for path in listed(src)], listed(exclude), folder)
    options = Options(
        include_dirs=include_dirs,
        defines=defines,
        undefines=undefines,
        compile_commands=compile_commands,
        arch=arch,
        target_version=target_version,
        kernels_only=kernels_only,
        instances=instances,
    )
    result = translate_read_tree(tree, target, options, jobs, progress)
    if kernels_only:
        tree = replace(tree, sources=[], others=[], links={})
    if in_place:
        write_in_place(tree, result)
    elif folder is not None:
        write_tree(tree, result, folder)
    return result
