"""Fit a call of printf to OpenCL's, which knows fewer formats.

printf("%zu %lf", n, 0.5f)   ->   printf("%lu %f", (long)n, 0.5f)
"""

import re
from dataclasses import replace

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

_CONVERSION = re.compile(r"%(?P<options>[-+ #0]*[\d*]*(?:\.[\d*]*)?)(?P<size>hh|h|ll|l|z|t|j|L)?(?P<kind>.)")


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
        arrays = (part for part in walk.parts(operand) if isinstance(part.type, t.Array))
        is_literal = isinstance(operand, n.Literal | n.Select) and all(
            isinstance(a, n.Literal) for a in arrays
        )
        if match["kind"] == "s" and not is_literal:
            raise Refusal(
                "OpenCL's printf prints only string literals with %s. Print each character with %c."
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
