"""threadIdx and its kin. In HIP they are not uint3, and in ROCm 5.2 their members are not unsigned."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.keywords import INDEX_VARIABLES

_BEFORE_A_VALUE = frozenset({"(", ",", "=", "return"})
_AFTER_A_VALUE = frozenset(");,")
_ARITHMETIC = frozenset({*"+-*/%?:", "+=", "-=", "*=", "==", "!="})


def convert_builtin_indices(context: Context) -> Iterator[Change]:
    """`auto i = threadIdx.x;` becomes `auto i = unsigned(threadIdx.x);`, and `f(blockDim)` gets a conversion."""
    texts, expressions = context.texts, context.expressions
    for index in context.tokens.find_any(INDEX_VARIABLES):
        if expressions.member_of(index):
            member = range(index, index + 3)
            is_alone = texts[index - 1] in _BEFORE_A_VALUE and texts[member.stop] in _AFTER_A_VALUE
            if is_alone and _is_builtin(context, index) and _keeps_its_type(context, index):
                yield context.replace(index, member[-1], "unsigned(", context.span(member), ")")
        elif _is_whole_value(context, index) and _is_builtin(context, index):
            yield context.replace(
                index, index, f"uncuda::as_index3({texts[index]})", needs=("uncuda/index.hpp",)
            )


def _is_whole_value(context: Context, index: int) -> bool:
    """Return whether an index is passed, assigned, returned or computed with as a whole."""
    before, after = context.texts[index - 1], context.texts[index + 1]
    is_operand = before in _BEFORE_A_VALUE | _ARITHMETIC and after in _AFTER_A_VALUE | _ARITHMETIC
    return is_operand and not context.expressions.follows(index, "as_index3", "(")


def _is_builtin(context: Context, index: int) -> bool:
    names = context.names
    return names.runs_on_device(index) and not names.is_local(index) and not names.in_own_scope(index)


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
