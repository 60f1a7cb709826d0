"""Let the two arms of a branch share their barriers, the first with the first and so on, as NVIDIA's GPUs do.

if (c) { a(); wait; b(); } else { x(); wait; y(); }
    ->   if (inside) { a(); } if (outside) { x(); } wait; if (inside) { b(); } if (outside) { y(); }
"""

from collections.abc import Iterator

from translator.rewrite.changes import Edit, Span
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import Barriers
from translator.syntax.statements import JUMPS, Statement, declarators_in, escaping_jumps

_LOCAL_NAMES = frozenset({"using", "struct", "class", "union", "enum", "namespace"})


def can_pair(context: Context, barriers: Barriers, branch: Statement) -> bool:
    """Return whether both arms of an `if` have as many barriers, and can be cut at them."""
    if branch.kind != "if" or len(branch.children) != 2 or barriers.within(branch.head):
        return False
    first, second = (_waits(context, barriers, arm) for arm in branch.children)
    texts = context.texts[branch.first : branch.last]
    may_jump = any(escaping_jumps(branch)) or not JUMPS.isdisjoint(
        context.view.expand(context.view.macro_names.intersection(texts))
    )
    has_directives = any(
        one.kind != "pragma" and one.code_after in branch.run[1:] for one in context.syntax.directives
    )
    declares = (
        declarators_in(context.syntax.brackets, branch)
        or ";" in context.texts[branch.head.start : branch.head.stop]
    )
    return bool(first) and len(first) == len(second) and not (may_jump or has_directives or declares)


def interleave(context: Context, barriers: Barriers, branch: Statement, inside: str, outside: str) -> Edit:
    """Return the edit that puts the pieces of both arms between the barriers of the first."""
    first, second = branch.children
    waits = _waits(context, barriers, first)
    pieces = zip(
        _pieces(context, first, waits),
        _pieces(context, second, _waits(context, barriers, second)),
        strict=True,
    )
    parts: list[str | Span] = []
    for (own, other), wait in zip(pieces, [*waits, None], strict=True):
        parts += ["{", own, f"}} if ({outside}) {{", other, "} "]
        parts += [context.span(wait.run), f" if ({inside}) "] if wait else ["}"]
    return context.replace(first.first, branch.last, *parts)


def _waits(context: Context, barriers: Barriers, arm: Statement) -> list[Statement]:
    """Return an arm's barriers, or none unless each is a statement of its own, with no declaration before it."""
    places, texts = barriers.within(arm.run), context.texts
    waits = [
        one
        for one in arm.children
        if arm.kind == "{" and one.kind == "simple" and one.first in places and barriers.is_plain(one.first)
        if context.syntax.brackets.after(one.first + 1) == one.last
    ]
    earlier = (one for one in arm.children if waits and one.last < waits[-1].first and one not in waits)
    may_declare = any(
        one.kind == "simple"
        and (
            declarators_in(context.syntax.brackets, one)
            or texts[one.first] in _LOCAL_NAMES
            or context.view.is_macro(texts[one.first])
        )
        for one in earlier
    )
    return waits if len(waits) == len(places) and not may_declare else []


def _pieces(context: Context, arm: Statement, waits: list[Statement]) -> Iterator[Span]:
    after = [arm.first, *(one.last for one in waits)]
    before = [*(one.first for one in waits), arm.last]
    for start, stop in zip(after, before, strict=True):
        yield Span(context.tokens.ends[start], context.tokens.starts[stop])
