"""Before ROCm 6.0, the `.x` and `.y` of a half2 are `unsigned short`: its raw bits."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.keywords import INDEX_VARIABLES
from translator.syntax.vectors import VECTOR_TYPES

_PAIRS = frozenset({"half2", "__half2", "nv_half2", "__nv_half2"})
_OTHERS = VECTOR_TYPES | {
    "dim3",
    "cuComplex",
    "cuFloatComplex",
    "cuDoubleComplex",
    "__half2_raw",
    "__half_raw",
}
_DEDUCED = frozenset({"auto", "decltype", "typename", "::"})


def read_members_as_halves(context: Context) -> Iterator[Change]:
    """`pair.x` becomes `uncuda::halves(pair).x`, unless `pair` is declared as something other than a half2."""
    job, view, texts = context.job, context.view, context.texts
    if (job.settings.target_version or (0, 0)) >= (6, 0) or not view.is_nvcc_code:
        return
    if not any(map(job.project.words.__contains__, _PAIRS)) or any(map(view.is_class, _PAIRS)):
        return
    if not view.mentions(_PAIRS):
        return
    for index in filter(context.syntax.is_used, context.tokens.find("x", "y")):
        operand = context.expressions.object_of(index)
        macro = context.syntax.macro_at(index)
        if macro and operand.start < macro.body.start:
            operand = range(macro.body.start, operand.stop)
        if operand and not context.syntax.is_split(operand.start, index) and _may_be_pair(context, operand):
            selector = texts[operand.stop]
            opening = "uncuda::halves(" if selector == "." else "uncuda::halves_at("
            parts = opening, context.span(operand), f"){selector}"
            yield context.replace(operand.start, operand.stop, *parts, needs=("uncuda/halves.hpp",))


def _may_be_pair(context: Context, operand: range) -> bool:
    name = context.expressions.last_name(operand)
    if name is None:
        return True
    word, view = context.texts[name], context.view
    if (
        word in INDEX_VARIABLES
        or word == "this"
        or (context.expressions.follows(name, "uncuda", "::") and word.startswith("halves"))
    ):
        return False
    is_element = name != operand[-1] and any(view.declarations(f"operator{op}") for op in ("[]", "()"))
    types = context.names.declared_types(name)
    return not types or any(
        words & (_PAIRS | _DEDUCED)
        or not (words & _OTHERS or (not is_element and any(map(view.is_class, words))))
        for words in types
    )
