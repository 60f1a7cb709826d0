"""Warp code that relies on what NVIDIA's hardware does and other GPUs do not."""

import re
from collections.abc import Iterator
from itertools import takewhile

from translator.cuda.intrinsics import Op, Scope, Trait, names_of, names_with
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word, within
from translator.syntax.statements import if_else_at

_TAKES_A_MASK = frozenset(name for name in names_with(Trait.COLLECTIVE, Scope.WARP) if "sync" in name)
_ALL_LANES = re.compile(r"0[xX][fF]{8}[uU]?|~0[uU]?|-1")
_LONGEST_VALUE = 16
_LANE_BOUND = re.compile(r"threadIdx\.x(?:<|>=)(\d{1,9})")
_LANE_NUMBER = re.compile(r"threadIdx\.x(%(32|warpSize|2)|&(31|0x1[fF]|1))(?![\w.])")


def report_split_warp_calls(context: Context) -> Iterator[Finding]:
    """Report `if (lane) __syncwarp(); else __syncwarp();`. Only on NVIDIA's GPUs can the two branches meet."""
    calls = [index for index in context.tokens.find_any(_TAKES_A_MASK) if _is_whole(context, index)]
    if len(calls) < 2:
        return
    texts, brackets = context.texts, context.syntax.brackets
    for condition, first, second in filter(
        None, (if_else_at(brackets, at) for at in context.tokens.find("if"))
    ):
        in_first = {texts[call] for call in within(calls, first)}
        meeting = next((call for call in within(calls, second) if texts[call] in in_first), None)
        if meeting and _depends_on_lane(context, condition):
            message = (
                f"{texts[meeting]}: the lanes of a warp call it from both branches of an if, and on other GPUs they "
                "cannot meet there. Choose the operands in the branches, and make one call after them."
            )
            yield context.finding(meeting, Code.NEEDS_REWORK, message)


def report_full_width_shifts(context: Context) -> Iterator[Finding]:
    """Report `~0u >> (32 - lane)`. In lane 0 that gives 0 on NVIDIA's hardware, and no shift on others."""
    texts = context.texts
    for width in context.tokens.find("32", *names_of(Op.WARP_SIZE)):
        if not (shift := context.expressions.shift_by_difference(width)):
            continue
        value, amount = shift
        is_mask = _is_all_lanes(context, value)
        if (
            is_mask
            and not {"-", "+"} & set(texts[amount.start : amount.stop])
            and _depends_on_lane(context, amount)
        ):
            message = (
                "in lane 0 this shifts by 32, which gives 0 on NVIDIA GPUs but leaves the value as it is on others. "
                "Write the mask as (1u << lane) - 1."
            )
            yield context.finding(value.stop, Code.BEHAVES_DIFFERENTLY, message)


def _is_whole(context: Context, call: int) -> bool:
    arguments = context.syntax.brackets.arguments(call + 1)
    return arguments is not None and (not arguments or _is_all_lanes(context, arguments[0]))


def _is_all_lanes(context: Context, run: range) -> bool:
    text = "".join(context.texts[run.start : run.stop])
    meanings = context.view.expand([text]) if is_word(text) else [text]
    return any(map(_ALL_LANES.fullmatch, meanings))


def _depends_on_lane(context: Context, run: range) -> bool:
    """Return whether an expression holds `threadIdx.x % 32` or the like, itself or through variables of its function."""
    texts, function = context.texts, context.syntax.function_at(run.start)

    def spelled(index: int, depth: int) -> str:
        before = range(function.start if function else index, index)
        places = context.tokens.find_within(texts[index], before) if depth and is_word(texts[index]) else []
        for place in reversed(places):
            if context.expressions.spells(place, texts[index], "=") and not context.expressions.is_member(
                index
            ):
                value = takewhile(lambda at: texts[at] not in ",;", range(place + 2, place + _LONGEST_VALUE))
                return "".join(spelled(at, depth - 1) for at in value)
        return texts[index]

    text = "".join(spelled(index, 2) for index in run)
    bound = _LANE_BOUND.fullmatch(text)
    return bool(_LANE_NUMBER.search(text) or (bound and int(bound[1]) % 32))
