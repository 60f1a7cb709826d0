"""The tree's build files, as part of a translation."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from translator.buildfiles.kinds import build_files_among
from translator.pipeline.result import Result
from translator.rewrite.settings import UnitCommand
from translator.source.codes import Code
from translator.source.file import SourceFile
from translator.source.limits import LimitError
from translator.source.memory import Cache
from translator.source.texts import Texts
from translator.targets import target_named
from translator.tree.discovery import SourceTree

if TYPE_CHECKING:
    from translator.buildfiles.port import Port
    from translator.tree.liveness import Liveness


def with_build_files(
    tree: SourceTree,
    result: Result,
    target_name: str,
    *,
    defines: Sequence[str] = (),
    commands: Mapping[str, UnitCommand],
    include_dirs: Sequence[str] = (),
    cache: Cache | None = None,
    liveness: Callable[[], "Liveness"],
) -> Result:
    """Add the build files that change, and new ones. `include_dirs` are relative to the root."""
    kinds = build_files_among(tree.others)
    is_folder = any(path.is_dir() for path in tree.named)
    if not kinds and not is_folder:
        return result
    from translator.buildfiles.caching import translate_build_files_once
    from translator.buildfiles.translation import NewProject

    sources, outputs = Texts.of(tree.sources), Texts.joined(result.files)
    port = replace(
        port_of(tree, target_name),
        sources=sources,
        paths=result.paths,
        outputs=outputs,
        changed={
            old for old, new in result.paths.items() if sources.files[old].digest != outputs.files[new].digest
        },
        device_linked={d.path for d in result.diagnostics if d.code == Code.NEEDS_DEVICE_LINKING.label},
        defines=defines,
        commands=commands,
    )
    units = frozenset(result.units)
    compiled = [path for path, output in sorted(result.paths.items()) if output in units]
    unreached = port.paths.keys() - result.includes.below(compiled)
    callers = [path for path in sorted(unreached) if port.libraries_of([path])]
    port = replace(port, unused=_unused_among(callers, liveness))
    program = NewProject(tree.project_name or tree.root.name, compiled, include_dirs) if is_folder else None
    files = translate_build_files_once(cache, sources, outputs, port, kinds, result.build_flags, program)
    return replace(
        result,
        files=Texts.joined(outputs, files.changed, files.new),
        paths={**result.paths, **{path: path for path in files.changed}},
        diagnostics=tuple(sorted([*result.diagnostics, *files.diagnostics])),
    )


def _unused_among(headers: Sequence[str], liveness: Callable[[], "Liveness"]) -> list[str]:
    try:
        return list(filter(liveness().is_unused_header, headers)) if headers else []
    except (LimitError, RecursionError):
        return []


def changed_build_files(tree: SourceTree, result: Result) -> list[SourceFile]:
    """The originals of the build files that `result` holds. Each is among `tree.others`, and is not copied."""
    originals = (tree.read_outside(name) for name in tree.others if name in result.paths)
    return [original for original in originals if original]


def port_of(tree: SourceTree, target_name: str) -> "Port":
    """Return the `Port` of the tree before it is translated."""
    from translator.buildfiles.port import Port

    return Port(
        target_named(target_name),
        files=frozenset([*(source.path for source in tree.sources), *tree.others]),
        read=tree.read_outside,
        exists=lambda path: os.path.lexists(tree.root / path),
    )
