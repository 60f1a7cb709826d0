"""Arithmetic on a `CUdeviceptr`, which is an integer in CUDA and a `void *` in HIP."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code

_OFFSETS = frozenset({"+", "-"})
_STEPS = frozenset({"+=", "-=", "++", "--"})
_NEEDS_AN_INTEGER = frozenset({"%", "/", "*", "&", "|", "^", "%=", "/=", "&=", "|="})


def offset_addresses(context: Context) -> Iterator[Change]:
    """`address + 4` becomes `(char *)address + 4`. Arithmetic that no pointer has is an error."""
    texts, expressions = context.texts, context.expressions
    declared = map(context.syntax.declarations.specified_by, context.tokens.find("CUdeviceptr"))
    names = {texts[one.name] for each in declared for one in each if not one.is_pointer}
    for index in context.tokens.find_any(names):
        run = range(expressions.object_start(index), expressions.subscripted(index).stop)
        before, after = texts[run.start - 1], texts[run.stop]
        is_cast = before == ")" and expressions.ends_type(run.start - 1)
        if is_cast or before == "&" or after in (".", "->", "(") or not _is_address(context, index):
            continue
        if after in _NEEDS_AN_INTEGER or _is_in_a_sum_that_needs_an_integer(context, run):
            message = (
                f"{texts[index]}: HIP's device address is a void pointer, where CUdeviceptr is an integer. "
                "Cast it to uintptr_t for this arithmetic, and the result back."
            )
            yield context.finding(index, Code.CANNOT_ADAPT, message)
        elif before in _STEPS - {"+=", "-="} or after in _STEPS:
            yield context.replace(run.start, run[-1], "((char *&)", context.span(run), ")")
        elif before in _OFFSETS or after in _OFFSETS:
            yield context.replace(run.start, run[-1], "(char *)", context.span(run))


def _is_address(context: Context, index: int) -> bool:
    types = context.names.declared_types(index)
    return bool(types) and all("CUdeviceptr" in words for words in types)


def _is_in_a_sum_that_needs_an_integer(context: Context, run: range) -> bool:
    """Return whether an address stands as in `(address + 255) & ~255`. A difference of two is an integer already."""
    brackets, texts = context.syntax.brackets, context.texts
    opener = brackets.enclosing(run.start)
    is_first = (
        opener == run.start - 1 and texts[run.start - 1] == "(" and not texts[run.start - 2].isidentifier()
    )
    return is_first and texts[run.stop] == "+" and texts[brackets.after(run.start - 1)] in _NEEDS_AN_INTEGER
