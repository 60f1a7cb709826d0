"""Lanes that pass values through memory with nothing but lock step to order them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from translator.cuda.intrinsics import Trait, names_with
from translator.rewrite.context import Context
from translator.source.tokens import within
from translator.syntax.statements import loop_around

_ORDERS = names_with(Trait.BARRIER) | {"sync"}


def declared_with(context: Context, qualifier: str, run: range) -> set[str]:
    """Return the names that a run declares with a qualifier, such as `volatile`."""
    places = context.tokens.find_within(qualifier, run)
    return {context.texts[one.name] for at in places for one in context.syntax.declarations.specified_by(at)}


def unordered_reads(context: Context, name: str, run: range) -> Iterator[range]:
    """Yield each `name[i]` that reads what another lane may write as `name[j]`, with no barrier between the two."""
    texts = context.texts
    accesses = [found for at in context.tokens.find_within(name, run) if (found := _access(context, at))]
    written = {access for access in accesses if context.expressions.is_assigned(access)}
    barriers = sorted(at for word in _ORDERS if written for at in context.tokens.find_within(word, run))

    def meet(write: range, read: range) -> bool:
        if texts[write.start : write.stop] == texts[read.start : read.stop]:
            return False
        if context.tokens.has_within(";", range(write.start, read.start)):
            return True
        loop = loop_around(
            context.syntax.brackets, range(min(write.start, read.start), max(write.start, read.start))
        )
        return bool(loop) and not within(barriers, loop)

    for _, group in groupby(accesses, lambda access: bisect_left(barriers, access.start)):
        unordered = list(group)
        writes = [access for access in unordered if access in written]
        for access in unordered:
            if access not in written and is_value(context, access) and any(meet(w, access) for w in writes):
                yield access


def is_value(context: Context, access: range) -> bool:
    """Return whether an element is read, rather than used for a member, its address or a reference."""
    expressions, initialized = context.expressions, context.syntax.declarations.initialized_by(access.start)
    if expressions.is_addressed(access.start) or (initialized and initialized[1].is_reference):
        return False
    if expressions.is_whole_argument(access) and (callee := expressions.callee_name_around(access.start)):
        is_users = any("&" in function.words for function in context.view.functions(callee))
        return not (is_users or callee == "swap" or "=" in context.view.expand([callee]))
    return not expressions.is_member(access.stop + 1)


def _access(context: Context, index: int) -> range | None:
    """Return `name[i]`, unless that declares the array or is a member."""
    run = context.expressions.subscripted(index)
    is_other = context.expressions.is_member(index) or context.syntax.declarations.named_at(index)
    return run if len(run) > 1 and not is_other else None
