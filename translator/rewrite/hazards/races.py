"""Reads of a flag that another thread may be writing, so that the threads of a block may see different values.

if (*found) return; if (match) *found = 1; __syncthreads();   ->   the first `found`
"""

from collections.abc import Iterator, Sequence

from translator.cuda.intrinsics import Trait, names_with
from translator.rewrite.hazards.bodies import Bodies
from translator.source.tokens import is_word, within
from translator.syntax.outline import Function

_ATOMICS = names_with(Trait.ATOMIC)


def racing_reads(bodies: Bodies, function: Function, barriers: Sequence[int]) -> Iterator[int]:
    """Yield the reads of `*p`, `p[0]`, `p->flag` or a variable in memory that is volatile or is written too."""
    context, texts = bodies.context, bodies.context.texts
    run = range(function.body or 0, function.end)
    for name in filter(is_word, set(texts[run.start : run.stop])):
        uses = [at for at in context.tokens.find_within(name, run) if context.expressions.is_unqualified(at)]
        found = bodies.declaration_of(uses[0]) if uses else None
        outer = [] if found else [one for one in context.view.variables(name) if one.space != "constant"]
        declared = context.view.declarations(name) if outer else ()
        words = found[0].words if found else frozenset(word for one in declared for word in one.words)
        is_shared, is_pointer = "__shared__" in words, bool(found and found[1].is_pointer)
        if not (is_shared or is_pointer or outer):
            continue
        uses = [at for at in uses if not found or at != found[1].name]
        flags = {at: flag for at in uses if (flag := _flag(bodies, at, is_pointer))}
        writes = [at for at in uses if flags and _writes(bodies, at, flags.get(at), is_pointer)]
        for at in flags.keys() - writes:
            rivals = (
                w for w in writes if not is_shared or _may_race(bodies, flags[at], flags.get(w), w, barriers)
            )
            if any(rivals) or ("volatile" in words and not is_shared):
                yield at


def _may_race(
    bodies: Bodies, read: range, written: range | None, write: int, barriers: Sequence[int]
) -> bool:
    """Return whether a write to shared memory is to the same flag as a read, with no barrier between them."""
    text, between = bodies.context.syntax.text, range(min(write, read.start), max(write, read.start))
    return written is not None and text(read) == text(written) and not within(barriers, between)


def _flag(bodies: Bodies, index: int, is_pointer: bool) -> range | None:
    """Return the access at a name, if its place is fixed."""
    context = bodies.context
    whole = context.expressions.selected(index)
    if context.expressions.follows(index, "*") and context.expressions.is_dereference(index - 1):
        return range(index - 1, whole.stop)
    rest = (at for at in whole[1:] if not context.expressions.is_member(at))
    is_fixed = not any(is_word(context.texts[at]) for at in rest)
    return whole if is_fixed and (len(whole) > 1 or not is_pointer) else None


def _writes(bodies: Bodies, index: int, flag: range | None, is_pointer: bool) -> bool:
    expressions, callee = bodies.context.expressions, bodies.context.expressions.callee_name_around(index)
    if flag:
        return expressions.is_assigned(flag) or (expressions.is_addressed(index) and callee in _ATOMICS)
    is_passed = is_pointer and expressions.is_whole_argument(range(index, index + 1))
    helpers = bodies.graph.definitions(callee)
    return (
        expressions.is_assigned(expressions.subscripted(index))
        and not expressions.is_assigned(range(index, index + 1))
    ) or (
        is_passed
        and (callee in _ATOMICS or any(not f.words.isdisjoint(_ATOMICS | {"volatile"}) for f in helpers))
    )
