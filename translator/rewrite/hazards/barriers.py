"""Where a file's code waits at a barrier of the whole block: outright, or in a function or macro that it uses."""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from translator.analysis.device_calls import DeviceCallGraph
from translator.analysis.device_facts import BLOCK_GROUPS
from translator.cuda.intrinsics import Op, Scope, Trait, names_of, names_with
from translator.rewrite.context import Context
from translator.source.tokens import is_word, within
from translator.syntax.arms import Taken

VOTES = names_of(Op.BARRIER_ANY, Op.BARRIER_ALL, Op.BARRIER_COUNT)
_BARRIERS = names_with(Trait.BARRIER, Scope.BLOCK)
_ONLY_WAITS = names_of(Op.BARRIER, Op.FENCE) | {"do", "while"}


class Barriers:
    def __init__(self, context: Context, graph: DeviceCallGraph) -> None:
        self._context, self._graph = context, graph

    def within(self, run: range) -> Sequence[int]:
        return within(self.places, run)

    @cached_property
    def places(self) -> list[int]:
        context, texts = self._context, self._context.texts
        named = (context.tokens.words & (self._graph.names - self._graph.kernels)) | (
            context.tokens.words & context.view.macro_names
        )
        waiting = set(filter(self._graph.reaching(_BARRIERS.__contains__).__contains__, named))
        found = [
            index
            for index in context.tokens.find_any(_BARRIERS | waiting)
            if texts[index + 1] in ("(", "<") or context.view.is_macro(texts[index])
        ]
        found += (
            at for at in context.tokens.find("sync") if BLOCK_GROUPS.intersection(synced_group(context, at))
        )
        return sorted({index for index in found if context.syntax.taken(index) is not Taken.NEVER})

    def is_plain(self, index: int) -> bool:
        """Return whether the token does nothing but wait, like `__syncthreads` or a macro for it alone."""
        text, view = self._context.texts[index], self._context.view
        if view.is_macro(text):
            words = {word for word in view.expand([text]) if is_word(word) and not view.is_macro(word)}
            return words <= _ONLY_WAITS
        return text in names_of(Op.BARRIER) or (text == "sync" and not self._graph.definitions(text))


def synced_group(context: Context, index: int) -> list[str]:
    """Return the words that tell the kind of group in `group.sync()` or `sync(group)`, with its declaration's."""
    texts, function = context.texts, context.syntax.function_at(index)
    group = context.expressions.receiver(index)
    words = texts[group.start : group.stop]
    earlier = range(function.start if function else index, index)
    for declaration, declarator in (
        context.syntax.declarations.of_name(words[0], earlier)[-1:] if words else ()
    ):
        head = declarator.initializer  # Up to its first call: `cg::this_grid`, but not the parent of a tile.
        words += [*declaration.words, *takewhile("(".__ne__, (texts[at] for at in head))]
    return words
