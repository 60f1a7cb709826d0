"""Before ROCm 7, hipGetLastError gives the last call's status, so a call that succeeds hides a failed launch."""

from collections import defaultdict
from collections.abc import Iterator

from translator.analysis.calls import reachable
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.launches import Launch
from translator.syntax.outline import Kind

_HEADER = ("uncuda/launch_error.hpp",)
_QUERIES = {"cudaGetLastError": "uncuda::get_last_error", "cudaPeekAtLastError": "uncuda::peek_at_last_error"}
_LEAVES_STATUS = frozenset({"cudaGetErrorString", "cudaGetErrorName"})


def keep_launch_errors(context: Context) -> Iterator[Change]:
    """Where a function asks only after another call, keep the launch's status for it."""
    if context.job.project.words.isdisjoint(_QUERIES):
        return
    launches = defaultdict(list)
    for launch in context.syntax.launches:
        function, macro = context.syntax.function_at(launch.opener), context.syntax.macro_at(launch.opener)
        if launch.end and (function or macro):
            launches[function.end if function else macro.body.stop if macro else 0].append(launch)
    for stop, within in launches.items():
        yield from _keep_in_body(context, within, stop)


def _keep_in_body(context: Context, launches: list[Launch], stop: int) -> Iterator[Change]:
    texts, launch_ends = context.texts, {launch.end: launch for launch in launches}
    unasked: list[Launch] = []
    hidden: list[Launch] = []
    queries, is_mended = [], False
    for index in range(launches[0].opener, stop):
        if index in launch_ends:
            opener = context.syntax.brackets.enclosing(index + 1)
            is_checked = (
                opener is not None and texts[opener] == "(" and _only_asks(context, texts[opener - 1])
            )
            hidden += unasked
            hidden, unasked = ([], []) if is_checked else (hidden, [launch_ends[index]])
        elif texts[index + 1] != "(":
            continue
        elif texts[index] in _QUERIES:
            queries.append(index)
            is_mended = is_mended or bool(hidden)
            yield from (
                context.insert_after(_end(launch), ", uncuda::keep_launch_error()", _HEADER)
                for launch in hidden
            )
            hidden, unasked = [], unasked if texts[index] == "cudaPeekAtLastError" else []
        elif (
            texts[index].startswith("cuda")
            and texts[index] in context.rules
            and texts[index] not in _LEAVES_STATUS
        ):
            hidden += unasked
            unasked = []
        elif (hidden or unasked) and _only_asks(context, texts[index]):
            if hidden and not unasked:
                message = (
                    f"{texts[index]}: before ROCm 7 it will not see a failed launch, because a call that succeeds "
                    "comes in between. Check right after the launch."
                )
                yield context.finding(index, Code.LATE_ERROR_CHECK, message, once=True)
            hidden, unasked = [], []
    if is_mended:
        yield from (context.replace(index, index, _QUERIES[texts[index]], needs=_HEADER) for index in queries)


def _end(launch: Launch) -> int:
    return launch.end or launch.opener


def _only_asks(context: Context, name: str) -> bool:
    """Whether one of the user's macros or functions asks for the last error, with no launch of its own."""
    if not any(found.kind in (Kind.MACRO, Kind.FUNCTION) for found in context.view.declarations(name)):
        return False
    called = reachable(context.view, [name])
    launches = any(
        "__global__" in function.specifiers
        for callee in called
        for function in context.job.project.functions.get(callee, ())
    )
    return not launches and not called.isdisjoint(_QUERIES)
