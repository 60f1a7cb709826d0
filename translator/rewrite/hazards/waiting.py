"""Loops in device code that wait for another thread, which only NVIDIA's GPUs are sure to run meanwhile."""

import re
from collections.abc import Iterator

from translator.analysis.calls import CallGraph
from translator.analysis.closure import Reaching
from translator.cuda.intrinsics import Op, Trait, names_of, names_with
from translator.lazy import cached_property
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.outline import Function
from translator.syntax.statements import LOOPS, Statement, TooDeep, escaping_jumps, loop_parts, read_statement

_LOCKS = names_with(Trait.LOCKS)
_SWAPS = names_of(Op.ATOMIC_COMPARE_EXCHANGE)
_COUNTS = names_of(Op.ATOMIC_ADD, Op.ATOMIC_SUBTRACT, Op.ATOMIC_INCREMENT, Op.ATOMIC_DECREMENT)
_READS = names_with(Trait.ATOMIC) | names_of(Op.LOAD_UNCACHED)
_PAUSES = names_of(Op.FENCE, Op.SLEEP)
_ASM = frozenset({"asm", "__asm__"})
_SIGNS = _READS | _PAUSES | _ASM | {"volatile"}
_READING_PTX = re.compile(r'".*\b(?:ld\.[\w.]*(?:volatile|acquire|relaxed|cv|cg)|atom\.)')
_ZERO = re.compile(r"0(?:\.0*)?[uUlLfF]*")
_EXITS = frozenset({"break", "return", "goto"})
_MESSAGE = (
    "this loop waits for another thread, and hangs if that one does not run meanwhile. Other devices run several "
    "warps in step, or one after another. Use an atomic that does not wait, __syncthreads, or a second kernel."
)


def report_waiting_loops(context: Context) -> Iterator[Finding]:
    """Warn of spin locks and of waits for a flag: `while (atomicCAS(lock, 0, 1) != 0);` gives UC204."""
    syntax, keywords = context.syntax, context.tokens.find(*LOOPS, "goto")
    if not keywords or not context.view.mentions(_SIGNS):
        return
    polls, tails = _Polls(context), set[int]()
    for keyword in keywords:
        function, macro = syntax.function_at(keyword), syntax.macro_at(keyword)
        scope = range(function.start, function.end) if function else macro.body if macro else range(0)
        if keyword in tails or keyword not in scope or not (macro or context.names.runs_on_device(keyword)):
            continue
        try:
            loop = _read_loop(context, keyword, scope)
        except TooDeep:
            continue
        if loop and loop.kind == "do":
            tails.add(loop.head.start - 2)
        if loop and _Loop(polls, loop, scope).is_spin_wait():
            yield context.finding(keyword, Code.SPIN_LOCK, _MESSAGE)


def _read_loop(context: Context, keyword: int, scope: range) -> Statement | None:
    """Read a loop. A `goto` that leads back is one too, and its body is all that follows the label."""
    brackets = context.syntax.brackets
    if context.texts[keyword] != "goto":
        return read_statement(brackets, keyword, scope.stop)
    earlier = context.tokens.find_within(context.texts[keyword + 1], range(scope.start, keyword))
    label = next((index for index in earlier if context.expressions.spells(index + 1, ":")), None)
    if label is None:
        return None
    body = [read_statement(brackets, label, scope.stop)]
    while body[-1].last < keyword:
        body.append(read_statement(brackets, body[-1].last + 1, scope.stop))
    return Statement("while", label, body[-1].last, range(label, label), tuple(body))


