"""Types, numbers and comments as Python."""

import math
import re

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.typed.ir import types as t

_KINDS = {"i": "int", "u": "uint", "f": "float", "bf": "bfloat"}
_LEAST_NORMAL, _GREATEST_FLOAT = 2.0**-126, (2 - 2.0**-23) * 2.0**127
STRUCT_CODES = dict(
    zip("bool i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64".split(), "?bBhHiIqQefd", strict=True)
)


def dtype_name(scalar: t.Scalar) -> str:
    """The name that Triton and PyTorch share, but for bool."""
    return re.sub(r"^[a-z]+(?=\d)", lambda kind: _KINDS[kind[0]], scalar.name)


def triton_type(kind: f.Kind) -> str:
    if isinstance(kind, t.Pointer):
        assert isinstance(kind.to, t.Scalar)
        return f"tl.pointer_type({triton_type(kind.to)})"
    return "tl.int1" if kind == t.BOOL else f"tl.{dtype_name(kind)}"


def literal(number: f.Const) -> str:
    value = number.value
    if number.type == t.BOOL:
        return str(bool(value))
    if not a.is_real(number.type):
        is_hexadecimal = re.fullmatch(r"0[xX][\da-fA-F]+", number.digits) and int(number.digits, 16) == value
        return number.digits if is_hexadecimal else str(value)
    if not math.isfinite(value):
        return f'float("{value}")'
    for digits in range(1, 10) if number.type == t.FLOAT else ():
        short = float(f"{value:.{digits}g}")
        if a.number(short, t.FLOAT).value == value and is_float(short):
            return repr(short)
    return repr(float(value))


def is_float(value: float) -> bool:
    """Whether Triton takes a Python number of this size for a float32."""
    return not value or not math.isfinite(value) or _LEAST_NORMAL <= abs(value) <= _GREATEST_FLOAT


def comment_lines(text: str) -> list[str]:
    """Turn a comment of C++ into lines of Python's. An empty one is a blank line."""
    lines = []
    for line in text.splitlines():
        line = re.sub(r"^\s*(//+!?|/\*+!?|\*(?!/))?\s?|\s*\*+/\s*$", "", line)
        lines.append("".join(x if x.isprintable() else " " for x in f"# {line}").rstrip())
    while lines and "#" in (lines[0], lines[-1]):
        lines.pop(0 if lines[0] == "#" else -1)
    return lines if text else [""]
