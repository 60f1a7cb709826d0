"""The edits to one function, and what is known while they are made."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import Barriers
from translator.rewrite.hazards.uniformity import Uniformity
from translator.syntax.declarations import parameters
from translator.syntax.declarators import Declaration
from translator.syntax.outline import Function
from translator.syntax.statements import Statement, declaration_in, declarators_in
from translator.targets.portable.divergence import FileDivergence
from translator.targets.sycl.file_analysis import FileAnalysis

HEADER = ("uncuda/active.hpp",)


class CannotPredicate(Exception):
    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


@dataclass(frozen=True)
class Flag:
    """A variable that says whether the work-item takes part. Each is false wherever one around it is."""

    name: str
    jump: str = ""
    """The keyword that ends its part: return, break or continue."""


Flags = tuple[Flag, ...]


@dataclass
class Plan:
    analysis: FileAnalysis
    barriers: Barriers
    divergence: FileDivergence
    function: Function
    uniformity: Uniformity
    changes: list[Change] = field(default_factory=list)
    joined: set[Function] = field(default_factory=set)
    """The helpers that inactive work-items must call too."""
    result: str = ""
    """The variable that keeps what a work-item returned while it comes along, if the function has one."""
    _numbers: dict[str, Iterator[int]] = field(default_factory=lambda: defaultdict(lambda: count(1)))

    @cached_property
    def context(self) -> Context:
        return self.analysis.context

    @cached_property
    def body(self) -> Statement:
        return self.divergence.statements[self.function]

    @cached_property
    def parameters(self) -> list[Declaration]:
        has_list = self.context.texts[self.function.parameters] == "("
        return parameters(self.context.syntax.brackets, self.function.parameters) if has_list else []

    @cached_property
    def _locals(self) -> list[Declaration]:
        brackets = self.context.syntax.brackets
        return list(filter(None, (declaration_in(brackets, statement) for statement in self.body.walk())))

    @cached_property
    def references(self) -> frozenset[str]:
        """The local references to an element or through a pointer, which may be out of bounds if inactive."""
        texts = self.context.texts
        return frozenset(
            texts[one.name]
            for declaration in self._locals
            for one in declaration.declarators
            if one.is_reference
            and not {"[", "*", "->"}.isdisjoint(texts[one.initializer.start : one.initializer.stop])
        )

    @cached_property
    def variables(self) -> frozenset[str]:
        """The parameters and locals, but for constants that depend on none of them."""
        texts = self.context.texts
        names = set(names_of(Op.THREAD_INDEX, Op.BLOCK_INDEX)) | self.changed_unseen
        for declaration in (*self.parameters, *self._locals):
            for one in declaration.declarators:
                value = texts[one.initializer.start : one.initializer.stop]
                if not one.is_const or not value or not names.isdisjoint(value):
                    names.add(texts[one.name])
        return frozenset(names)

    @cached_property
    def changed_unseen(self) -> frozenset[str]:
        return self.divergence.doubts.changed_unseen(self.function)

    @cached_property
    def maybe_undefined(self) -> set[str]:
        """The variables whose value an inactive work-item may lack.

        At first they are those that change after their declaration, but for the counters of loops with a barrier.
        """
        context, texts, brackets = self.context, self.context.texts, self.context.syntax.brackets
        exempt: set[int] = set()
        for statement in self.body.walk():
            if statement.kind == "simple":
                exempt.update(one.name for one in declarators_in(brackets, statement))
            elif statement.kind == "for" and self.waits(statement):
                counters = {texts[one.name] for one in declarators_in(brackets, statement)}
                exempt.update(index for index in statement.head if texts[index] in counters)
        assigned = (at for at in context.expressions.assigned_names(self.body.run) if at not in exempt)
        return {texts[at] for at in assigned if texts[at + 1] not in ("[", "->")} | self.changed_unseen

    def waits(self, statement: Statement) -> bool:
        return bool(self.barriers.within(statement.run))

    def merged(self) -> list[Change]:
        """Return the changes with the insertions at one place joined, since two alike would count as the same."""
        merged: list[Change] = []
        positions: dict[int, tuple[int, Edit]] = {}
        for change in self.changes:
            if isinstance(change, Edit) and change.start == change.end:
                position, earlier = positions.get(
                    change.start, (len(merged), Edit(change.start, change.end, ()))
                )
                both = replace(
                    earlier, parts=earlier.parts + change.parts, needs=earlier.needs + change.needs
                )
                positions[change.start] = position, both
                merged[position : position + 1] = [both]
            else:
                merged.append(change)
        return merged

    def fresh(self, stem: str) -> str:
        numbers, taken = self._numbers[stem], self._words
        names = (f"{stem}_{number}" if number > 1 else stem for number in numbers)
        return next(name for name in names if name not in taken and not self.context.view.declarations(name))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self.context.texts[self.function.start : self.function.end])

    def before(self, index: int, text: str, needs: tuple[str, ...] = ()) -> None:
        """Insert text ahead of a token, and of the `#pragma` that belongs to it."""
        context = self.context
        last = bisect_right(context.tokens.code_before, index) - 1
        directive = context.syntax.directives[last] if last >= 0 else None
        if directive and directive.code_after == index and directive.kind == "pragma":
            start = directive.start
            margin = context.source.text[context.source.line_start(start) : start]
            self.changes.append(Edit(start, start, (text.rstrip() + context.source.newline + margin,), needs))
        else:
            self.changes.append(context.insert_before(index, text, needs))

    def line_before(self, index: int, text: str) -> None:
        """Insert text ahead of a token, on a line of its own if the token starts one."""
        source, start = self.context.source, self.context.tokens.starts[index]
        margin = source.text[source.line_start(start) : start]
        self.before(index, text + (" " if margin.strip() else source.newline + margin))

    def line_after(self, index: int, text: str) -> None:
        """Insert text after a token, on a line of its own if the token ends one."""
        source, tokens = self.context.source, self.context.tokens
        end, following = tokens.ends[index], tokens.starts[index + 1]
        margin = source.text[source.line_start(following) : following]
        is_last = not margin.strip() and not source.text[end : source.line_end(end)].strip()
        self.after(index, (source.newline + margin if is_last else " ") + text)

    def after(self, index: int, text: str) -> None:
        self.changes.append(self.context.insert_after(index, text))

    def around(self, run: range, opening: str, closing: str, needs: tuple[str, ...] = ()) -> None:
        if not run:
            raise CannotPredicate(run.start, "an expression is missing")
        self.changes.append(self.context.insert_before(run.start, opening, needs))
        self.after(run[-1], closing)
