"""Translate the tree's Makefiles."""

import posixpath
import re
from collections.abc import Iterable

from translator.buildfiles.editing import Editor
from translator.buildfiles.kinds import is_makefile_name, mentions_cuda
from translator.buildfiles.make import checks
from translator.buildfiles.make.compiler import replace_nvcc
from translator.buildfiles.make.job import Job
from translator.buildfiles.make.names import rename_sources
from translator.buildfiles.make.options import translate_options, unused_architectures
from translator.buildfiles.make.reading import Makefile
from translator.buildfiles.make.recipes import adapt_recipes, builds_cuda
from translator.buildfiles.make.syntax import Assignment, Statement
from translator.buildfiles.port import Port, relative
from translator.source.file import SourceFile

_PASSES = (
    rename_sources,
    translate_options,
    replace_nvcc,
    adapt_recipes,
    checks.report_outside_paths,
    checks.report_old_products,
    checks.report_missed_macros,
    checks.report_outside_edits,
)
_OWN_FOLDER = "$(dir $(lastword $(MAKEFILE_LIST)))"
_MAY_HIDE_CUDA = re.compile(r"\$[({][a-z-]+\s|[-.]l?\$|[)}]c[cu]|nvcc|\.cu\b|(\$[({]\w+:)(?s:.*)\1")
"""Signs that CUDA may be left in computed text: functions, pasted words, or a list substituted twice.

Only such Makefiles are read back.
"""
_INCLUDES = re.compile(r"^\s*[-s]?include\b", re.MULTILINE)


def translate_makefiles(port: Port, paths: Iterable[str]) -> None:
    """Each Makefile is read with what it includes; a fragment is read alone only if none includes it."""
    parsed: dict[SourceFile, list[Statement]] = {}
    jobs: list[Job] = []
    included: set[str] = set()
    for path in sorted(paths, key=lambda path: not is_makefile_name(path)):
        source = None if path in included and not is_makefile_name(path) else port.read(path)
        if source and (mentions_cuda(source.text) or _INCLUDES.search(source.text)):
            with port.guarded(source):
                makefile = Makefile(port, source, parsed)
                included.update(makefile.included)
                if any(mentions_cuda(text) for text in {line.source.text for line in makefile.lines}):
                    jobs.append(_edited(makefile))
    linking = [
        job for job in jobs if port.links_device_code(job.makefile.source, is_asked=job.links_device_code)
    ]
    for job in jobs if linking else ():
        if job in linking or any(command.links_foreign_code for command in job.compilations):
            _link_device_code(job)
    for path in dict.fromkeys(line.source.path for job in jobs for line in job.makefile.lines):
        if path in port.editors:
            _include_support(port, port.editors[path])
    for job in jobs:
        with port.guarded(job.makefile.source):
            _check_and_tidy(job, parsed, included)
    _soften_variants(port, jobs, included)


def _soften_variants(port: Port, jobs: list[Job], included: set[str]) -> None:
    """Only warn of a `Makefile.NAME` that nothing names, beside a Makefile that builds CUDA."""
    usual = {job.makefile.folder: job.makefile.source for job in jobs if _is_usual(job)}
    for job in jobs:
        path, beside = job.makefile.source.path, usual.get(job.makefile.folder)
        is_variant = beside and not is_makefile_name(path) and path not in included and path in port.editors
        if is_variant and beside and posixpath.basename(path) not in beside.text:
            port.editors[path].soften()


def _is_usual(job: Job) -> bool:
    return is_makefile_name(job.makefile.source.path) and builds_cuda(job)


def _edited(makefile: Makefile) -> Job:
    job = Job(makefile)
    for step in _PASSES if builds_cuda(job) else ():
        step(job)
    return job


def _link_device_code(job: Job) -> None:
    editor = job.port.editor(job.makefile.source)
    if job.compilations:
        editor.insert_lines(editor.top, [f"{job.target.prefix}_RDC = {job.target.device_linking_flag}"])


def _include_support(port: Port, editor: Editor) -> None:
    support = port.target.support_file(".mk")
    if re.search(rf"\$\({port.target.prefix}_|\$\(call ", editor.added_text()):
        port.support_files.add(support)
        if support not in editor.source.text:
            path = relative(support, posixpath.dirname(editor.source.path))
            editor.insert_lines(editor.top, [f"include {_OWN_FOLDER}{path}", ""])


def _check_and_tidy(job: Job, parsed: dict[SourceFile, list[Statement]], included: set[str]) -> None:
    port, root = job.port, job.makefile.source
    editors = [port.editors[path] for path in (root.path, *job.makefile.included) if path in port.editors]
    source = port.translated.read(root.path) or root
    texts = {source.text}
    if job.makefile.included or _MAY_HIDE_CUDA.search(source.text.replace(_OWN_FOLDER, "")):
        again = Makefile(port.translated, source, parsed)
        texts = {line.source.text for line in again.lines}
        if not any(editor.has_errors for editor in editors):
            checks.report_leftovers(job, Job(again))
    for line in unused_architectures(job):
        if isinstance(line.statement, Assignment) and line.source is root and root.path not in included:
            use = re.compile(rf"\b{re.escape(line.statement.name)}\b(?!\s*[:?+]?=)")
            if not any(use.search(re.sub("#.*", "", text)) for text in texts):
                job.editor(line).remove_lines(line.statement.start, line.statement.end)
