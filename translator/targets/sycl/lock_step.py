"""Give warps that count on lock step the barriers that SYCL needs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, takewhile

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.hazards.lock_step import declared_with, is_value, unordered_reads
from translator.rewrite.hazards.volatile_accesses import volatile_accesses
from translator.rewrite.hazards.volatile_names import Body, VolatileNames
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.expressions import ASSIGNMENTS
from translator.targets.sycl.file_analysis import FileAnalysis

_WARP = ("uncuda/warp.hpp",)
_REDUCTION_STEP = re.compile(r"(\w+)\[([\w.]+)\]\+=\1\[\2\+(?:1|2|4|8|16|32)\];")
_SKIPS_A_READ = frozenset("{ } ? && ||".split())
_LONGEST_GUARD = len("if(threadIdx.x<16&&blockSize>=32){}")


def order_lock_step(analysis: FileAnalysis) -> Iterator[Change]:
    """`v[t] += v[t + 1];` on volatile memory becomes `v[t] += uncuda::in_step(v[t + 1]);`.

    Each access to what may be shared memory is ordered, since its rival may be in a caller or go by another name.
    """
    context, graph = analysis.context, analysis.graph
    if not graph.sees_volatile:
        return
    names = VolatileNames(context, analysis.device_functions)
    sees_shared = context.view.mentions(frozenset({"__shared__"}))
    helpers = dict.fromkeys(_racing_reads(analysis), "in_step")
    for body in names.bodies:
        if sees_shared or graph.is_external(body.name):
            helpers = dict(_helpers(context, body, volatile_accesses(context, names, body))) | helpers
    for access, helper in helpers.items():
        parts = f"uncuda::{helper}(", context.span(access), ")"
        yield context.replace(access.start, access[-1], *parts, needs=_WARP)
    for at in sorted({*names.escapes, *_volatile_instances(context, names)}) if sees_shared else ():
        message = (
            f"{context.texts[at]} is given volatile memory, but its own code does not say so and gets no barriers "
            "for lock step. Write `volatile` in its declarations, or call __syncwarp between its steps."
        )
        yield context.finding(at, Code.LOCK_STEP, message)


def _racing_reads(analysis: FileAnalysis) -> Iterator[range]:
    """Yield the reads of a volatile array, in any memory, that the same function writes at another index."""
    context = analysis.context
    if "volatile" not in context.tokens.words:
        return
    everywhere = declared_with(context, "volatile", context.tokens.code)
    bodies = (range(function.parameters, function.end) for function in analysis.device_functions)
    runs = [(run, declared_with(context, "volatile", run)) for run in bodies]
    macros = (macro.body for macro in context.syntax.macros.values())
    runs += [(run, everywhere.intersection(context.texts[run.start : run.stop])) for run in macros]
    for run, names in runs:
        for name in sorted(names):
            yield from unordered_reads(context, name, run)


def _helpers(context: Context, body: Body, accesses: list[range]) -> Iterator[tuple[range, str]]:
    """Choose `in_step` for a sure read and `in_turn` for the rest, but none for a store of what `in_step` has read."""
    texts, reads = context.texts, {access for access in accesses if _is_read(context, body, access)}
    for position, access in enumerate(accesses):
        if access in reads:
            yield access, "in_step"
            continue
        rest = list(takewhile(";".__ne__, map(texts.__getitem__, range(access.stop, body.run.stop))))
        end = bisect_left(accesses, access.stop + len(rest), key=lambda run: run.start)
        sources = accesses[position + 1 : end]
        may_hide_a_read = context.device_graph.names, context.view.macro_names, _SKIPS_A_READ
        is_ordered = texts[access.stop] in ASSIGNMENTS and sources and reads.issuperset(sources)
        if not (is_ordered and all(words.isdisjoint(rest) for words in may_hide_a_read)):
            yield access, "in_turn"


def _is_read(context: Context, body: Body, access: range) -> bool:
    """Return whether only the value is used. What a function returns or a macro stands for may be assigned to."""
    texts, whole = context.texts, access
    while texts[whole.start - 1] == "(" and texts[whole.stop] == ")" and whole.start - 1 in body.run:
        if (
            is_word(texts[whole.start - 2])
            and texts[whole.start - 2] != "return"
            and whole.start - 2 in body.run
        ):
            break
        whole = range(whole.start - 1, whole.stop + 1)
    is_handed_on = whole == body.run or (
        texts[whole.start - 1] in ("return", ":") and texts[whole.stop] in ";)"
    )
    is_target = context.expressions.is_assigned(whole) or texts[whole.stop] == ":"
    if is_handed_on or is_target or texts[whole.start - 1] == "{":
        return False
    if context.expressions.is_whole_argument(whole):  # A lambda or an `asm` may want the place itself.
        callee = context.expressions.callee_name_around(whole.start)
        if not is_word(callee) or context.syntax.declarations.of_name(callee, body.run):
            return False
    return is_value(context, whole)


def _volatile_instances(context: Context, names: VolatileNames) -> Iterator[int]:
    """Yield the name in `Sum<volatile int>`, where that is a template of the user's with device code."""
    graph = context.device_graph
    for at in context.tokens.find(*names.types) if names.bodies else ():
        name = at - 2 - (context.texts[at - 1] == "const")
        word = context.texts[name]
        is_users = context.texts[name + 1] == "<" and context.view.declarations(word)
        if is_users and any(word in (f.name, *f.scope) for f in graph.functions(graph.names)):
            yield name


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
