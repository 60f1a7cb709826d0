"""Feature macros: those that a test of the architecture or of CUDA's version sets, in any visible file."""

from collections.abc import Callable, Set
from functools import lru_cache

from translator.analysis.view import View
from translator.source.limits import MACRO_DEPTH
from translator.syntax.conditions import DEFINED, UNDEFINED, Macros, integer_value, parse_condition
from translator.syntax.file import FileSyntax
from translator.syntax.macros import Definition


def with_features(
    view: View, syntax: FileSyntax, known: Macros, decided: Set[str], is_false: Callable[[str], bool]
) -> Macros:
    """Add to `known` the macros in a file's conditions whose state follows from the `decided` ones.

    After `#if __CUDA_ARCH__ >= 900` and `#define CLUSTERS`, that name is undefined for sm_80.
    `is_false` decides a call in a condition, such as `__has_include(<nvml.h>)`.
    """
    if decided.isdisjoint(syntax.tokens.words) and not view.defines_under(decided):
        return known
    resolver, found = _Resolver(view, known, decided, is_false), {}
    for directive in syntax.directives:
        if not directive.kind.startswith(("if", "elif")):
            continue
        words = syntax.tokens.words.intersection(
            syntax.texts[directive.operand.start : directive.operand.stop]
        )
        for word in words - known.keys():
            state, is_feature = resolver.state(word)
            is_compared = isinstance(state, int) and not decided.isdisjoint(words)
            is_own = any(one.path == view.path for one in view.definitions(word))
            if state is not None and (is_feature or is_compared) and (state == UNDEFINED or not is_own):
                found[word] = state
    return {**known, **found}


class _Resolver:
    def __init__(self, view: View, known: Macros, decided: Set[str], is_false: Callable[[str], bool]) -> None:
        self._view, self._is_false = view, is_false
        self._states: dict[str, tuple[int | str | None, bool]] = {
            name: (value, name in decided) for name, value in known.items()
        }

    def state(self, name: str, depth: int = 0) -> tuple[int | str | None, bool]:
        """Return a macro's state, or None if it is unknown, and whether a decided macro bears on it."""
        if name.endswith(")") and self._is_false(name):
            return 0, True
        if name not in self._states:
            MACRO_DEPTH.check(depth)
            self._states[name] = None, False  # What it is within its own tests.
            tests = {one: self._value(one.test or "1", depth) for one in self._view.definitions(name)}
            is_feature = any(depends for _, depends in tests.values())
            live = [one for one, (holds, _) in tests.items() if holds != 0]
            if not live:
                self._states[name] = (UNDEFINED if is_feature else None), is_feature
            elif len({one.body for one in live}) == 1 and any(
                tests[one][0] and self._view.surely_includes(one.path) for one in live
            ):
                value, depends = self._body(live[0], depth)
                self._states[name] = value, is_feature or depends
        return self._states[name]

    def _body(self, definition: Definition, depth: int) -> tuple[int | str | None, bool]:
        if definition.body is None:
            return None, False
        text = " ".join(definition.body)
        if (number := integer_value(text)) is not None:
            return number, False
        value, depends = self._value(text, depth) if text and definition.parameters is None else (None, False)
        return (DEFINED, False) if value is None else (value, depends)

    def _value(self, text: str, depth: int) -> tuple[int | None, bool]:
        return _value_in(text, *[self.state(name, depth + 1) for name in _names_in(text)])


# Every file that sees a library's configuration header asks about the same conditions.
@lru_cache(maxsize=4096)
def _names_in(text: str) -> list[str]:
    expression = parse_condition(text)
    return sorted(expression.names) if expression else []


@lru_cache(maxsize=4096)
def _value_in(text: str, *states: tuple[int | str | None, bool]) -> tuple[int | None, bool]:
    if (expression := parse_condition(text)) is None:
        return None, False
    values = {
        name: state for name, (state, _) in zip(_names_in(text), states, strict=True) if state is not None
    }
    return expression.value(values), any(depends for _, depends in states)
