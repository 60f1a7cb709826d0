"""A file's device functions and lambdas alike, and what the objects that they use may be."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from translator.analysis.device_calls import DeviceCallGraph
from translator.rewrite.context import Context
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.keywords import BUILTIN_TYPES
from translator.syntax.outline import Declared, Function, Kind
from translator.syntax.taken import Taken

CALL_OPERATOR = "operator()"
NUMBERS = (BUILTIN_TYPES - {"auto", "void"}).union(
    ["size_t", "ptrdiff_t", "uint", "dim3"],
    (f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)),
)


class Bodies:
    def __init__(self, context: Context, graph: DeviceCallGraph) -> None:
        self.context, self.graph = context, graph
        syntax = context.syntax
        self._declared: dict[tuple[int, str], list[tuple[Declaration, Declarator]]] = {}
        self.lambdas = {
            one.run.start: Function(
                Declared(CALL_OPERATOR, Kind.FUNCTION, one.run.start, ()),
                one.run.start,
                one.specifiers.stop,
                one.body.start,
                one.body[-1],
            )
            for one in syntax.lambdas
            if one.body
        }
        """Each as an `operator()`, by its `[`. If it has no parameter list, `parameters` is where one would go."""
        self.functions = [
            function
            for function in (*syntax.outline.functions, *self.lambdas.values())
            if function.body and context.names.runs_on_device(function.body)
            if syntax.taken(function.body) is not Taken.NEVER
        ]

    def is_lambda(self, function: Function) -> bool:
        return self.lambdas.get(function.start) is function

    def is_defined_elsewhere(self, name: str) -> bool:
        return any(f.path != self.context.source.path for f in self.graph.definitions(name))

    def pasted_at(self, index: int) -> frozenset[str]:
        """Return the device functions whose name the macro at a token may paste together."""
        call = self.context.expressions.call(index)
        return self.graph.pasting.from_words(self.context.texts[index : call.closer if call else index + 1])

    def outside_lambdas(self, places: Sequence[int], run: range) -> Sequence[int]:
        """Return the places that are not within a lambda which the run defines."""
        inner = self.context.syntax.lambdas_within(run) if places and self.lambdas else ()
        return [at for at in places if not any(at in one.body[:-1] for one in inner)] if inner else places

    def declaration_of(self, index: int) -> tuple[Declaration, Declarator] | None:
        """Return the last declaration of a name in its function, up to this use."""
        syntax = self.context.syntax
        function = syntax.function_at(index) if self.context.expressions.is_unqualified(index) else None
        if function is None:
            return None
        if (key := (function.start, syntax.texts[index])) not in self._declared:
            self._declared[key] = syntax.declarations.of_name(key[1], range(function.start, function.end))
        position = bisect_right(self._declared[key], index, key=lambda found: found[1].name)
        return self._declared[key][position - 1] if position else None

    @cached_property
    def objects(self) -> dict[int, frozenset[str]]:
        """Each use of an object in device code, with the words of its type."""
        places = (index for one in self.functions for index in range(one.body or 0, one.end))
        return {index: words for index in places if (words := self.object_type(index)) is not None}

    def object_type(self, index: int) -> frozenset[str] | None:
        """Return the words of the type of a variable's use, a lambda's `}` or a temporary's end. None for a number."""
        context, text = self.context, self.context.texts[index]
        if text == ")" and context.expressions.follows(index - 1, "(", "*"):
            return self.object_type(index - 1)
        if text in (")", "}"):
            name = context.expressions.temporary_start(index)
            is_type = (
                name is not None and context.texts[name] not in self.graph.names - context.view.constructors
            )
            if is_type and name is not None and not context.view.is_macro(context.texts[name]):
                return context.view.expand([context.texts[name]])
            return frozenset() if index in self._lambda_ends else None
        if not is_word(text):
            return None
        if found := self.declaration_of(index):
            declaration, one = found
            is_alias = not declaration.words.isdisjoint(("using", "typedef"))
            if one.name == index or is_alias or declaration.words <= {"class", "typename"}:
                return None
            words = context.view.expand(declaration.words)
        else:
            names = [name for name in context.view.declarations(text) if name.kind is Kind.VARIABLE]
            if not names or text in self.graph.names:
                return None
            words = context.view.expand(word for name in names for word in name.words)
        return words if words and NUMBERS.isdisjoint(words) else None

    def may_be_of(self, words: frozenset[str], owner: str) -> bool:
        """Return whether a type may be this class. `auto` and a template's parameter may be any; "" is a lambda's."""
        classes = set(filter(self.context.view.is_class, words))
        return owner in classes or not classes

    def may_be(self, index: int, words: frozenset[str], callables: Iterable[Function]) -> Iterator[Function]:
        """Yield those of some functors and lambdas that an object may be."""
        found = self.declaration_of(index)
        own = self.lambdas.get(found[1].initializer.start) if found else self._lambda_ends.get(index)
        for one in callables:
            is_any = not own and one not in self._only_called
            if one is own or (is_any and self.may_be_of(words, "".join(one.declared.scope[-1:]))):
                yield one

    @cached_property
    def _only_called(self) -> set[Function]:
        return {one for one in self.lambdas.values() if not self._escapes(one)}

    def _escapes(self, function: Function) -> bool:
        """Return False for a lambda that is only ever called, by the name that it initializes."""
        context = self.context
        named = self.is_lambda(function) and context.syntax.declarations.initialized_by(function.start)
        if not named:
            return True
        scope = range(
            function.end, context.syntax.declarations.scope_end(named[0]) or context.tokens.code.stop
        )
        uses = context.tokens.find_within(context.texts[named[1].name], scope)
        return not all(map(context.expressions.is_called, uses))

    @cached_property
    def _lambda_ends(self) -> dict[int, Function]:
        return {one.end: one for one in self.lambdas.values()}
