"""Where a file's code waits at a barrier of the whole block: outright, or in a function, macro or object it uses."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from translator.analysis.device_calls import is_block_barrier
from translator.analysis.device_facts import BLOCK_GROUPS, GRID_GROUPS
from translator.analysis.facts import FileFacts
from translator.cuda.intrinsics import Op, Scope, Trait, names_of, names_with
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import CALL_OPERATOR, Bodies
from translator.source.tokens import is_word, within
from translator.syntax.assembly import read_assembly
from translator.syntax.keywords import ASM_KEYWORDS, BUILTIN_TYPES
from translator.syntax.outline import Function
from translator.syntax.taken import Taken

VOTES = names_of(Op.BARRIER_ANY, Op.BARRIER_ALL, Op.BARRIER_COUNT)
BARRIERS = names_with(Trait.BARRIER, Scope.BLOCK)
_ONLY_WAITS = names_of(Op.BARRIER, Op.FENCE) | ASM_KEYWORDS | {"do", "while", "volatile", "__volatile__"}
_OTHER_GROUPS = frozenset({"thread_block_tile", "coalesced_group"})


class Barriers:
    def __init__(self, bodies: Bodies, is_wait: Callable[[str], bool] = is_block_barrier) -> None:
        self._bodies, self._context, self._graph = bodies, bodies.context, bodies.graph
        self._reaching = self._graph.leading_to(is_wait)
        self.places = sorted({*self._by_name(), *self._by_pasted_name()})
        """The name of each such call, macro or `asm`; for an object that is called, its last token."""
        self.objects: dict[int, list[Function | None]] = {}
        """The functors and lambdas that each of those objects may be. None stands for code out of sight."""
        while more := set(self._by_object()).difference(self.places):
            self.places = sorted([*self.places, *more])

    def within(self, run: range) -> Sequence[int]:
        """Return the places of a run, but for those in the lambdas that it defines."""
        return self._bodies.outside_lambdas(within(self.places, run), run)

    def waits(self, function: Function) -> bool:
        return bool(self.within(range(function.body or 0, function.end)))

    def has_waiting_destructor(self, name: str) -> bool:
        return name in self._context.view.constructors and any(
            f.is_destructor and any(word in self._reaching for word in (f.calls | f.words) - {name})
            for f in self._graph.definitions(name)
        )

    def is_plain(self, index: int) -> bool:
        """Return whether the token does nothing but wait, like `__syncthreads` or a macro for it alone."""
        text, view = self._context.texts[index], self._context.view
        if view.is_macro(text):
            words = {word for word in view.expand([text]) if is_word(word) and not view.is_macro(word)}
            return words <= _ONLY_WAITS
        if text in ASM_KEYWORDS:
            found = read_assembly(self._context.syntax.brackets, index)
            return found is not None and (found.text or ";;").count(";") <= 1
        return text in names_of(Op.BARRIER) or (text == "sync" and not self._graph.definitions(text))

    def _by_name(self) -> Iterator[int]:
        context, texts, view = self._context, self._context.texts, self._context.view
        named = context.tokens.words & ((self._graph.names - self._graph.kernels) | view.macro_names)
        found = [
            index
            for index in context.tokens.find_any(BARRIERS.union(filter(self._reaching.__contains__, named)))
            if texts[index + 1] in ("(", "<")
            or view.is_macro(texts[index])
            or (texts[index] in view.constructors and texts[index + 1] not in ("::", "&", "*"))
        ]
        found += filter(self._syncs_block, context.tokens.find("sync"))
        for keyword in context.tokens.find(*ASM_KEYWORDS):
            assembly = read_assembly(context.syntax.brackets, keyword)
            found += (
                [keyword] if assembly and any(map(is_block_barrier, texts[keyword : assembly.last])) else []
            )
        return (index for index in found if context.syntax.taken(index) is not Taken.NEVER)

    def _by_pasted_name(self) -> Iterator[int]:
        context = self._context
        for index in context.tokens.find_any(self._graph.pasting.macros) if self._bodies.functions else ():
            is_run = context.names.runs_on_device(index) and context.syntax.taken(index) is not Taken.NEVER
            if is_run and any(name in self._reaching for name in self._bodies.pasted_at(index)):
                yield index

    def _syncs_block(self, index: int) -> bool:
        """Return whether a `sync` is that of a block, or of a parameter of any type that may be given a block."""
        context, words = self._context, synced_group(self._context, index)
        if (BLOCK_GROUPS | GRID_GROUPS).intersection(words):
            return True
        function = context.syntax.function_at(index)
        if not function or not words or not _OTHER_GROUPS.isdisjoint(context.view.expand(words)):
            return False
        is_parameter = context.syntax.declarations.of_name(
            words[0], range(function.start, function.body or 0)
        )
        callers = (f for f in self._graph.functions(self._graph.names) if function.declared.name in f.calls)
        return bool(is_parameter) and any(not f.words.isdisjoint(BLOCK_GROUPS) for f in callers)

    def _by_object(self) -> Iterator[int]:
        """Yield the further places that those known so far lead to: in functors, lambdas, operators and their users."""
        context, texts = self._context, self._context.texts
        waiting = list(filter(self.waits, self._bodies.functions))
        helpers = {one.declared.name for one in waiting} - self._graph.kernels
        for index in context.tokens.find_any(helpers):
            if context.expressions.call(index) and context.syntax.taken(index) is not Taken.NEVER:
                yield index
        if not self._bodies.functions:
            return
        callables = [one for one in waiting if one.declared.name == CALL_OPERATOR]
        unseen = self._unseen_callables | self._passed_functions(helpers)
        if not callables and not unseen and not self._operators and not self._receivers:
            return
        for index, words in self._bodies.objects.items():
            targets: list[Function | None] = [*self._bodies.may_be(index, words, callables)]
            function = context.syntax.function_at(index) if self._receivers else None
            owners = {*unseen, ""} if function and function.declared.name in self._receivers else unseen
            targets += [None] * any(self._bodies.may_be_of(words, owner) for owner in owners)
            callee = context.expressions.callee_around(index)
            if targets and context.expressions.is_called(index):
                self.objects[index] = targets
                yield index
            elif targets and callee and self._bodies.is_defined_elsewhere(texts[callee]):
                yield callee
            elif self._is_operand(index, words):
                yield index

    @cached_property
    def _unseen_callables(self) -> frozenset[str]:
        """The classes of other files whose `operator()` waits, and "" if one of their lambdas may."""
        view = self._context.view
        functors = (f for f in view.functions(CALL_OPERATOR) if f.path != view.path)
        bodies = [
            *(("".join(f.scope[-1:]), f.words) for f in functors),
            *(("", facts.device.in_lambdas) for facts in self._others if facts.device.in_lambdas),
        ]
        return frozenset(owner for owner, words in bodies if self._may_wait(words))

    @cached_property
    def _receivers(self) -> frozenset[str]:
        """The functions to which another file's device code gives a lambda that waits, and those that they call."""
        passed = (one for facts in self._others for one in facts.device.passed_lambdas)
        on_device = (one for one in passed if self._context.view.spaces(one.specifiers) - {"__host__"})
        return self._graph.reachable(one.receiver for one in on_device if self._may_wait(one.words))

    @cached_property
    def _others(self) -> list[FileFacts]:
        return [facts for facts in self._context.view.facts if facts.path != self._context.view.path]

    def _may_wait(self, words: frozenset[str]) -> bool:
        return any(word in self._reaching for word in words - self._graph.kernels)

    def _passed_functions(self, helpers: set[str]) -> set[str]:
        """Return {""} if a function that waits is named without being called, as a template's argument is."""
        context = self._context
        values = (at for at in context.tokens.find_any(helpers) if context.texts[at + 1] in (">", ",", ")"))
        return {"" for at in values if context.texts[at] not in context.view.constructors}

    @cached_property
    def _operators(self) -> list[tuple[str, frozenset[str]]]:
        """The other operators that wait: each one's symbol, with its class and the words of its operands."""
        operators = (
            name for name in self._graph.names if name.startswith("operator") and name != CALL_OPERATOR
        )
        return [
            (f.name.removeprefix("operator"), f.words.union(f.scope))
            for f in self._graph.functions(filter(self._reaching.__contains__, operators))
        ]

    def _is_operand(self, index: int, words: frozenset[str]) -> bool:
        """Return whether an object may be the operand of an operator that waits."""
        context, is_class = self._context, self._context.view.is_class
        neighbours = tuple(near for near, _ in context.expressions.binary_neighbours(index))
        return not context.expressions.member_of(index) and any(
            (symbol.startswith(neighbours) or not BUILTIN_TYPES.isdisjoint([symbol]) or is_class(symbol))
            and any(self._bodies.may_be_of(words, owner) for owner in ("", *filter(is_class, owners)))
            for symbol, owners in self._operators
        )


def synced_group(context: Context, index: int) -> list[str]:
    """Return the words that tell the kind of group in `group.sync()` or `sync(group)`, with its declaration's."""
    texts, function = context.texts, context.syntax.function_at(index)
    group = context.expressions.object_or_first_argument(index)
    words = texts[group.start : group.stop]
    earlier = range(function.start if function else index, index)
    for declaration, declarator in (
        context.syntax.declarations.of_name(words[0], earlier)[-1:] if words else ()
    ):
        head = declarator.initializer  # Up to its first call: `cg::this_grid`, but not the parent of a tile.
        words += [*declaration.words, *takewhile("(".__ne__, (texts[at] for at in head))]
    return words
