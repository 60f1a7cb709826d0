"""The sources under verification, and the two programs that are made from them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from translator.analysis.facts import FileFacts
from translator.analysis.files import is_standard_header, is_unit_file
from translator.analysis.gathering import gather_facts
from translator.analysis.includes import IncludeGraph, link_includes
from translator.compiling.locating import Locator
from translator.pipeline.result import Result
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.toolchains.simulation import store
from translator.toolchains.toolchain import BuildInputs, CompileError, OwnFlags
from translator.tree.discovery import SourceTree, absolute, read_tree
from translator.tree.translation import Options, translate_read_tree
from translator.verification.builds import read_build
from translator.verification.own_flags import as_database, relocated
from translator.verification.trimming import trim
from translator.verification.verdict import Concluded, Outcome, UnusableSources

_NARROW_REALS = {
    "bf16": ("__nv_bfloat16", "nv_bfloat16", "__nv_bfloat162", "nv_bfloat162"),
    "f2": ("__half", "__half2", "half2", "__float2half", "__float2half_rn", "__half2float", "CUDA_R_16F"),
}


@dataclass(frozen=True)
class Subject:
    tree: SourceTree
    include_dirs: Sequence[Path]
    defines: Sequence[str]
    exclude: Sequence[str]
    arch: int
    sanitize: bool
    rules: Sequence[Path] = ()
    notes: Sequence[str] = ()
    """What a verdict must say of these sources."""
    standard: int = 17
    unbuilt: frozenset[str] = frozenset()
    keeps_root: bool = False
    """Whether paths must stay as they are, since a hand-finished folder mirrors them."""
    is_trimmed: bool = False
    own: Mapping[Path, OwnFlags] = field(default_factory=dict)
    forced: Sequence[str] = ()
    """The headers that the build puts ahead of a kernel's file, by their paths from the root."""

    def as_built(self, compile_commands: Path | None, is_whole: bool) -> "Subject":
        """Return the subject with the flags of its build; and if it `is_whole` program, with only its units."""
        build = read_build(self.tree, compile_commands, self.include_dirs, self.defines)
        unbuilt = build.unbuilt if is_whole else frozenset()
        note = f"Left out, since the build does not compile them: {', '.join(sorted(unbuilt))}."
        return replace(
            self,
            tree=replace(self.tree, sources=[one for one in self.tree.sources if one.path not in unbuilt]),
            include_dirs=build.include_dirs,
            defines=build.defines,
            own=build.own,
            notes=[*self.notes, *[note] * bool(unbuilt)],
            standard=build.standard,
            unbuilt=unbuilt,
        )

    def with_flags_of(self, path: str) -> "Subject":
        """Return the subject in which one file's own flags hold for all; for a header, those of its first unit."""
        below = self._linked[1].below
        units = [path] if is_unit_file(path) else map(self.tree.relative, self.own)
        found = (self.own.get(self.tree.root / unit) for unit in units if path in below([unit]))
        own = next(found, None) or OwnFlags()
        return replace(
            self,
            include_dirs=[*own.include_dirs, *self.include_dirs],
            defines=[*own.defines, *self.defines],
            forced=[*map(self.tree.relative, own.forced)],
            own={},
        )

    @cached_property
    def _linked(self) -> tuple[dict[str, FileFacts], IncludeGraph]:
        def find_outside(path: str) -> FileFacts | None:
            source = self.tree.read_outside(path)
            return gather_facts(FileSyntax(source)) if source else None

        facts = {source.path: gather_facts(FileSyntax(source)) for source in self.tree.sources}
        folders = [*map(self.tree.relative, self.include_dirs), "."]
        return facts, link_includes(facts, folders, find_outside, _is_system_header)

    @property
    def has_kernels(self) -> bool:
        return any("__global__" in facts.words or facts.has_launch for facts in self._linked[0].values())

    @property
    def kernels(self) -> frozenset[str]:
        """The kernels' names, less those that are macros, since a run knows them by their expansion."""
        files = self._linked[0].values()
        macros = {macro.name for facts in files for macro in facts.macros}
        functions = (one for facts in files for one in facts.functions if one.name not in macros)
        return frozenset(
            function.name
            for function in functions
            if function.is_defined and "__global__" in function.specifiers
        )

    @property
    def narrowest_real(self) -> str:
        """Return `bf16` or `f2` if the program names such a type."""
        facts, graph = self._linked
        reached = graph.below([path for path in facts if is_unit_file(path)]) & facts.keys()
        words = set[str]().union(*(facts[path].words for path in reached))
        return next((code for code, names in _NARROW_REALS.items() if not words.isdisjoint(names)), "")

    def reached_from(self, path: str) -> list[SourceFile]:
        """A file and all that it includes from within the source root."""
        inside = (
            name
            for name in sorted({*self.forced, *self._linked[1].below([path])})
            if not name.startswith("../")
        )
        return [source for name in inside if (source := self.tree.read_outside(name))]

    def trimmed_to(self, path: str, kernel: str) -> tuple["Subject", str]:
        """Return the subject that holds only what a kernel of this file names, and the file's path in it.

        The project's headers from outside the root are taken in too.
        """
        graph, root = self._linked[1], self.tree.root
        reached = sorted(
            name for name in graph.below([path]) if not (self.keeps_root and name.startswith("../"))
        )
        top = Path(os.path.commonpath([root, *(absolute(root / name).parent for name in reached)]))
        sources = filter(None, map(self.tree.read_outside, reached))
        found = {name for file, name in graph.targets if file in reached}
        texts, headers = trim(list(sources), kernel, found)
        moved = {name: absolute(root / name).relative_to(top).as_posix() for name in texts}
        out = store({moved[name]: text for name, text in texts.items()})
        inside = (
            folder for folder in (*map(absolute, self.include_dirs), root) if folder.is_relative_to(top)
        )
        include_dirs = [*(out / folder.relative_to(top) for folder in inside), *self.include_dirs, root]
        tree = SourceTree(out, [SourceFile(moved[name], text) for name, text in texts.items()])
        note = f"The whole of {path} does not build on both sides, so for the kernel only what it names was taken"
        note += f", without {', '.join(sorted(headers))}." if headers else "."
        forced = [moved.get(name) or tree.relative(root / name) for name in self.forced]
        part = replace(
            self, tree=tree, include_dirs=include_dirs, notes=[note], is_trimmed=True, forced=forced
        )
        return part, moved[path]

    def program(self) -> BuildInputs:
        units = [
            self.tree.root / source.path
            for source in self.tree.sources
            if is_unit_file(source.path) and not self._linked[1].includers.get(source.path)
        ]
        if not units:
            raise UnusableSources(
                f"nothing to compile in {self.tree.root}: for a kernel in a header, use --kernel"
            )
        return self.built_from(units)

    def built_from(self, units: Sequence[Path], first_dirs: Iterable[Path] = ()) -> BuildInputs:
        folders = dict.fromkeys([*first_dirs, *map(absolute, self.include_dirs), self.tree.root])
        return BuildInputs(
            units, list(folders), self.defines, None, self.arch, self.sanitize, self.standard, self.own
        )

    @property
    def options(self) -> Options:
        options = Options(
            include_dirs=self.include_dirs, defines=self.defines, arch=self.arch, rules=self.rules
        )
        if not self.own:
            return options
        # The folders of `Options` would be searched before a unit's own.
        database = as_database(self.own, self.tree, self.include_dirs)
        return replace(options, include_dirs=(), compile_commands=database)

    def translate(self, target: str) -> Result:
        return translate_read_tree(self.tree, target, self.options)

    def translated_program(self, result: Result, units: Iterable[str]) -> BuildInputs:
        """Store a translation, and return its build.

        The source root is searched last, for headers that are not part of the tree.
        """
        if not result.ok:
            raise Concluded(
                Outcome.DID_NOT_BUILD,
                "the translation has errors: finish it by hand, then verify that with --translated DIR",
            )
        out = store(result.files)
        program = self.built_from([out / unit for unit in units], [*self._mirrored_dirs(out), out])
        own = relocated(self.own, self.tree, out, result.paths, is_whole=False)
        return replace(program, flags=result.build_flags, own=own)

    def locate(self, failure: CompileError, result: Result) -> set[Diagnostic]:
        """Return a compiler's errors in the stored translation, at the lines of the sources."""
        sources = {source.path: source for source in self.tree.sources}
        return set(Locator(sources, result, store(result.files).resolve()).diagnostics(failure))

    def finished_by_hand(self, folder: Path) -> "Subject":
        """Return the subject for a hand-finished folder. Its includes never resolve into the original."""
        if not folder.is_dir():
            raise UnusableSources(f"--translated {folder}: no such folder")
        if folder.resolve() == self.tree.root:
            raise UnusableSources(f"--translated {folder} is the original itself")
        elsewhere = [path for path in self.include_dirs if not absolute(path).is_relative_to(self.tree.root)]
        include_dirs = [*self._mirrored_dirs(absolute(folder)), *elsewhere]
        tree, stems = (
            read_sources([folder], self.exclude),
            {Path(path).with_suffix("") for path in self.unbuilt},
        )
        stems -= {Path(one.path).with_suffix("") for one in self.tree.sources if is_unit_file(one.path)}
        built = [
            one
            for one in tree.sources
            if not is_unit_file(one.path) or Path(one.path).with_suffix("") not in stems
        ]
        names = {Path(one.path).with_suffix(""): one.path for one in built if is_unit_file(one.path)}
        paths = {
            path: path if (folder / path).is_file() else names.get(Path(path).with_suffix(""), path)
            for path in map(self.tree.relative, self.own)
        }
        own = relocated(self.own, self.tree, tree.root, paths, is_whole=True)
        return replace(self, tree=replace(tree, sources=built), include_dirs=include_dirs, own=own)

    def _mirrored_dirs(self, out: Path) -> list[Path]:
        inside = (path for path in map(absolute, self.include_dirs) if path.is_relative_to(self.tree.root))
        return [out / path.relative_to(self.tree.root) for path in inside]


def read_sources(paths: Sequence[Path], exclude: Sequence[str], skip: Path | None = None) -> SourceTree:
    tree = read_tree(paths, exclude, skip)
    if tree.diagnostics:
        raise UnusableSources(str(tree.diagnostics[0]))
    return tree


def _is_system_header(name: str) -> bool:
    return is_standard_header(name) or name.startswith(("cuda_runtime", "hip/"))
