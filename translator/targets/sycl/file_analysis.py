"""What SYCL's passes share about one file, worked out once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from translator.rewrite.changes import Change
from translator.rewrite.context import Context, Pass
from translator.syntax.outline import Function
from translator.syntax.taken import Taken
from translator.targets.sycl.layouts import Layouts

_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


class FileAnalysis:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.graph = context.device_graph
        self.layouts = Layouts.of_file(context)
        self._answers: dict[tuple[object, ...], Any] = {}

    def once(
        self, question: Callable[["FileAnalysis", *_Arguments], _Answer], *arguments: *_Arguments
    ) -> _Answer:
        """Memoize a question that is asked at each use of a name and would else make the pass quadratic."""
        if (key := (question, *arguments)) not in self._answers:
            self._answers[key] = question(self, *arguments)
        answer: _Answer = self._answers[key]
        return answer

    @cached_property
    def device_functions(self) -> list[Function]:
        """The file's definitions that run on the device."""
        syntax, names = self.context.syntax, self.context.names
        return [
            function
            for function in syntax.outline.functions
            if function.body and names.runs_on_device(function.body)
            if syntax.taken(function.body) is not Taken.NEVER
        ]

    @cached_property
    def device_functions_named(self) -> Mapping[str, list[Function]]:
        named = defaultdict(list)
        for function in self.device_functions:
            named[function.declared.name].append(function)
        return dict(named)

    def may_run_on_device(self, index: int) -> bool:
        """Return whether a token is in a device function, or in a macro that one uses."""
        macro = self.context.syntax.macro_at(index)
        return self.context.names.runs_on_device(index) or (
            macro is not None and index in macro.body and macro.name in self.graph.mentioned_on_device
        )


def with_analysis(*passes: Callable[[FileAnalysis], Iterable[Change]]) -> Pass:
    def run(context: Context) -> Iterator[Change]:
        analysis = FileAnalysis(context)
        for run_pass in passes:
            yield from run_pass(analysis)

    return run
