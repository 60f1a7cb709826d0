"""CUDA's qualifiers, in the code that stays on the host."""

from collections.abc import Iterator
from functools import partial

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.qualifiers import drop_qualifiers
from translator.source.codes import Code
from translator.syntax.keywords import EXECUTION_SPACES, MEMORY_SPACES

_DROPPED = EXECUTION_SPACES.union(
    MEMORY_SPACES, ("__grid_constant__", "__noinline__", "__inline_hint__", "__forceinline__")
)
_INLINE = frozenset({"inline", "__inline__", "__inline"})


def rewrite_qualifiers(context: Context) -> Iterator[Change]:
    """`__device__ __forceinline__ int f()` becomes `inline int f()`, and `__device__ int n;` `static int n;`."""
    for index in context.tokens.find(*_DROPPED):
        if context.syntax.is_code(index) and not context.syntax.is_used(
            index
        ):  # A directive defines or tests it.
            yield context.replace(index, index, f"UNCUDA_{context.texts[index].strip('_').upper()}")
    yield from drop_qualifiers(context, _DROPPED, partial(_spelling, context), drops_empty_lines=False)


def respell_alignments(context: Context) -> Iterator[Change]:
    """`__align__(16)` becomes `__attribute__((aligned(16)))`."""
    for index in filter(context.syntax.is_used, context.tokens.find("__align__", "__builtin_align__")):
        if call := context.expressions.call(index):
            value = context.span(range(call.opener, call.closer + 1))
            yield context.replace(index, call.closer, "__attribute__((aligned", value, "))")


def refuse_aliases_of_their_own_name(context: Context) -> Iterator[Change]:
    """Report `using Config = Config<T>;` within a class, which nvcc takes and g++ does not."""
    for index in context.tokens.find("using"):
        name = context.texts[index + 1]
        if context.expressions.spells(
            index, "using", name, "=", name, "<"
        ) and not context.syntax.function_at(index):
            message = f"g++ refuses an alias that hides the template it names. Write {name} with its namespace here."
            yield context.finding(index + 3, Code.NEEDS_REWORK, message)


def _spelling(context: Context, index: int) -> str:
    if context.texts[index] == "__forceinline__":
        declaration = context.syntax.declarations.at(index)
        return (
            "inline"
            if context.view.expand(declaration.words if declaration else ()).isdisjoint(_INLINE)
            else ""
        )
    return "static" if context.texts[index] in MEMORY_SPACES and _is_private_variable(context, index) else ""


def _is_private_variable(context: Context, index: int) -> bool:
    """Return whether a device variable needs `static`. Each file has its own, unless one declares it `extern`."""
    syntax, texts = context.syntax, context.texts
    is_global = not syntax.function_at(index) and not syntax.directive_at(index)
    declaration = syntax.variables_specified_by(index) if is_global else None
    if declaration is None or not declaration.declarators:
        return False
    is_first = index == next(at for at in declaration.specifiers if texts[at] in MEMORY_SPACES)
    same = (context.job.project.variables.get(texts[one.name], ()) for one in declaration.declarators)
    is_linked = any(variable.is_extern for variables in same for variable in variables)
    has_linkage = not context.view.expand(declaration.words).isdisjoint({"static", "extern", "inline"})
    return is_first and not is_linked and not has_linkage
