"""Expressions as Python.

Some values are plain Python numbers, to Triton's compiler or to its interpreter: literals, a block's sizes, the
variable of a `for`, and parameters of type float. Where Python would compute with those in another way than C, they
are first made tensors.
"""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from translator.targets.triton.builtins import ATOMICS
from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.printing.literals import is_float, literal, triton_type
from translator.typed.ir import types as t


class Level(IntEnum):
    """How tightly Python binds."""

    COMPARISON, BITS, SHIFT, SUM, PRODUCT, UNARY, ATOM = range(7)


_LEVELS = {
    **dict.fromkeys(a.COMPARISONS, Level.COMPARISON),
    **dict.fromkeys("&|^", Level.BITS),
    **dict.fromkeys(("<<", ">>"), Level.SHIFT),
    **dict.fromkeys("+-", Level.SUM),
    **dict.fromkeys("*/%", Level.PRODUCT),
}
_SHIFTS = {"<<": "_shift_left", ">>": "_shift_right"}
_SMALL_FACTOR = 2**12
_TAKES_CONSTEXPRS = ("_warp_", "_first_lane_", "_block_", "_shuffle", "tl.program_id", "tl.num_programs")
"""After the first operand, which the last two lack."""


class Text(NamedTuple):
    code: str
    level: Level = Level.ATOM
    is_number: bool = False
    """Whether it may be a plain Python number."""

    def at(self, level: int) -> str:
        return self.code if self.level >= level else f"({self.code})"


