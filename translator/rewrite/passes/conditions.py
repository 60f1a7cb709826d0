"""Decide `#if` tests of nvcc's macros, which the target's compiler would silently read as 0."""

import re
from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.syntax.conditions import UNDEFINED, Expression, parse_condition
from translator.syntax.directives import Directive, condition_text

_LOGICAL = frozenset({"&&", "||", "!"})
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})


def decide_conditions(context: Context) -> Iterator[Change]:
    """`#if __CUDA_ARCH__ >= 700` becomes `#if defined(__HIP_DEVICE_COMPILE__)` on HIP, with the old test as a comment."""
    macros, guards, texts = context.rules.macros, context.rules.guards, context.texts
    if context.tokens.words.isdisjoint(macros) and context.tokens.words.isdisjoint(guards):
        return
    # HIP's runtime header declares the driver API too, but must not wake code that waits for the driver's.
    always_defined = {guard.stand_in for guard in guards.values() if guard.library.is_implicit}
    asleep = {name for name in context.absent_guards if guards[name].stand_in in always_defined}
    for index in context.tokens.find_any(guards.keys() - asleep):
        is_own = any(
            context.view.surely_includes(name.path) for name in context.view.declarations(texts[index])
        )
        if context.syntax.is_code(index) and not is_own:
            yield context.replace(index, index, guards[texts[index]].stand_in)
    tests = {context.syntax.directive_at(index): index for index in context.tokens.find_any(set(macros))}
    for directive, index in tests.items():
        if directive is None:
            continue
        if directive.kind in ("ifdef", "ifndef", "elifdef", "elifndef"):
            yield context.replace(index, index, macros[texts[index]].stand_in)
        elif directive.kind in ("if", "elif"):
            text = condition_text(context.tokens, directive)
            if expression := parse_condition(text):
                yield from _decide(context, directive, text, expression, is_tested=True)


def _decide(
    context: Context, directive: Directive, text: str, expression: Expression, is_tested: bool
) -> Iterator[Edit]:
    """Replace each largest test that depends on decided macros alone. Where the number matters, leave it."""
    macros, names = context.rules.macros, expression.names
    if names.isdisjoint(macros):
        return
    cuda_headers = {macros[name].stand_in if name in macros else None for name in names}
    is_test = is_tested or expression.kind == "defined" or expression.text in _LOGICAL | _COMPARISONS
    absent = expression.value(dict.fromkeys(names, UNDEFINED))
    present = expression.value(
        {name: context.job.settings.value_of(macros[name]) for name in names & macros.keys()}
    )
    if not is_test or len(cuda_headers) > 1 or absent is None or present is None:
        tests_operands = expression.text in _LOGICAL or (expression.kind == "group" and is_tested)
        for operand in expression.operands:
            yield from _decide(context, directive, text, operand, tests_operands)
        return

    defined = f"defined({cuda_headers.pop()})"
    outcome = {(False, False): "0", (True, True): "1", (False, True): defined, (True, False): f"!{defined}"}
    replacement = outcome[bool(absent), bool(present)]
    written = " ".join(text[expression.start : expression.end].split())
    if re.search(r"\b\d", written):
        test = re.sub(r"\w+", lambda word: macros[word[0]].label if word[0] in macros else word[0], written)
        replacement += f" /* was: {test} */"
    origin = context.tokens.starts[directive.operand.start]
    start = origin + expression.start
    gap = " " * context.source.text[start - 1].isalpha()  # `#if(...)`
    yield Edit(start, origin + expression.end, (gap + replacement,))
