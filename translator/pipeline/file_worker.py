"""The steps on single files. Each process has one `FileWorker`, which keeps files' syntax between steps."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

from translator.analysis.catalog import Catalog
from translator.analysis.facts import FileFacts
from translator.analysis.files import is_hip_file
from translator.analysis.gathering import gather_facts
from translator.analysis.packed import Packed
from translator.analysis.project import Project
from translator.analysis.view import View
from translator.analysis.watched import Reads
from translator.cuda.intrinsics import Trait, names_with
from translator.errors import UncudaError
from translator.pipeline.records import FileRecord, Run, Summary, UnitRecord, spell_reads
from translator.pipeline.watchdog import Watchdog
from translator.rewrite.context import Context
from translator.rewrite.file import keep_file, rewrite_file
from translator.rewrite.job import Job, compiler_passes, renamed_files
from translator.rewrite.settings import Settings
from translator.rewrite.support import is_from_template
from translator.rewrite.target import Target
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.limits import FILE_BYTES, LimitError, seconds_allowed, too_deep
from translator.syntax.file import FileSyntax

_Outcome = TypeVar("_Outcome")

_CHARACTERS_OF_SYNTAX_KEPT = 24_000_000
"""The total for all processes, at some 15 bytes a character. Files beyond that are lexed twice."""
_KEPT_LESS_BESIDE_LIBCLANG = 0.4
"""For each character of the project, where a unit step needs the room."""
_SLOWNESS_OF_LIBCLANG = 30
"""A step that may run libclang gets this much more time, since a few lines may make thousands of template instances."""


class FileWorker:
    job: Job

    def __init__(
        self, target: Target, settings: Settings, texts: Mapping[str, SourceFile], share: float
    ) -> None:
        """`share` is this process's part of the memory."""
        self._target, self._settings, self._texts = target, settings, dict(texts)
        self._characters = sum(source.length for source in texts.values())
        self.watchdog = Watchdog()
        less = _KEPT_LESS_BESIDE_LIBCLANG * self._characters if target.unit_step else 0
        self._room = (_CHARACTERS_OF_SYNTAX_KEPT - less) * share
        self._syntax: dict[str, FileSyntax] = {}
        self._facts: dict[str, FileFacts] = {}
        self._inherited: Mapping[str, frozenset[str]] = {}

    def summarize(self, path: str) -> Summary:
        return self.summarize_text(self._texts[path])

    def summarize_text(self, source: SourceFile) -> Summary:
        faults, path = [], source.path
        try:
            syntax, facts = self._within_limits(source, self._read)
            if len(source.text) <= self._room:
                self._room -= len(source.text)
                self._syntax[path], self._facts[path] = syntax, facts
        except (UncudaError, MemoryError):
            raise
        except Exception as error:
            facts = gather_facts(FileSyntax(SourceFile(path, "")))
            faults.append(_fault(source, error))
        features = (
            name
            for name, (words, members) in self._signs.items()
            if not (words.isdisjoint(facts.words) and members.isdisjoint(facts.members))
        )
        return Summary(source.digest, Packed.of(facts), tuple(features), tuple(faults))

    def _read(self, source: SourceFile) -> tuple[FileSyntax, FileFacts]:
        passes = compiler_passes(self._target, self._settings, source, {})
        syntax = FileSyntax(source, passes)
        return syntax, gather_facts(syntax, self._target.needs_device_facts)

    def _within_limits(
        self, source: SourceFile, work: Callable[[SourceFile], _Outcome], slowness: int = 1
    ) -> _Outcome:
        FILE_BYTES.check(len(source.text))
        return self.watchdog.within(
            slowness * seconds_allowed(len(source.text), self._characters), lambda: work(source)
        )

    @cached_property
    def _signs(self) -> dict[str, tuple[frozenset[str], frozenset[str]]]:
        features = self._target.rules.features.items()
        return {name: (signs, frozenset(s[1:] for s in signs if s[0] == ".")) for name, signs in features}

    def open_project(
        self, run: Run, outside: Mapping[str, SourceFile], added: Mapping[str, SourceFile]
    ) -> None:
        """`added` are the files of uncuda's own that have joined the project."""
        self._texts |= {**outside, **added}
        project = Project(
            Catalog(run.packed, self._facts), frozenset(outside), run.graph, self._settings.units
        )
        names = run.output_paths, run.features, renamed_files(run.output_paths), run.other_paths
        self.job = Job(self._target, self._settings, project, *names, texts=self._texts, syntax=self._syntax)

    def know_units(self, facts: Mapping[str, object]) -> None:
        self.job = replace(self.job, unit_facts=facts)

    def inherit(self, headers: Mapping[str, frozenset[str]]) -> None:
        self._inherited = headers

    def run_unit_step(self, path: str) -> UnitRecord:
        reads, step, output = Reads(set), self._target.unit_step, None
        job = replace(self.job.watched(reads), settings=self._settings.for_unit(path))
        texts, source = job.texts, job.texts[path]
        try:
            if step and job.project.view(path).is_nvcc_code:
                sources = [texts[name] for name in sorted(job.project.graph.below([path]))]
                seconds = seconds_allowed(sum(one.length for one in sources), self._characters)
                output = self.watchdog.within(
                    seconds * _SLOWNESS_OF_LIBCLANG,
                    lambda: self._refusal_to_expand(sources) or step(job, texts, source),
                )
        except (UncudaError, MemoryError):
            raise
        except Exception as error:
            job.project.shared_results.clear()  # One may be half made.
            output = UnitOutput(diagnostics=(_fault(source, error),))
        job.project.forget_views()
        return UnitRecord(spell_reads(reads), output)

    def _refusal_to_expand(self, sources: list[SourceFile]) -> UnitOutput | None:
        """Return an error if a macro expands past the limit.

        This comes first because a preprocessor cannot be interrupted.
        """
        from translator.syntax.expansion import Expansions

        files = [self._syntax.get(source.path) or self._read(source)[0] for source in sources]
        expansions = Expansions(files)
        for syntax in files:
            try:
                expansions.check(syntax)
            except LimitError as error:
                return UnitOutput(diagnostics=(_fault(syntax.source, error),))
        return None

    def rewrite(self, path: str) -> tuple[FileRecord, frozenset[str] | None]:
        """Rewrite one file. Return its record, and the macros that are live where its support headers would go.

        If macros are returned, the parent clears `hoisted_to` unless one of them collides with a word of those
        headers. It decides so that the headers are rendered in one process only.
        """
        reads = Reads(set, texts={path})
        job, source = self.job.watched(reads), self._texts[path]
        inherited = self._inherited.get(path, frozenset())
        translate = (
            keep_file
            if is_hip_file(path)
            else partial(rewrite_file, passes=self._target.passes, inherited=inherited)
        )
        try:
            may_need_types = not names_with(Trait.COLLECTIVE).isdisjoint(job.project.files[path].words)
            slowness = _SLOWNESS_OF_LIBCLANG if may_need_types else 1
            output = self._within_limits(source, lambda source: translate(Context(job, source)), slowness)
        except MemoryError:
            raise
        except Exception as error:
            job.project.shared_results.clear()
            return FileRecord(spell_reads(reads), None, (_fault(source, error),), inherited=inherited), None
        self._syntax.pop(path, None)  # Makes room for what later files need. Few are read again.
        hoisted_to, macros = _units_to_hoist_to(job.project.view(path), output.headers)
        job.project.forget_views()
        record = FileRecord(spell_reads(reads), *output, inherited, hoisted_to)
        return record._replace(digest=record.output(source, path).digest), macros


def _units_to_hoist_to(view: View, headers: frozenset[str]) -> tuple[frozenset[str], frozenset[str] | None]:
    """Return the compiled files that may have to include `headers` for this file, and the macros on which that
    depends.

    They always must if the file is included within braces. C files never get a support header.
    """
    if not headers or view.path in view.project.units:
        return frozenset(), None
    if view.path in view.project.graph.nested:
        return view.units, None
    if not any(map(is_from_template, headers)):
        return frozenset(), None
    in_cpp = (unit for unit in view.units if not unit.endswith(".c") or view.project.view(unit).is_nvcc_code)
    return frozenset(in_cpp), view.macro_names


def _fault(source: SourceFile, error: Exception) -> Diagnostic:
    """Turn an exception into an error on the file, so that the other files go on."""
    error = too_deep() if isinstance(error, RecursionError) else error
    place = source.path, *source.position(getattr(error, "offset", 0) or 0)
    if isinstance(error, LimitError):
        return Diagnostic.of(Code.LIMIT, str(error), *place)
    message = (
        f"uncuda failed on this file ({type(error).__name__}: {error}). Please report this, with the file."
    )
    return Diagnostic.of(Code.INTERNAL, message, *place)