@dataclass
class Expressions:
    name_of: Callable[[f.Var | f.Const | str], str]
    """Names a variable, a named constant or a formula."""
    varying: Set[f.Var]
    numbers: set[f.Var] = field(default_factory=set)
    """The variables that may be plain Python numbers."""
    atomics_are_relaxed: bool = True

    def is_vector(self, value: f.Expr) -> bool:
        if isinstance(value, f.Op):
            return f.Does.AGREE not in value.does and any(map(self.is_vector, value.args))
        return value in self.varying

    def tensor(self, value: f.Expr) -> Text:
        text = self.text(value)
        if not text.is_number:
            return text
        kind = triton_type(value.type)
        return Text(
            f"tl.full((), {text.code}, {kind})"
            if isinstance(value, f.Const)
            else f"tl.cast({text.code}, {kind})"
        )

    def vector(self, value: f.Expr) -> str:
        if self.is_vector(value):
            return self.text(value).code
        if isinstance(value, f.Const) or self.text(value).is_number:
            return f"tl.full([THREADS], {self.text(value).code}, {triton_type(value.type)})"
        return f"tl.broadcast_to({self.text(value).code}, [THREADS])"

    def typed(self, value: f.Expr) -> Text:
        """Leave a plain number only if Triton gives it the right type when it stands alone."""
        is_own = value.type in (t.INT, t.BOOL) or (
            value.type == t.FLOAT and is_float(getattr(value, "value", 0))
        )
        return self.text(value) if is_own else self.tensor(value)

    def text(self, value: f.Expr) -> Text:
        if isinstance(value, f.Var):
            return Text(self.name_of(value), is_number=value in self.numbers)
        if isinstance(value, f.Const):
            code = self.name_of(value) if value.name else literal(value)
            return Text(code, Level.UNARY if code.startswith("-") else Level.ATOM, is_number=True)
        if value.name in _LEVELS:
            return self._binary(value, *value.args)
        first = value.args[0] if value.args else f.TRUE
        match value.name:
            case "neg" | "~" | "!":
                sign = "-" if value.name == "neg" else "~"
                is_plain = value.name == "neg" and value.type in (t.INT, t.FLOAT)
                operand = self.text(first) if is_plain else self.tensor(first)
                return Text(sign + operand.at(Level.ATOM), Level.UNARY, operand.is_number)
            case "cast":
                operand, kind = self.text(first), triton_type(value.type)
                if operand.is_number and not isinstance(first, f.Const):
                    return Text(f"tl.cast({operand.code}, {kind})")
                return Text(f"{self.tensor(first).at(Level.ATOM)}.to({kind})")
            case "bitcast":
                is_address = isinstance(value.type, t.Pointer) or isinstance(first.type, t.Pointer)
                return Text(
                    f"{self.tensor(first).at(Level.ATOM)}.to({triton_type(value.type)}{', bitcast=True' * (not is_address)})"
                )
            case "saturate":
                return Text(f"_to_integer({self.tensor(first).code}, {triton_type(value.type)})")
            case "offset":
                return Text(
                    f"{self.text(first).at(Level.SUM)} + {self.typed(value.args[1]).at(Level.PRODUCT)}",
                    Level.SUM,
                )
            case "select":
                return self._select(*value.args)
        return Text(f"{self._callee(value)}({', '.join(filter(None, self._arguments(value)))})")

    def _pair(self, x: f.Expr, y: f.Expr) -> tuple[Text, Text]:
        """Two operands of one type. A plain number takes the type of a tensor beside it."""
        first, second = self.text(x), self.text(y)
        if first.is_number and second.is_number:
            return (
                (first, self.tensor(y))
                if isinstance(x, f.Const) and not isinstance(y, f.Const)
                else (self.tensor(x), second)
            )
        return first, second

    def _binary(self, value: f.Op, x: f.Expr, y: f.Expr) -> Text:
        name, level = value.name, _LEVELS[value.name]
        if name in _SHIFTS and not 0 <= a.bounds(y)[0] <= a.bounds(y)[1] < 8 * t.size_of(x.type):
            return Text(f"{_SHIFTS[name]}({self.tensor(x).code}, {self.tensor(y).code})")
        if name == "/" and value.type == t.FLOAT and not _is_power_of_two(y):
            return Text(
                f"tl.div_rn({self.typed(x).code}, {self.typed(y).code})"
            )  # On NVIDIA's GPUs, `/` is not exact.
        first, second = (self.text(x), self.text(y)) if _is_as_in_python(value) else self._pair(x, y)
        if name in _SHIFTS and not second.is_number:
            first = self.tensor(x)
        is_chain = level in (Level.SUM, Level.PRODUCT) or (level is Level.BITS and f.is_op(x, name))
        inner = (
            Level.UNARY
            if level in (Level.BITS, Level.SHIFT)
            else Level.SUM
            if level is Level.COMPARISON
            else level + 1
        )
        sign = "//" if name == "/" and not a.is_real(value.type) else name
        code = f"{first.at(level if is_chain else inner)} {sign} {second.at(inner)}"
        return Text(code, level, first.is_number and second.is_number)

    def _select(self, test: f.Expr, x: f.Expr, y: f.Expr) -> Text:
        if f.is_op(x, "tl.load") and x.args[1:] == (test,) and isinstance(y, f.Const | f.Var):
            return Text(f"{self.text(x).code[:-1]}, other={self.typed(y).code})")
        arms = (
            (self.typed(x), self.typed(y))
            if self.text(x).is_number and self.text(y).is_number
            else (self.text(x), self.text(y))
        )
        return Text(f"tl.where({self.text(test).code}, {arms[0].code}, {arms[1].code})")

    def _callee(self, call: f.Op) -> str:
        return self.name_of(call.name) if call.name.startswith(f.FORMULA_MARK) else call.name

    def _arguments(self, call: f.Op) -> list[str]:
        name, args = call.name, call.args
        if name == "tl.device_assert":
            return [f"~{self.text(args[0]).at(Level.ATOM)}", call.keywords]
        if name in ("tl.minimum", "tl.maximum"):
            return [text.code for text in self._pair(*args)]
        if name == "tl.load" and len(args) == 1:
            return [self.text(args[0]).code]
        if name in ("tl.load", "tl.store") or (name in ATOMICS.values() and name.startswith("tl.")):
            order = 'sem="relaxed"' * (self.atomics_are_relaxed and name in ATOMICS.values())
            given = (self.typed(operand).code for operand in args[1:-1])
            return [self.vector(args[0]), *given, f"mask={self.text(args[-1]).code}", order, call.keywords]
        if name.startswith(_TAKES_CONSTEXPRS):
            plain = 0 if name.startswith("tl.") else 1
            return [*(self.vector(x) for x in args[:plain]), *(self.text(x).code for x in args[plain:])]
        return [self.tensor(operand).code for operand in args]


def _is_power_of_two(value: f.Expr) -> bool:
    return isinstance(value, f.Const) and any(value.value == 2.0**power for power in range(-64, 65))


def _is_as_in_python(value: f.Op) -> bool:
    """Whether Python's own operator gives C's result."""
    x, y = value.args
    if x.type != t.INT or value.name == "<<":
        return False
    if value.name in ("/", "%"):
        return a.bounds(x)[0] >= 0 and a.bounds(y)[0] > 0
    if value.name == "*":
        return min(max(map(abs, a.bounds(operand))) for operand in value.args) <= _SMALL_FACTOR
    return value.name not in a.COMPARISONS
