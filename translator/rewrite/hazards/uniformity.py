"""Which conditions and jumps of a function may differ between the threads of a block.

A value varies if it comes from a thread's place, an atomic or a warp call. What is read from memory at a place that
does not vary is taken not to vary. What tokens do not show, and reads that race, come in as marked tokens.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import lru_cache
from itertools import count

from translator.analysis.calls import Edge
from translator.analysis.device_calls import DeviceCallGraph
from translator.cuda.intrinsics import Op, Scope, names_of
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import VOTES
from translator.rewrite.hazards.thread_words import is_varying_word
from translator.rewrite.hazards.warps import with_values
from translator.source.tokens import within
from translator.syntax.declarators import Declaration
from translator.syntax.statements import (
    JUMPS,
    LOOPS,
    Statement,
    declaration_in,
    declarators_in,
    escaping_jumps,
    is_constexpr_if,
    loop_parts,
)

_MOST_ROUNDS = 32
"""After these, all that a loop assigns is taken to vary. That is always safe, and else each might take a round."""

_SAME_IN_A_WARP = names_of(Op.BALLOT, Op.VOTE_ANY, Op.VOTE_ALL, Op.SHUFFLE)
_WHOLE_WARPS = re.compile(r"(?:/|<|>=|&)(?:32|64|96|128|192|256|512|warpSize)u?|>>[5-9]u?")
_WARP_SIZE = re.compile(r"(?i)warp_?(?:size|width)|(?:threads|lanes)_?(?:per|in)_?warp|^warp$")
_SPLITS_WARPS = frozenset("+-/%>")
"""With one of these, a bound need not be a multiple of 32: `t < 32 / 2`."""

_Names = int
"""A set with one bit for each name. Every statement makes a new one, which for a `set` would be quadratic."""


class Sources:
    """What a file's functions and macros bring into the expressions that use them."""

    def __init__(self, context: Context, graph: DeviceCallGraph, scope: Scope) -> None:
        self.context, self.graph, self.scope = context, graph, scope
        self.varying = graph.leading_to(is_varying_word, Edge.MENTION)
        self.words_of = lru_cache(maxsize=None)(lambda macro: graph.reachable([macro], Edge.MENTION))


