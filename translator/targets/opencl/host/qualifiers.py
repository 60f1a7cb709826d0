"""CUDA's qualifiers, in the code that stays on the host."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Edit
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.keywords import EXECUTION_SPACES, MEMORY_SPACES

_DROPPED = EXECUTION_SPACES | MEMORY_SPACES | {"__grid_constant__", "__noinline__", "__inline_hint__"}
_HINTS, _ALIGNMENTS = ("__launch_bounds__", "__maxnreg__"), ("__align__", "__builtin_align__")
_INLINE = frozenset({"inline", "__inline__", "__inline"})
_NEAR = 6


def drop_qualifiers(context: Context) -> Iterator[Change]:
    texts = context.texts
    for index in context.tokens.find(*_DROPPED, "__forceinline__"):
        directive = context.syntax.directive_at(index)
        if not context.syntax.is_code(index) or texts[index - 2 : index] == ["(", "("]:
            continue
        if context.syntax.is_macro_name(index) or (directive and directive.kind != "define"):
            yield context.replace(index, index, f"UNCUDA_{texts[index].strip('_').upper()}")
        elif texts[index] == "__forceinline__" and context.view.expand(_head(context, index)).isdisjoint(
            _INLINE
        ):
            yield context.replace(index, index, "inline")
        elif _is_private_variable(context, index):
            yield context.replace(index, index, "static")
        else:
            yield context.remove(index)


def respell_attributes(context: Context) -> Iterator[Change]:
    for index in filter(context.syntax.is_code, context.tokens.find(*_HINTS, *_ALIGNMENTS)):
        closer = context.syntax.brackets.partner.get(index + 1) if context.texts[index + 1] == "(" else None
        if closer is None or context.syntax.is_macro_name(index):
            continue
        if context.texts[index] in _HINTS:
            yield Edit(context.tokens.starts[index], context.remove(closer).end, ())
        else:
            yield context.replace(
                index, closer, "__attribute__((aligned", context.span(range(index + 1, closer + 1)), "))"
            )


def refuse_aliases_of_their_own_name(context: Context) -> Iterator[Change]:
    """nvcc takes `using Config = Config<T>;` within a class. g++ does not."""
    texts = context.texts
    for index in context.tokens.find("using"):
        if texts[index + 2 : index + 5] == ["=", texts[index + 1], "<"] and not context.syntax.function_at(
            index
        ):
            message = f"g++ refuses an alias that hides the template it names. Write {texts[index + 1]} with its namespace here."
            yield context.finding(index + 3, Code.NEEDS_REWORK, message)


def _head(context: Context, index: int) -> list[str]:
    """The words of a declaration that stand near one of its specifiers."""
    texts, first, last = context.texts, index, index
    while index - first < _NEAR and texts[first - 1].isidentifier():
        first -= 1
    while last - index < _NEAR and texts[last + 1].isidentifier():
        last += 1
    return texts[first : last + 1]


def _is_private_variable(context: Context, index: int) -> bool:
    """Each compiled file has its own copy of a device variable, unless some file declares it `extern`."""
    syntax, head = context.syntax, _head(context, index)
    if context.texts[index] not in MEMORY_SPACES or syntax.function_at(index) or syntax.directive_at(index):
        return False
    is_first = next(word for word in head if word in MEMORY_SPACES) == context.texts[index]
    names = [context.texts[one.name] for one in syntax.declarations.specified_by(index)]
    same = (variable for name in names for variable in context.job.project.variables.get(name, ()))
    is_linked = any(variable.is_extern for variable in same)
    return (
        is_first
        and bool(names)
        and not is_linked
        and context.view.expand(head).isdisjoint({"static", "extern", "inline"})
    )
