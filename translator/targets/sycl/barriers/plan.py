"""The edits to one function, and what is known while they are made."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import Barriers
from translator.rewrite.hazards.uniformity import Uniformity, loop_parts
from translator.syntax.outline import Function
from translator.syntax.statements import Statement, declarators
from translator.targets.sycl.program import Program

HEADER = ("uncuda/active.hpp",)


class Unmendable(Exception):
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
    program: Program
    barriers: Barriers
    function: Function
    body: Statement
    uniformity: Uniformity
    changes: list[Change] = field(default_factory=list)
    joined: set[Function] = field(default_factory=set)
    """The helpers that inactive work-items must call too."""
    unsteady: set[str] = field(default_factory=set)
    """The variables whose value an inactive work-item may lack."""
    _made: set[str] = field(default_factory=set)

    @cached_property
    def context(self) -> Context:
        return self.program.context

    @cached_property
    def variables(self) -> frozenset[str]:
        """The parameters and locals, but for constants that hang on none of them."""
        texts, brackets = self.context.texts, self.context.syntax.brackets
        runs = brackets.arguments(self.function.parameters) or []
        runs += (loop_parts(self.context, s)[0] if s.kind == "for" else s.head for s in self.body.walk())
        names = {"threadIdx", "blockIdx"}
        for run in runs:
            for one in declarators(brackets, run) or ():
                is_const = not {"const", "constexpr"}.isdisjoint(texts[run.start : one.name])
                value = texts[one.initializer.start : one.initializer.stop]
                if not is_const or not value or not names.isdisjoint(value):
                    names.add(texts[one.name])
        return frozenset(names)

    def waits(self, statement: Statement) -> bool:
        return bool(self.barriers.within(statement.run))

    def merged(self) -> list[Change]:
        """Insertions at one place become one, since two alike would count as the same."""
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
        taken = self.context.texts[self.function.start : self.function.end]
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(
            n
            for n in names
            if n not in taken and n not in self._made and not self.context.view.declarations(n)
        )
        self._made.add(name)
        return name

    def before(self, index: int, text: str, needs: tuple[str, ...] = ()) -> None:
        """Ahead of a token, and of the `#pragma` that belongs to it."""
        context = self.context
        pragmas = (
            [d for d in context.syntax.directives if d.code_after == index]
            if context.syntax.is_split(index - 1, index)
            else []
        )
        if pragmas and pragmas[-1].kind == "pragma":
            start = pragmas[-1].start
            margin = context.source.text[context.source.line_start(start) : start]
            self.changes.append(Edit(start, start, (text.rstrip() + context.source.newline + margin,), needs))
        else:
            self.changes.append(context.insert_before(index, text, needs))

    def line_before(self, index: int, text: str) -> None:
        """On a line of its own, if the token starts one."""
        source, start = self.context.source, self.context.tokens.starts[index]
        margin = source.text[source.line_start(start) : start]
        self.before(index, text + (" " if margin.strip() else source.newline + margin))

    def line_after(self, index: int, text: str) -> None:
        """On a line of its own, if the token ends one."""
        source, tokens = self.context.source, self.context.tokens
        end, following = tokens.ends[index], tokens.starts[index + 1]
        margin = source.text[source.line_start(following) : following]
        is_last = not margin.strip() and not source.text[end : source.line_end(end)].strip()
        self.after(index, (source.newline + margin if is_last else " ") + text)

    def after(self, index: int, text: str) -> None:
        self.changes.append(self.context.insert_after(index, text))

    def around(self, run: range, opening: str, closing: str, needs: tuple[str, ...] = ()) -> None:
        self.changes.append(self.context.insert_before(run.start, opening, needs))
        self.after(run[-1], closing)