class Uniformity:
    def __init__(
        self,
        sources: Sources,
        body: Statement,
        parameters: Iterable[str],
        marked: Set[int],
        places: Sequence[int],
        is_uniform: Callable[[Statement, range], bool],
    ) -> None:
        """`parameters` and the `marked` tokens vary, but no condition does for which `is_uniform` knows better."""
        self._marked, self._places, self._is_uniform = marked, places, is_uniform
        self._sources, self._context, self._graph = sources, sources.context, sources.graph
        self._texts = sources.context.texts
        self._brackets, self._expressions = sources.context.syntax.brackets, sources.context.expressions
        self.varying: set[Statement] = set()
        """The branches and loops whose condition varies, and the jumps that only some threads take."""
        self.varying_choices: dict[range, list[int]] = defaultdict(list)
        """The conditions of `?:`, `&&` and `||` that vary, each with those of the `places` that it decides on."""
        self.varying_macros: set[int] = set()
        """Those of the `places` that are macros, and use something that varies."""
        self.varying_arguments: dict[str, set[int]] = defaultdict(set)
        self._private: set[str] = set()
        self._in_memory: set[str] = set()
        self._left: list[_Names] = []
        self._declared_by: dict[Statement, set[str]] = {}
        self._at_top: dict[Statement, _Names] = {}
        """What a loop was found to vary. Finding it anew in each round of those around would be exponential."""
        self._bits: dict[str, int] = defaultdict(count().__next__)
        self._run(body, self._names(parameters), is_partial=False)

    def parts_at(self, statement: Statement, condition: range) -> bool:
        """Return whether threads may disagree on the condition of a statement, or of a choice within it."""
        return statement in self.varying or condition in self.varying_choices

    def _names(self, names: Iterable[str]) -> _Names:
        found = 0
        for name in names:
            found |= 1 << self._bits[name]
        return found

    def _is_in(self, name: str, names: _Names) -> bool:
        return name in self._bits and bool(names >> self._bits[name] & 1)

    def _varies(self, run: range, tainted: _Names) -> bool:
        texts, functions, index = self._texts, self._graph.names, run.start
        while index < run.stop:
            text = texts[index]
            if text in VOTES or text == "sizeof":
                index = call.closer if (call := self._expressions.call(index)) else index
            elif self._sources.scope is Scope.WARP and (end := self._same_in_a_warp(index)):
                index = end
            elif (
                is_varying_word(text)
                or index in self._marked
                or (text == "volatile" and "*" in texts[index : index + 5])
                or (self._is_in(text, tainted) and self._expressions.is_unqualified(index))
            ):
                return True
            elif (text in functions and texts[index + 1] in "(<") or text in self._context.view.macro_names:
                words = () if text in functions else self._sources.words_of(text)
                if text in self._sources.varying or any(self._is_in(word, tainted) for word in words):
                    return True
            index += 1
        return False

    def _same_in_a_warp(self, index: int) -> int | None:
        """Return the last token of an operand on which the lanes of a warp agree: the `t` of `t / 32`, or a vote."""
        texts, view = self._texts, self._context.view
        if texts[index] in _SAME_IN_A_WARP and (call := self._expressions.call(index)):
            # The lanes agree on a shuffle only if they agree on its source, which is read next.
            return call.arguments[1].stop if len(call.arguments) > 2 else call.closer
        end = self._brackets.after(index) if texts[index] == "(" else self._expressions.selected(index).stop
        if texts[index] == "threadIdx" and self._expressions.member_of(index) in ("y", "z"):
            return end - 1
        end += 2 * self._expressions.spells(end, "(", ")")
        last = end + 1 + self._expressions.spells(end, ">", ">")
        if (operator := "".join(texts[end:last])) not in ("/", "<", ">=", "&", ">>"):
            return None
        values = view.expand([texts[last]]) | ({"warpSize"} if _WARP_SIZE.search(texts[last]) else set())
        is_exact = _SPLITS_WARPS.isdisjoint(values if operator == "/" else (*values, texts[last + 1]))
        is_whole = is_exact and any(_WHOLE_WARPS.fullmatch(operator + one) for one in values)
        return end - 1 if is_whole and self._counts_threads(range(index, end)) else None

    def _counts_threads(self, operand: range) -> bool:
        """Return False for an operand that need not go up by one with each lane: `p[t]`, `hash(t)`, the `t` of `2 * t`."""
        before = self._texts[operand.start - 1]
        is_argument = self._texts[operand.start] == "(" and before in self._graph.names
        is_scaled = before in ("*", "/", "%", "-")
        return not (is_argument or is_scaled or "[" in with_values(self._context, operand))

    def _splits(self, statement: Statement, condition: range, tainted: _Names) -> bool:
        if is_constexpr_if(self._brackets, statement):
            return False
        return self._varies(condition, tainted) and not self._is_uniform(statement, condition)

    def _note_places(self, statement: Statement, tainted: _Names) -> None:
        for place in within(self._places, statement.head):
            condition = self._expressions.deciding(place, statement.head)
            if condition and self._splits(statement, condition, tainted):
                self.varying_choices[condition].append(place)
            if self._context.view.is_macro(self._texts[place]):
                call = self._expressions.call(place)
                if self._varies(range(place, call.closer if call else place + 1), tainted):
                    self.varying_macros.add(place)

    def _run(self, statement: Statement, tainted: _Names, is_partial: bool) -> _Names:
        """Return what varies after a statement. `is_partial` says that only some threads get here."""
        kind, head = statement.kind, statement.head
        if kind == "{":
            return self._block(statement, tainted, is_partial)
        if kind == "label":  # A case is also reached from the top of its switch, and from the cases before.
            return tainted | (self._left[-1] if self._left else 0)
        self._note_places(statement, tainted)
        if kind in LOOPS:
            own = self._names(self._declared(statement))
            return (self._loop(statement, tainted, is_partial) & ~own) | (tainted & own)
        condition = range(statement.first, head.stop + 1) if kind == "macro" else head
        varies = bool(statement.children) and self._splits(statement, condition, tainted)
        tainted = self._evaluate(head, tainted, declaration_in(self._brackets, statement))
        if kind in JUMPS:
            if is_partial:
                self.varying.add(statement)
            if self._left:
                self._left[-1] |= tainted
        elif statement.children:
            if varies:
                self.varying.add(statement)
            self._left.append(tainted if kind == "switch" else 0)
            ends = [self._run(child, tainted, is_partial or varies) for child in statement.children]
            left = self._left.pop()
            if self._left:
                self._left[-1] |= left
            tainted = ends[0] | (ends[1] if len(ends) > 1 else tainted) | (left if kind != "if" else 0)
            if varies or (
                kind != "if" and not self.varying.isdisjoint(escaping_jumps(statement.children[0]))
            ):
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
        start, condition, step = loop_parts(self._brackets, loop)
        declared = declaration_in(self._brackets, loop)
        tainted = self._evaluate(start, tainted, None if loop.kind != "for" else declared) | self._at_top.get(
            loop, 0
        )
        is_range = loop.kind == "for" and start == loop.head
        self._left.append(0)
        for rounds in count(1):
            varies = self._splits(loop, start if is_range else condition, tainted)
            if varies:
                self.varying.add(loop)
            tested = self._evaluate(condition, tainted, None if loop.kind == "for" else declared)
            after = self._run(loop.children[0], tested, is_partial or varies)
            after = self._evaluate(step, after | self._left[-1]) | tainted
            if after == tainted:
                break
            tainted = after | self._names(self._assigned(loop) if rounds == _MOST_ROUNDS else ())
        self._left.pop()
        self._at_top[loop] = tainted
        breaks = any(
            jump.kind in ("break", "continue") and jump in self.varying
            for jump in escaping_jumps(loop.children[0])
        )
        if breaks:  # Those that stay in the loop are only some.
            self.varying.update(inner for inner in loop.walk() if inner.kind == "return")
        return tainted | self._names(self._assigned(loop) if varies or breaks else ())

    def _assigned(self, statement: Statement) -> set[str]:
        """Return the variables from outside a statement that it assigns."""
        places = self._expressions.assigned_names(statement.head)
        names = {self._texts[at] for at in places if self._is_own(at)}
        for child in reversed(statement.children):
            names |= self._assigned(child)
            names -= self._declared(child) if child.kind == "simple" else set()
        return names - (self._declared(statement) if statement.kind == "for" else set())

    def _declared(self, statement: Statement) -> set[str]:
        if statement.kind in ("simple", "for") and statement not in self._declared_by:
            declared = declarators_in(self._brackets, statement)
            self._declared_by[statement] = {self._texts[one.name] for one in declared}
        return self._declared_by.get(statement, set())

    def _is_own(self, root: int) -> bool:
        """Return whether a write through this name changes the thread's own variable."""
        name, after = self._texts[root], self._texts[root + 1]
        is_stored_to = self._texts[root - 1] == "*" and self._expressions.starts_statement(root - 1)
        is_through_pointer = after in ("[", "->") or is_stored_to
        return name not in self._in_memory and (name in self._private or not is_through_pointer)

    def _note_arguments(self, run: range, tainted: _Names) -> None:
        texts, expressions = self._texts, self._expressions
        for index in (at for at in run if texts[at] in self._graph.names):
            for position, argument in enumerate(call.arguments if (call := expressions.call(index)) else ()):
                if self._varies(argument, tainted):
                    self.varying_arguments[texts[index]].add(position)

    def _evaluate(self, run: range, tainted: _Names, declaration: Declaration | None = None) -> _Names:
        """Return what varies after an expression, or after the declaration that the run is."""
        texts, expressions = self._texts, self._expressions
        if declaration:
            self._note_arguments(run, tainted)
            for one in declaration.declarators:
                self._note_arguments(one.initializer, tainted)  # It sees the declarators before it.
                name = texts[one.name]
                varies = "constexpr" not in declaration.words and self._varies(one.initializer, tainted)
                if varies:
                    inner = expressions.assigned_names(one.initializer)
                    tainted |= self._names(texts[at] for at in inner if self._is_own(at))
                if "__shared__" in declaration.words:
                    self._in_memory.add(name)
                elif one.bounds:
                    self._private.add(name)
                tainted = tainted | self._names([name]) if varies else tainted & ~self._names([name])
            return tainted
        for part in self._brackets.split(run.start - 1, run.stop):
            self._note_arguments(part, tainted)
            value = expressions.assigned_value(part)
            if self._varies(part if value is None else value, tainted):
                assigned = {texts[at] for at in expressions.assigned_names(part) if self._is_own(at)}
                addresses = (at for at in part[1:] if expressions.is_whole_argument(range(at - 1, at + 1)))
                addressed = {texts[at] for at in addresses if expressions.is_addressed(at)}
                tainted |= self._names(assigned | (addressed - self._in_memory))
            elif value is not None:
                tainted &= ~self._names([texts[part.start]])
        return tainted
