"""The parameters of a function to which a call that this file does not show may give any value."""

from collections.abc import Callable, Iterable, Set

from translator.lazy import cached_property
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.syntax.declarations import parameter_names
from translator.syntax.macros import Definition
from translator.syntax.outline import Function
from translator.syntax.statements import Statement
from translator.syntax.taken import Taken

Given = Callable[[str, str], Set[int] | None]
"""The positions at which a file gives a function, by its name, something that varies. None if any may."""


class Callers:
    def __init__(self, bodies: Bodies, statements: Iterable[Statement]) -> None:
        """`statements` are the bodies in which the values of arguments are followed."""
        self._statements = list(statements)
        self._context, self._graph = bodies.context, bodies.graph
        self._files: dict[str, list[str] | None] = {}

    def unknown_parameters(self, function: Function, given: Given) -> list[str]:
        context, name = self._context, function.declared.name
        if name in self._graph.kernels or context.texts[function.parameters] != "(":
            return []
        if name not in self._files:
            self._files[name] = None if self._is_called_indirectly(name) else self._files_that_name(name)
        files = None if function.is_structor else self._files[name]
        if files == []:
            return []
        names = parameter_names(context.syntax.brackets, function.parameters)
        if files is None or not shows_positions(context, function.parameters):
            return names
        unknown = set[int]()
        for path in files:
            if (positions := given(path, name)) is None:
                return names
            unknown |= positions
        return [one for at, one in enumerate(names) if at in unknown]

    def sees_all_calls(self, name: str) -> bool:
        """Return whether the file only declares a function, and calls it from the statements that are followed."""
        syntax = self._context.syntax
        return all(
            self._is_followed(at) or syntax.taken(at) is Taken.NEVER for at in syntax.tokens.find(name)
        )

    def _is_followed(self, index: int) -> bool:
        """A call is not, in a member's initializer or a local class."""
        syntax = self._context.syntax
        if (call := syntax.expressions.call(index)) is None:
            return False
        function = syntax.function_at(index)
        if syntax.is_macro_name(index) or (function and function.declared.index == index):
            return True
        opener = syntax.brackets.enclosing(index)
        while opener is not None and syntax.texts[opener] != "{":
            opener = syntax.brackets.enclosing(opener)
        is_in_block = opener is not None and syntax.brackets.partner.get(opener) in self._block_ends
        return is_in_block and not _has_list_macro(self._context, range(call.opener, call.closer))

    @cached_property
    def _block_ends(self) -> set[int]:
        return {one.last for body in self._statements for one in body.walk() if one.kind == "{"}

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
            or name in self._graph.pasting.anywhere
            or view.has_macro_with(frozenset([name]))
            or not self.sees_all_calls(name)
        )


def shows_positions(context: Context, opener: int) -> bool:
    """Return whether each comma of a list parts two items, and no `#if`, pack or macro adds or drops any."""
    tokens, run = context.tokens, range(opener, context.syntax.brackets.after(opener))
    angles = [*tokens.find_within("<", run)[:1], *tokens.find_within(">", run)[-1:]]
    return not (
        context.syntax.is_split(opener, run[-1])
        or tokens.has_within("...", run)
        or _has_list_macro(context, run)
        or (len(angles) == 2 and tokens.has_within(",", range(*angles)))
    )


def _has_list_macro(context: Context, run: range) -> bool:
    """Return whether a macro in a run may stand for several items of a list."""
    view = context.view
    macros = view.macro_names.intersection(context.texts[run.start : run.stop])
    definitions = (one for name in view.expand(macros) & view.macro_names for one in view.definitions(name))
    return any(map(_is_list, definitions))


def _is_list(macro: Definition) -> bool:
    depth = 0
    for token in macro.body or ():
        depth += (token == "(") - (token == ")")
        if depth == 0 and token in (",", "__VA_ARGS__", "##"):
            return True
    return False
