"""Execution spaces. SYCL needs none, but a function that another file calls on the device is SYCL_EXTERNAL."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.rewrite.passes.includes import remove_line
from translator.syntax.keywords import DEVICE_SYNTAX, EXECUTION_SPACES
from translator.syntax.outline import Function
from translator.targets.sycl.program import Program

_EXTERNAL = "SYCL_EXTERNAL"
_DROPPED_HINTS = ("__launch_bounds__", "__maxnreg__")


def drop_qualifiers(program: Program) -> Iterator[Change]:
    context, texts = program.context, program.context.texts
    for function in context.syntax.outline.functions:
        if function.declared.name in program.code.external and _may_be_external(context, function):
            yield context.insert_before(
                context.syntax.first_specifier(function), f"{_EXTERNAL} ", ("uncuda/runtime.hpp",)
            )
    for index in context.tokens.find(*EXECUTION_SPACES):
        if is_specifier(context, index):
            yield from remove_tokens(context, index, index)
    for index in context.tokens.find(*_DROPPED_HINTS):
        if is_specifier(context, index) and index + 1 in context.syntax.brackets.partner:
            yield from remove_tokens(context, index, context.syntax.brackets.partner[index + 1])
    for index in context.tokens.find("__noinline__"):
        if is_specifier(context, index) and texts[index - 1] != "(":
            yield context.replace(index, index, "__attribute__((noinline))")
    for directive, macro in context.syntax.macros.items():
        if macro.name in DEVICE_SYNTAX and macro.name.startswith("__") and not macro.body:
            yield from remove_line(context.source, directive)


def is_specifier(context: Context, index: int) -> bool:
    """False where the word is only defined or tested."""
    return context.syntax.is_code(index) and not context.syntax.is_macro_name(index)


def remove_tokens(context: Context, first: int, last: int) -> Iterator[Change]:
    """With the blank after them; or with their line, if they are all that it holds."""
    source, start, end = context.source, context.tokens.starts[first], context.tokens.ends[last]
    line_start, line_end = source.line_start(start), source.line_end(end)
    is_alone = not source.text[line_start:start].strip() and not source.text[end:line_end].strip()
    if is_alone and start == line_start and not context.syntax.directive_at(first):
        yield Edit(start, source.next_line(line_end), ())
    else:
        yield Edit(start, end + source.text.startswith(" ", end), ())


def _may_be_external(context: Context, function: Function) -> bool:
    head = context.texts[function.start : function.parameters]
    is_local = "static" in head and not function.declared.is_member
    return context.names.runs_on_device(function.parameters) and not is_local and _EXTERNAL not in head
