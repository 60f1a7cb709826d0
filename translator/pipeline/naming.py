"""The names of output files."""

import posixpath
from collections.abc import Collection

from translator.analysis.files import is_cuda_file
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic


def name_outputs(
    sources: Collection[str], others: Collection[str], suffix: str
) -> tuple[dict[str, str], list[Diagnostic]]:
    """Give `.cu` files the target's suffix, without taking the name of any other file of the tree."""
    taken = {path.lower() for path in (*sources, *others)}  # Some file systems ignore case.
    paths, notes = {}, []
    for path in sorted(sources):
        wanted = name = posixpath.splitext(path)[0] + suffix if is_cuda_file(path) else path
        while name != path and name.lower() in taken:
            name = f"{name.removesuffix(suffix)}.cu{suffix}"
        if name != wanted:
            message = (
                f"{posixpath.basename(wanted)} is taken, so this file becomes {posixpath.basename(name)}."
            )
            notes.append(Diagnostic.of(Code.NAME_CLASH, message, path))
        taken.add(name.lower())
        paths[path] = name
    return paths, notes
