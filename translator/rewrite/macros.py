"""What a use of one of the user's macros expands to."""

from collections.abc import Iterator, Sequence

from translator.analysis.view import View
from translator.rewrite.context import Context
from translator.syntax.macros import Definition, Expander, Word

_MOST_ALTERNATIVES = 4


def macro_use(context: Context, index: int) -> range:
    """Return a macro's name, with its arguments if it takes any."""
    takes_arguments = any(
        one.parameters is not None for one in context.view.definitions(context.texts[index])
    )
    is_called = takes_arguments and context.expressions.is_called(index)
    return range(index, context.syntax.brackets.after(index + 1) if is_called else index + 1)


def expanders(view: View) -> Iterator[Expander]:
    """Yield one that takes each macro's first definition, then its second, for as long as any macro used has more."""
    choice, most = 0, 1

    def definition_of(name: str) -> Definition | None:
        nonlocal most
        if name not in view.macro_names:
            return None
        found = [one for one in view.definitions(name) if one.body is not None and not _is_cudas(one)]
        most = max(most, len(found))
        return found[min(choice, len(found) - 1)] if found else None

    def _is_cudas(definition: Definition) -> bool:
        return definition.name.lower().startswith("cu") and not view.is_declared_by_user(definition.name)

    while choice < min(most, _MOST_ALTERNATIVES):
        yield Expander(definition_of)
        choice += 1


def expansions_of(view: View, texts: Sequence[str]) -> list[list[Word]]:
    return [expander.expand(texts) for expander in expanders(view)]
