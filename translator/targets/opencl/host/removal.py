"""Take out of the host code what only a device can run."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from translator.analysis.calls import CallGraph
from translator.analysis.closure import closure
from translator.analysis.view import View
from translator.rewrite.changes import Change, Edit, Span
from translator.rewrite.context import Context
from translator.rewrite.device_only import DeviceCode
from translator.source.codes import Code
from translator.source.tokens import Tokens
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION
from translator.syntax.keywords import EXECUTION_SPACES, INDEX_VARIABLES
from translator.syntax.outline import Function, Kind
from translator.syntax.taken import Taken
from translator.targets.opencl.host.units import KERNELS, facts_around
from translator.typed.front.configuration import Arm, arms_of

_MOVED = "/* in the .cl file */"
_COMMENT_ABOVE = re.compile(r"(?:^[ \t]*//.*\n)+\Z|^[ \t]*/\*(?:[^*]|\*(?!/))*\*/[ \t\r]*\n\Z", re.MULTILINE)
_LONGEST_COMMENT = 2000
_NEEDS_ITS_BODY = frozenset({"constexpr", "auto", "consteval"})


def called_on_host(unit: View, files: Sequence[DeviceCode]) -> frozenset[str]:
    """Return the device functions that the remaining code may call, or pass to a template."""
    called: set[str] = set()
    for device in files:
        context, gone = device.context, set[int]()
        kernels = set(device.kernels)
        for function in (*device.functions, *kernels):
            gone.update(
                range(function.body or function.end if function in kernels else function.start, function.end)
            )
        for run in (
            *(found.run for found in device.lambdas),
            *(arm.code for arm in _device_pass_arms(context)),
        ):
            gone.update(run)
        texts = context.texts
        called.update(texts[at - 1] for at in context.tokens.find("(", "<") if at not in gone)
        called.update(texts[at] for launch in context.syntax.launches for at in launch.kernel)
        called.update(texts[at] for at in context.expressions.possible_function_values() if at not in gone)
    functions = [(device, function) for device in files for function in device.functions]
    called.update(f.declared.name for _, f in functions if f.is_structor)
    graph = CallGraph(unit)

    def callees(name: str) -> Iterable[str]:
        keeps_body = any(
            function.specifiers & _NEEDS_ITS_BODY and "__global__" not in unit.spaces(function.specifiers)
            for function in graph.definitions(name)
        )
        return graph.successors(name) if keeps_body else ()

    return closure(called, callees) & {function.declared.name for _, function in functions}


def _device_pass_arms(context: Context) -> Iterator[Arm]:
    for arm in arms_of(context):
        host, device = context.syntax.arms.at(arm.directive.end).taken_by_pass
        if (
            host is Taken.NEVER
            and device is not Taken.NEVER
            and arm.code
            and context.texts[arm.code[-1]] in ";}"
        ):
            yield arm


def remove_device_code(context: Context) -> Iterator[Change]:
    """Remove `__device__ int f() { ... }`. If host code names it, its body becomes `{ uncuda::device_only(); }`."""
    if not context.view.is_nvcc_code:
        return
    device, source = DeviceCode(context), context.source
    called = frozenset[str]().union(*(facts.called_on_host for facts in facts_around(context)))
    for function in device.functions:
        yield from _function(context, function, function.declared.name in called)
        if function.declared.name in called and (index := device.undecided_device_word(function)):
            message = (
                f"{function.declared.name} is left out of the host code, since uncuda cannot tell that the host skips "
                f"this {context.texts[index]}, and a call from the host stops the program. Test __CUDA_ARCH__ here."
            )
            yield context.finding(index, Code.BEHAVES_DIFFERENTLY, message)
    yield from _member_defaults(context)
    for arm in _device_pass_arms(context):
        texts = context.texts[arm.code.start : arm.code.stop]
        if texts.count("{") == texts.count("}"):
            start = source.next_line(arm.directive.end)
            yield Edit(start, source.line_start(arm.end), (f"{_MOVED}{source.newline}",))
    macros = (
        context.syntax.macro_at(index)
        for index in device.device_words
        if not context.syntax.function_at(index)
    )
    openers = {launch.opener for launch in context.syntax.launches}
    for macro in dict.fromkeys(filter(None, macros)):
        is_mixed = not openers.isdisjoint(macro.body)
        if (
            macro.body
            and not is_mixed
            and EXECUTION_SPACES.isdisjoint(context.texts[macro.body.start : macro.body.stop])
        ):
            yield context.replace(macro.body.start, macro.body[-1], _MOVED)


def _member_defaults(context: Context) -> Iterator[Edit]:
    """`int t = threadIdx.x;` in a class becomes `int t = {};`. Only a kernel can have constructed it that way."""
    syntax = context.syntax
    for member in (one for one in syntax.outline.declared if one.is_member and one.kind is Kind.VARIABLE):
        found = syntax.declarations.named_at(member.index)
        value = found[1].initializer if found else range(0)
        if not INDEX_VARIABLES.isdisjoint(context.view.expand(context.texts[at] for at in value)):
            yield context.replace(value.start, value[-1], "{}")


def _function(context: Context, function: Function, is_called: bool) -> Iterator[Edit]:
    declared, texts = function.declared, context.texts
    closer = context.syntax.brackets.partner.get(function.parameters, function.parameters)
    if function.is_structor:  # Constructors and destructors decide what the host may do with a class.
        is_empty = function.body is not None and function.end == function.body + 1
        if (
            function.body is None
            or (is_empty and function.body == closer + 1)
            or "constexpr" in declared.specifiers
        ):
            return
        if declared.is_member:
            yield cut(context, context.tokens.ends[closer], context.tokens.ends[function.end], ";")
            return
    elif is_called:
        if function.body is not None and not declared.specifiers & _NEEDS_ITS_BODY:
            start, end = context.syntax.span(range(function.body, function.end + 1))
            yield cut(context, start, end, "{ uncuda::device_only(); }", needs=(KERNELS,))
        return
    first = function.start
    while context.view.is_macro(texts[first]) and not context.view.expand([texts[first]]).isdisjoint("{};"):
        first += 1
    last = function.end + (
        texts[function.end] == "}"
        and texts[function.end + 1] == ";"
        and not context.syntax.is_split(function.end, function.end + 1)
    )
    start, end = context.syntax.span(range(first, last + 1))
    yield cut(
        context,
        *(_whole_lines(context, start, end) if not context.syntax.directive_at(first) else (start, end)),
        "",
    )


def _whole_lines(context: Context, start: int, end: int) -> tuple[int, int]:
    """Widen a span to the comment above and the blank line below, where nothing else shares its lines."""
    source, text = context.source, context.source.text
    line = source.line_start(start)
    if text[line:start].strip() or text[end : source.line_end(end)].strip():
        return start, end
    previous = _last_token_end(context.tokens, line)
    floor = max(source.next_line(previous) if previous else 0, line - _LONGEST_COMMENT)
    comment = (
        _COMMENT_ABOVE.search(text[floor:line]) if previous and floor > line - _LONGEST_COMMENT else None
    )
    is_whole = comment is not None and text.count("/*", previous, floor + comment.start()) == text.count(
        "*/", previous, floor + comment.start()
    )
    end = source.next_line(end)
    is_blank_below = not text[end : source.line_end(end)].strip()
    return floor + comment.start() if comment and is_whole else line, source.next_line(
        end
    ) if is_blank_below else end


def _last_token_end(tokens: Tokens, offset: int) -> int:
    """Return the end of the last token at or before an offset; 0 if there is none."""
    directives = (
        range(tokens.directives[0].start, tokens.directives[-1].stop) if tokens.directives else range(0)
    )
    found = (
        (run, bisect_right(tokens.ends, offset, run.start, run.stop) - 1) for run in (tokens.code, directives)
    )
    return max((tokens.ends[index] for run, index in found if index in run), default=0)


def cut(context: Context, start: int, end: int, *parts: str | Span, needs: tuple[str, ...] = ()) -> Edit:
    """Replace code, but keep its directives if the rest of the file may depend on them."""
    directives = context.syntax.directives
    inside = directives[slice(*(bisect_left(directives, at, key=attrgetter("start")) for at in (start, end)))]
    depth, is_even = 0, True
    for directive in inside:
        depth += (directive.kind in OPENS_CONDITION) - (directive.kind == "endif")
        is_even &= depth >= (directive.kind in CONTINUES_CONDITION)
    if is_even and depth == 0 and not any(directive.kind in ("define", "undef") for directive in inside):
        return Edit(start, end, parts, needs)
    newline = context.source.newline
    kept = (d for d in inside if d.kind not in ("pragma", "include"))
    lines: list[str | Span] = [part for d in kept for part in (newline, Span(d.start, d.end))]
    return Edit(start, end, (*parts, *lines, newline), needs)
