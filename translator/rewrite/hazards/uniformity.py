"""Which conditions and jumps of a function may differ between the threads of a block, by following its statements."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from itertools import count

from translator.rewrite.hazards.values import NameSet, Sources, Values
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
        values = Values(sources, marked)
        self._names, self._varies = values.names, values.varies
        self._places, self._is_uniform = places, is_uniform
        self._context, self._graph = sources.context, sources.graph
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
        self._left: list[NameSet] = []
        self._declared_by: dict[Statement, set[str]] = {}
        self._at_top: dict[Statement, NameSet] = {}
        """What a loop was found to vary. Finding it anew in each round of those around would be exponential."""
        self._run(body, self._names(parameters), is_partial=False)

    def parts_at(self, statement: Statement, condition: range) -> bool:
        """Return whether threads may disagree on the condition of a statement, or of a choice within it."""
        return statement in self.varying or condition in self.varying_choices

    def _splits(self, statement: Statement, condition: range, tainted: NameSet) -> bool:
        if is_constexpr_if(self._brackets, statement):
            return False
        return self._varies(condition, tainted) and not self._is_uniform(statement, condition)

    def _note_places(self, statement: Statement, tainted: NameSet) -> None:
        for place in within(self._places, statement.head):
            condition = self._expressions.deciding(place, statement.head)
            if condition and self._splits(statement, condition, tainted):
                self.varying_choices[condition].append(place)
            if self._context.view.is_macro(self._texts[place]):
                call = self._expressions.call(place)
                if self._varies(range(place, call.closer if call else place + 1), tainted):
                    self.varying_macros.add(place)

    def _run(self, statement: Statement, tainted: NameSet, is_partial: bool) -> NameSet:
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

    def _block(self, block: Statement, before: NameSet, is_partial: bool) -> NameSet:
        tainted, own, hidden = before, 0, 0
        for child in block.children:
            if child.kind == "simple" and (new := self._names(self._declared(child)) & ~own):
                own, hidden = own | new, hidden | (tainted & new)
            tainted = self._run(child, tainted, is_partial)
        return (tainted & ~own) | hidden

    def _loop(self, loop: Statement, tainted: NameSet, is_partial: bool) -> NameSet:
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

    def _note_arguments(self, run: range, tainted: NameSet) -> None:
        texts, expressions = self._texts, self._expressions
        for index in (at for at in run if texts[at] in self._graph.names):
            for position, argument in enumerate(call.arguments if (call := expressions.call(index)) else ()):
                if self._varies(argument, tainted):
                    self.varying_arguments[texts[index]].add(position)

    def _evaluate(self, run: range, tainted: NameSet, declaration: Declaration | None = None) -> NameSet:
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
