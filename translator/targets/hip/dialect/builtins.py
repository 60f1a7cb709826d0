"""threadIdx and its kin. In HIP they are not uint3, and in ROCm 5.2 their members are not unsigned."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context

_BUILTINS = frozenset({"threadIdx", "blockIdx", "blockDim", "gridDim"})


def convert_builtin_indices(context: Context) -> Iterator[Change]:
    texts = context.texts
    for index in context.tokens.find_any(_BUILTINS):
        if texts[index - 1] not in ("(", ",", "=", "return"):
            continue
        last = index + 2 if texts[index + 1] == "." else index
        if texts[last + 1] not in (")", ",", ";") or not context.names.runs_on_device(index):
            continue
        if last > index and _keeps_its_type(context, index) and _is_builtin(context, index):
            yield context.replace(index, last, "unsigned(", context.span(range(index, last + 1)), ")")
        elif last == index and texts[index - 2] != "as_index3" and _is_builtin(context, index):
            yield context.replace(
                index, index, f"uncuda::as_index3({texts[index]})", needs=("uncuda/index.hpp",)
            )


def _is_builtin(context: Context, index: int) -> bool:
    return not context.names.is_local(index) and not context.names.in_own_scope(index)


def _keeps_its_type(context: Context, index: int) -> bool:
    """Whether nothing converts the value: it initializes an `auto`, or goes to a template, an overload or printf."""
    texts = context.texts
    if texts[index - 1] == "=":
        return "auto" in texts[index - 4 : index - 2]
    opener = context.syntax.brackets.enclosing(index)
    if opener is None or texts[opener] != "(":
        return False
    callee = texts[opener - 1]
    is_template = any("template" in name.words for name in context.view.declarations(callee))
    is_library_template = texts[opener - 2] == "::" and texts[opener - 3] != "uncuda"
    is_overloaded_math = any("math.h" in rule.needs for rule in context.rules[callee])
    return (
        callee == "printf"
        or is_overloaded_math
        or is_template
        or is_library_template
        or texts[opener - 2] == "."
    )
