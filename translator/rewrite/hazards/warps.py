"""Which calls wait for a whole warp, and which expressions differ between its lanes."""

import re
from itertools import takewhile

from translator.analysis.device_calls import DeviceCallGraph
from translator.cuda.intrinsics import Op, Scope, Trait, names_of, names_with
from translator.rewrite.context import Context
from translator.source.tokens import is_word

TAKES_A_MASK = frozenset(name for name in names_with(Trait.COLLECTIVE, Scope.WARP) if "sync" in name)
_MAKES_A_MASK = names_of(Op.ACTIVE_MASK, Op.MATCH_ANY) | {"__ballot_sync"}
_ALL_LANES = re.compile(r"0[xX][fF]{8}[uU]?|~0[uU]?|-1")
_LONGEST_VALUE = 16
_LANE_BOUND = re.compile(r"threadIdx\.x(?:<|>=)(\d{1,9})")
_LANE_NUMBER = re.compile(r"threadIdx\.x(%(32|warpSize|2)|&(31|0x1[fF]|1))(?![\w.])")


def whole_warp_calls(context: Context, graph: DeviceCallGraph) -> dict[int, frozenset[str]]:
    """Return the calls and macros that wait for all lanes of a warp, each with the intrinsics that it reaches."""
    texts, view, found = context.texts, context.view, {}
    for index in context.tokens.find_any(TAKES_A_MASK):
        if _is_whole(context, index):
            found[index] = frozenset([texts[index]])
    partial = {
        f.declared.name
        for at in context.tokens.find_any(TAKES_A_MASK)
        if at not in found
        if (f := context.syntax.function_at(at))
        if _is_literal_mask(context, at)
    }
    reaching = graph.leading_to(TAKES_A_MASK.__contains__)
    for name in (
        word for word in context.tokens.words - TAKES_A_MASK if view.declarations(word) and word in reaching
    ):
        reached = graph.reachable([name])
        if reached.isdisjoint(names_of(Op.ACTIVE_MASK) | partial):
            uses = (
                at
                for at in context.tokens.find(name)
                if view.is_macro(name)
                or context.expressions.call(at)
                or (name in view.constructors and texts[at + 1] not in ("::", "&", "*"))
            )
            found |= {at: reached & TAKES_A_MASK for at in uses if not _is_given_a_mask(context, at)}
    return found


def _is_literal_mask(context: Context, call: int) -> bool:
    return any(
        context.texts[run.start][:1].isdigit()
        for run in (context.syntax.brackets.arguments(call + 1) or [])[:1]
    )


def _is_given_a_mask(context: Context, call: int) -> bool:
    """Return whether a helper's argument is a variable that holds a vote or the active lanes."""
    found, function = context.expressions.call(call), context.syntax.function_at(call)
    given = context.texts[found.opener : found.closer] if found else []
    earlier = range(function.start if function else call, call)
    values = (
        one.initializer
        for word in filter(is_word, given)
        for _, one in context.syntax.declarations.of_name(word, earlier)
    )
    return not _MAKES_A_MASK.isdisjoint([*given, *(context.texts[at] for run in values for at in run)])


def _is_whole(context: Context, call: int) -> bool:
    arguments = context.syntax.brackets.arguments(call + 1)
    return arguments is not None and (not arguments or is_all_lanes(context, arguments[0]))


def is_all_lanes(context: Context, run: range) -> bool:
    text = "".join(context.texts[run.start : run.stop])
    meanings = [*context.view.expand([text])] if is_word(text) else [text]
    constants = context.syntax.declarations.of_name(text, range(run.start)) if is_word(text) else []
    meanings += ["".join(context.texts[at] for at in one.initializer) for _, one in constants[-1:]]
    return any(map(_ALL_LANES.fullmatch, meanings))


def depends_on_lane(context: Context, run: range) -> bool:
    """Return whether an expression holds `threadIdx.x % 32` or the like, itself or through variables of its function."""
    text = with_values(context, run)
    bound = _LANE_BOUND.fullmatch(text)
    return bool(_LANE_NUMBER.search(text) or (bound and int(bound[1]) % 32))


def with_values(context: Context, run: range) -> str:
    """Return an expression's text, with each variable of its function replaced by the value that it was last given."""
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

    return "".join(spelled(index, 2) for index in run)
