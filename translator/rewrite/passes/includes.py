"""Make `#include` lines follow the rules for CUDA's headers and the renaming of the user's files."""

import posixpath
from collections.abc import Iterator, Sequence

from translator.analysis.files import is_cuda_file, is_standard_header
from translator.analysis.includes import is_bundled
from translator.rewrite.bundled import bundled_path
from translator.rewrite.changes import Change, Edit, Finding, Need
from translator.rewrite.context import Context
from translator.rewrite.job import Job
from translator.rewrite.passes.names import rule_findings
from translator.rewrite.shielding import shield
from translator.rewrite.support import is_support_header, spell_header
from translator.rules.model import Action, Rule
from translator.source.codes import Code
from translator.source.file import SourceFile
from translator.syntax.arms import Arm
from translator.syntax.directives import Directive, Include
from translator.syntax.keywords import DEVICE_SYNTAX, EXECUTION_SPACES
from translator.syntax.taken import Taken


def output_header(job: Job, name: str) -> str:
    """Return what a header from beyond the project is called after translation."""
    rule = job.header_rule(name)
    if rule is None or rule.action is not Action.REPLACE:
        return name
    wildcard = name[len(rule.subject) - len("<*>") :]
    return str(rule.replacement[0]).strip("<>").replace("*", wildcard)


def remove_line(source: SourceFile, directive: Directive) -> list[Edit]:
    """Return the edit that removes a directive's line; none where the line holds a comment too."""
    start, end = source.line_start(directive.start), source.line_end(directive.end)
    if source.text[start:end].strip() != source.text[directive.start : directive.end]:
        return []
    return [Edit(start, source.next_line(end), ())]


def rewrite_includes(context: Context) -> Iterator[Change]:
    """`#include <cuda_fp16.h>` becomes the target's header, and `#include "a.cu"` follows the file's new name."""
    written: set[tuple[Arm, str]] = set()
    for include in (*context.syntax.includes, *context.syntax.computed_includes):
        arm = context.syntax.arms.at(include.start)
        path = context.job.project.graph.targets.get((context.source.path, include.name))
        if path and not is_bundled(path):
            yield from _project_header(context, include, path)
        elif is_bundled(context.source.path) and is_support_header(include.name):
            yield Edit(
                include.start, include.end, (spell_header(include.name),), _to_render(context, include.name)
            )
        elif rule := context.job.header_rule(include.name):
            header = output_header(context.job, include.name)
            yield from _cuda_header(context, include, rule, header, is_repeat=(arm, header) in written)
            for name in (name for name in rule.defines if (arm, name) not in written):
                lines = context.source.newline.join([f"#ifndef {name}", f"#define {name}", "#endif", ""])
                yield Edit(include.directive.start, include.directive.start, (lines,))
            written.update((arm, name) for name in (header, *rule.defines))
        else:
            yield from _unfound_header(context, include, arm)
    yield from decide_header_tests(context)
    yield from _file_names_in_strings(context)


def decide_header_tests(context: Context) -> Iterator[Edit]:
    """Rename the header in `__has_include(<cuda_fp16.h>)`, which would else silently turn false.

    The test for one that the target lacks becomes 0, since it must be false even where CUDA is installed.
    """
    for index in context.tokens.find("__has_include"):
        if (call := context.expressions.call(index)) is None:
            continue
        closer, name = call.closer, "".join(context.texts[call.opener + 1 : call.closer]).strip('<>"')
        if context.job.target.fails_header_test("".join(context.texts[index : closer + 1])):
            yield context.replace(index, closer, f"0 /* was: has <{name}> */")
        elif (header := output_header(context.job, name)) != name:
            yield context.replace(
                index, closer, "1" if is_support_header(header) else f"__has_include(<{header}>)"
            )


def _cuda_header(
    context: Context, include: Include, rule: Rule, header: str, is_repeat: bool
) -> Iterator[Change]:
    subject, directive, source = f"<{include.name}>", include.directive, context.source
    if rule.action is Action.REFUSE and rule.advice:
        yield Finding(include.start, Code.UNSUPPORTED_HEADER, rule.advice.about(subject))
        return
    yield from rule_findings(context, rule, subject, include.start)
    if rule.action is Action.KEEP:
        yield from (Need(needed, directive.start) for needed in rule.needs)
        return
    if is_repeat and include.start > directive.start and (removal := remove_line(source, directive)):
        yield from removal
        return
    after: Sequence[str] = ()
    if is_support_header(header) and not rule.library.is_implicit and include.start > directive.start:
        before, after = shield(context, directive.start)
        if before:
            yield Edit(directive.start, directive.start, (source.newline.join([*before, ""]),))
    written = source.newline.join([spell_header(header), *after])
    yield Edit(include.start, include.end, (written,), _to_render(context, header) + rule.needs)


