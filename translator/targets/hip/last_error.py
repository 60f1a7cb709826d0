"""Before ROCm 7, hipGetLastError gives the last call's status, so a call that succeeds hides one that failed."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from translator.analysis.calls import CallGraph
from translator.lazy import cached_property
from translator.rewrite.changes import Change, Finding
from translator.rewrite.context import Context
from translator.source.codes import Code

_HEADER = ("uncuda/last_error.hpp",)
_KEEP = "uncuda::keep_last_error()"
_QUERIES = {"cudaGetLastError": "uncuda::get_last_error", "cudaPeekAtLastError": "uncuda::peek_at_last_error"}
_LEAVES_STATUS = frozenset({"cudaGetErrorString", "cudaGetErrorName", *_QUERIES})


class _Does(Flag):
    """What a function or macro of the user's does, itself or through others."""

    NOTHING = 0
    LAUNCH = auto()
    CALL = auto()
    ASK = auto()


def keep_last_errors(context: Context) -> Iterator[Change]:
    """`k<<<1, 1>>>();` becomes `k<<<1, 1>>>(), uncuda::keep_last_error();` if another call precedes the check."""
    launches = {launch.end for launch in context.syntax.launches if launch.end}
    places = launches.union(use.first for use in context.uses if use.name in _QUERIES)
    if not places or not context.view.mentions(frozenset(_QUERIES)):
        return
    bodies, file = defaultdict(set), _File(context, launches)
    for place in places:
        bodies[file.body_around(place)].add(place)
    for body, found in bodies.items():
        if body and not context.is_read_by_c(context.tokens.starts[body.start]):
            yield from file.keep_in(body, asks=not found <= launches)


