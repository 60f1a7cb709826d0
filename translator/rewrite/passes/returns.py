"""Functions that reach their end without a `return`. nvcc runs them; clang drops the code that calls them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, partial
from itertools import pairwise

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.hazards.traps import ENDS_THE_PROGRAM
from translator.source.codes import Code
from translator.syntax.keywords import ASM_KEYWORDS, BUILTIN_TYPES
from translator.syntax.outline import Function
from translator.syntax.statements import LOOPS, Statement, TooDeep, escaping_jumps, loop_parts, read_statement
from translator.syntax.taken import Taken
from translator.syntax.vectors import VECTOR_TYPES

_PLAIN_TYPES = (BUILTIN_TYPES - {"void", "auto"}) | VECTOR_TYPES | {"size_t", "cudaError_t"}
_SIZED_INTEGER = re.compile(r"u?int\d+_t")
_MAY_BE_VOID = frozenset({"void", "auto", "decltype", "typename"})
_LEAVES = ENDS_THE_PROGRAM | {
    "return",
    "throw",
    "__trap",
    "__builtin_unreachable",
    "__VA_ARGS__",
}


class _Result(Enum):
    MAYBE_VOID = auto()
    PLAIN = auto()
    """A number, a pointer or a vector, for which `return {};` is sure to compile."""
    CLASS_OR_REFERENCE = auto()


def add_missing_returns(context: Context) -> Iterator[Change]:
    """`int log(int *p) { *p = 1; }` becomes `int log(int *p) { *p = 1; return {}; }`.

    A function that returns on some paths is left alone unless a call drops its result: other calls need a value.
    """
    if context.source.path.endswith(".c"):
        return
    is_dropped = cache(partial(_is_result_dropped, context))
    for function in context.syntax.outline.functions:
        name, body = function.declared.name, range(function.body or function.end, function.end)
        is_void = context.expressions.follows(function.declared.index, "void")
        if not body or is_void or name == "main" or function.is_structor:
            continue
        returns = context.tokens.find_within("return", body)
        if returns and _is_unconditional(context, returns[-1], body):
            continue
        returned = _kind_of_result(context, function)
        # A spare `return {};` does no harm, but a warning should be sure.
        if returned is _Result.MAYBE_VOID or not _may_reach_end(
            context, body, trusts_macros=returned is not _Result.PLAIN
        ):
            continue
        may_be_shared = returned is _Result.PLAIN and "constexpr" not in function.declared.specifiers
        if returns and not is_dropped(name) and not (may_be_shared and _is_named_elsewhere(context, name)):
            continue
        on_host = context.names.may_run_on_host(body.start)
        # The host's assembly may leave the result in a register.
        if returned is _Result.CLASS_OR_REFERENCE or (
            on_host and any(context.tokens.has_within(asm, body) for asm in ASM_KEYWORDS)
        ):
            message = f"{name} can end without a return, and other compilers then drop the code that calls it. Add one."
            if context.syntax.taken(body.start) is Taken.ALWAYS or returned is _Result.CLASS_OR_REFERENCE:
                yield context.finding(function.declared.index, Code.BEHAVES_DIFFERENTLY, message)
        elif context.syntax.is_split(function.end - 1, function.end):
            yield context.insert_before(function.end, "return {}; ")
        else:
            yield context.insert_after(function.end - 1, " return {};")


def _is_unconditional(context: Context, keyword: int, body: range) -> bool:
    follows_statement = any(context.expressions.follows(keyword, mark) for mark in ";{}")
    return follows_statement and context.syntax.brackets.enclosing(keyword) == body.start


def _may_reach_end(context: Context, body: range, trusts_macros: bool) -> bool:
    try:
        return _may_complete(
            context, read_statement(context.syntax.brackets, body.start, body.stop), trusts_macros
        )
    except TooDeep:
        return False


def _kind_of_result(context: Context, function: Function) -> _Result:
    """Classify a function's return type by its last word."""
    view, texts = context.view, context.texts
    last = context.expressions.qualified_start(function.declared.index) - 1
    if texts[last : last + 2] == [">", "::"]:  # A member of a class template.
        owners = (at for at in range(function.start, last) if context.expressions.template_end(at) == last)
        last = context.expressions.qualified_start(next(owners, function.start)) - 1
    if (end := context.syntax.after_parameters(function)) and texts[end + 1] == "->" and function.body:
        last = function.body - 1
    elif last < function.start:
        return _Result.MAYBE_VOID
    while last > function.start:
        word = context.syntax.brackets.partner.get(last, last) - 1 if texts[last] == ")" else last
        if texts[word] not in ("const", "inline") and not texts[word].startswith("__"):
            break
        last = word - 1
    if texts[last] in ("*", "&"):
        return _Result.PLAIN if texts[last] == "*" else _Result.CLASS_OR_REFERENCE
    words = view.expand([texts[last]]) - {"typedef"}
    if not words.isdisjoint(_MAY_BE_VOID) or context.expressions.qualifier(last) == ">":
        return _Result.MAYBE_VOID
    if view.is_class(texts[last]) or _is_template_parameter(context, function, texts[last]):
        return _Result.CLASS_OR_REFERENCE
    is_plain = any(word in _PLAIN_TYPES or _SIZED_INTEGER.fullmatch(word) for word in words)
    return _Result.PLAIN if is_plain and words.isdisjoint(("<", "(", "&")) else _Result.MAYBE_VOID


