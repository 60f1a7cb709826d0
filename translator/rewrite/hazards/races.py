"""Reads of a flag that another thread may be writing, so that the threads of a block may see different values.

if (*found) return; if (match) *found = 1; __syncthreads();   ->   the first `found`
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from translator.analysis.facts import Name
from translator.cuda.intrinsics import Trait, names_with
from translator.rewrite.hazards.bodies import Bodies
from translator.source.tokens import is_word, within
from translator.syntax.outline import Function

_ATOMICS = names_with(Trait.ATOMIC)


def racing_reads(bodies: Bodies, function: Function, barriers: Sequence[int]) -> Iterator[int]:
    """Yield the reads of `*p`, `p[0]`, `p->flag` or a variable in memory that is volatile or is written too."""
    for uses, words, is_pointer in _ways_to_memory(bodies, function):
        is_shared = "__shared__" in words
        flags = {use: flag for use in uses if (flag := _flag(bodies, use, is_pointer))}
        writes = [use for use in uses if flags and _writes(bodies, use, flags.get(use), is_pointer)]
        for use in flags.keys() - writes:
            rivals = (
                write
                for write in writes
                if not is_shared or _may_race(bodies, flags[use], flags.get(write), write.start, barriers)
            )
            if any(rivals) or ("volatile" in words and not is_shared):
                yield use.start


def _ways_to_memory(bodies: Bodies, function: Function) -> Iterator[tuple[list[range], frozenset[str], bool]]:
    """Yield the uses of each pointer or variable in memory, its specifiers, and whether it is a pointer.

    A field of a parameter, as in `*params.found`, may be a pointer.
    """
    context, texts, view = bodies.context, bodies.context.texts, bodies.context.view
    run = range(function.body or 0, function.end)
    for name in filter(is_word, set(texts[run.start : run.stop])):
        places = [
            at for at in context.tokens.find_within(name, run) if context.expressions.is_unqualified(at)
        ]
        found = bodies.declaration_of(places[0]) if places else None
        if not found:
            if any(one.space != "constant" for one in view.variables(name)):
                yield [range(at, at + 1) for at in places], _specifiers(view.declarations(name)), False
        elif "__shared__" in found[0].words or found[1].is_pointer:
            yield (
                [range(at, at + 1) for at in places if at != found[1].name],
                found[0].words,
                found[1].is_pointer,
            )
        elif found[1].name < run.start:
            fields = defaultdict(list)
            for at in filter(context.expressions.member_of, places):
                fields[context.expressions.member_of(at)].append(range(at, at + 3))
            for field, uses in fields.items():
                yield uses, _specifiers(one for one in view.declarations(field) if one.is_member), True


def _specifiers(names: Iterable[Name]) -> frozenset[str]:
    return frozenset(word for one in names for word in one.words)


def _may_race(
    bodies: Bodies, read: range, written: range | None, write: int, barriers: Sequence[int]
) -> bool:
    """Return whether a write to shared memory is to the same flag as a read, with no barrier between them."""
    text, between = bodies.context.syntax.text, range(min(write, read.start), max(write, read.start))
    return written is not None and text(read) == text(written) and not within(barriers, between)


def _flag(bodies: Bodies, use: range, is_pointer: bool) -> range | None:
    """Return the access at a name, if its place is fixed."""
    context = bodies.context
    whole = context.expressions.selected(use.start)
    if context.expressions.follows(use.start, "*") and context.expressions.is_dereference(use.start - 1):
        return range(use.start - 1, whole.stop)
    rest = (at for at in range(use.stop, whole.stop) if not context.expressions.is_member(at))
    is_fixed = not any(is_word(context.texts[at]) for at in rest)
    return whole if is_fixed and (not is_pointer or context.texts[use.stop] in ("[", "->")) else None


def _writes(bodies: Bodies, use: range, flag: range | None, is_pointer: bool) -> bool:
    expressions = bodies.context.expressions
    if flag:
        return expressions.is_assigned(flag) or (
            expressions.is_addressed(use.start) and expressions.callee_name_around(use.start) in _ATOMICS
        )
    if is_pointer and expressions.is_whole_argument(use):
        callee = expressions.callee_name_around(use.start)
        helpers = bodies.graph.definitions(callee)
        return callee in _ATOMICS or any(not f.words.isdisjoint(_ATOMICS | {"volatile"}) for f in helpers)
    element = range(use.start, expressions.subscripted(use[-1]).stop)
    return expressions.is_assigned(element) and not expressions.is_assigned(use)
