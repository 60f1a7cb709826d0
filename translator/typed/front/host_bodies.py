"""Leave out the bodies of host functions, which take most of a parse and matter only to template kernels.

int main() { ... }   ->   int main() { void uncuda_left_out_4(); uncuda_left_out_4(); }

That function has no definition, so lowering shows it if device code calls such a body after all. Its number keeps
those with C's linkage apart from the others.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from translator.rewrite.changes import Edit
from translator.rewrite.device_only import DeviceCode
from translator.syntax.outline import Function

LEFT_OUT = "uncuda_left_out_"
OUTLAST_A_BODY = frozenset({"__COUNTER__", "_Pragma"})
"""A macro may bring these into any body, and they bear on the code after it."""
_SHOWS_ITS_BODY = frozenset({"auto", "decltype", "constexpr", "consteval"})
_HAS_OTHER_EDITS = frozenset({"asm", "__asm", "__asm__"})
_NEEDS_A_LOOP = {("pragma", "unroll"), ("pragma", "nounroll")}
_LINE_BREAK = re.compile(r"\r\n?|\n")


def leave_out_host_bodies(device: DeviceCode) -> Iterator[Edit]:
    """Yield the edits that blank host bodies. Every line keeps its number, and directives stay."""
    context = device.context
    text, tokens, directives = context.source.text, context.tokens, context.syntax.directives
    for function in context.syntax.outline.functions:
        if function.body is None or not _can_go(device, function, function.body):
            continue
        start, end = tokens.ends[function.body], tokens.starts[function.end]
        first, last = (bisect_left(directives, at, key=attrgetter("start")) for at in (start, end))
        kept = [
            one
            for one in directives[first:last]
            if (one.kind, tokens.texts[one.operand.start]) not in _NEEDS_A_LOOP
        ]
        if "\n" not in text[start:end] or any(one.kind == "include" for one in kept):
            continue
        starts, ends = [start, *(one.end for one in kept)], [*(one.start for one in kept), end]
        stand_in = f"void {LEFT_OUT}{function.body}(); {LEFT_OUT}{function.body}();"
        for begin, stop in zip(starts, ends, strict=True):
            *lines, last_line = _LINE_BREAK.split(text[begin:stop])
            yield Edit(begin, stop, (stand_in * (begin == start) + "\n" * len(lines) + " " * len(last_line),))


def _can_go(device: DeviceCode, function: Function, body: int) -> bool:
    context = device.context
    arms, starts = context.syntax.arms, context.tokens.starts
    return (
        function.end in context.tokens.code
        and context.texts[function.end] == "}"
        and device.spaces(function) == {"__host__"}
        and arms.at(starts[body]) is arms.at(starts[function.end])
        and _SHOWS_ITS_BODY.isdisjoint(context.view.expand(function.declared.specifiers))
        and _HAS_OTHER_EDITS.isdisjoint(context.texts[body : function.end])
        and not any(body < found.run.start < function.end for found in device.lambdas)
    )