def _to_render(context: Context, header: str) -> tuple[str, ...]:
    """Return a support header as a need, unless it is bundled and so among the project's files already."""
    is_ours = is_support_header(header)
    return (header,) * (is_ours and not bundled_path(context.job.target, context.job.features, header))


def _project_header(context: Context, include: Include, path: str) -> Iterator[Change]:
    job = context.job
    if path not in job.project.outside:
        new_name = posixpath.basename(job.output_paths[path])
        written = context.source.text[include.start : include.end]
        if new_name != posixpath.basename(path) or "\\" in written:
            yield _respell(include, posixpath.join(posixpath.dirname(include.name), new_name))
    elif name := _cuda_in_outside_header(context, path):
        message = (
            f"{include.name} lies outside the sources being translated and uses CUDA ({name}). "
            "Name its folder as a source too."
        )
        yield Finding(include.start, Code.CUDA_OUTSIDE, message)
    elif path == posixpath.normpath(posixpath.join(posixpath.dirname(context.source.path), include.name)):
        message = (
            f"{include.name} lies outside the sources being translated, so the output has no copy of it. "
            "Name its folder as a source too, or pass the compiler -I with this file's old folder."
        )
        yield Finding(include.start, Code.INCLUDE_OUTSIDE, message)


def _cuda_in_outside_header(context: Context, path: str) -> str | None:
    """Return a name or header that translation would have changed in a header, or in what it includes."""
    job, project = context.job, context.job.project
    files = project.graph.below([path]) & project.outside
    words = frozenset[str]().union(*(project.files[file].words for file in files))
    has_device_code = not EXECUTION_SPACES.isdisjoint(context.view.expand(words))
    names = (
        word
        for word in sorted(words & context.rules.names)
        if word not in project.names and word not in DEVICE_SYNTAX
        if any(_changes(rule, has_device_code) for rule in context.rules[word])
    )
    rules = ((name, job.header_rule(name)) for name in sorted(project.headers_of(files)))
    headers = (f"<{name}>" for name, rule in rules if rule and rule.action is not Action.KEEP)
    return next(headers, None) or next(names, None)


def _changes(rule: Rule, has_device_code: bool) -> bool:
    """Whether a rule may change a header. That for `printf` holds only in device code."""
    applies = has_device_code or "device" not in rule.where
    return applies and rule.action is not Action.KEEP and not rule.is_namespace


def _unfound_header(context: Context, include: Include, arm: Arm) -> Iterator[Change]:
    if is_cuda_file(include.name):
        yield _respell(include, posixpath.splitext(include.name)[0] + context.job.target.suffix)
    is_users = include.quoted and not is_standard_header(include.name) and not is_support_header(include.name)
    if is_users and arm.taken is Taken.ALWAYS and not include.name.startswith(f"{context.job.target.name}/"):
        message = (
            f"{include.name} was not found, so any CUDA in it is not translated. "
            "Name its folder as a source, or with -I."
        )
        yield Finding(include.start, Code.INCLUDE_NOT_FOUND, message)


def _respell(include: Include, name: str) -> Edit:
    return Edit(include.start + 1, include.end - 1, (name,))


def _file_names_in_strings(context: Context) -> Iterator[Change]:
    """Rename `"a.cu"` in a macro for `#include`, and report it elsewhere: the program may open that file."""
    if '.cu"' not in context.source.text:
        return
    computed = {
        context.texts[line.operand.start] for line in context.syntax.directives if line.kind == "include"
    }
    for index, text in enumerate(context.texts):
        if not text.endswith('.cu"') or not context.syntax.is_code(index):
            continue
        old = posixpath.basename(text.strip('"'))
        new = context.job.renamed_files.get(old)
        macro = context.syntax.macro_at(index)
        if new and macro and macro.name in computed:
            yield context.replace(index, index, f'{text[: -len(old) - 1]}{new}"')
        elif new and old != posixpath.basename(context.source.path):
            message = (
                f"this string names {old}, which is now {new}. Change it if the program opens that file."
            )
            yield context.finding(index, Code.RENAMED_FILE_IN_STRING, message)
