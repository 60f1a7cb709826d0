"""Whether an expression may differ between threads, given the variables that do.

A value varies if it comes from a thread's place, an atomic or a warp call. What is read from memory at a place that
does not vary is taken not to vary. What tokens do not show, and reads that race, come in as marked tokens.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import lru_cache
from itertools import count

from translator.analysis.calls import Edge
from translator.analysis.device_calls import DeviceCallGraph
from translator.cuda.intrinsics import Scope
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import VOTES
from translator.rewrite.hazards.thread_words import is_varying_word
from translator.rewrite.hazards.warp_values import same_in_a_warp

NameSet = int
"""A set with one bit for each name. Every statement makes a new one, which for a `set` would be quadratic."""


class Sources:
    """What a file's functions and macros bring into the expressions that use them."""

    def __init__(self, context: Context, graph: DeviceCallGraph, scope: Scope) -> None:
        self.context, self.graph, self.scope = context, graph, scope
        self.varying = graph.leading_to(is_varying_word, Edge.MENTION)
        self.words_of = lru_cache(maxsize=None)(lambda macro: graph.reachable([macro], Edge.MENTION))


class Values:
    def __init__(self, sources: Sources, marked: Set[int]) -> None:
        self._sources, self._context, self._graph, self._marked = (
            sources,
            sources.context,
            sources.graph,
            marked,
        )
        self._texts, self._expressions = sources.context.texts, sources.context.expressions
        self._bits: dict[str, int] = defaultdict(count().__next__)

    def names(self, names: Iterable[str]) -> NameSet:
        found = 0
        for name in names:
            found |= 1 << self._bits[name]
        return found

    def _is_in(self, name: str, names: NameSet) -> bool:
        return name in self._bits and bool(names >> self._bits[name] & 1)

    def varies(self, run: range, tainted: NameSet) -> bool:
        texts, functions, index = self._texts, self._graph.names, run.start
        while index < run.stop:
            text = texts[index]
            if text in VOTES or text == "sizeof":
                index = call.closer if (call := self._expressions.call(index)) else index
            elif self._sources.scope is Scope.WARP and (end := same_in_a_warp(self._context, index)):
                index = end
            elif (
                is_varying_word(text)
                or index in self._marked
                or (text == "volatile" and "*" in texts[index : index + 5])
                or (self._is_in(text, tainted) and self._expressions.is_unqualified(index))
            ):
                return True
            elif (text in functions and texts[index + 1] in "(<") or text in self._context.view.macro_names:
                words = () if text in functions else self._sources.words_of(text)
                if text in self._sources.varying or any(self._is_in(word, tainted) for word in words):
                    return True
            index += 1
        return False
