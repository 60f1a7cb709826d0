"""How a project builds its program, by its compilation database or by the build file of its root."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from translator.analysis.facts import gather_facts
from translator.analysis.files import is_unit_file
from translator.buildfiles import nvcc
from translator.buildfiles.kinds import Hints, is_makefile_name
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Kind
from translator.tree.compile_commands import read_database
from translator.tree.discovery import SourceTree

_CMAKE = "CMakeLists.txt"
_YEARS = {"20": 20, "2a": 20, "23": 23, "2b": 23, "26": 23, "2c": 23}


@dataclass(frozen=True)
class Build:
    standard: int = 17
    defines: Sequence[str] = ()
    include_dirs: Sequence[Path] = ()
    unbuilt: frozenset[str] = frozenset()
    """The units of the tree that are no part of the program."""

    def defines_with(self, given: Sequence[str]) -> list[str]:
        names = set(map(_macro_name, given))
        return [*(define for define in self.defines if _macro_name(define) not in names), *given]


def read_build(tree: SourceTree, compile_commands: Path | None) -> Build:
    units = {source.path for source in tree.sources if is_unit_file(source.path)}
    folders: list[Path] = []
    hints: Mapping[str, Hints]
    if compile_commands:
        database = read_database(compile_commands)
        lines = {tree.relative(file): own[0] for file, own in database.commands.items()}
        hints = {path: Hints([], list(line.definitions), line.standard) for path, line in lines.items()}
        general = Hints([], database.defines, max((line.standard for line in lines.values()), default=""))
        folders = [folder for unit in sorted(units & lines.keys()) for folder in lines[unit].include_dirs]
        folders = folders or database.include_dirs
    else:
        hints = _build_file_hints(tree, units)
        general = hints.get("", Hints([], []))
    built = units & hints.keys()
    own = [hints[unit] for unit in sorted(built)] or [general]
    folders = [*folders, *(tree.root / folder for one in (*own, general) for folder in one.include_dirs)]
    return Build(
        max(_YEARS.get(one.standard[-2:], 17) for one in own),
        _agreed(define for one in own for define in one.defines),
        [path for path in dict.fromkeys(folders) if not nvcc.TOOLKIT_FOLDER.fullmatch(path.as_posix())],
        _unneeded(tree, units - built) if built else frozenset(),
    )


def _build_file_hints(tree: SourceTree, units: Set[str]) -> Mapping[str, Hints]:
    """Return the hints for each unit that the root's build file names, and under `""` those for any other."""
    for name in [*(name for name in tree.others if "/" not in name and is_makefile_name(name)), _CMAKE]:
        if name in tree.others and (source := tree.read_outside(name)):
            from translator.buildfiles.hints import hints_by_unit
            from translator.tree.build_files import port_of

            hints = hints_by_unit(port_of(tree, "hip"), source)
            if name != _CMAKE or re.search(r"GLOB|add_subdirectory|aux_source", source.text):
                return hints
            words = re.findall(r"(?:\$\{\w+\}/)?([\w./+-]+)", re.sub(r"#.*", "", source.text))
            return dict.fromkeys(["", *units & set(map(posixpath.normpath, words))], hints[""])
    return {}


def _macro_name(define: str) -> str:
    return define.partition("=")[0].partition("(")[0]


def _agreed(defines: Iterable[str]) -> list[str]:
    """All units are built alike, so a macro on whose value they disagree is left out."""
    unique = list(dict.fromkeys(defines))
    names = list(map(_macro_name, unique))
    return [define for define, name in zip(unique, names, strict=True) if names.count(name) == 1]


def _unneeded(tree: SourceTree, unlisted: Set[str]) -> frozenset[str]:
    """Return the unlisted units, less those that another file includes or needs: a list can be read only in part."""
    if not unlisted:
        return frozenset()
    syntaxes = {source.path: FileSyntax(source) for source in tree.sources}
    facts = {path: gather_facts(syntax) for path, syntax in syntaxes.items()}
    defined = {path: _defined(syntax) for path, syntax in syntaxes.items()}
    left = set(unlisted)
    while True:
        kept = facts.keys() - left
        included = {posixpath.basename(one.name) for path in kept for one in syntaxes[path].includes}
        used = {"main"}.union(*(facts[path].words for path in kept if is_unit_file(path)))
        used = used.union(*(function.calls for path in kept for function in facts[path].functions))
        missing = used.difference(*(defined[path] for path in kept))
        needed = {path for path in left if posixpath.basename(path) in included or missing & defined[path]}
        if not needed:
            return frozenset(left)
        left -= needed


def _defined(syntax: FileSyntax) -> set[str]:
    outline = syntax.outline
    variables = (one for one in outline.declared if one.kind is Kind.VARIABLE and not one.is_member)
    functions = (function.declared for function in outline.functions if function.body is not None)
    return {
        one.name
        for one in (*variables, *functions)
        if "extern" not in one.specifiers or one.kind is not Kind.VARIABLE
    }
