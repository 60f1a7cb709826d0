"""Which conditions and jumps of a function may differ between the threads of a block.

A value varies if it comes from a thread's place, an atomic or a warp call. What is read from memory at a place that
does not vary is taken not to vary.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from translator.analysis.device_code import DeviceCode, is_warp_word
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import VOTES
from translator.source.tokens import is_word
from translator.syntax.statements import ASSIGNMENTS, JUMPS, LOOPS, Statement, declarators

_SEEDS = frozenset({"threadIdx", "thread_rank", "thread_index", "meta_group_rank"})
_NOT_A_VARIABLE_AFTER = frozenset({".", "->", "::"})
_MOST_ROUNDS = 32
"""After these, all that a loop assigns is taken to vary. That is always safe, and else each might take a round."""

_Names = int
"""A set with one bit for each name. Every statement makes a new one, which for a `set` would be quadratic."""


@lru_cache(maxsize=4096)
def _is_seed(word: str) -> bool:
    return word in _SEEDS or word.startswith("atomic") or is_warp_word(word)


def assigned_names(context: Context, run: range) -> Iterable[int]:
    """The variable at the root of each target of an assignment or increment."""
    texts, partner = context.texts, context.syntax.brackets.partner
    for index in run:
        text = texts[index]
        if text in ("++", "--") and is_word(texts[index + 1]):
            yield index + 1
        elif text in ("++", "--") or (
            text in ASSIGNMENTS and (text not in ("<=", ">=") or texts[index - 1] == text[0])
        ):
            root = index - 1 - (text in ("<=", ">="))
            while texts[root] == "]" or texts[root - 1] in (".", "->"):
                root = partner.get(root, root) - 1 if texts[root] == "]" else root - 2
            if is_word(texts[root]):
                yield root


class Sources:
    """What a file's functions and macros bring into the expressions that use them."""

    def __init__(self, context: Context, code: DeviceCode) -> None:
        self.context, self.code = context, code
        self.varying = code.reaching(_is_seed)
        self.words_of = lru_cache(maxsize=None)(lambda macro: code.reached([macro]))