class _File:
    def __init__(self, context: Context, launches: set[int]) -> None:
        self._context, self._texts, self._launches = context, context.texts, launches
        self._done: dict[str, _Does] = {}
        self._hides: dict[str, bool] = {}

    def body_around(self, index: int) -> range:
        function, macro = self._context.syntax.function_at(index), self._context.syntax.macro_at(index)
        return range(function.body or index, function.end) if function else macro.body if macro else range(0)

    def keep_in(self, body: range, asks: bool) -> Iterator[Change]:
        """Keep what may fail in a function or macro until it asks. One that only waits and asks does so for its caller."""
        context, texts = self._context, self._texts
        unasked: list[int] = []  # The `)` of each statement that may have failed.
        hidden: list[int] = []
        queries, changes, ends = list[int](), list[Change](), set[int]()
        first, lost_in = None, ""
        for index in body:
            text = texts[index]
            if index in ends or index in self._launches:
                hidden, unasked = ([], []) if self._is_checked(index) else (hidden + unasked, [index])
                unasked = [] if context.expressions.spells(index + 1, ";", "return") else unasked
                first = first or index
            elif not context.expressions.is_called(index):
                continue
            elif text in _QUERIES:
                changes += self._keep_before(first) if first and "Synchronize" in texts[first] else ()
                changes += (context.insert_after(end, f", {_KEEP}", _HEADER) for end in hidden)
                yield from [self._too_late(index, "may", f"in {lost_in}")] if lost_in else []
                queries.append(index)
                first, hidden, lost_in = index, [], ""
                unasked = unasked if text == "cudaPeekAtLastError" else []
            elif self._sets_status(text):
                hidden, unasked, first = hidden + unasked, [], first or index
                ends.update(self._statement_end(index) if asks and "Synchronize" not in text else ())
            elif (does := self._does(text) if asks or hidden or unasked else _Does.NOTHING) & _Does.ASK:
                if not does & _Does.LAUNCH:
                    if not self._launches.isdisjoint(hidden) and not unasked:
                        yield self._too_late(index, "will", "in between")
                    hidden, unasked, lost_in = [], [], ""
            elif does and not self._is_given_a_status(index):
                hidden, unasked, first = hidden + unasked, [], first or index
                ends.update(self._statement_end(index) if asks and does & _Does.LAUNCH else ())
                lost_in = text if does & _Does.LAUNCH and self._hides_its_launch(text) else lost_in
        yield from changes
        for index in queries if changes else ():
            yield context.replace(index, index, _QUERIES[texts[index]], needs=_HEADER)

    def _is_given_a_status(self, index: int) -> bool:
        """Return whether a call stands as in `CHECK(cudaGetLastError())`, and so calls the runtime only to report."""
        return self._texts[index + 2] in _QUERIES or self._sets_status(self._texts[index + 2])

    def _keep_before(self, index: int) -> Iterator[Change]:
        context, whole = self._context, self._whole_call(index)
        if not context.view.is_macro(self._texts[index]):
            yield context.replace(
                whole.start, whole[-1], f"({_KEEP}, ", context.span(whole), ")", needs=_HEADER
            )
        elif self._texts[index - 1] in ("{", ";", "}"):  # It may stand for a statement.
            yield context.insert_before(index, f"{_KEEP}; ", _HEADER)

    def _whole_call(self, index: int) -> range:
        """Return a call with its object or namespace: `streams[0].wait()`."""
        start = self._context.expressions.operand_before(index + 1).start
        return range(start, self._context.syntax.brackets.after(index + 1))

    def _too_late(self, index: int, verb: str, where: str) -> Finding:
        message = (
            f"{self._texts[index]}: before ROCm 7 it {verb} not see a failed launch, because a call that succeeds "
            f"comes {where}. Check right after the launch."
        )
        return self._context.finding(index, Code.LATE_ERROR_CHECK, message, once=True)

    def _sets_status(self, name: str) -> bool:
        return name.startswith("cuda") and name in self._context.rules and name not in _LEAVES_STATUS

    def _statement_end(self, index: int) -> list[int]:
        """Return the `)` of a call that is all of a statement, so that its result is dropped."""
        expressions, whole = self._context.expressions, self._whole_call(index)
        is_whole = expressions.starts_statement(whole.start) and expressions.spells(whole[-1], ")", ";")
        return [whole[-1]] if is_whole and not self._context.view.is_macro(self._texts[index]) else []

    def _is_checked(self, end: int) -> bool:
        """Return whether a launch is the argument of a macro that asks."""
        opener = self._context.syntax.brackets.enclosing(end + 1)
        # A macro's argument needs a second pair.
        opener = opener and opener - (self._texts[opener - 1] == "(")
        does = self._does(self._texts[opener - 1]) if opener and self._texts[opener] == "(" else _Does.NOTHING
        return does & (_Does.ASK | _Does.LAUNCH) == _Does.ASK

    def _hides_its_launch(self, name: str) -> bool:
        """Return whether a function calls the runtime after a launch. A macro, or one of another file, may if it does both."""
        if name not in self._hides:
            self._hides[name] = self._calls_after_launch(name)
        return self._hides[name]

    def _calls_after_launch(self, name: str) -> bool:
        syntax = self._context.syntax
        own = [f for f in syntax.outline.functions if f.declared.name == name and f.body]
        starts = (min((end for end in self._launches if f.start < end < f.end), default=f.start) for f in own)
        later = (word for f, start in zip(own, starts, strict=True) for word in self._texts[start : f.end])
        if not own:
            called = self._context.view.expand([name]).union(
                *(f.calls for f in self._graph.definitions(name))
            )
            return any(map(self._sets_status, called))
        return any(
            self._sets_status(word) or (word != name and self._does(word) & _Does.CALL) for word in later
        )

    @cached_property
    def _graph(self) -> CallGraph:
        return CallGraph(self._context.view)

    def _does(self, name: str) -> _Does:
        view = self._context.view
        if not view.declarations(name):
            return _Does.NOTHING
        if name not in self._done:
            called, does = self._graph.reachable([name]), _Does.NOTHING
            if any("__global__" in f.specifiers for callee in called for f in view.functions(callee)):
                does |= _Does.LAUNCH
            if any(map(self._sets_status, called)):
                does |= _Does.CALL
            self._done[name] = does if called.isdisjoint(_QUERIES) else does | _Does.ASK
        return self._done[name]
