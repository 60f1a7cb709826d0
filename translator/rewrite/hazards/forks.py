"""The places in a function at which each thread takes one of two paths."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import Barriers
from translator.source.tokens import within
from translator.syntax.statements import Statement, escaping_jumps

_OPPOSITES = {frozenset(pair.split()) for pair in ("< >=", "> <=", "== !=")}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_MOST_EARLIER = 16
"""Each `if` is compared with only so many before it, or else a long function would take quadratic time."""


class Fork(NamedTuple):
    kind: str
    """`else`, `switch`, `?`, `jump` for a branch that leaves and what follows it, `opposite` for two `if`s in a row
    that exclude each other, `apart` for any other two, or `destructor` for a variable whose block has two ways out. Both
    paths are then its declaration."""
    statement: Statement
    condition: range
    first: range
    second: range
    other: Statement | None = None
    """The `if` of the second path, where threads must disagree on that too."""


def find_forks(context: Context, body: Statement, calls: Barriers) -> Iterator[Fork]:
    """Yield the forks in the statements that hold any of these calls."""
    places = calls.places
    for statement in (one for one in body.walk() if within(places, one.run)):
        children, head = statement.children, statement.head
        if statement.kind == "if" and len(children) == 2:
            yield Fork("else", statement, head, children[0].run, children[1].run)
        elif statement.kind == "switch":
            labels = [one.first for one in children[0].children if one.kind == "label"]
            for start, stop in pairwise(labels):
                yield Fork("switch", statement, head, range(start, stop), range(stop, statement.last))
        elif statement.kind == "{":
            waiting = [one for one in children if within(places, one.run)]
            yield from _among_siblings(context, waiting)
            for one in (one for one in waiting if one.kind == "simple"):
                if any(calls.has_waiting_destructor(context.texts[at]) for at in within(places, one.run)):
                    later = (each for each in children if each.first > one.last)
                    exits = (branch for each in later for branch, _ in _ways_out(each))
                    yield from (Fork("destructor", branch, branch.head, one.run, one.run) for branch in exits)
        for mark in context.tokens.find_within("?", head):
            for colon in context.tokens.find_within(":", range(mark, head.stop))[:1]:
                condition = context.expressions.deciding(mark + 1, head)
                end = context.syntax.brackets.partner.get(
                    context.syntax.brackets.enclosing(mark) or 0, head.stop
                )
                yield Fork("?", statement, condition, range(mark, colon), range(colon, min(end, head.stop)))


def find_separate_branches(context: Context, body: Statement, places: Sequence[int]) -> Iterator[Fork]:
    """Yield each two `if`s of which a thread may skip the first's calls, and then make the second's."""
    earlier = deque[tuple[Statement, Statement, list[str]]](maxlen=_MOST_EARLIER)
    waiting: list[tuple[Statement, tuple[range, ...]]] = [(body, ())]
    while waiting:
        statement, excluded = (
            waiting.pop()
        )  # In an `else`, the first arm is excluded: those two are a fork of their own.
        holding = [one for one in statement.children if within(places, one.run)]
        is_if = statement.kind == "if"
        for at, one in reversed(list(enumerate(holding))):
            waiting.append((one, (*excluded, holding[0].run) if is_if and at else excluded))
        if is_if and len(holding) == 1:
            test = ["!"] * (holding[0] is not statement.children[0]) + _test(context, statement)
            for branch, arm, its_test in earlier:
                is_before = branch.last < statement.first and not any(branch.first in run for run in excluded)
                if is_before and not _implies(test, its_test):
                    yield Fork("apart", branch, branch.head, arm.run, holding[0].run, statement)
            earlier.append((statement, holding[0], test))


def _implies(later: list[str], earlier: list[str]) -> bool:
    """Return whether two conditions are the same, or are like `t < 32` after `t < 64`, or `a && b` after `a`."""
    if "||" not in later and later[: len(earlier) + 1] == [*earlier, "&&"]:
        return True
    is_bound = (
        later[:-1] == earlier[:-1] and later[-2:-1] in (["<"], ["<="]) and {"!", "||"}.isdisjoint(later)
    )
    are_numbers = is_bound and later[-1].isdecimal() and earlier[-1].isdecimal()
    return later == earlier or (are_numbers and float(later[-1]) <= float(earlier[-1]))


def _among_siblings(context: Context, statements: list[Statement]) -> Iterator[Fork]:
    for first, following in pairwise(statements):
        for branch, arm in _ways_out(first):
            yield Fork("jump", branch, branch.head, arm.run, range(first.last + 1, following.last + 1))
        is_pair = first.kind == following.kind == "if" and len(first.children) == 1
        if is_pair and _exclude_each_other(_test(context, first), _test(context, following)):
            yield Fork("opposite", first, first.head, first.children[0].run, following.children[0].run)


def _ways_out(statement: Statement) -> Iterator[tuple[Statement, Statement]]:
    """Yield each arm that ends in a jump out of a statement, with each `if` that decides on it."""
    jumps = set(escaping_jumps(statement))
    waiting: list[tuple[Statement, tuple[Statement, ...]]] = [(statement, ())] if jumps else []
    for outer, around in waiting:
        branches = (*around, outer) if outer.kind == "if" else around
        waiting += ((child, branches) for child in outer.children)
        for arm in outer.children if outer.kind == "if" else ():
            if (arm.children[-1] if arm.kind == "{" and arm.children else arm) in jumps:
                yield from ((branch, arm) for branch in branches)


def _test(context: Context, branch: Statement) -> list[str]:
    """Return a condition without parentheses. A lone variable gives way to its initializer."""
    run, function = branch.head, context.syntax.function_at(branch.first)
    negation = ["!"] * (context.texts[run.start] == "!")
    run = run[len(negation) :]
    if len(run) == 1 and function:
        earlier = context.tokens.find_within(context.texts[run.start], range(function.start, run.start))
        changes = [at for at in earlier if context.expressions.is_assigned(range(at, at + 1))]
        declared = context.syntax.declarations.named_at(changes[-1]) if changes else None
        run = declared[1].initializer if declared else run
    return negation + [text for text in context.texts[run.start : run.stop] if text not in "()"]


def _exclude_each_other(first: list[str], second: list[str]) -> bool:
    """Return whether two conditions are like `a` and `!a`, `a < b` and `b <= a`, or `a == 0` and `a == 1`."""
    if first == ["!", *second] or second == ["!", *first]:
        return True
    comparisons = [at for at, text in enumerate(second) if text in _MIRRORED][:1]
    mirrored = ([*second[at + 1 :], _MIRRORED[second[at]], *second[:at]] for at in comparisons)
    return len(first) == len(second) and any(_differ_in_outcome(first, one) for one in (second, *mirrored))


def _differ_in_outcome(first: list[str], second: list[str]) -> bool:
    differing = [at for at, (a, b) in enumerate(zip(first, second, strict=True)) if a != b]
    return len(differing) == 1 and (
        frozenset((first[differing[0]], second[differing[0]])) in _OPPOSITES
        or first[differing[0] - 1] == "=="
    )
