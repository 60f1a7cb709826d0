"""Casts between `__half` and bfloat16, which ROCm's types lack."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.tokens import is_word

_HALF = frozenset({"half", "__half", "nv_half", "__nv_half"})
_BFLOAT16 = frozenset({"nv_bfloat16", "__nv_bfloat16"})


def cast_by_way_of_float(context: Context) -> Iterator[Change]:
    """`(half)x` becomes `(half)uncuda::castable<__half>(x)` if `x` is a bfloat16, and the other way round.

    So does a cast to a template's parameter, in a file that gives some template both types.
    """
    if context.tokens.words.isdisjoint(_HALF | _BFLOAT16) or not all(
        map(context.view.mentions, (_BFLOAT16, _HALF))
    ):
        return
    texts = context.texts
    parameters = _type_parameters(context) if _gives_a_template_both(context) else set()
    for index in context.tokens.find_any(_HALF | _BFLOAT16 | parameters):
        if not context.expressions.is_cast_to(index) or not context.syntax.function_at(index):
            continue
        operand, word = _operand(context, index), texts[index]
        if not operand or context.syntax.is_split(index, operand[-1]):
            continue
        name = context.expressions.last_name(operand)
        types = [] if name is None else context.names.declared_types(name)
        others = parameters | (
            _BFLOAT16 if word in _HALF else _HALF if word in _BFLOAT16 else _HALF | _BFLOAT16
        )
        if any(words & (others - {word}) for words in types):
            to = "__half" if word in _HALF else "__hip_bfloat16" if word in _BFLOAT16 else word
            parts = f"uncuda::castable<{to}>(", context.span(operand), ")"
            yield context.replace(operand.start, operand[-1], *parts, needs=("uncuda/narrow_casts.hpp",))


def _gives_a_template_both(context: Context) -> bool:
    expressions, texts = context.expressions, context.texts
    for index in filter(expressions.is_template_argument, context.tokens.find_any(_BFLOAT16)):
        if any(texts[index + step] == "," and texts[index + 2 * step] in _HALF for step in (-1, 1)):
            return True
    return False


def _type_parameters(context: Context) -> set[str]:
    texts = context.texts
    keywords = context.tokens.find("typename", "class")
    return {texts[at + 1] for at in keywords if texts[at - 1] in "<," and texts[at + 2] in ",>="}


def _operand(context: Context, type_name: int) -> range:
    """Return the `x` of `T(x)`, `static_cast<T>(x)`, `(T)(x)` or `(T)x`; or nothing, if it is not that simple."""
    texts, brackets = context.texts, context.syntax.brackets
    start = type_name + 1 + (texts[type_name + 1] != "(")
    if texts[start] == "(":
        arguments = brackets.arguments(start) or []
        return arguments[0] if len(arguments) == 1 else range(0)
    first = start + (texts[start] == "*")
    stop = context.expressions.selected(first).stop
    return (
        range(start, stop)
        if is_word(texts[first]) and texts[stop] not in ("(", "::", "++", "--")
        else range(0)
    )