class _Polls:
    """Knows the names through which a thread sees what another one writes."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def is_volatile(self, name: str, scope: range) -> bool:
        """Return whether a name is volatile memory that other threads can reach, or points to some."""
        context, view = self.context, self.context.view
        for declaration, one in context.syntax.declarations.of_name(name, scope):
            words = view.expand(declaration.words | {context.texts[at] for at in one.run})
            if "auto" in words:
                words = view.expand(context.texts[at] for at in one.initializer) | words
            return "volatile" in words and (one.is_pointer or one.is_reference or "__shared__" in words)
        return "volatile" in view.expand(word for found in view.declarations(name) for word in found.words)

    def is_polling_function(self, name: str) -> bool:
        """Return whether a function or macro of the user's tries a lock, or reads memory afresh."""
        return name in self._polling

    @cached_property
    def _polling(self) -> Reaching[str]:
        return CallGraph(self.context.view).reaching(self._readers.__contains__)

    @cached_property
    def _readers(self) -> frozenset[str]:
        """The intrinsics that poll, and the functions and macros that do so by other means."""
        view, syntax = self.context.view, self.context.syntax
        functions = (f.declared.name for f in syntax.outline.functions if self._only_reads(f))
        macros = (m.name for m in view.macros_with(_COUNTS | {"volatile"}) if _is_reading_macro(m.words))
        return _LOCKS.union(names_of(Op.LOAD_UNCACHED), functions, macros)

    def _only_reads(self, function: Function) -> bool:
        """Return whether a function reads memory afresh, and writes to no array or pointer."""
        context, texts = self.context, self.context.texts
        if not function.body or not context.names.runs_on_device(function.body):
            return False
        written = context.expressions.assigned_names(range(function.body, function.end))
        if any(
            not context.syntax.declarations.named_at(at)
            for at in written
            if (context.expressions.is_dereference(at - 1) if texts[at - 1] == "*" else texts[at + 1] == "[")
        ):
            return False
        return any(map(self._reads_afresh, range(function.parameters, function.end)))

    def adds_zero(self, index: int) -> bool:
        call = self.context.expressions.call(index)
        return bool(call and call.arguments and _ZERO.fullmatch(self.context.syntax.text(call.arguments[-1])))

    def _reads_afresh(self, index: int) -> bool:
        text = self.context.texts[index]
        is_type = text == "volatile" and not any(self.context.expressions.follows(index, asm) for asm in _ASM)
        is_declared_so = any("volatile" in found.words for found in self.context.view.declarations(text))
        is_atomic_read = text in _COUNTS and self.adds_zero(index)
        return is_type or is_declared_so or is_atomic_read or bool(_READING_PTX.match(text))


def _is_reading_macro(words: frozenset[str]) -> bool:
    if not words.isdisjoint(_ASM):
        return any(map(_READING_PTX.match, words))
    return "volatile" in words or "0" in words


