"""Before ROCm 7, hipGetLastError gives the last call's status, so a call that succeeds hides one that failed."""

from collections import defaultdict
from collections.abc import Iterator

from translator.analysis.calls import CallGraph
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.outline import Kind

_HEADER = ("uncuda/last_error.hpp",)
_QUERIES = {"cudaGetLastError": "uncuda::get_last_error", "cudaPeekAtLastError": "uncuda::peek_at_last_error"}
_LEAVES_STATUS = frozenset({"cudaGetErrorString", "cudaGetErrorName"})
_FAILS_IN_CORRECT_PROGRAMS = ("cudaMalloc", "cudaHostAlloc", "cudaHostRegister", "cudaSetDevice")


def keep_last_errors(context: Context) -> Iterator[Change]:
    """`k<<<1, 1>>>();` becomes `k<<<1, 1>>>(), uncuda::keep_last_error();` if another call precedes the check."""
    syntax = context.syntax
    launches = {launch.end for launch in syntax.launches if launch.end}
    calls = (use.first for use in context.uses if use.name.startswith(_FAILS_IN_CORRECT_PROGRAMS))
    closers = (
        syntax.brackets.partner.get(at + 1, at) for at in calls if context.expressions.starts_statement(at)
    )
    by_body = defaultdict(set)
    for end in launches.union(closer for closer in closers if context.expressions.spells(closer, ")", ";")):
        if function := syntax.function_at(end):
            by_body[function.end].add(end)
        elif macro := syntax.macro_at(end):
            by_body[macro.body.stop].add(end)
    if by_body and not all(facts.words.isdisjoint(_QUERIES) for facts in context.view.facts):
        for stop, ends in by_body.items():
            yield from _keep_in_body(context, ends, launches, stop)


def _keep_in_body(context: Context, ends: set[int], launches: set[int], stop: int) -> Iterator[Change]:
    """Do that within one function or macro. `ends` are the closing parentheses of the calls that may fail."""
    texts = context.texts
    unasked: list[int] = []
    hidden: list[int] = []
    queries, is_kept = [], False
    for index in range(min(ends), stop):
        if index in ends:
            opener = context.syntax.brackets.enclosing(index + 1)
            opener = opener and opener - (texts[opener - 1] == "(")  # A macro's argument needs a second pair.
            is_checked = (
                opener is not None and texts[opener] == "(" and _only_asks(context, texts[opener - 1])
            )
            hidden += unasked
            hidden, unasked = ([], []) if is_checked else (hidden, [index])
        elif not context.expressions.is_called(index):
            continue
        elif texts[index] in _QUERIES:
            queries.append(index)
            is_kept = is_kept or bool(hidden)
            yield from (context.insert_after(end, ", uncuda::keep_last_error()", _HEADER) for end in hidden)
            hidden, unasked = [], unasked if texts[index] == "cudaPeekAtLastError" else []
        elif (
            texts[index].startswith("cuda")
            and texts[index] in context.rules
            and texts[index] not in _LEAVES_STATUS
        ):
            hidden += unasked
            unasked = []
        elif (hidden or unasked) and _only_asks(context, texts[index]):
            if not launches.isdisjoint(hidden) and not unasked:
                message = (
                    f"{texts[index]}: before ROCm 7 it will not see a failed launch, because a call that succeeds "
                    "comes in between. Check right after the launch."
                )
                yield context.finding(index, Code.LATE_ERROR_CHECK, message, once=True)
            hidden, unasked = [], []
    if is_kept:
        yield from (context.replace(index, index, _QUERIES[texts[index]], needs=_HEADER) for index in queries)


def _only_asks(context: Context, name: str) -> bool:
    """Return whether one of the user's macros or functions asks for the last error, with no launch of its own."""
    if not any(found.kind in (Kind.MACRO, Kind.FUNCTION) for found in context.view.declarations(name)):
        return False
    called = CallGraph(context.view).reachable([name])
    launches = any(
        "__global__" in function.specifiers
        for callee in called
        for function in context.view.functions(callee)
    )
    return not launches and not called.isdisjoint(_QUERIES)