class Uniformity:
    def __init__(self, sources: Sources, body: Statement, parameters: Iterable[str]) -> None:
        """`parameters` are those that vary."""
        self._sources, self._context, self._code = sources, sources.context, sources.code
        self._texts = sources.context.texts
        self.varying: set[Statement] = set()
        """The branches and loops whose condition varies, and the jumps that only some threads take."""
        self.varying_arguments: dict[str, set[int]] = defaultdict(set)
        self._private: set[str] = set()
        self._in_memory: set[str] = set()
        self._left: list[_Names] = []
        self._declared_by: dict[Statement, set[str]] = {}
        self._at_top: dict[Statement, _Names] = {}
        """What a loop was found to vary. Finding it anew in each round of those around would be exponential."""
        self._bits: dict[str, int] = defaultdict(count().__next__)
        self._run(body, self._names(parameters), is_partial=False)

    def _names(self, names: Iterable[str]) -> _Names:
        found = 0
        for name in names:
            found |= 1 << self._bits[name]
        return found

    def _is_in(self, name: str, names: _Names) -> bool:
        return name in self._bits and bool(names >> self._bits[name] & 1)

    def _varies(self, run: range, tainted: _Names) -> bool:
        texts, functions, index = self._texts, self._code.names, run.start
        while index < run.stop:
            text = texts[index]
            if text in VOTES or text == "sizeof":
                index = (
                    self._context.syntax.brackets.after(index + 1) - 1 if texts[index + 1] == "(" else index
                )
            elif _is_seed(text) or (
                self._is_in(text, tainted) and texts[index - 1] not in _NOT_A_VARIABLE_AFTER
            ):
                return True
            elif (text in functions and texts[index + 1] in "(<") or text in self._context.view.macro_names:
                words = () if text in functions else self._sources.words_of(text)
                if text in self._sources.varying or any(self._is_in(word, tainted) for word in words):
                    return True
            index += 1
        return False

    def _run(self, statement: Statement, tainted: _Names, is_partial: bool) -> _Names:
        """What varies after a statement. `is_partial`: whether only some threads get here."""
        kind, head = statement.kind, statement.head
        if kind == "{":
            return self._block(statement, tainted, is_partial)
        if kind in LOOPS:
            own = self._names(self._declared(statement))
            return (self._loop(statement, tainted, is_partial) & ~own) | (tainted & own)
        varies = self._varies(head, tainted)
        tainted = self._evaluate(head, tainted)
        if kind in JUMPS:
            if is_partial:
                self.varying.add(statement)
            if self._left:
                self._left[-1] |= tainted
        elif statement.children:
            if varies:
                self.varying.add(statement)
            ends = [self._run(child, tainted, is_partial or varies) for child in statement.children]
            tainted = ends[0] | (ends[1] if len(ends) > 1 else tainted)
            if varies:
                tainted |= self._names(self._assigned(statement))
        return tainted

    def _block(self, block: Statement, before: _Names, is_partial: bool) -> _Names:
        tainted, own, hidden = before, 0, 0
        for child in block.children:
            if child.kind == "simple" and (new := self._names(self._declared(child)) & ~own):
                own, hidden = own | new, hidden | (tainted & new)
            tainted = self._run(child, tainted, is_partial)
        return (tainted & ~own) | hidden

    def _loop(self, loop: Statement, tainted: _Names, is_partial: bool) -> _Names:
        start, condition, step = loop_parts(self._context, loop)
        tainted = self._evaluate(start, tainted) | self._at_top.get(loop, 0)
        is_range = loop.kind == "for" and start == loop.head
        self._left.append(0)
        for rounds in count(1):
            varies = self._varies(start if is_range else condition, tainted)
            if varies:
                self.varying.add(loop)
            after = self._run(loop.children[0], self._evaluate(condition, tainted), is_partial or varies)
            after = self._evaluate(step, after | self._left[-1]) | tainted
            if after == tainted:
                break
            tainted = after | self._names(self._assigned(loop) if rounds == _MOST_ROUNDS else ())
        self._left.pop()
        self._at_top[loop] = tainted
        breaks = any(
            jump.kind in ("break", "continue") and jump in self.varying
            for jump in own_jumps(loop.children[0])
        )
        if breaks:  # Those that stay in the loop are only some.
            self.varying.update(inner for inner in loop.walk() if inner.kind == "return")
        return tainted | self._names(self._assigned(loop) if varies or breaks else ())

    def _assigned(self, statement: Statement) -> set[str]:
        """The variables from outside a statement that it assigns."""
        places = assigned_names(self._context, statement.head)
        names = {self._texts[at] for at in places if self._is_own(at)}
        for child in reversed(statement.children):
            names |= self._assigned(child)
            names -= self._declared(child) if child.kind == "simple" else set()
        return names - (self._declared(statement) if statement.kind == "for" else set())

    def _declared(self, statement: Statement) -> set[str]:
        if statement.kind in ("simple", "for") and statement not in self._declared_by:
            run = loop_parts(self._context, statement)[0] if statement.kind == "for" else statement.head
            declared = declarators(self._context.syntax.brackets, run) or ()
            self._declared_by[statement] = {self._texts[one.name] for one in declared}
        return self._declared_by.get(statement, set())

    def _is_own(self, root: int) -> bool:
        """Whether a write through this name changes the thread's own variable."""
        name, after = self._texts[root], self._texts[root + 1]
        is_through_pointer = after in ("[", "->") or (
            self._texts[root - 1] == "*" and self._texts[root - 2] in ";{})"
        )
        return name not in self._in_memory and (name in self._private or not is_through_pointer)

    def _evaluate(self, run: range, tainted: _Names) -> _Names:
        texts, brackets = self._texts, self._context.syntax.brackets
        for index in (at for at in run if texts[at] in self._code.names):
            opener = brackets.close_angle(index + 1) or index if texts[index + 1] == "<" else index
            for position, argument in enumerate(brackets.arguments(opener + 1) or []):
                if self._varies(argument, tainted):
                    self.varying_arguments[texts[index]].add(position)
        if (declared := declarators(brackets, run)) is not None:
            for one in declared:
                name, varies = texts[one.name], self._varies(one.initializer, tainted)
                if "__shared__" in texts[run.start : one.name]:
                    self._in_memory.add(name)
                elif texts[one.name + 1] == "[":
                    self._private.add(name)
                tainted = tainted | self._names([name]) if varies else tainted & ~self._names([name])
            return tainted
        for part in brackets.split(run.start - 1, run.stop):
            if self._varies(range(part.start + 2 * (texts[part.start + 1] == "="), part.stop), tainted):
                assigned = {texts[at] for at in assigned_names(self._context, part) if self._is_own(at)}
                addressed = {
                    texts[at + 1]
                    for at in part
                    if texts[at] == "&" and texts[at - 1] in "(," and texts[at + 2] in ",)"
                }
                tainted |= self._names(assigned | (addressed - self._in_memory))
            elif texts[part.start + 1] == "=":
                tainted &= ~self._names([texts[part.start]])
        return tainted


def loop_parts(context: Context, loop: Statement) -> tuple[range, range, range]:
    """Start, condition and step. A range-for is all start."""
    nothing = range(loop.head.stop, loop.head.stop)
    if loop.kind != "for":
        return nothing, loop.head, nothing
    ends = [
        at
        for at in context.tokens.find_within(";", loop.head)
        if context.syntax.brackets.enclosing(at) == loop.head.start - 1
    ]
    if len(ends) != 2:
        return loop.head, nothing, nothing
    return range(loop.head.start, ends[0]), range(ends[0] + 1, ends[1]), range(ends[1] + 1, loop.head.stop)


def own_jumps(statement: Statement, kinds: frozenset[str] = JUMPS) -> Iterable[Statement]:
    """The jumps that leave a statement."""
    if statement.kind in kinds:
        yield statement
    if statement.kind in LOOPS | {"macro"}:
        kinds -= {"break", "continue"}
    elif statement.kind == "switch":
        kinds -= {"break"}
    for child in statement.children:
        yield from own_jumps(child, kinds)
