"""The parameters of a function to which a call that this file does not show may give any value."""

import re
from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.syntax.declarations import parameter_names
from translator.syntax.expressions import Call
from translator.syntax.outline import Function

_LITERAL = re.compile(r"true|false|-?\d[\da-zA-Z.]*")


class Callers:
    def __init__(self, bodies: Bodies) -> None:
        self._context, self._graph = bodies.context, bodies.graph
        self._others: dict[str, Context] = {}
        self._files: dict[str, list[str] | None] = {}

    def unknown_parameters(self, function: Function, reads_other_files: bool) -> list[str]:
        """With `reads_other_files`, leave out those that all calls in other files omit or give a literal."""
        context, name = self._context, function.declared.name
        if name in self._graph.kernels or context.texts[function.parameters] != "(":
            return []
        if name not in self._files:
            self._files[name] = None if self._is_called_indirectly(name) else self._files_that_name(name)
        files = None if function.is_structor else self._files[name]
        if files == []:
            return []
        names = parameter_names(context.syntax.brackets, function.parameters)
        if files is None or not reads_other_files:
            return names
        if context.syntax.is_split(function.parameters, function.body or 0) or not _is_plain_list(
            context, range(function.parameters, function.body or 0)
        ):
            return names
        unknown = {at for path in files for at in self._unknown_positions(path, name, len(names))}
        return [names[at] for at in sorted(unknown) if at < len(names)]

    def _files_that_name(self, name: str) -> list[str]:
        view = self._context.view
        return [facts.path for facts in view.facts if name in facts.words and facts.path != view.path]

    def _is_called_indirectly(self, name: str) -> bool:
        """Return whether a function of this name may be called other than by a plain call in a file in sight."""
        view = self._context.view
        return (
            name.startswith("operator")
            or any(one.has_defaults and not one.is_defined for one in view.functions(name))
            or self._graph.is_external(name)
            or view.has_macro_with(frozenset([name]))
            or not all(map(self._context.expressions.call, self._context.tokens.find(name)))
        )

    def _unknown_positions(self, path: str, name: str, count: int) -> Iterator[int]:
        if path not in self._others:
            self._others[path] = Context(self._context.job, self._context.job.texts[path])
        other = self._others[path]
        for call in map(other.expressions.call, other.tokens.find(name)):
            if call is None or not _shows_positions(other, call):
                yield from range(count)
            else:
                values = ("".join(other.texts[run.start : run.stop]) for run in call.arguments)
                yield from (at for at, value in enumerate(values) if not _LITERAL.fullmatch(value))


def _shows_positions(context: Context, call: Call) -> bool:
    """Return whether the commas of a call are just those between its arguments."""
    run = range(call.opener, call.closer)
    has_angles = context.tokens.has_within("<", run)
    return (
        not has_angles and not context.syntax.is_split(run.start, run.stop) and _is_plain_list(context, run)
    )


def _is_plain_list(context: Context, run: range) -> bool:
    """Return whether a list holds no pack, and no macro that may stand for several items."""
    words = frozenset(context.texts[run.start : run.stop])
    return "..." not in words and context.view.expand(words & context.view.macro_names).isdisjoint(
        (",", "__VA_ARGS__", "##")
    )
