"""Give warps that count on lock step the barriers that SYCL needs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from translator.rewrite.changes import Change
from translator.rewrite.hazards.lock_step import declared_with, unordered_reads
from translator.source.codes import Code
from translator.targets.sycl.file_analysis import FileAnalysis

_WARP = ("uncuda/warp.hpp",)
_REDUCTION_STEP = re.compile(r"(\w+)\[([\w.]+)\]\+=\1\[\2\+(?:1|2|4|8|16|32)\];")
_LONGEST_GUARD = len("if(threadIdx.x<16&&blockSize>=32){}")


def order_lock_step_reads(analysis: FileAnalysis) -> Iterator[Change]:
    """`v[t] += v[t + 1];` on volatile memory becomes `v[t] += uncuda::in_step(v[t + 1]);` where lanes may race."""
    context = analysis.context
    if "volatile" not in context.tokens.words:
        return
    everywhere = declared_with(context, "volatile", context.tokens.code)
    bodies = (range(function.parameters, function.end) for function in analysis.device_functions)
    runs = [(run, declared_with(context, "volatile", run)) for run in bodies]
    macros = (macro.body for macro in context.syntax.macros.values())
    runs += [(run, everywhere.intersection(context.texts[run.start : run.stop])) for run in macros]
    for run, names in runs:
        for read in (read for name in sorted(names) for read in unordered_reads(context, name, run)):
            yield context.replace(
                read.start, read[-1], "uncuda::in_step(", context.span(read), ")", needs=_WARP
            )


def warn_of_lock_step(analysis: FileAnalysis) -> Iterator[Change]:
    """Report `s[t] += s[t + 2]; s[t] += s[t + 1];`. Without `volatile`, only this classic reduction is recognized."""
    context = analysis.context
    for function in analysis.device_functions if "__shared__" in context.tokens.words else ():
        run = range(function.parameters, function.end)
        plain = declared_with(context, "__shared__", run) - declared_with(context, "volatile", run)
        text = "".join(context.texts[run.start : run.stop]) if plain else ""
        for first, second in pairwise(_REDUCTION_STEP.finditer(text)):
            between, name = text[first.end() : second.start()], second[1]
            if name in plain and len(between) <= _LONGEST_GUARD and "sync" not in between.lower():
                message = (
                    f"{name}: lanes read each other's sums with no barrier between, which only lock step orders. "
                    "Declare it volatile, and uncuda adds the barriers; or call __syncwarp."
                )
                for read in unordered_reads(context, name, run):
                    yield context.finding(read.start, Code.LOCK_STEP, message, once=True)
                break
