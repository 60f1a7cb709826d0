"""The user's operators between a vector and a scalar. HIP's templates take any scalar, so win where one converts."""

from collections.abc import Iterator

from translator.rewrite.changes import Change, Span
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.declarations import parameter_types, parameters
from translator.syntax.keywords import BUILTIN_TYPES
from translator.syntax.outline import Function
from translator.syntax.vectors import VECTOR_TYPES
from translator.targets.hip.overloads import LIBRARY_VECTORS

_VECTORS = VECTOR_TYPES | LIBRARY_VECTORS
_SCALARS = (BUILTIN_TYPES - {"auto", "void"}).union(
    "uint ushort ulong size_t half __half".split(),
    (f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)),
)
_ARITHMETIC = frozenset(
    f"operator{op}{end}" for op in "+ - * / % & | ^ << >>".split() for end in ("", "=")
) | {"operator==", "operator!="}


def accept_any_scalar(context: Context) -> Iterator[Change]:
    """After `float2 operator*(float2, float)`, add a template that hands it `v * 2`."""
    if "operator" not in context.tokens.words:
        return
    for function in context.syntax.outline.functions:
        declared = function.declared
        if declared.is_member or not declared.name.startswith("operator"):
            continue
        if declared.name not in _ARITHMETIC and not context.syntax.macro_at(declared.index):
            continue
        written = parameter_types(context.syntax.brackets, function.parameters)
        if len(written) != 2 or not {"*", "<"}.isdisjoint(" ".join(written).split()):
            continue
        types = [_words_of(context, function, type_) for type_ in written]
        is_scalar = [bool(words & _SCALARS) and not words & _VECTORS for words in types]
        if sum(is_scalar) != 1 or any(map(context.view.is_class, types[0] | types[1])):
            continue
        vector = types[is_scalar.index(False)]
        if {"template", "friend"}.isdisjoint(declared.specifiers):
            if vector & _VECTORS and not _is_repeated(context, function, written):
                yield _forwarder(context, function, is_scalar)
        elif vector & _VECTORS or (
            vector & context.syntax.type_parameters(function) and context.view.mentions(_VECTORS)
        ):
            message = (
                f"{declared.name}: for a built-in vector HIP's own takes its place if the scalar must convert. "
                "Write it out for each vector type, as neither a template nor a friend."
            )
            yield context.finding(declared.index, Code.BEHAVES_DIFFERENTLY, message, once=True)


def _words_of(context: Context, function: Function, type_: str) -> frozenset[str]:
    """Return the words of a type, with its aliases, and with what this file passes for a macro's parameters."""
    syntax, words = context.syntax, set(filter(is_word, type_.split()))
    if macro := syntax.macro_at(function.start):
        for use in filter(syntax.is_used, context.tokens.find(macro.name)):
            for name, run in zip(
                macro.parameters or (), syntax.brackets.arguments(use + 1) or (), strict=False
            ):
                if name in type_.split():
                    words.update(context.texts[run.start : run.stop])
    return context.view.expand(words)


def _is_repeated(context: Context, function: Function, written: tuple[str, ...]) -> bool:
    """Return whether the template is there already, or follows the function's prototype."""
    prototypes = (other for other in context.view.functions(function.declared.name) if not other.is_defined)
    return context.texts[function.end + 1].startswith("UNCUDA_ANY_SCALAR") or (
        function.body is not None and any(other.parameter_types == written for other in prototypes)
    )


def _forwarder(context: Context, function: Function, is_scalar: list[bool]) -> Change:
    operands, name = [], function.declared.index
    for parameter, drops_reference in zip(
        parameters(context.syntax.brackets, function.parameters), is_scalar, strict=True
    ):
        end = parameter.declarators[0].name if parameter.declarators else parameter.run.stop
        end -= drops_reference and context.expressions.follows(end, "&")
        operands.append(context.span(range(parameter.run.start, end)))
    whole, head = (context.span(range(function.start, stop)) for stop in (function.end + 1, name))
    macro = f" UNCUDA_ANY_SCALAR_{'LEFT' if is_scalar[0] else 'RIGHT'}("
    operator = context.span(range(name + 1, function.parameters))
    parts: tuple[str | Span, ...] = (
        whole,
        macro,
        operands[0],
        ", ",
        operator,
        ", ",
        operands[1],
        ", ",
        head,
        ");",
    )
    return context.replace(function.start, function.end, *parts, needs=("uncuda/scalars.hpp",))
