"""Lanes that pass values through memory with nothing but lock step to order them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from translator.rewrite.context import Context
from translator.source.tokens import is_word, within
from translator.syntax.statements import PLAIN_ASSIGNMENTS

_ORDERS = (
    "__syncthreads",
    "__syncwarp",
    "sync",
    "__syncthreads_or",
    "__syncthreads_and",
    "__syncthreads_count",
)


def arrays_declared(context: Context, qualifier: str, run: range) -> set[str]:
    """The names that follow a qualifier in their declarations."""
    texts, names = context.texts, set()
    for index in context.tokens.find_within(qualifier, run):
        while is_word(texts[index + 1]) or texts[index + 1] in ("*", "::"):
            index += 1
        names.add(texts[index])
    return names


def unordered_reads(context: Context, name: str, run: range) -> Iterator[range]:
    """Each `name[i]` that reads what another lane may write as `name[j]`, with no barrier between the two."""
    texts = context.texts
    accesses = [found for at in context.tokens.find_within(name, run) if (found := _access(context, at))]
    written = {access for access in accesses if _is_written(context, access)}
    barriers = sorted(at for word in _ORDERS if written for at in context.tokens.find_within(word, run))

    def meet(write: range, read: range) -> bool:
        if texts[write.start : write.stop] == texts[read.start : read.stop]:
            return False
        if context.tokens.has_within(";", range(write.start, read.start)):
            return True
        loop = _loop_around(context, range(min(write.start, read.start), max(write.start, read.start)))
        return bool(loop) and not within(barriers, loop)

    for _, group in groupby(accesses, lambda access: bisect_left(barriers, access.start)):
        unordered = list(group)
        writes = [access for access in unordered if access in written]
        for access in unordered:
            if access not in written and _is_value(context, access) and any(meet(w, access) for w in writes):
                yield access


def _is_value(context: Context, access: range) -> bool:
    """False where the element itself is meant: for a member, its address, or a reference."""
    texts = context.texts
    before, earlier, after = texts[access.start - 1], texts[access.start - 2], texts[access.stop]
    if before == "&":
        return is_word(earlier) or earlier in ("]", ")")
    if before == "=" and texts[access.start - 3] == "&":
        return False
    opener = context.syntax.brackets.enclosing(access.start)
    if opener and before in ("(", ",") and after in (")", ","):
        callee = texts[opener - 1]
        is_users = any("&" in function.words for function in context.view.functions(callee))
        return not (is_users or callee == "swap" or "=" in context.view.expand([callee]))
    return after not in (".", "->")


def _access(context: Context, index: int) -> range | None:
    texts, end = context.texts, index + 1
    while texts[end] == "[" and end in context.syntax.brackets.partner:
        end = context.syntax.brackets.partner[end] + 1
    is_declaration = is_word(texts[index - 1]) and texts[index - 1] not in ("return", "else")
    return (
        range(index, end)
        if end > index + 1 and not is_declaration and texts[index - 1] not in (".", "->")
        else None
    )


def _is_written(context: Context, access: range) -> bool:
    before, after, next_after = (context.texts[at] for at in (access.start - 1, access.stop, access.stop + 1))
    is_stepped = not {"++", "--"}.isdisjoint((before, after))
    return is_stepped or after in PLAIN_ASSIGNMENTS or after + next_after in ("<<=", ">>=")


def _loop_around(context: Context, run: range) -> range:
    """The body of the innermost loop around a run."""
    texts, brackets = context.texts, context.syntax.brackets
    start = run.start
    while texts[start - 1] not in (";", "{", "}", ""):
        start = min(start - 1, brackets.partner.get(start - 1, start))
    if texts[start] in ("for", "while") and ";" not in texts[run.start : run.stop]:
        return run
    opener = brackets.enclosing(run.start)
    while opener is not None:
        closer, head = brackets.partner.get(opener, 0), brackets.partner.get(opener - 1, opener)
        if texts[opener] == "{" and closer >= run.stop and texts[head - 1] in ("for", "while", "do"):
            return range(opener, closer)
        opener = brackets.enclosing(opener)
    return range(0)
