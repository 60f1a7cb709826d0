"""Which expressions may be evaluated speculatively, by a thread that the source would not have run them in."""

from translator.cuda.intrinsics import Op, Trait
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_NEVER_ZERO = (Op.BLOCK_SIZE, Op.GRID_SIZE)
_READS_MEMORY = (Op.LOAD, Op.TEXTURE_READ, Op.SURFACE_READ, Op.VECTOR_NORM)


def is_harmless(expression: n.Expr | None) -> bool:
    """Whether a thread that should be idle may evaluate this: it stores nothing, reads no memory and cannot trap."""
    if expression is None or isinstance(expression, n.Literal):
        return True
    if isinstance(expression, n.Ref):
        return expression.variable.space is t.Space.PRIVATE
    if isinstance(expression, n.Address) or (
        expression.operands
        and isinstance(expression.operands[0].type, t.Array)
        and isinstance(expression, n.Cast)
    ):
        return _has_harmless_address(expression.operands[0])
    if isinstance(expression, n.Assign | n.Element):
        return False
    if isinstance(expression, n.IntrinsicCall) and expression.intrinsic.op in _READS_MEMORY:
        return False
    if Trait.EFFECT in walk.traits_of([expression]):
        return False
    if isinstance(expression, n.Call) and not expression.function.is_harmless:
        return False
    if isinstance(expression, n.Operation) and expression.operator in "/%" and not _cannot_trap(expression):
        return False
    return all(map(is_harmless, expression.operands))


def _has_harmless_address(target: n.Expr) -> bool:
    if isinstance(target, n.Member | n.Element):
        base, *index = target.operands
        is_safe = is_harmless(base) if isinstance(base.type, t.Pointer) else _has_harmless_address(base)
        return is_safe and all(map(is_harmless, index))
    return isinstance(target, n.Ref | n.Literal)


def _cannot_trap(division: n.Expr) -> bool:
    divisor = division.operands[1]
    while isinstance(divisor, n.Cast):
        divisor = divisor.operands[0]
    is_size = isinstance(divisor, n.IntrinsicCall) and divisor.intrinsic.op in _NEVER_ZERO
    is_positive = isinstance(divisor, n.Literal) and (divisor.value or 0) > 0
    return t.is_float(division.type) or is_size or is_positive


def is_harmless_step(expression: n.Expr | None) -> bool:
    """Whether this is a harmless assignment to a private variable."""
    if not isinstance(expression, n.Assign) or not isinstance(expression.operands[0], n.Ref):
        return False
    can_trap = expression.operator in ("/=", "%=") and not _cannot_trap(expression)
    return not can_trap and all(map(is_harmless, expression.operands))
