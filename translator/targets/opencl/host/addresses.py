"""Kernels whose address is kept as a `void *`, which says nothing of their parameters."""

from collections.abc import Iterator

from translator.rewrite.changes import Edit
from translator.rewrite.context import Context

BY_POINTER = frozenset({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"})
"""These get the kernel with its type."""
_BY_ADDRESS = frozenset({"cudaKernelNodeParams", "cudaLaunchKernelExC"})
_CASTS = (["(", "void", "*", ")"], ["(", "const", "void", "*", ")"], ["void", "*", ">", "("])


def enter_cast_kernels(context: Context) -> Iterator[Edit]:
    """`node.func = (void *)k;` becomes `node.func = (void *)uncuda::launchable(k);`."""
    texts, expressions = context.texts, context.expressions
    for void in context.tokens.find("void"):
        first = _operand(context, void)
        if first is None or expressions.callee_name_around(void - 1) in BY_POINTER:
            continue
        name = first + (texts[first] == "&")
        name += texts[name] == "::"
        while texts[name + 1] == "::":
            name += 2
        last = expressions.template_end(name)
        if texts[last + 1] in (";", ",", ")", "}") and _is_kernel(context, void, name):
            operand = context.span(range(first, last + 1))
            yield context.replace(
                first, last, "uncuda::launchable(", operand, ")", needs=("uncuda/launch_pointer.hpp",)
            )


def _operand(context: Context, void: int) -> int | None:
    """Return where the operand of a cast to `void *` starts, past any opening parentheses."""
    for cast in _CASTS:
        start = void - cast.index("void")
        if list(context.texts[start : start + len(cast)]) == cast:
            first = start + len(cast)
            while context.texts[first] == "(":
                first += 1
            return first
    return None


def _is_kernel(context: Context, void: int, name: int) -> bool:
    """Return whether a name is a kernel's, or is a variable that is given to a graph's node as one."""
    if context.names.is_local(name):
        before = "".join(context.texts[max(void - 6, 0) : void])
        return any(use.name in _BY_ADDRESS for use in context.uses) and ".func=" in before
    functions = context.view.functions(context.texts[name])
    return any("__global__" in context.view.expand(function.specifiers) for function in functions)
