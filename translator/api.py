"""The public functions. The command line is a thin layer on them."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.pipeline.translation import Progress, translate_sources
from translator.rewrite.settings import DEFAULT_ARCH, Settings
from translator.rewrite.support import inline_support
from translator.rules.statements import parse_version
from translator.source.file import SourceFile
from translator.syntax.conditions import DEFINED, UNDEFINED, integer_value
from translator.targets import target_named
from translator.tree.build_hints import makefile_include_dirs
from translator.tree.compile_commands import Database, read_database
from translator.tree.discovery import SourceTree, read_tree
from translator.tree.writing import write_in_place, write_tree

PathLike = str | os.PathLike[str]


def translate(
    text: str,
    target: str,
    filename: str = "input.cu",
    *,
    defines: Sequence[str] = (),
    undefines: Sequence[str] = (),
    arch: int = DEFAULT_ARCH,
    target_version: str | None = None,
) -> Result:
    """Translate one text. No file is read or written; `filename` names the output and the diagnostics."""
    if not isinstance(text, str):
        raise UsageError(
            f"translate takes source text, not {type(text).__name__}: for files, use translate_tree"
        )
    source = SourceFile(posixpath.normpath(os.fspath(filename)), text.removeprefix("\ufeff"))
    result = translate_sources(
        [source], target_named(target), _settings(defines, undefines, arch, target_version)
    )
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
    jobs: int = 1,
    progress: Progress | None = None,
) -> Result:
    """Translate files and folders as one project, and mirror it into `out` if that is given."""
    if in_place and out is not None:
        raise UsageError("choose either an output folder or in-place translation")
    paths = [Path(path) for path in ([src] if isinstance(src, str | os.PathLike) else src)]
    if out is not None and Path(out).resolve() in (path.resolve() for path in paths):
        raise UsageError(f"{out} is one of the sources: choose another output, or use --in-place")
    tree = read_tree(paths, _listed(exclude), skip=None if out is None else Path(out))
    result = translate_read_tree(
        tree,
        target,
        include_dirs=include_dirs,
        defines=defines,
        undefines=undefines,
        compile_commands=compile_commands,
        arch=arch,
        target_version=target_version,
        jobs=jobs,
        progress=progress,
    )
    if in_place:
        write_in_place(tree, result)
    elif out is not None:
        write_tree(tree, result, Path(out))
    return result


def translate_read_tree(
    tree: SourceTree,
    target: str,
    *,
    include_dirs: Sequence[PathLike],
    defines: Sequence[str],
    undefines: Sequence[str],
    compile_commands: PathLike | None,
    arch: int,
    target_version: str | None,
    jobs: int,
    progress: Progress | None,
) -> Result:
    """The part of `translate_tree` between reading and writing. It is not public."""
    database = Database() if compile_commands is None else read_database(Path(compile_commands))
    folders = [*map(Path, _listed(include_dirs)), *database.include_dirs]
    settings = replace(
        _settings(
            [*database.defines, *_listed(defines)],
            [*database.undefines, *_listed(undefines)],
            arch,
            target_version,
        ),
        include_dirs=(*map(tree.relative, folders), *makefile_include_dirs(tree)),
        units=frozenset(map(tree.relative, database.files)),
    )
    result = translate_sources(
        tree.sources,
        target_named(target),
        settings,
        other_paths=[*tree.others, *tree.links],
        read_outside=tree.read_outside,
        jobs=jobs,
        progress=progress or (lambda done, total: None),
    )
    return replace(result, diagnostics=tuple(sorted([*tree.diagnostics, *result.diagnostics])))


def standalone_text(source: SourceFile, result: Result) -> str:
    """One file's translation with its support code inline. It is not public."""
    name = result.paths[source.path]
    support = {other: text for other, text in result.files.items() if other != name}
    return inline_support(result.files[name], support, source.newline)


def _listed(values: Iterable[PathLike]) -> list[str]:
    """A lone string is one value, not a sequence of letters."""
    return [os.fspath(value) for value in ([values] if isinstance(values, str | os.PathLike) else values)]


def _settings(defines: Sequence[str], undefines: Sequence[str], arch: int, version: str | None) -> Settings:
    if not 100 <= arch < 10000:
        raise UsageError(f"the architecture is a value of __CUDA_ARCH__, such as 800, and {arch} is not one")
    macros: dict[str, int | str] = {}
    for define in _listed(defines):
        match = re.fullmatch(r"([A-Za-z_]\w*)(\(.*?\))?(?:=(.*))?", define, re.DOTALL)
        if not match:
            raise UsageError(f"{define!r} defines no macro: write NAME or NAME=VALUE")
        value = integer_value("1" if match[3] is None else match[3])
        macros[match[1]] = DEFINED if value is None or match[2] else value
    macros |= dict.fromkeys(_listed(undefines), UNDEFINED)
    return Settings(arch, parse_version(version) if version else None, macros)
