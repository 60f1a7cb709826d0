"""The operands that differ between the threads of a block, but not between the lanes of a warp."""

import re

from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.context import Context
from translator.rewrite.hazards.warps import with_values

_SAME_IN_A_WARP = names_of(Op.BALLOT, Op.VOTE_ANY, Op.VOTE_ALL, Op.SHUFFLE)
_WHOLE_WARPS = re.compile(r"(?:/|<|>=|&)(?:32|64|96|128|192|256|512|warpSize)u?|>>[5-9]u?")
_WARP_SIZE = re.compile(r"(?i)warp_?(?:size|width)|(?:threads|lanes)_?(?:per|in)_?warp|^warp$")
_SPLITS_WARPS = frozenset("+-/%>")
"""With one of these, a bound need not be a multiple of 32: `t < 32 / 2`."""


def same_in_a_warp(context: Context, index: int) -> int | None:
    """Return the last token of an operand on which the lanes of a warp agree: the `t` of `t / 32`, or a vote."""
    texts, view = context.texts, context.view
    if texts[index] in _SAME_IN_A_WARP and (call := context.expressions.call(index)):
        # The lanes agree on a shuffle only if they agree on its source, which is read next.
        return call.arguments[1].stop if len(call.arguments) > 2 else call.closer
    end = (
        context.syntax.brackets.after(index)
        if texts[index] == "("
        else context.expressions.selected(index).stop
    )
    if texts[index] == "threadIdx" and context.expressions.member_of(index) in ("y", "z"):
        return end - 1
    end += 2 * context.expressions.spells(end, "(", ")")
    last = end + 1 + context.expressions.spells(end, ">", ">")
    if (operator := "".join(texts[end:last])) not in ("/", "<", ">=", "&", ">>"):
        return None
    values = view.expand([texts[last]]) | ({"warpSize"} if _WARP_SIZE.search(texts[last]) else set())
    is_exact = _SPLITS_WARPS.isdisjoint(values if operator == "/" else (*values, texts[last + 1]))
    is_whole = is_exact and any(_WHOLE_WARPS.fullmatch(operator + one) for one in values)
    return end - 1 if is_whole and _counts_threads(context, range(index, end)) else None


def _counts_threads(context: Context, operand: range) -> bool:
    """Return False for an operand that need not go up by one with each lane: `p[t]`, `hash(t)`, the `t` of `2 * t`."""
    before = context.texts[operand.start - 1]
    is_argument = context.texts[operand.start] == "(" and before in context.device_graph.names
    is_scaled = before in ("*", "/", "%", "-")
    return not (is_argument or is_scaled or "[" in with_values(context, operand))
