"""Keywords, pragmas and literals that clang is stricter about."""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.rewrite.passes.includes import remove_line
from translator.rewrite.passes.narrowing import allow_narrowing

_LOOPS = frozenset({"for", "while", "do"})
_NOT_A_SUFFIX = re.compile(r"(?!sv?$)([A-Za-z]|__)\w*")


def rewrite_nvcc_extensions(context: Context) -> Iterator[Change]:
    """Rewrite what nvcc accepts and clang does not: `register int i;` becomes `int i;`."""
    if context.view.is_nvcc_code:
        for run_pass in (
            allow_narrowing,
            _drop_register,
            _drop_refused_pragmas,
            _part_strings_from_macros,
            mark_member_templates,
        ):
            yield from run_pass(context)


def _drop_register(context: Context) -> Iterator[Change]:
    """Remove `register`, which C++17 no longer has."""
    if not context.view.is_macro("register"):
        yield from map(context.remove, filter(context.syntax.is_code, context.tokens.find("register")))


def _drop_refused_pragmas(context: Context) -> Iterator[Change]:
    """Remove a `#pragma unroll` of zero, or one that no loop follows. nvcc ignores those."""
    texts = context.texts
    for index in context.tokens.find("unroll"):
        directive = context.syntax.directive_at(index)
        if directive and directive.kind == "pragma" and index == directive.operand.start:
            statement = texts[directive.code_after]
            may_loop = statement in _LOOPS or context.view.is_macro(statement) or statement.isupper()
            if context.expressions.spells(index, "unroll", "0", "") or not may_loop:
                yield from remove_line(context.source, directive)


def _part_strings_from_macros(context: Context) -> Iterator[Change]:
    """`"%"PRIu64` becomes `"%" PRIu64`, or clang would read the macro as the literal's suffix."""
    tokens = context.tokens
    for string in [text for text in tokens.distinct if '"' in text and text[-1] == '"']:
        for index in tokens.find(string):
            if tokens.touch(index) and _NOT_A_SUFFIX.fullmatch(context.texts[index + 1]):
                yield context.insert_after(index, " ")


def mark_member_templates(context: Context) -> Iterator[Edit]:
    """Within a template, `self->add<3>(x)` becomes `self->template add<3>(x)`, in case `self` is dependent."""
    syntax, expressions, view = context.syntax, context.expressions, context.view
    if "template" not in context.tokens.words:
        return
    for index in (angle - 1 for angle in context.tokens.find("<")):
        if (
            not expressions.is_member(index)
            or expressions.template_end(index) == index
            or not expressions.call(index)
        ):
            continue
        members = [name for name in view.declarations(context.texts[index]) if name.is_member]
        function = syntax.function_at(index)
        if (
            members
            and all("template" in name.words for name in members)
            and function
            and syntax.template_heads(function)
        ):
            yield context.insert_before(index, "template ")
