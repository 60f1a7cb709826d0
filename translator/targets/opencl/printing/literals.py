"""OpenCL C's spelling of scalar types and literals."""

import math
import struct
from collections.abc import Mapping

from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

TYPE_NAMES: Mapping[t.Type, str] = {
    **{t.VOID: "void", t.BOOL: "bool", t.HALF: "half", t.FLOAT: "float", t.DOUBLE: "double"},
    **{t.CHAR: "char", t.SHORT: "short", t.INT: "int", t.LONG: "long", t.ALIGNED_BYTES: "uint4"},
    **{t.UCHAR: "uchar", t.USHORT: "ushort", t.UINT: "uint", t.ULONG: "ulong"},
}
_SUFFIXES: Mapping[t.Type, str] = {t.UINT: "u", t.LONG: "L", t.ULONG: "UL", t.FLOAT: "f"}
_FLOAT_DIGITS = range(1, 10)


def literal_text(literal: n.Literal) -> str:
    if isinstance(literal, n.String):
        return literal.text.replace("??", "?\\?")  # OpenCL C has trigraphs.
    type_, value, suffix = literal.type, literal.value or 0, _SUFFIXES.get(literal.type, "")
    if literal.digits:
        return literal.digits + suffix * (not literal.digits.startswith("'"))
    if type_ == t.BOOL:
        return "true" if value else "false"
    if t.is_float(type_):
        return _float_text(float(value), type_)
    if type_ in (t.INT, t.LONG) and value == -(1 << 8 * t.size_of(type_) - 1):
        return f"({value + 1}{suffix} - 1)"  # Its negation has no literal of this type.
    return f"{value}{suffix}"


def _float_text(value: float, type_: t.Type) -> str:
    """The shortest text that reads back as this value."""
    if not math.isfinite(value):
        name = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
        return name if type_ == t.FLOAT else f"((double){name})"
    if type_ == t.DOUBLE:
        return repr(value)
    shorter = (float(f"{value:.{digits}g}") for digits in _FLOAT_DIGITS)
    exact = (short for short in shorter if abs(short) <= 3.4028235e38 and _single(short) == _single(value))
    return f"{next(exact, value)!r}f"


def _single(value: float) -> bytes:
    return struct.pack("f", value)
