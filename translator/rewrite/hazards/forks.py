"""The places in a function at which each thread takes one of two paths."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from translator.rewrite.context import Context
from translator.source.tokens import within
from translator.syntax.statements import JUMPS, Statement

_OPPOSITES = {frozenset(pair.split()) for pair in ("< >=", "> <=", "== !=")}


class Fork(NamedTuple):
    kind: str
    """`else`, `switch`, `?`, `jump` for a branch that leaves and what follows it, or `opposite` for two `if`s."""
    statement: Statement
    condition: range
    first: range
    second: range


def find_forks(context: Context, body: Statement, places: Sequence[int]) -> Iterator[Fork]:
    """Yield the forks in the statements that hold any of these tokens."""
    for statement in (one for one in body.walk() if within(places, one.run)):
        children, head = statement.children, statement.head
        if statement.kind == "if" and len(children) == 2:
            yield Fork("else", statement, head, children[0].run, children[1].run)
        elif statement.kind == "switch":
            labels = [one.first for one in children[0].children if one.kind == "label"]
            for start, stop in pairwise(labels):
                yield Fork("switch", statement, head, range(start, stop), range(stop, statement.last))
        elif statement.kind == "{":
            yield from _among_siblings(context, [one for one in children if within(places, one.run)])
        for mark in context.tokens.find_within("?", head):
            for colon in context.tokens.find_within(":", range(mark, head.stop))[:1]:
                condition = context.expressions.deciding(mark + 1, head)
                end = context.syntax.brackets.partner.get(
                    context.syntax.brackets.enclosing(mark) or 0, head.stop
                )
                yield Fork("?", statement, condition, range(mark, colon), range(colon, min(end, head.stop)))


def _among_siblings(context: Context, statements: list[Statement]) -> Iterator[Fork]:
    for branch, following in pairwise(statements):
        if branch.kind == "if" and len(branch.children) == 1:
            arm = branch.children[0]
            if (arm.children[-1] if arm.kind == "{" and arm.children else arm).kind in JUMPS:
                yield Fork("jump", branch, branch.head, arm.run, range(branch.last + 1, following.last + 1))
            elif following.kind == "if" and _exclude_each_other(context, branch.head, following.head):
                yield Fork("opposite", branch, branch.head, arm.run, following.children[0].run)


def _exclude_each_other(context: Context, one: range, other: range) -> bool:
    """Return whether two conditions are like `a` and `!a`, `a < b` and `a >= b`, or `a == 0` and `a == 1`."""
    first, second = (
        [text for text in context.texts[run.start : run.stop] if text not in "()"] for run in (one, other)
    )
    if first == ["!", *second] or second == ["!", *first]:
        return True
    differing = [at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b]
    if len(first) != len(second) or len(differing) != 1:
        return False
    return (
        frozenset((first[differing[0]], second[differing[0]])) in _OPPOSITES
        or first[differing[0] - 1] == "=="
    )
