"""`__shared__` variables become references into local memory; outside functions, functions that give one."""

from collections import defaultdict
from collections.abc import Iterator

from translator.rewrite.changes import Change, Span
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.keywords import EXECUTION_SPACES, MEMORY_SPACES
from translator.targets.sycl.declarations import (
    ALIGNMENTS,
    Declaration,
    find_declarations,
    space_macros,
    variable_uses,
    variables_in,
)
from translator.targets.sycl.program import Program

_HEADER = ("uncuda/local.hpp",)
_NOT_OF_THE_TYPE = MEMORY_SPACES | {"extern", "static"}
_NEVER_A_NAME = MEMORY_SPACES | EXECUTION_SPACES | {"register"}
Parts = list[str | Span]


def rewrite_shared_variables(program: Program) -> Iterator[Change]:
    context = program.context
    declarations = [found for found in find_declarations(context) if "__shared__" in found.words]
    for declaration in declarations:
        yield from _rewrite(context, declaration)
    yield from _capture_by_reference(context, [name for found in declarations for name in found.names])
    for use in variable_uses(context, frozenset(variables_in(context, frozenset({"__shared__"})))):
        if program.may_run_on_device(use.start):
            yield context.replace(use.start, use[-1], context.span(use), "()")


def _rewrite(context: Context, declaration: Declaration) -> Iterator[Change]:
    syntax, texts = context.syntax, context.texts
    first, end, names = declaration.first, declaration.end, declaration.names
    macro = syntax.macro_at(first)
    if macro and macro.name in space_macros(context):
        yield from map(context.remove, context.tokens.find_within("__shared__", macro.body))
        return
    is_garbled = (
        texts[first - 1] == "=" or syntax.is_split(first, end - 1) or "<<<" in "".join(texts[first:end])
    )
    if not names or is_garbled or not all(_is_plain_name(texts, name) for name in names):
        message = (
            "uncuda cannot tell this __shared__ variable's name from its type. Write `__shared__ TYPE NAME;`."
        )
        yield context.finding(first, Code.CANNOT_ADAPT, message)
        return
    kept, alignment = _without_specifiers(context, range(first, end))
    start = names[0]
    while texts[start - 1] in ("*", "(") or (
        texts[start - 1] in ("const", "__restrict__") and texts[start - 2] == "*"
    ):
        start -= 1
    base = _spans(context, [index for index in kept if index < start])
    parts: Parts = []
    if "{" in texts[first:start]:  # A class that is defined on the spot needs a name.
        parts, base = ["typedef ", *base, f" {texts[names[0]]}_type; "], [f"{texts[names[0]]}_type"]
    is_global = macro is None and syntax.function_at(first) is None
    for name, run in zip(names, syntax.brackets.split(start - 1, end), strict=False):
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


def _is_plain_name(texts: list[str], index: int) -> bool:
    """Shared memory has no initializer, so what looks like one is a macro's argument or a mistake."""
    return (
        texts[index] not in _NEVER_A_NAME
        and texts[index - 1] != "##"
        and texts[index + 1] not in ("##", "(", "=")
    )


def _capture_by_reference(context: Context, declared: list[int]) -> Iterator[Change]:
    """A lambda needed no capture to reach shared memory. Now it would have none, or a copy."""
    texts, brackets = context.texts, context.syntax.brackets
    captures: dict[int, set[str]] = defaultdict(set)
    for name in declared:
        function = context.syntax.function_at(name)
        for place in context.tokens.find_within(
            texts[name], range(name + 1, function.end if function else 0)
        ):
            opener = brackets.enclosing(place)
            while opener is not None and opener > name:
                closer = _captures_before(context, opener)
                if closer and texts[(start := brackets.partner[closer] + 1) : start + 2] not in (
                    ["&", "]"],
                    ["&", ","],
                ):
                    captures[closer].add(texts[name])
                opener = brackets.enclosing(opener)
    for closer, names in captures.items():
        yield context.insert_before(
            closer, ", " * (texts[closer - 1] != "[") + ", ".join(f"&{n}" for n in sorted(names))
        )


def _captures_before(context: Context, body: int) -> int | None:
    """The `]` of the lambda whose body opens here."""
    texts, partner, index = context.texts, context.syntax.brackets.partner, body - 1
    while is_word(texts[index]) or texts[index] in ("->", "::", "*"):
        index -= 1
    index = partner.get(index, index) - 1 if texts[index] == ")" else index
    index -= texts[index] == "__device__"
    is_lambda = texts[body] == "{" and texts[index] == "]" and index in partner
    before = texts[partner[index] - 1] if is_lambda else "]"
    return None if before in (")", "]") or (is_word(before) and before != "return") else index


def _without_specifiers(context: Context, run: range) -> tuple[list[int], Parts]:
    """The tokens that make up types and names, and the alignment that was asked for."""
    texts, partner, macros = context.texts, context.syntax.brackets.partner, space_macros(context)
    kept, alignment, index = [], list[str | Span](), run.start
    while index < run.stop:
        if texts[index] in ALIGNMENTS and texts[index + 1] == "(" and index + 1 in partner:
            opener = index + 4 if texts[index] == "__attribute__" else index + 1
            if texts[opener] == "(" and opener in partner:
                inner = context.syntax.text(range(opener + 1, partner[opener]))
                is_number = (
                    texts[index] != "alignas" or not texts[opener + 1].islower() or texts[opener + 2] == "("
                )
                alignment = [inner] if is_number else ["alignof(", inner, ")"]
            index = partner[index + 1]
        elif texts[index] not in _NOT_OF_THE_TYPE | macros:
            kept.append(index)
        index += 1
    return kept, alignment


def _spans(context: Context, indices: list[int]) -> Parts:
    """Each stretch of neighbouring tokens, as it was written."""
    runs: list[range] = []
    for index in indices:
        if runs and runs[-1].stop == index:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    return [part for run in runs for part in (" ", context.span(run))][1:]
