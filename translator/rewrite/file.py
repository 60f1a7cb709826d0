"""Translate one file: run the target's passes, apply their edits, and scan what is left."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from translator.analysis.files import is_hip_file
from translator.analysis.includes import is_bundled
from translator.rewrite.changes import Edit, Finding, Need, Pieces
from translator.rewrite.context import Context, Pass
from translator.rewrite.edits import OverlapError, render
from translator.rewrite.leftovers import find_leftovers
from translator.rewrite.needs import include_needs, is_cxx_header, refuse_support_in_c
from translator.rules.model import Action
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.double_byte import false_backslashes_that_matter
from translator.source.file import SourceFile

MARKER = "UNCUDA"


class FileOutput(NamedTuple):
    pieces: Pieces | None
    """None if the text is the source's."""
    diagnostics: tuple[Diagnostic, ...] = ()
    headers: frozenset[str] = frozenset()
    """What the file's code needs included."""
    rewrites: int = 0
    line_map: tuple[tuple[int, int], ...] = ()


def rewrite_file(
    context: Context, passes: Iterable[Pass], inherited: frozenset[str] = frozenset()
) -> FileOutput:
    """Run the passes on a file. `inherited` are headers that it must include for the files that it includes."""
    job, source = context.job, context.source
    changes = [change for run_pass in passes for change in run_pass(context)]
    edits = [
        edit
        for edit in changes
        if isinstance(edit, Edit) and not context.protected.touches(edit.start, edit.end)
    ]
    rendering = render(source.text, edits)

    needs = [need for need in changes if isinstance(need, Need)]
    needs += [Need(header, edit.start) for edit in rendering.applied for header in edit.needs]
    is_c = source.path in context.c_units
    needs = [need for need in needs if context.counts(need.offset)] + [
        Need(header, 0) for header in inherited if not (is_c and is_cxx_header(job, header))
    ]
    if not edits and _has_its_prelude(context):
        needs = [need for need in needs if need.header != job.target.prelude]
    findings = [finding for finding in changes if isinstance(finding, Finding)]
    findings += [finding for edit in rendering.applied for finding in edit.findings]
    findings += find_leftovers(context, rendering)
    findings += refuse_support_in_c(context, needs)
    findings += _false_continuations(source)
    findings = list(
        _without_repeats(f for f in findings if f.code is Code.MALFORMED or context.counts(f.offset))
    )

    is_hoisted = source.path in job.project.graph.nested and not is_bundled(source.path)
    includes = [] if is_hoisted else list(include_needs(context, needs))
    additions = [*_markers(context, findings), *includes]
    final = render(source.text, [*additions, *edits]) if additions else rendering
    if lost := set(includes).difference(final.applied):
        raise OverlapError(lost.pop().start)
    diagnostics = (
        Diagnostic.of(f.code, f.message, source.path, *source.position(f.offset)) for f in findings
    )
    headers = frozenset(need.header for need in needs)
    pieces = final.pieces if final.applied else None
    return FileOutput(pieces, tuple(diagnostics), headers, len(rendering.applied), final.line_map(source))


def keep_file(context: Context) -> FileOutput:
    """Leave a HIP file as it is, since its `warpSize` and `__shfl` are not CUDA's, but report any CUDA in it."""
    source, diagnostics = context.source, []
    for use in context.uses:
        offset = context.tokens.starts[use.first]
        is_cuda = use.plain_rule.action is not Action.KEEP and use.name.lower().startswith(("cu", "nv"))
        if is_cuda and context.counts(offset):
            message = f"{use.name} is CUDA, but a .hip file is taken to be translated. Port it, or name the file .cu."
            diagnostics.append(
                Diagnostic.of(Code.NEEDS_REWORK, message, source.path, *source.position(offset))
            )
    return FileOutput(None, tuple(diagnostics))


def _has_its_prelude(context: Context) -> bool:
    """Return whether only HIP files that include the prelude compile this one, as in a translated tree."""
    job, units = context.job, context.view.units
    return bool(units) and all(
        is_hip_file(u) and job.target.prelude in job.project.headers_of([u]) for u in units
    )


def _false_continuations(source: SourceFile) -> Iterator[Finding]:
    for offset in false_backslashes_that_matter(source.text):
        message = (
            "this Shift-JIS or GBK character ends in the byte of a backslash, and clang and gcc read it as one. "
            "Save the file as UTF-8."
        )
        yield Finding(offset, Code.BEHAVES_DIFFERENTLY, message, once=True)


def _without_repeats(findings: Iterable[Finding]) -> Iterator[Finding]:
    seen = set()
    for finding in sorted(
        findings, key=lambda finding: (finding.offset, finding.code.label, finding.message)
    ):
        key = finding.code, finding.message.partition(": ")[2] if finding.once else finding
        if key not in seen:
            seen.add(key)
            yield finding


def _markers(context: Context, findings: list[Finding]) -> Iterator[Edit]:
    """Add a searchable comment to the end of each line with an error, so that lines keep their numbers."""
    source, ends = context.source, sorted(context.tokens.ends) if findings else []
    codes = defaultdict(set)
    for finding in findings:
        if finding.code.severity is Severity.ERROR and finding.code is not Code.MALFORMED:
            codes[source.line_end(finding.offset)].add(finding.code.label)
    for line_end, labels in codes.items():
        offset = ends[bisect_right(ends, line_end) - 1]
        marker = f" /* {MARKER}[{', '.join(sorted(labels))}]: not translated */"
        if not source.text.startswith(marker, offset):
            yield Edit(offset, offset, (marker,))
