"""How a project builds its program, by its compilation database or by the build file of its root."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from translator.analysis.files import is_unit_file
from translator.analysis.gathering import gather_facts
from translator.buildfiles import nvcc
from translator.buildfiles.kinds import Hints, is_makefile_name
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Kind
from translator.toolchains.toolchain import OwnFlags
from translator.tree.compile_commands import read_database
from translator.tree.discovery import SourceTree, absolute

_CMAKE = "CMakeLists.txt"
_YEARS = {"20": 20, "2a": 20, "23": 23, "2b": 23, "26": 23, "2c": 23}
_Entries = Mapping[str, tuple[OwnFlags, str]]
"""The flags and the standard of each file that the build names, and under `""` those of any other."""


@dataclass(frozen=True)
class Build:
    standard: int
    defines: Sequence[str]
    include_dirs: Sequence[Path]
    own: Mapping[Path, OwnFlags]
    """For the units that differ from the rest."""
    unbuilt: frozenset[str]
    """The units of the tree that are no part of the program."""


def read_build(
    tree: SourceTree, compile_commands: Path | None, given_dirs: Sequence[Path], given_defines: Sequence[str]
) -> Build:
    """Return the build with the user's own folders and macros, which win."""
    units = {source.path for source in tree.sources if is_unit_file(source.path)}
    entries = _database_entries(tree, compile_commands) if compile_commands else _file_entries(tree, units)
    built = sorted(units & entries.keys())
    general = entries.get("", (OwnFlags(), ""))
    listed, standards = zip(*([entries[unit] for unit in built] or [general]), strict=True)
    given = set(map(_macro_name, given_defines))
    usual = [
        one
        for one in _agreed(define for own in listed for define in own.defines)
        if _macro_name(one) not in given
    ]
    shared = [define for define in usual if all(define in own.defines for own in listed)]
    searched = [*listed, *[general[0]] * (not compile_commands)]
    folders = _own_folders(folder for own in searched for folder in own.include_dirs)
    # A unit that the build file is not seen to name gets what the others agree on.
    unlisted = OwnFlags((), usual, () if built else general[0].forced)
    differing = {}
    for unit in sorted(units):
        flags = entries[unit][0] if unit in entries else unlisted
        first = _own_folders(flags.include_dirs)
        own = OwnFlags(
            [] if first == folders[: len(first)] else [*map(absolute, given_dirs), *first],
            [one for one in flags.defines if one not in shared and _macro_name(one) not in given],
            flags.forced,
        )
        if own.arguments:
            differing[tree.root / unit] = own
    unbuilt = _unneeded(tree, units.difference(built)) if built else frozenset[str]()
    return Build(
        max(_YEARS.get(standard[-2:], 17) for standard in standards),
        [*shared, *given_defines],
        [*given_dirs, *folders],
        {path: own for path, own in differing.items() if tree.relative(path) not in unbuilt},
        unbuilt,
    )


def _own_folders(folders: Iterable[Path]) -> list[Path]:
    unique = dict.fromkeys(map(absolute, folders))
    return [path for path in unique if not nvcc.TOOLKIT_FOLDER.fullmatch(path.as_posix())]


def _database_entries(tree: SourceTree, path: Path) -> _Entries:
    database = read_database(path)
    newest = max(
        (line.standard[-2:] for line in database.all_commands if line.standard[-2:] in _YEARS), default=""
    )
    return {"": (OwnFlags(database.include_dirs, database.defines), newest)} | {
        tree.relative(file): (
            OwnFlags(line.include_dirs, line.definitions, [*map(absolute, line.forced)]),
            line.standard,
        )
        for file, (line, *_) in database.commands.items()
    }


def _file_entries(tree: SourceTree, units: Set[str]) -> _Entries:
    def flags(hints: Hints) -> OwnFlags:
        folders = [tree.root / folder for folder in hints.include_dirs]
        places = ([folder / name for folder in (tree.root, *folders)] for name in hints.forced)
        found = (next(filter(os.path.isfile, paths), None) for paths in places)
        return OwnFlags(folders, hints.defines, [absolute(path) for path in found if path])

    return {unit: (flags(hints), hints.standard) for unit, hints in _build_file_hints(tree, units).items()}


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
    """Return the macros that are given only one value."""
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
