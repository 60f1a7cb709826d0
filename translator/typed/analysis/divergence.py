"""Which expressions of a module's kernels may differ between the threads of a block.

int i = threadIdx.x; if (i < n) ...; if (n > 2) ...   ->   `i < n` diverges, and `n > 2` is uniform

A load from a uniform address is taken to be uniform, unless it is volatile, decides on a `return`, or is a flag that
the function also writes and that decides on a jump or a loop.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from translator.typed.analysis.calls import callees_first
from translator.typed.analysis.uniformity import Uniformity, is_collective
from translator.typed.ir import nodes as n
from translator.typed.ir import walk
from translator.typed.ir.span import Span

_Part = tuple[Span, Uniformity, n.Stmt, n.Expr]


@dataclass
class Divergence:
    functions: dict[n.Function, Uniformity] = field(default_factory=dict)
    """What varies in each function, over all its calls."""

    def branches(self) -> list[Span]:
        """Return the user's `if`s, loops and switches at which threads may part ways."""
        return sorted(
            {
                statement.span
                for function, known in self.functions.items()
                if not function.is_library
                for statement in walk.statements(function.body)
                if statement.span and statement.bodies and known.splits(statement)
            }
        )

    def is_uniform(self, span: Span) -> bool:
        """Whether all expressions within a span have one value in the threads that reach them, in every instance.

        False if the kernels hold none there: the code may be folded away, or in an `#if` arm that was not read.
        """
        found = [
            known.splits(statement)
            if part is statement.expression and statement.bodies
            else known.varies(part)
            for _, known, statement, part in self._within(span)
        ]
        return bool(found) and not any(found)

    def covers(self, span: Span) -> bool:
        """Whether the kernels hold any code within a span."""
        return bool(self._within(span))

    def _within(self, span: Span) -> list[_Part]:
        first = bisect_left(self._parts, (span.file, span.start, 0), key=itemgetter(0))
        stop = bisect_left(self._parts, (span.file, span.end + 1, 0), key=itemgetter(0))
        return [part for part in self._parts[first:stop] if span.holds(part[0])]

    @cached_property
    def _parts(self) -> list[_Part]:
        every = (
            (part.span, known, statement, part)
            for function, known in self.functions.items()
            for statement in walk.statements(function.body)
            for part in walk.parts(statement.expression)
            if part.span
        )
        return sorted(every, key=itemgetter(0))

    def keeps_together(self, span: Span) -> bool:
        """Whether no branch within a span leads only some threads to a barrier, or past one."""
        return not any(
            known.splits(statement) and (is_collective(statement) or walk.exits_of(statement))
            for function, known in self.functions.items()
            for statement in walk.statements(function.body)
            if statement.bodies and statement.span and span.holds(statement.span)
        )


def find_divergence(kernels: Iterable[n.Function]) -> Divergence:
    """Analyse each function after its callers. A parameter varies if any call's argument does."""
    known: dict[n.Function, Uniformity] = defaultdict(Uniformity)
    for function in reversed(callees_first(kernels)):
        own = known[function]
        own.solve(function)
        for call in (part for part in walk.expressions(function.body) if isinstance(part, n.Call)):
            known[call.function].varying.update(own.varying_parameters(call))
    return Divergence(dict(known))