def _is_template_parameter(context: Context, function: Function, word: str) -> bool:
    head = range(function.start, context.syntax.first_specifier(function))
    return context.tokens.has_within(word, head)


def _is_result_dropped(context: Context, name: str) -> bool:
    """Return whether a call in this file is a whole statement."""
    expressions = context.expressions
    for index in context.tokens.find(name):
        start = expressions.object_start(index)
        start -= 3 * expressions.follows(start, "(", "void", ")")
        call = expressions.call(index)
        if call and expressions.starts_statement(start) and expressions.spells(call.closer, ")", ";"):
            return True
    return False


def _is_named_elsewhere(context: Context, name: str) -> bool:
    return any(name in facts.words for facts in context.view.facts if facts.path != context.source.path)


def _may_complete(context: Context, statement: Statement, trusts_macros: bool) -> bool:
    """Return whether control can pass from a statement to the one after it.

    With `trusts_macros`, a macro that leaves under some condition is taken to leave always.
    """
    kind, children = statement.kind, statement.children
    if kind == "{":
        parts = [child for child in children if child.head or child.kind != "simple"]
        after_label = max((at for at, child in enumerate(parts) if child.kind == "label"), default=0)
        is_split = context.syntax.is_split(statement.first, statement.last)
        reached = parts[after_label:] if not is_split else parts[-1:]
        return all(_may_complete(context, child, trusts_macros) for child in reached)
    if kind == "if":
        return len(children) == 1 or any(_may_complete(context, child, trusts_macros) for child in children)
    if kind in LOOPS or kind == "switch":
        breaks = escaping_jumps(children[0], frozenset({"break"}))
        pairs = (pair for inner in statement.walk() if inner.kind == "{" for pair in pairwise(inner.children))
        if set(breaks).difference(second for first, second in pairs if first.kind == "return"):
            return True
        if kind in ("switch", "do"):
            lacks_default = kind == "switch" and not context.tokens.has_within("default", statement.run)
            return lacks_default or _may_complete(context, children[0], trusts_macros)
        return context.syntax.text(loop_parts(context.syntax.brackets, statement)[1]) not in ("", "1", "true")
    if kind in ("simple", "macro"):
        lambdas = context.syntax.lambdas_within(statement.run)
        own = (index for index in statement.run if not any(index in found.body for found in lambdas))
        words = context.view.expand(context.texts[index] for index in own)
        if "if" in words and "else" not in words and not trusts_macros:
            return True
        macro = context.syntax.macro_at(statement.first)
        return words.isdisjoint(_LEAVES) and not (
            macro and context.texts[statement.first] in (macro.parameters or ())
        )
    return kind == "label"
