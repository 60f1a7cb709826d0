"""Shifts that reach their operand's width. NVIDIA's GPUs shift every bit out, and C++ leaves the result undefined."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.hazards.warps import depends_on_lane, is_all_lanes, with_values
from translator.source.codes import Code

_BLOCK_START = r"(?:blockIdx\.x\*blockDim\.x|blockDim\.x\*blockIdx\.x)\)?"
_GRID_INDEX = re.compile(rf"{_BLOCK_START}\+threadIdx\.x|threadIdx\.x\+\(?{_BLOCK_START}")
_MASK = (
    "in lane 0 this shifts by 32, which gives 0 on NVIDIA GPUs but leaves the value as it is on others. "
    "Write the mask as (1u << lane) - 1."
)
_BY_INDEX = (
    "this shifts by the thread's index in the grid. Past the operand's width that gives 0 on NVIDIA GPUs, "
    "and on others the result is undefined in every thread. Test the index first."
)


class _Shift(NamedTuple):
    operator: int
    amount: range
    message: str


def clamp_wide_shifts(context: Context) -> Iterator[Change]:
    """`1 << i` becomes `1 << uncuda::shift_count(i)`. A shift whose count goes on after that is reported."""
    for operator, amount, message in _wide_shifts(context):
        if context.texts[amount.stop] in ("+", "-", "*", "/", "%"):
            yield context.finding(operator, Code.BEHAVES_DIFFERENTLY, message)
            continue
        opener, closer = ("", "") if context.texts[amount.start] == "(" else ("(", ")")
        call = f"uncuda::shift_count{opener}", context.span(amount), closer
        yield context.replace(amount.start, amount[-1], *call, needs=("uncuda/shifts.hpp",))


def _wide_shifts(context: Context) -> Iterator[_Shift]:
    texts, expressions, brackets = context.texts, context.expressions, context.syntax.brackets
    for width in context.tokens.find("32", *names_of(Op.WARP_SIZE)):
        if not (shift := expressions.shift_by_difference(width)):
            continue
        value, lanes = shift
        if (
            is_all_lanes(context, value)
            and not {"-", "+"} & set(texts[lanes.start : lanes.stop])
            and depends_on_lane(context, lanes)
        ):
            yield _Shift(value.stop, range(width - 1, lanes.stop + 1), _MASK)
    for index in context.tokens.find("<") if "blockIdx" in context.tokens.words else ():
        if texts[index + 1] == "<" and texts[index - 1][:1].isdigit():
            amount = range(index + 2, brackets.after(index + 2))
            is_whole = not any(expressions.spells(amount.stop, operator) for operator in "%/-")
            if is_whole and _GRID_INDEX.fullmatch(with_values(context, amount).strip("()")):
                yield _Shift(index, amount, _BY_INDEX)
