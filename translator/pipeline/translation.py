"""The steps of a translation: facts of each file, the project, each file's rewrite, the support headers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from translator.analysis.files import is_hip_file, is_standard_header
from translator.analysis.includes import is_bundled, link_includes
from translator.analysis.packed import Packed
from translator.errors import UsageError
from translator.pipeline import c_hosts, staleness
from translator.pipeline.assembly import assemble
from translator.pipeline.bundling import add_bundled
from translator.pipeline.naming import name_outputs
from translator.pipeline.pool import WEIGHT_PER_WORKER
from translator.pipeline.records import Run, Summary
from translator.pipeline.result import Result
from translator.pipeline.run_cache import RunCache
from translator.rewrite import c_interface
from translator.rewrite.bundled import bundled_path, is_part_of_bundle
from translator.rewrite.settings import Settings
from translator.rewrite.support import (
    is_from_template,
    render_header,
    words_of_header,
)
from translator.rewrite.target import Target
from translator.rules.model import Action
from translator.source.file import SourceFile
from translator.source.memory import Cache

if TYPE_CHECKING:
    from translator.pipeline.workers import Workers

Progress = Callable[[int, int], None]
"""Called with the number of steps done and the total."""
ReadOutside = Callable[[str], SourceFile | None]

_WEIGHT_OF_ANY_FILE = 1000


def translate_sources(
    sources: Sequence[SourceFile],
    target: Target,
    settings: Settings,
    *,
    other_paths: Collection[str] = (),
    read_outside: ReadOutside = lambda path: None,
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
    only: Collection[str] | None = None,
    cache: Cache | None = None,
) -> Result:
    """Translate sources as one project, without touching the disk.

    `other_paths` are the tree's files that are not source; `read_outside` fetches included files. With `only`,
    the result covers just those sources.
    """
    if target.unit_step is None and (settings.kernels_only or settings.instances):
        raise UsageError(
            f"{target.name} keeps kernels with their host code: kernels alone and instances are for OpenCL and Triton"
        )
    texts = {source.path: source for source in sources}
    chosen = sorted(texts if only is None else texts.keys() & set(only))
    run_cache = cache and RunCache(cache, target, settings)
    old = run_cache.load() if run_cache else Run()
    paths, notes = name_outputs(texts, other_paths, target.suffix)
    with ExitStack() as exits:
        run = Run(output_paths=paths, other_paths=frozenset(other_paths))
        steps = _Steps(target, settings, texts, jobs, exits, progress, old, run)
        steps.gather_facts()
        steps.join_project(read_outside)
        with_interface = [*chosen, *texts.keys() & {c_hosts.SOURCE}]
        units = steps.run_unit_step(with_interface)
        if not settings.kernels_only:
            steps.rewrite(with_interface)
        steps.dismiss_workers()
        if only is not None:
            notes = [note for note in notes if note.path in only]
        result = assemble(target, settings, texts, run, chosen, units, notes)
        if run_cache and steps.is_dirty:
            run_cache.save(run)
    progress(2 * len(texts), 2 * len(texts))
    return result


@dataclass(eq=False, repr=False)
class _Steps:
    """The steps of one run. Each reuses the old run's records that are still valid, and computes the rest."""

    target: Target
    settings: Settings
    texts: dict[str, SourceFile]
    jobs: int
    exits: ExitStack
    progress: Progress
    old: Run
    run: Run
    is_dirty: bool = False
    _outside: dict[str, SourceFile] = field(default_factory=dict)
    _changes: frozenset[str] = frozenset()
    _done: int = 0
    _started: "Workers | None" = None

    @property
    def _workers(self) -> "Workers":
        """They load when there is work, so that a run which the cache answers starts sooner."""
        if self._started is None:
            from translator.pipeline.workers import workers_for

            self._started = self.exits.enter_context(
                workers_for(self.target, self.settings, self.texts, self.jobs)
            )
        return self._started

    @property
    def _workers_in_project(self) -> "Workers":
        added = {path: source for path, source in self.texts.items() if is_bundled(path)}
        self._workers.open_project(self.run, self._outside, added)
        return self._workers

    def dismiss_workers(self) -> None:
        if self._started:
            self._started.dismiss()

    def gather_facts(self) -> None:
        known = {path: found for path, source in self.texts.items() if (found := self._known_summary(source))}
        self._done = len(known)
        unknown = self._weights(path for path in self.texts if path not in known)
        for path, summary in self._workers.summarize(unknown) if unknown else ():
            known[path] = summary
            self._advance()
        self.run.summaries = {path: known[path] for path in self.texts}
        self.texts |= add_bundled(self.run, self.target, self._features_by_word(), self._summarize)

    def _summarize(self, source: SourceFile) -> Summary:
        return self._known_summary(source) or self._workers.own.summarize_text(source)

    def _known_summary(self, source: SourceFile) -> Summary | None:
        found = self.old.summaries.get(source.path)
        is_current = found and found.digest == source.digest and not staleness.has_fault(found.faults)
        return found if is_current else None

    def join_project(self, read_outside: ReadOutside) -> None:
        old, run = self.old, self.run

        def find_outside(path: str) -> Packed | str | None:
            if path not in run.probes:
                source = read_outside(path)
                run.probes[path] = (
                    None if source is None else source.path if source.path in self.texts else path
                )
                if source and run.probes[path] == path:
                    self._outside[path] = source = replace(source, path=path)
                    run.summaries[path] = self._summarize(source)
            return run.summaries[path].packed if run.probes[path] == path else run.probes[path]

        if c_hosts.c_files(run) and not self.settings.kernels_only:
            self._link(find_outside)
            self._add_c_interface()
        if self._includes_are_as_before(find_outside):
            run.graph = old.graph
        else:
            self._link(find_outside)
        is_same = run.graph is old.graph and all(s is old.summaries[p] for p, s in run.summaries.items())
        run.features = old.features if is_same else self._features()
        run.units = old.units if is_same else self._workers_in_project.own.job.project.units
        self.is_dirty |= not is_same
        if run.features != old.features:
            old.unit_records, old.file_records = {}, {}
        is_named_alike = (old.output_paths, old.other_paths) == (run.output_paths, run.other_paths)
        if (old.unit_records or old.file_records) and not (is_same and is_named_alike):
            from translator.pipeline.changes import changes_between

            self._changes = staleness.spell_changes(changes_between(old, run))

    def _add_c_interface(self) -> None:
        run, path = self.run, c_hosts.SOURCE
        if text := c_hosts.interface_of(run, self.target, self._features()).functions():
            self.texts[path] = SourceFile(path, text)
            run.summaries[path] = self._summarize(self.texts[path])
            run.output_paths = {**run.output_paths, path: c_interface.STEM + self.target.suffix}
            self.texts |= add_bundled(run, self.target, self._features_by_word(), self._summarize)

    def _includes_are_as_before(self, find_outside: Callable[[str], Packed | str | None]) -> bool:
        old, run = self.old, self.run
        if old.output_paths.keys() != run.output_paths.keys():
            return False
        for path in old.probes:
            find_outside(path)
        return run.probes == old.probes and all(
            summary is old.summaries[path] or summary.packed.headers == old.summaries[path].packed.headers
            for path, summary in run.summaries.items()
        )

    def _link(self, find_outside: Callable[[str], Packed | str | None]) -> None:
        rules, run = self.target.rules, self.run

        def is_system(name: str) -> bool:
            return is_standard_header(name) or bool(rules.for_header(name))

        def is_refused(name: str) -> bool:
            return any(rule.action is Action.REFUSE for rule in rules.for_header(name))

        run.probes, self._outside = {}, {}
        run.summaries = {path: run.summaries[path] for path in self.texts}
        bundled = partial(bundled_path, self.target, self._features_by_word())
        own_dirs = {path: own.include_dirs for path, own in self.settings.commands.items()}
        forced = {path: own.forced for path, own in self.settings.commands.items()}
        run.graph = link_includes(
            run.packed,
            self.settings.include_dirs,
            find_outside,
            is_system,
            is_refused,
            bundled,
            own_dirs,
            forced,
        )

    def _features(self) -> frozenset[str]:
        headers = {f"<{name}>" for name in self.run.graph.system_headers}
        by_header = (name for name, signs in self.target.rules.features.items() if signs & headers)
        return self._features_by_word().union(by_header)

    def _features_by_word(self) -> frozenset[str]:
        return frozenset[str]().union(*(summary.features for summary in self.run.summaries.values()))

    def run_unit_step(self, chosen: Collection[str]) -> list[str]:
        """Run the unit step on each compiled file that reaches a chosen one, and return their paths.

        A header that nothing includes counts as compiled.
        """
        if self.target.unit_step is None:
            return []
        old, run, includers = self.old, self.run, self.run.graph.includers
        units = [
            path
            for path in sorted(self.texts)
            if (path in run.units or not includers.get(path))
            and not is_hip_file(path)
            and (not is_bundled(path) or path == c_hosts.SOURCE)
        ]
        valid = staleness.still_valid(old.unit_records, self._changes)
        run.unit_records = {path: valid[path] for path in units if path in valid}
        holding = run.graph.above(*chosen)
        wanted = [path for path in units if path in holding]
        weights = self._weights((path for path in wanted if path not in valid), WEIGHT_PER_WORKER)
        if weights:
            run.unit_records.update(self._workers_in_project.run_unit_step(weights))
            self.is_dirty = True
        self._changes |= staleness.spell_changes(
            staleness.differences("unit_facts", old.unit_facts, run.unit_facts)
        )
        return wanted

    def rewrite(self, chosen: Collection[str]) -> None:
        """Rewrite the chosen files, then once more each compiled file that must include headers for a file
        below it.
        """
        run, valid = self.run, staleness.still_valid(self.old.file_records, self._changes)
        records = run.file_records = {path: record for path, record in valid.items() if path in self.texts}
        chosen = [*chosen, *filter(is_bundled, run.graph.below(chosen))]
        needed = sorted(
            run.graph.below(path for path in chosen if path in run.units).union(chosen) & self.texts.keys()
        )
        earlier = {
            path: record.inherited for path, record in self.old.file_records.items() if record.inherited
        }
        self._done = 2 * len(self.texts) - sum(path not in records for path in needed)
        self._rewrite([path for path in needed if path not in records], earlier)
        inherited: dict[str, frozenset[str]] = defaultdict(frozenset)
        for record in map(records.__getitem__, needed):
            for unit in record.hoisted_to:
                inherited[unit] |= {header for header in record.headers if not is_part_of_bundle(header)}
        self._rewrite([path for path in chosen if records[path].inherited != inherited[path]], inherited)

    def _rewrite(self, paths: list[str], inherited: Mapping[str, frozenset[str]]) -> None:
        if not paths:
            return
        name, arch = self.target.name, self.settings.arch
        rewritten = self._workers_in_project.rewrite(self._weights(paths), self.run, inherited)
        for path, (record, macros) in rewritten:
            support = list(filter(is_from_template, record.headers))
            for header in support:
                render_header(name, header, arch)  # Now, while the workers are busy.
            if macros is not None and all(
                macros.isdisjoint(words_of_header(name, one, arch)) for one in support
            ):
                record = record._replace(hoisted_to=frozenset())
            self.run.file_records[path] = record
            self._advance()

    def _weights(self, paths: Iterable[str], least: int = _WEIGHT_OF_ANY_FILE) -> dict[str, int]:
        return {path: least + self.texts[path].length for path in paths}

    def _advance(self) -> None:
        self.is_dirty, self._done = True, self._done + 1
        if self._done < 2 * len(self.texts):
            self.progress(self._done, 2 * len(self.texts))
