"""Add the `#include` lines that the passes asked for, each once and as narrowly as is safe."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from translator.analysis.includes import BUNDLED_FOLDER, is_bundled
from translator.rewrite.bundled import bundled_path
from translator.rewrite.changes import Edit, Finding, Need
from translator.rewrite.context import Context
from translator.rewrite.job import Job
from translator.rewrite.passes.includes import output_header, remove_line
from translator.rewrite.shielding import shield
from translator.rewrite.support import is_from_template, is_support_header, spell_header, words_of_header
from translator.rules.model import Action
from translator.source.codes import Code
from translator.syntax.arms import Arm
from translator.syntax.directives import Directive, Include
from translator.syntax.taken import Taken

_ONLY_IN_CPP = frozenset({"namespace", "template"})
_CONFIGURES_HEADERS = re.compile(
    r"_[A-Z_]\w*|\w+_PER_THREAD_DEFAULT_STREAM|NDEBUG|NOMINMAX|WIN32_LEAN_AND_MEAN"
)


def include_needs(context: Context, needs: Iterable[Need]) -> Iterator[Edit]:
    """Turn each Need into an `#include`.

    One that only an `#if` arm needs goes there: other compilers may read the rest.
    """
    places = defaultdict(list)
    for need in needs:
        if not context.view.includes_standard_header(need.header):
            places[need.header].append(need.offset)
    prelude, newline = context.job.target.prelude, context.source.newline
    at_offset: dict[int, list[str]] = defaultdict(list)
    for header in sorted(places, key=lambda name: (name != prelude, is_support_header(name), name)):
        arm = _common_arm(context, places[header])
        opening = _opening_lines(context, arm)
        present = _present(context, header, arm, opening, min(places[header]))
        if header == prelude and (ahead := _ahead_of_the_target(context, opening)) != opening:
            if present and present.directive == opening[len(ahead)]:
                continue
            if present and present.directive in opening:
                yield from remove_line(context.source, present.directive)
                present = None
            opening = ahead
        if present is None:
            offset = _after_line(context, opening[-1].end) if opening else _before_first_token(context)
            at_offset[offset].append(f"#include {spell_header(header)}")
    for offset, lines in at_offset.items():
        before, after = shield(context, offset)
        lines = [*before, *lines, *after]
        starts_line = offset == context.source.line_start(offset)
        text = newline.join([*lines, ""] if starts_line else ["", *lines])
        yield Edit(offset, offset, (text,))


def refuse_support_in_c(context: Context, needs: Iterable[Need]) -> Iterator[Finding]:
    """Report code that a C compiler reads, and whose translation is C++."""
    job, view, syntax = context.job, context.view, context.syntax
    is_shared = len(context.c_units) < len(view.units)
    if not context.c_units or (view.is_nvcc_code and not is_shared):
        return
    # C never had what nvcc alone declares, so such a name means to it what it did.
    of_nvcc = {
        context.tokens.starts[use.first]
        for use in context.uses
        if use.plain_rule.action is Action.KEEP and "nvcc" in use.plain_rule.where
    }
    for need in needs:
        if need.offset in of_nvcc:
            continue
        if not is_cxx_header(job, need.header) or not context.is_read_by_c(need.offset):
            continue
        line = syntax.directive_around(need.offset)
        if line and (line.kind == "include" or (is_shared and not _is_used_by_c(context, need.offset))):
            continue  # C skips that header, and a macro that it does not use does no harm.
        if is_shared and not line and syntax.arms.at(need.offset).taken_by_pass[0] is not Taken.ALWAYS:
            continue
        message = (
            f"this needs {need.header}, which is C++, and the C interface lacks it. Move it to a function in a .cu "
            "file, or rename the C file that holds or includes it to .cpp."
        )
        yield Finding(need.offset, Code.NEEDS_REWORK, message)


def is_cxx_header(job: Job, header: str) -> bool:
    """Return whether a header is a support header that has more than macros."""
    if not is_from_template(header):
        return False
    return bool(bundled_path(job.target, job.features, header)) or not _ONLY_IN_CPP.isdisjoint(
        words_of_header(job.target.name, header, job.settings.arch)
    )


def _is_used_by_c(context: Context, offset: int) -> bool:
    """Return whether a C file uses the macro in whose definition an offset lies."""
    line, project = context.syntax.directive_around(offset), context.job.project
    name = context.texts[line.operand.start] if line and line.kind == "define" else ""
    return any(name in project.view(unit).expand(project.files[unit].words) for unit in context.c_units)


def _ancestry(arm: Arm | None) -> list[Arm]:
    arms = []
    while arm is not None:
        arms.append(arm)
        arm = arm.parent
    return arms


def _common_arm(context: Context, offsets: list[int]) -> Arm:
    first, *others = (_ancestry(arm) for arm in {context.syntax.arms.at(offset) for offset in offsets})
    depth_at = context.syntax.brackets.depth_at
    shared = (arm for arm in first if all(arm in other for other in others))
    return next(arm for arm in shared if arm.directive is None or depth_at[arm.directive] == 0)


def _present(
    context: Context, header: str, arm: Arm, opening: list[Directive], before: int
) -> Include | None:
    around, ahead = _ancestry(arm), set(opening)
    early = (i for i in context.syntax.includes if i.start <= before or i.directive in ahead)
    same = (include for include in early if output_header(context.job, include.name) == header)
    return next((include for include in same if context.syntax.arms.at(include.start) in around), None)


def _ahead_of_the_target(context: Context, opening: list[Directive]) -> list[Directive]:
    """Return the opening lines before any of the target's headers, which can depend on the prelude coming first."""
    job, prefix = context.job, f"{context.job.target.name}/"
    targets = {
        i.directive for i in context.syntax.includes if job.header_rule(i.name) or i.name.startswith(prefix)
    }
    return list(takewhile(lambda directive: directive not in targets, opening))


