"""What would go wrong when all threads take each step together. Tokens show it, as they do for the other targets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.hazards import waiting
from translator.source.diagnostics import Diagnostic
from translator.targets.portable import meetings
from translator.typed.analysis.calls import callees_first
from translator.typed.front.sources import Sources
from translator.typed.ir import nodes as n
from translator.typed.ir.span import Span

_SPIN = (
    "this loop waits for another thread. In Triton a block's threads take each step together, so it never ends if "
    "that thread is of the same block. Let one thread of each block wait, or use an atomic or a barrier."
)


def _report_waiting_loops(context: Context) -> Iterator[Finding]:
    return (replace(found, message=_SPIN) for found in waiting.report_waiting_loops(context))


_CHECKS = (meetings.refuse_split_barriers, meetings.report_split_warp_calls, _report_waiting_loops)


class Hazards:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    @cached_property
    def _findings(self) -> list[tuple[Span, Finding, bool]]:
        """Each finding, and whether it is in a macro, which any kernel may use."""
        found = []
        for path, device in self._sources.files.items():
            tokens, syntax = device.context.tokens, device.context.syntax
            macros = [
                range(tokens.starts[m.body.start], tokens.starts[m.body.stop - 1] + 1)
                for m in syntax.macros.values()
                if m.body
            ]
            for finding in (finding for check in _CHECKS for finding in check(device.context)):
                found.append(
                    (
                        Span(path, finding.offset, finding.offset),
                        finding,
                        any(finding.offset in one for one in macros),
                    )
                )
        return found

    def of(self, kernel: n.Function) -> list[Diagnostic]:
        reached = [s.span for function in callees_first([kernel]) for s in function.body if s.span]
        return [
            self._sources.diagnostic(finding.code, finding.message, place)
            for place, finding, is_in_macro in self._findings
            if is_in_macro or any(span.holds(place) for span in reached)
        ]
