"""`__shared__` variables become references into local memory; outside functions, functions that give one."""

from collections import defaultdict
from collections.abc import Iterator

from translator.rewrite.changes import Change, Span
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.declarators import Declaration, Declarator, alignment_in
from translator.syntax.keywords import MEMORY_SPACES
from translator.targets.sycl.declarations import (
    find_declarations,
    space_macros,
    variable_uses,
    variables_in,
)
from translator.targets.sycl.file_analysis import FileAnalysis

_HEADER = ("uncuda/local.hpp",)
_NOT_OF_THE_TYPE = MEMORY_SPACES | {"extern", "static"}
_ALIGNMENTS = frozenset({"__align__", "__builtin_align__", "alignas", "__attribute__"})
_UNREADABLE = (
    "uncuda cannot tell this __shared__ variable's name from its type. Write `__shared__ TYPE NAME;`."
)
Parts = list[str | Span]


def rewrite_shared_variables(analysis: FileAnalysis) -> Iterator[Change]:
    """`__shared__ float t[32];` becomes `auto &t = UNCUDA_LOCAL(float[32]);`."""
    context = analysis.context
    declarations = [found for found in find_declarations(context) if "__shared__" in found.words]
    for declaration in declarations:
        yield from _rewrite(context, declaration)
    for index in filter(context.syntax.is_used, context.tokens.find("__shared__")):
        if context.syntax.variables_specified_by(index) is None:
            yield context.finding(index, Code.CANNOT_ADAPT, _UNREADABLE)
    yield from _capture_by_reference(
        context, [one.name for found in declarations for one in found.declarators]
    )
    for use in variable_uses(context, frozenset(variables_in(context, frozenset({"__shared__"})))):
        if analysis.may_run_on_device(use.start):
            yield context.replace(use.start, use[-1], context.span(use), "()")


def _rewrite(context: Context, declaration: Declaration) -> Iterator[Change]:
    syntax, texts = context.syntax, context.texts
    first, end, variables = declaration.run.start, declaration.run.stop, declaration.declarators
    macro = syntax.macro_at(first)
    if macro and macro.name in space_macros(context):
        yield from map(context.remove, context.tokens.find_within("__shared__", macro.body))
        return
    if (
        not variables
        or syntax.is_split(first, end - 1)
        or not all(_is_plain(context, one) for one in variables)
    ):
        yield context.finding(first, Code.CANNOT_ADAPT, _UNREADABLE)
        return
    for index in (at for at in declaration.run if context.view.is_macro(texts[at])):
        if any(name.words & _ALIGNMENTS for name in context.view.declarations(texts[index])):
            message = f"{texts[index]} hides this __shared__ variable's alignment. Write __align__(N) here."
            yield context.finding(index, Code.CANNOT_ADAPT, message)
            return
    kept, alignment = _without_specifiers(context, range(first, end))
    start, first_name = declaration.specifiers.stop, texts[variables[0].name]
    base = _spans(context, [index for index in kept if index < start])
    parts: Parts = []
    if "{" in texts[first:start]:  # A class that is defined on the spot needs a name.
        parts, base = ["typedef ", *base, f" {first_name}_type; "], [f"{first_name}_type"]
    is_global = macro is None and syntax.function_at(first) is None
    for name, run in ((one.name, one.run) for one in variables):
        stars, bounds = (
            [index for index in kept if index in side]
            for side in (range(run.start, name), range(name + 1, run.stop))
        )
        type_ = [*base, *([" ", *_spans(context, stars)] if stars else []), *_spans(context, bounds)]
        if "extern" in declaration.words:
            value: Parts = ["uncuda::dynamic_local<", *type_, ">()"]
        else:
            value = ["UNCUDA_LOCAL(", *type_, *([", ", *alignment] if alignment else []), ")"]
        if is_global:
            parts += [f"static inline auto &{texts[name]}() {{ return ", *value, "; }", " "]
        else:
            parts += [f"auto &{texts[name]} = ", *value, "; "]
    yield context.replace(first, end - (not is_global), *parts[:-1], needs=_HEADER)


def _is_plain(context: Context, variable: Declarator) -> bool:
    """Return whether a variable has a whole name and no initializer, which would be a macro's argument or a mistake."""
    return not variable.initialized_by and not context.expressions.is_pasted(variable.name)


def _capture_by_reference(context: Context, declared: list[int]) -> Iterator[Change]:
    """`[=] { return t[0]; }` becomes `[=, &t] { ... }`, since `t` is now a local that the lambda would copy."""
    texts, syntax = context.texts, context.syntax
    captures: dict[range, set[str]] = defaultdict(set)
    for name in declared:
        function = syntax.function_at(name)
        for found in syntax.lambdas_within(range(name, function.end if function else 0)):
            if context.tokens.has_within(texts[name], found.body) and not found.captures_by_reference:
                captures[range(found.captures.start - 1, found.captures.stop)].add(texts[name])
    for run, names in captures.items():
        yield context.insert_before(
            run.stop, ", " * (len(run) > 1) + ", ".join(f"&{n}" for n in sorted(names))
        )


def _without_specifiers(context: Context, run: range) -> tuple[list[int], Parts]:
    """Return the tokens that make up types and names, and the alignment that was asked for."""
    texts, brackets, dropped = (
        context.texts,
        context.syntax.brackets,
        _NOT_OF_THE_TYPE | space_macros(context),
    )
    kept, alignment, index = [], list[str | Span](), run.start
    while index < run.stop:
        if texts[index] in _ALIGNMENTS and (call := context.expressions.call(index)):
            if value := alignment_in(brackets, index):
                inner, is_call = context.syntax.text(value), context.expressions.is_called(value.start)
                is_type = texts[index] == "alignas" and texts[value.start].islower() and not is_call
                alignment = ["alignof(", inner, ")"] if is_type else [inner]
            index = call.closer
        elif context.expressions.spells(
            index, "[", "["
        ):  # An attribute would be no part of a template argument.
            for at in context.tokens.find_within("aligned", range(index, brackets.after(index))):
                alignment = [context.syntax.text(alignment_in(brackets, at))]
            index = brackets.after(index) - 1
        elif texts[index] not in dropped:
            kept.append(index)
        index += 1
    return kept, alignment


def _spans(context: Context, indices: list[int]) -> Parts:
    """Return each stretch of neighbouring tokens, as it was written."""
    runs: list[range] = []
    for index in indices:
        if runs and runs[-1].stop == index:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return [part for run in runs for part in (" ", context.span(run))][1:]
