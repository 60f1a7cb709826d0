"""Fit a call of printf to OpenCL's, which knows fewer formats.

printf("%zu %lf", n, 0.5f)   ->   printf("%lu %f", (long)n, 0.5f)
"""

import re
from collections.abc import Callable
from dataclasses import replace

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

_CONVERSION = re.compile(r"%(?P<options>[-+ #0]*[\d*]*(?:\.[\d*]*)?)(?P<size>hh|h|ll|l|z|t|j|L)?(?P<kind>.)")


def split_at_texts(call: n.IntrinsicCall, print_text: Callable[[], n.Function]) -> list[n.Expr] | None:
    """`printf("%s %d", p, n)` becomes `print_text(p), printf(" %d", n)`, since OpenCL's `%s` takes only literals."""
    format_, *operands = call.operands
    if not isinstance(format_ := _unpromoted(format_), n.String):
        return None
    conversions = [match for match in _CONVERSION.finditer(format_.text) if match["kind"] != "%"]
    texts = [
        (position, match)
        for position, (match, operand) in enumerate(zip(conversions, operands, strict=False))
        if match[0] == "%s" and not _is_literal(_unpromoted(operand))
    ]
    if not texts or any("*" in match["options"] for match in conversions):
        return None
    parts: list[n.Expr] = []
    start, first = 1, 0

    def add_format(stop: int, values: list[n.Expr]) -> None:
        if text := format_.text[start:stop]:
            parts.append(
                replace(call, operands=legalize_printf([replace(format_, text=f'"{text}"'), *values]))
            )

    for position, match in texts:
        add_format(match.start(), operands[first:position])
        parts.append(n.Call(t.INT, [operands[position]], print_text()))
        start, first = match.end(), position + 1
    add_format(-1, operands[first:])
    return parts


def _is_literal(operand: n.Expr) -> bool:
    arrays = (part for part in walk.parts(operand) if isinstance(part.type, t.Array))
    is_array = isinstance(operand.type, t.Array) and isinstance(operand, n.Literal | n.Select)
    return is_array and all(isinstance(array, n.Literal | n.Select) for array in arrays)


def legalize_printf(arguments: list[n.Expr]) -> list[n.Expr]:
    format_, *operands = map(_unpromoted, arguments)
    if not isinstance(format_, n.String):
        raise Refusal("OpenCL's printf needs its format written in the call. Put the string there.")
    waiting = iter(enumerate(operands))

    def respell(match: re.Match[str]) -> str:
        if match["kind"] == "%":
            return match[0]
        position, operand = next(waiting, (0, None))
        if "*" in match["options"] or operand is None:
            raise Refusal(
                "OpenCL's printf has no `*`, and needs an argument for each `%`. Change the format."
            )
        if match["kind"] == "s" and not _is_literal(operand):
            raise Refusal(
                "OpenCL's printf gives a width only to a string literal. Print this with a plain %s."
            )
        if match["kind"] not in "diouxX":
            return f"%{match['options']}{match['kind']}"
        size = match["size"] or ""
        size = size if size in ("", "h", "hh") else "l"
        operands[position] = _as_integer(operand, t.LONG if size == "l" else t.INT)
        return f"%{match['options']}{size}{match['kind']}"

    text = _CONVERSION.sub(respell, format_.text)
    return [replace(format_, text=text), *operands]


def _as_integer(operand: n.Expr, wanted: t.Scalar) -> n.Expr:
    if isinstance(operand.type, t.Record | t.Array):
        raise Refusal(f"printf is given a {t.short_name(operand.type)} for an integer. Convert it first.")
    return b.explicit(operand if operand.type == wanted else n.Cast(wanted, [operand], is_implicit=True))


def _unpromoted(operand: n.Expr) -> n.Expr:
    """Undo C's promotions: a float stays one, so that printing it needs no fp64, and a string stays a literal."""
    if isinstance(operand, n.Cast) and operand.is_implicit:
        inner = operand.operands[0]
        is_string = isinstance(inner, n.Literal | n.Select) and isinstance(inner.type, t.Array)
        if inner.type == t.FLOAT or is_string:
            return inner
    return operand