def _opening_lines(context: Context, arm: Arm) -> list[Directive]:
    """Return the directives that may stay ahead of a new include: guards, feature macros and system headers."""
    directives, texts = context.syntax.directives, context.texts
    opening = [arm.directive] if arm.directive else []
    position = directives.index(arm.directive) + 1 if arm.directive else 0
    code_after = arm.directive.code_after if arm.directive else context.tokens.code.start
    users = context.job.project.graph.targets
    system = {
        include.directive
        for include in context.syntax.includes
        if is_bundled(users.get((context.source.path, include.name), BUNDLED_FOLDER))
        and (not include.quoted or context.job.header_rule(include.name))
    }
    for directive in directives[position:]:
        operand = texts[directive.operand.start]
        is_guard = arm.is_guard and len(opening) == 1
        is_setting = directive.kind == "define" and (is_guard or _CONFIGURES_HEADERS.fullmatch(operand))
        stays = is_setting or directive in system or (directive.kind, operand) == ("pragma", "once")
        if directive.code_after != code_after or not stays:
            break
        opening.append(directive)
    return opening


def _after_line(context: Context, offset: int) -> int:
    """Return the start of the line after a directive; or the end of its last token, where a comment runs on from it."""
    end = context.source.line_end(offset)
    rest = context.source.text[offset:end]
    runs_on = rest.count("/*") > rest.count("*/") or rest.rstrip().endswith("\\")
    return offset if runs_on else context.source.next_line(end)


def _before_first_token(context: Context) -> int:
    """Return the start of the file, or the end of its opening comments if they do not describe a declaration."""
    tokens, text = context.tokens, context.source.text
    first = min(tokens.starts[run.start] for run in (tokens.code, *tokens.directives[:1]) if run)
    line = context.source.line_start(first)
    if text[line:first].strip():
        return 0
    if text[first] == "#":
        return line
    blank_lines = [
        match.end() for match in re.finditer(r"(?:\*/|^//.*)\s*\n\r?\n", text[:line], re.MULTILINE)
    ]
    is_between_comments = blank_lines and text.count("/*", 0, blank_lines[-1]) <= text.count(
        "*/", 0, blank_lines[-1]
    )
    return blank_lines[-1] if is_between_comments else 0
