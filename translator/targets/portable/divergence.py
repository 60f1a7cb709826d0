"""Where the threads in a file's functions part ways: by their tokens, and by their types where tokens leave a doubt."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from translator.analysis.closure import closure
from translator.cuda.intrinsics import Scope
from translator.rewrite.context import Context
from translator.rewrite.hazards.addressed import addressed_uses
from translator.rewrite.hazards.barriers import Barriers
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.callers import Callers, Given, shows_positions
from translator.rewrite.hazards.doubts import Doubts
from translator.rewrite.hazards.races import racing_reads
from translator.rewrite.hazards.uniformity import Uniformity
from translator.rewrite.hazards.values import Sources
from translator.rewrite.job import Job
from translator.syntax.declarations import parameters
from translator.syntax.outline import Function
from translator.syntax.statements import Statement, TooDeep, read_statement
from translator.targets.portable.lowered import ask_each_unit

if TYPE_CHECKING:
    from translator.typed.analysis.divergence import Divergence
    from translator.typed.ir.span import Span
    from translator.typed.module import Module

Matters = Callable[[Function, Statement], bool]


class FileDivergence:
    def __init__(
        self, bodies: Bodies, functions: Iterable[Function], places: Sequence[int], scope: Scope = Scope.BLOCK
    ) -> None:
        """`places` are the calls that all threads of the scope should make, and `functions` those that hold some."""
        self._bodies, self._context, self._places = bodies, bodies.context, places
        self._sources = Sources(bodies.context, bodies.graph, scope)
        self.statements: dict[Function, Statement] = {}
        self.too_deep: list[Function] = []
        for function in functions:
            try:
                brackets = self._context.syntax.brackets
                self.statements[function] = read_statement(brackets, function.body or 0, function.end)
            except TooDeep:
                self.too_deep.append(function)
        self.callers = Callers(bodies, self.statements.values())
        self.doubts = Doubts(bodies, self.callers)

    def solve(self, matters: Matters) -> dict[Function, Uniformity]:
        """Return what varies between threads in each function.

        Where this file's tokens leave a doubt, a statement that `matters` is put to the tokens of its callers in other
        files, and then to the typed front end. Any other varies.
        """
        in_doubt = self._marked(lambda *_: None)

        @cache
        def certain() -> dict[Function, Uniformity]:
            """Return what the typed front end would take to vary too. It knows no warps."""
            in_a_block = Sources(self._context, self._bodies.graph, Scope.BLOCK)
            marked = {
                one: races.union(addressed_uses(self._bodies, one)) for one, races in self._races.items()
            }
            return self._over_calls(in_a_block, marked)

        @cache
        def knowing_callers() -> dict[Function, Uniformity] | None:
            names = frozenset(function.declared.name for function in self.statements)
            in_file = cache(partial(_varying_arguments, self._context.job, names))
            fewer = self._marked(lambda path, name: in_file(path).get(name))
            return None if fewer == in_doubt else self._over_calls(self._sources, fewer)

        def is_uniform(function: Function, statement: Statement, run: range) -> bool:
            if not matters(function, statement) or certain()[function].parts_at(statement, run):
                return False
            known = knowing_callers()
            return bool(known and not known[function].parts_at(statement, run)) or self.is_uniform(
                function, run
            )

        return self._over_calls(self._sources, in_doubt, is_uniform)

    @cached_property
    def plainly_varying(self) -> dict[Function, Uniformity]:
        """What varies in each function even if every doubt is settled as uniform."""
        return self._over_calls(self._sources, {one: set() for one in self.statements})

    def is_uniform(self, function: Function, run: range) -> bool:
        """Return whether the typed front end shows that a run of tokens has one value in all threads."""
        return self._all_show(function, run, lambda divergence, span: divergence.is_uniform(span))

    def keeps_together(self, function: Function, run: range) -> bool:
        """Return whether the typed front end shows that no thread misses a barrier within the expansion of a macro."""
        return self._all_show(function, run, lambda divergence, span: divergence.keeps_together(span))

    @cached_property
    def _races(self) -> dict[Function, set[int]]:
        return {one: set(racing_reads(self._bodies, one, self._places)) for one in self.statements}

    def _marked(self, given: Given) -> dict[Function, set[int]]:
        return {one: races | self.doubts.places(one, given) for one, races in self._races.items()}

    def _all_show(
        self, function: Function, run: range, holds: Callable[["Divergence", "Span"], bool]
    ) -> bool:
        """Return whether some compiled file covers a run of tokens, and a test holds in each that does."""
        from translator.typed.ir.span import Span

        span = Span(self._context.source.path, *self._context.syntax.span(run))
        answers = [holds(one, span) for one in self._typed_for(function) if one.covers(span)]
        return bool(answers) and all(answers)

    def _over_calls(
        self,
        sources: Sources,
        marked: dict[Function, set[int]],
        is_uniform: Callable[[Function, Statement, range], bool] = lambda *_: False,
    ) -> dict[Function, Uniformity]:
        """Analyse each function, and again when a caller turns out to give it another argument that varies."""
        known, positions = dict[Function, Uniformity](), defaultdict[str, set[int]](set)
        waiting = deque(reversed(self.statements))  # Callers mostly come after what they call.
        while waiting:
            function = waiting.popleft()
            known[function] = Uniformity(
                sources,
                self.statements[function],
                self._parameters(function, positions[function.declared.name]),
                marked[function],
                self._places,
                partial(is_uniform, function),
            )
            for callee, varying in known[function].varying_arguments.items():
                if not varying <= positions[callee]:
                    positions[callee] |= varying
                    waiting += [one for one in known if one.declared.name == callee and one not in waiting]
        return known

    def _parameters(self, function: Function, positions: set[int]) -> list[str]:
        """Return the names of the parameters at these positions, and of those whose default value varies."""
        texts = self._context.texts
        has_list = texts[function.parameters] == "("
        declared = parameters(self._context.syntax.brackets, function.parameters) if has_list else []
        return [
            texts[one.name]
            for position, parameter in enumerate(declared)
            for one in parameter.declarators
            if position in positions
            or ("..." in texts[one.run.start : one.name] and positions)
            or any(texts[at] in self._sources.varying for at in one.initializer)
        ]

    def _typed_for(self, function: Function) -> list["Divergence"]:
        """Return what each compiled file shows; nothing for a helper that may have callers which none of them shows."""
        name, graph = function.declared.name, self._bodies.graph
        if graph.is_external(name):
            return []
        is_complete = name in graph.kernels or all(is_whole for _, is_whole in self._typed)
        return [divergence for divergence, _ in self._typed] if is_complete else []

    @cached_property
    def _typed(self) -> list[tuple["Divergence", bool]]:
        """The analysis of each compiled file that this one is part of, and whether all its kernels were lowered."""
        return ask_each_unit(self._context, _divergence_of)


def _varying_arguments(job: Job, names: frozenset[str], path: str) -> dict[str, set[int]]:
    """Return the positions at which a file may give something that varies to each of some device functions.

    A function is left out if the file names it other than in a plain call from device code.
    """
    context = Context(job, job.texts[path])
    bodies = Bodies(context, context.device_graph)

    def callers_of(name: str) -> Iterator[str]:
        functions = map(context.syntax.function_at, context.tokens.find(name))
        return (function.declared.name for function in functions if function)

    reaching = closure(names, callers_of)
    functions = [
        one
        for one in bodies.functions
        if (outer := context.syntax.function_at(one.end)) and outer.declared.name in reaching
    ]
    divergence = FileDivergence(bodies, functions, Barriers(bodies).places)
    known = divergence.solve(lambda *_: False)

    def is_plain(name: str) -> bool:
        calls = filter(None, map(context.expressions.call, context.tokens.find(name)))
        return divergence.callers.sees_all_calls(name) and all(
            shows_positions(context, one.opener) for one in calls
        )

    return {
        name: {at for one in known.values() for at in one.varying_arguments.get(name, ())}
        for name in names & bodies.graph.names
        if is_plain(name)
    }


def _divergence_of(module: "Module") -> tuple["Divergence", bool]:
    from translator.typed.analysis.divergence import find_divergence

    return find_divergence(module.kernels), not module.refusals