class _Loop:
    """A loop in device code, with the variables that it changes."""

    def __init__(self, polls: _Polls, loop: Statement, scope: range) -> None:
        self._polls, self._loop, self._scope = polls, loop, scope
        self._context, self._texts = polls.context, polls.context.texts
        start, self._condition, _ = loop_parts(self._context.syntax.brackets, loop)
        self._is_range_for = bool(start) and start == loop.head
        self._round = range(start.stop if start else loop.first, loop.last + 1)
        self._assignments = list(self._context.expressions.assigned_names(self._round))
        self._changed = {self._texts[index] for index in self._assignments}

    def is_spin_wait(self) -> bool:
        """Return whether the loop ends only when another thread changes the memory that it polls.

        It must poll the same address for the same value in each round. So the retry of a compare-and-swap, the
        probing of a hash table and taking work from a queue do not count.
        """
        if self._is_range_for or _ZERO.fullmatch(self._context.syntax.text(self._condition)):
            return False
        tested = self._changed.intersection(self._texts[index] for index in self._condition)
        if tested and all(map(self._advances, tested)) and not self._tries_lock(self._condition):
            return False
        exits = [self._condition, *self._guards(tested)]
        if any(self._texts[index] in _SWAPS for index in self._round) and not self._tries_lock(self._round):
            return False
        return any(map(self._is_decided_by_poll, exits)) or self._only_pauses()

    def _advances(self, name: str) -> bool:
        """Return whether the loop computes a variable, rather than sets it to a constant or to what it polls."""
        return not all(
            value and (self._has_poll(value) or self._changed.isdisjoint(self._texts[at] for at in value))
            for value in self._values(name)
        )

    def _values(self, name: str) -> Iterator[range]:
        """Yield what the loop assigns to a variable; an empty run for a step such as `i++`."""
        brackets = self._context.syntax.brackets
        for index in (index for index in self._assignments if self._texts[index] == name):
            stop = start = index + 2
            while self._texts[index + 1] == "=" and self._texts[stop] not in (";", ",", ")", "}", ""):
                stop = brackets.after(stop)
            yield range(start, stop)

    def _guards(self, tested: set[str]) -> Iterator[range]:
        """Yield the conditions under which the body leaves the loop, or sets a variable that ends it."""
        jumps = (jump.first for body in self._loop.children for jump in escaping_jumps(body, _EXITS))
        places = [*jumps, *(index for index in self._assignments if self._texts[index] in tested)]
        for statement in self._loop.walk():
            if statement.kind == "if" and any(
                place in statement.run or self._is_continue(statement) for place in places
            ):
                yield statement.head

    @staticmethod
    def _is_continue(statement: Statement) -> bool:
        return any(escaping_jumps(statement, frozenset({"continue"})))

    def _is_decided_by_poll(self, condition: range) -> bool:
        tested = self._changed.intersection(self._texts[index] for index in condition)
        values = (value for name in tested for value in self._values(name))
        return any(map(self._has_poll, [condition, *values])) or any(map(self._is_loaded_by_ptx, condition))

    def _tries_lock(self, run: range) -> bool:
        return any(self._texts[index] in _LOCKS and self._is_poll(index) for index in run)

    def _has_poll(self, run: range) -> bool:
        return any(map(self._is_poll, run))

    def _is_poll(self, index: int) -> bool:
        context, text = self._context, self._texts[index]
        if not is_word(text):
            return False
        if call := context.expressions.call(index):
            if text in _READS:
                fixed = call.arguments[:2] if text in _SWAPS else call.arguments
                return all(map(self._is_fixed, fixed)) and (
                    text not in _COUNTS or self._polls.adds_zero(index)
                )
            is_reader = self._polls.is_polling_function(text)
            return is_reader and all(map(self._is_fixed, call.arguments))
        if text == "volatile":
            return self._is_fixed(self._operand_after_cast(index))
        operand = range(context.expressions.object_start(index), context.expressions.subscripted(index).stop)
        if context.expressions.is_whole_argument(operand) and context.view.functions(
            context.expressions.callee_name_around(index)
        ):
            return False  # The function that it is passed to decides.
        return self._is_fixed(operand) and self._polls.is_volatile(text, self._scope)

    def _operand_after_cast(self, keyword: int) -> range:
        brackets, stop = self._context.syntax.brackets, keyword
        while self._texts[stop] not in (")", ">", ";", ""):
            stop += 1
        start = stop = stop + 1
        while is_word(self._texts[stop]) or self._texts[stop] in ("(", "[", "&", ".", "->"):
            stop = brackets.after(stop)
        after_group = self._context.expressions.subscripted(stop) if self._texts[stop] == ")" else range(stop)
        return range(start, after_group.stop)

    def _is_loaded_by_ptx(self, index: int) -> bool:
        places = self._context.tokens.find_within(self._texts[index], self._round)
        is_output = any(self._context.expressions.callee_name_around(at).startswith('"=') for at in places)
        return is_output and any(_READING_PTX.match(self._texts[at]) for at in self._round)

    def _is_fixed(self, run: range) -> bool:
        """Return whether an operand is the same in each round."""
        return all(self._texts[index] not in self._changed for index in run)

    def _only_pauses(self) -> bool:
        """Return whether the loop does nothing but fence or sleep while it reads plain memory."""
        calls = {self._texts[at] for at in self._round if self._context.expressions.is_called(at)}
        callees = set(filter(is_word, calls)) - LOOPS
        return bool(callees) and callees <= _PAUSES and not self._changed
