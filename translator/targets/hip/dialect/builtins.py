"""threadIdx and its kin. In HIP they are not uint3, and in ROCm 5.2 their members are not unsigned."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.keywords import INDEX_VARIABLES


def convert_builtin_indices(context: Context) -> Iterator[Change]:
    """`auto i = threadIdx.x;` becomes `auto i = unsigned(threadIdx.x);`, and `f(blockDim)` gets a conversion."""
    texts, expressions = context.texts, context.expressions
    for index in context.tokens.find_any(INDEX_VARIABLES):
        if texts[index - 1] not in ("(", ",", "=", "return"):
            continue
        last = index + 2 if expressions.member_of(index) else index
        if texts[last + 1] not in (")", ",", ";") or not context.names.runs_on_device(index):
            continue
        if last > index and _keeps_its_type(context, index) and _is_builtin(context, index):
            yield context.replace(index, last, "unsigned(", context.span(range(index, last + 1)), ")")
        elif (
            last == index and not expressions.follows(index, "as_index3", "(") and _is_builtin(context, index)
        ):
            yield context.replace(
                index, index, f"uncuda::as_index3({texts[index]})", needs=("uncuda/index.hpp",)
            )


def _is_builtin(context: Context, index: int) -> bool:
    return not context.names.is_local(index) and not context.names.in_own_scope(index)


def _keeps_its_type(context: Context, index: int) -> bool:
    """Return whether nothing converts a value: it initializes an `auto`, or goes to a template or an overload."""
    expressions = context.expressions
    if expressions.follows(index, "="):
        found = context.syntax.declarations.initialized_by(index)
        return found is not None and "auto" in found[0].words
    if (callee := expressions.callee_around(index)) is None:
        return False
    name = context.texts[callee]
    is_template = any("template" in found.words for found in context.view.declarations(name))
    is_from_a_library = not expressions.is_unqualified(callee) and expressions.qualifier(callee) != "uncuda"
    is_overloaded_math = any("math.h" in rule.needs for rule in context.rules[name])
    return name == "printf" or is_overloaded_math or is_template or is_from_a_library
