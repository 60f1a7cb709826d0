"""The tokens that run code which their function does not show, and which may differ between threads.

Lane().n    declared_only()    3_lanes    JOIN(lane, _id)()
"""

from collections.abc import Iterable, Iterator

from translator.analysis.calls import Edge
from translator.analysis.closure import Reaching
from translator.analysis.view import View
from translator.lazy import cached_property
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.inert import is_built_in
from translator.rewrite.hazards.plain_reads import VECTORS, is_in_component
from translator.rewrite.hazards.thread_words import is_varying_word
from translator.source.tokens import is_word
from translator.syntax.keywords import ASM_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.outline import Kind

_ONLY_MEMBERS = frozenset({"operator()", "operator[]", "operator="})
_LITERAL_OPERATOR = 'operator""'


class UnseenCode:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self._context, self._graph = bodies, bodies.context, bodies.graph
        self._literals = [name for name in self._graph.names if name.startswith(_LITERAL_OPERATOR)]
        self._by_name: dict[str, bool] = {}
        self._by_name_or_object: dict[str, bool] = {}

    def may_run(self, text: str) -> bool:
        """Return whether a token is of a kind that can run code: a word, or a literal with a suffix of the user's."""
        return is_word(text) or any(self._literal_operators(text))

    def runs_at(self, index: int) -> bool:
        """Return whether a token calls an unknown function, or uses an object whose class may read the thread's index."""
        context, text = self._context, self._context.texts[index]
        if text in self._graph.pasting.macros and any(map(self._varies, self._bodies.pasted_at(index))):
            return True
        if text in self._graph.names or context.view.is_macro(text) or any(self._literal_operators(text)):
            return self._varies(text)
        if (
            self._has_varying_classes
            and self._may_be_object(index)
            and not is_in_component(self._bodies, index)
        ):
            return True
        is_declared = context.syntax.declarations.named_at(index) or context.view.declarations(text)
        is_call = context.expressions.call(index) is not None
        return is_call and (
            self._bodies.object_type(index) is not None or not (is_declared or is_built_in(context, text))
        )

    def _varies(self, name: str) -> bool:
        if not self._has_varying_classes:
            return self._varies_by_name(name)
        reaching = Reaching(
            self._leads_to,
            lambda word: self._may_vary(word) or self._makes_object(word),
            self._by_name_or_object,
        )
        return name in reaching or self._names_object([name])

    def _varies_by_name(self, name: str) -> bool:
        return name in Reaching(self._leads_to, self._may_vary, self._by_name)

    def _leads_to(self, word: str) -> Iterator[str]:
        yield from self._graph.successors(word, Edge.MENTION)
        yield from self._literal_operators(word)
        for prototype in self._context.view.functions(word) if word in self._graph.names else ():
            yield from prototype.words if prototype.has_defaults and not prototype.is_defined else ()

    def _literal_operators(self, text: str) -> Iterator[str]:
        for name in self._literals:
            suffix = name.removeprefix(_LITERAL_OPERATOR)
            if text == suffix or (text.endswith(suffix) and not is_word(text) and text != name):
                yield name

    def _may_vary(self, word: str) -> bool:
        if word in self._graph.names:
            # A function's words are not gathered for every target.
            definitions = self._graph.definitions(word)
            if not all(one.words for one in definitions) or (not definitions and self._lacks_its_body(word)):
                return True
        return is_varying_word(word) or word in ASM_KEYWORDS or word == "volatile"

    def _lacks_its_body(self, name: str) -> bool:
        """Return False for a prototype of one of CUDA's functions, or one that is `= default`."""
        needs_body = (
            one.words.isdisjoint(("default", "delete")) for one in self._context.view.functions(name)
        )
        return any(needs_body) and not is_built_in(self._context, name)

    def _makes_object(self, name: str) -> bool:
        """Return whether a helper names an object. What a `constexpr` one makes holds no thread's index."""
        helpers = (one for one in self._graph.definitions(name) if "constexpr" not in one.specifiers)
        return any(self._names_object(one.words) for one in helpers)

    def _names_object(self, words: Iterable[str]) -> bool:
        return any(map(self._is_object, self._context.view.expand(words)))

    def _is_object(self, word: str) -> bool:
        """Return whether a word of another function is a class, or a variable of one outside any function."""
        view = self._context.view
        variables = (
            one for one in view.declarations(word) if one.kind is Kind.VARIABLE and not one.is_member
        )
        types = view.expand(each for one in variables for each in one.words) | {word}
        return any(view.is_class(one) and "enum" not in view.expand([one]) for one in types)

    def _may_be_object(self, index: int) -> bool:
        view = self._context.view
        words = self._bodies.object_type(index)
        if words is not None and not self._has_varying_operators and _is_plain_data(view, words):
            return False
        return view.is_class(self._context.texts[index]) or words is not None

    @cached_property
    def _has_varying_operators(self) -> bool:
        """Whether an operator that a vector or an enumeration could have may differ between threads."""
        operators = (name for name in self._graph.names if name.startswith("operator"))
        return any(self._varies_by_name(name) for name in operators if name not in _ONLY_MEMBERS)

    @cached_property
    def _has_varying_classes(self) -> bool:
        """Whether any operator, constructor or default value of a member may differ between threads."""
        view = self._context.view
        implicit = (
            name for name in self._graph.names if name.startswith("operator") or name in view.constructors
        )
        return bool(view.constructed) or any(self._varies_by_name(name) for name in implicit)


def _is_plain_data(view: View, words: frozenset[str]) -> bool:
    """Return whether these words of a type name just a vector or an enumeration, which has no constructor of the user's."""
    types = words - TYPE_KEYWORDS - {"constexpr", "typedef", "enum"}
    return bool(types) and all(word in VECTORS or "enum" in view.expand([word]) for word in types)
