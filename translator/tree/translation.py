"""Translate a tree that has been read, with options as users give them."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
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
from translator.tree.discovery import SourceTree

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Options:
    include_dirs: Sequence[PathLike] = ()
    defines: Sequence[str] = ()
    undefines: Sequence[str] = ()
    compile_commands: PathLike | None = None
    arch: int = DEFAULT_ARCH
    target_version: str | None = None
    kernels_only: bool = False
    instances: Sequence[str] = ()

    def settings(self, database: Database) -> Settings:
        """All but the paths, which only a tree gives meaning to."""
        if not 100 <= self.arch < 10000:
            raise UsageError(f"arch is a value of __CUDA_ARCH__, such as 800, and {self.arch} is not one")
        defines = [*database.defines, *listed(self.defines)]
        undefines = [*database.undefines, *listed(self.undefines)]
        return Settings(
            self.arch,
            parse_version(self.target_version) if self.target_version else None,
            dict(map(_definition, defines)) | dict.fromkeys(undefines, UNDEFINED),
            definitions=tuple(define for define in defines if _definition(define)[0] not in undefines),
            kernels_only=self.kernels_only,
            instances=tuple(listed(self.instances)),
        )


def translate_read_tree(
    tree: SourceTree, target: str, options: Options, jobs: int = 1, progress: Progress | None = None
) -> Result:
    database = (
        Database() if options.compile_commands is None else read_database(Path(options.compile_commands))
    )
    folders = [*map(Path, listed(options.include_dirs)), *database.include_dirs]
    settings = replace(
        options.settings(database),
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
    """One file's translation with its support code inline."""
    name = result.paths[source.path]
    support = {other: text for other, text in result.files.items() if other != name}
    return inline_support(result.files[name], support, source.newline)


def listed(values: PathLike | Iterable[PathLike]) -> list[str]:
    """A lone string is one value, not a sequence of letters."""
    return [os.fspath(value) for value in ([values] if isinstance(values, str | os.PathLike) else values)]


def _definition(define: str) -> tuple[str, int | str]:
    match = re.fullmatch(r"([A-Za-z_]\w*)(\(.*?\))?(?:=(.*))?", define, re.DOTALL)
    if not match:
        raise UsageError(f"{define!r} defines no macro: write NAME or NAME=VALUE")
    value = integer_value("1" if match[3] is None else match[3])
    return match[1], DEFINED if value is None or match[2] else value
