"""Give warps that count on lock step the barriers that SYCL needs."""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.hazards.lock_step import arrays_declared, unordered_reads
from translator.source.codes import Code
from translator.targets.sycl.program import Program

_NEAR_LANE = re.compile(r"\w+\[.+\+(1|2|4|8|16|32)\]")


def mend_lock_step(program: Program) -> Iterator[Change]:
    context, texts = program.context, program.context.texts
    if context.tokens.words.isdisjoint(("volatile", "__shared__")):
        return
    everywhere = arrays_declared(context, "volatile", context.tokens.code)
    runs = [(macro.body, everywhere) for macro in context.syntax.macros.values() if everywhere]
    for function in program.device_functions:
        run = range(function.parameters, function.end)
        volatile = arrays_declared(context, "volatile", run)
        runs.append((run, volatile))
        for name in sorted(arrays_declared(context, "__shared__", run) - volatile):
            for read in unordered_reads(context, name, run):
                statement = context.source.text[
                    context.source.line_start(context.tokens.starts[read.start]) :
                ]
                is_reduction = re.search(rf"\b{name}\[[\w.]+\] *\+= *{name}\[", statement.partition("\n")[0])
                if (
                    is_reduction
                    and _NEAR_LANE.fullmatch("".join(texts[read.start : read.stop]))
                    and _follows_its_like(program, read)
                ):
                    message = (
                        f"{name}: lanes read each other's sums with no barrier between, which only lock step orders. "
                        "Declare it volatile, and uncuda adds the barriers; or call __syncwarp."
                    )
                    yield context.finding(read.start, Code.LOCK_STEP, message, once=True)
    for run, names in runs:
        for read in (read for name in sorted(names) for read in unordered_reads(context, name, run)):
            yield context.replace(
                read.start, read[-1], "uncuda::in_step(", context.span(read), ")", needs=("uncuda/warp.hpp",)
            )


def _follows_its_like(program: Program, read: range) -> bool:
    """Whether the statement before is a step of the same reduction."""
    texts = program.context.texts
    before = "".join(texts[max(read.start - 40, 0) : read.start])
    return (
        before.count(f"+={texts[read.start]}[") > 0
        and "sync" not in before.rpartition(f"+={texts[read.start]}[")[2]
    )
