"""The steps of a translation: facts of each file, the project, each file's rewrite, the support headers."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from translator.analysis.facts import FileFacts, gather_facts
from translator.analysis.files import is_hip_file, is_standard_header
from translator.analysis.includes import link_includes
from translator.analysis.project import Project
from translator.errors import UncudaError, UsageError
from translator.pipeline.naming import name_outputs
from translator.pipeline.result import Result
from translator.pipeline.workers import map_files, map_slow_files
from translator.rewrite.file import FileOutput, keep_file, rewrite_file
from translator.rewrite.job import Job, compiler_passes
from translator.rewrite.settings import Settings
from translator.rewrite.support import is_support_header, support_files
from translator.rewrite.target import Target, UnitStep
from translator.rewrite.unit import UnitOutput
from translator.rules.model import Action
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.tokens import COMMENT
from translator.syntax.file import FileSyntax

Progress = Callable[[int, int], None]
"""Told the steps done and the steps in all."""
ReadOutside = Callable[[str], SourceFile | None]


def translate_sources(
    sources: Sequence[SourceFile],
    target: Target,
    settings: Settings,
    *,
    other_paths: Collection[str] = (),
    read_outside: ReadOutside = lambda path: None,
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
) -> Result:
    """`other_paths` are the tree's files that are not source; `read_outside` fetches included files."""
    if target.unit_step is None and (settings.kernels_only or settings.instances):
        raise UsageError(
            f"{target.name} keeps kernels with their host code: kernels alone and instances are OpenCL's"
        )
    texts = {source.path: source for source in sources}
    total, facts, outputs = 2 * len(sources), {}, {}
    read_facts = partial(_facts, target, settings)
    rules = target.rules  # Loaded before the workers start, so that they share it.
    faults: list[Diagnostic] = []
    for done, (found, failed) in enumerate(map_files(read_facts, sources, jobs), 1):
        facts[found.path] = found
        faults += failed
        progress(done, total)

    def find_outside(path: str) -> FileFacts | None:
        if (source := read_outside(path)) is None:
            return None
        texts[path] = source
        found, failed = read_facts(source)
        faults.extend(failed)
        return found

    def is_system(name: str) -> bool:
        return is_standard_header(name) or bool(rules.for_header(name))

    def is_refused(name: str) -> bool:
        return any(rule.action is Action.REFUSE for rule in rules.for_header(name))

    inside = frozenset(facts)
    graph = link_includes(facts, settings.include_dirs, find_outside, is_system, may_be_copied=is_refused)
    paths, notes = name_outputs(inside, other_paths, target.suffix)
    job = Job(target, settings, Project(facts, frozenset(facts) - inside, graph, settings.units), paths)
    units = _run_unit_step(job, texts, jobs)
    unit_files = {path: text for unit in units.values() for path, text in unit.files.items()}
    notes += (found for unit in units.values() for found in unit.diagnostics)
    if settings.kernels_only:
        return Result(unit_files, tuple(sorted({*faults, *notes})))
    job = replace(job, unit_facts={path: unit.facts for path, unit in units.items()})
    for source, output in zip(sources, map_files(partial(_rewrite, job), sources, jobs), strict=True):
        outputs[source.path] = output
        progress(len(sources) + len(outputs), total)

    wanted = {header for output in outputs.values() for header in output.headers if is_support_header(header)}
    wanted.update(*(unit.headers for unit in units.values()))
    support = support_files(target.name, wanted, settings.arch)
    inherited = _headers_for_units(job, outputs, support)
    for source in sources:
        if source.path in inherited:
            outputs[source.path] = _rewrite(job, source, frozenset(inherited[source.path]))

    diagnostics = sorted(
        {*faults, *notes, *(found for output in outputs.values() for found in output.diagnostics)}
    )
    codes = {diagnostic.code for diagnostic in diagnostics}
    return Result(
        files={paths[path]: outputs[path].text for path in sorted(outputs)} | unit_files | support,
        diagnostics=tuple(diagnostics),
        paths=paths,
        units=tuple(sorted(paths[path] for path in job.project.units)),
        build_flags=tuple(flag for code, flag in target.build_flags.items() if code.label in codes),
        rewrites=sum(output.rewrites for output in outputs.values()),
        line_maps={path: output.line_map for path, output in outputs.items() if output.line_map},
    )


def _facts(target: Target, settings: Settings, source: SourceFile) -> tuple[FileFacts, list[Diagnostic]]:
    try:
        return gather_facts(FileSyntax(source, compiler_passes(target, settings, source.path, {}))), []
    except Exception as error:
        return gather_facts(FileSyntax(SourceFile(source.path, ""))), [_fault(source, error)]


def _run_unit_step(job: Job, texts: Mapping[str, SourceFile], jobs: int) -> dict[str, UnitOutput]:
    """A header that no compiled file includes counts as one, so that its kernels come out too."""
    if job.target.unit_step is None:
        return {}
    project = job.project
    unincluded = (path for path in job.output_paths if not project.graph.includers.get(path))
    paths = [path for path in sorted({*project.units, *unincluded}) if not is_hip_file(path)]
    units = [texts[path] for path in paths if project.view(path).is_nvcc_code]
    work = partial(_unit, job.target.unit_step, job, texts)
    return dict(zip((unit.path for unit in units), map_slow_files(work, units, jobs), strict=True))


def _unit(step: UnitStep, job: Job, texts: Mapping[str, SourceFile], source: SourceFile) -> UnitOutput:
    try:
        return step(job, texts, source)
    except UncudaError:
        raise
    except Exception as error:
        return UnitOutput(diagnostics=(_fault(source, error),))


def _rewrite(job: Job, source: SourceFile, inherited: frozenset[str] = frozenset()) -> FileOutput:
    try:
        return keep_file(job, source) if is_hip_file(source.path) else rewrite_file(job, source, inherited)
    except Exception as error:
        return FileOutput(source.text, (_fault(source, error),))


def _fault(source: SourceFile, error: Exception) -> Diagnostic:
    """One file must not stop the others, nor pass for translated."""
    message = (
        f"uncuda failed on this file ({type(error).__name__}: {error}). Please report this, with the file."
    )
    return Diagnostic.of(Code.INTERNAL, message, source.path, *source.position(getattr(error, "offset", 0)))


def _headers_for_units(
    job: Job, outputs: Mapping[str, FileOutput], support: Mapping[str, str]
) -> dict[str, set[str]]:
    """Headers that compiled files must include first, on behalf of the files that they include.

    A file that is included within braces can include nothing, and a user's macro that is defined by then
    could garble a support header.
    """
    inherited: dict[str, set[str]] = defaultdict(set)
    words = frozenset(re.findall(r"\b[A-Za-z]\w*", COMMENT.sub("", "".join(support.values()))))
    clashes = words & job.project.names.keys()
    for path, output in outputs.items():
        if output.headers and path not in job.project.units:
            view = job.project.view(path)
            if path in job.project.graph.nested or any(map(view.is_macro, clashes)):
                for unit in view.units:
                    inherited[unit] |= output.headers
    return inherited
