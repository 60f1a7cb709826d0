"""Ask OpenCL for a thread's index in the grid, which a driver knows more about than it does of the sum.

blockIdx.x * blockDim.x + threadIdx.x   ->   (uint)get_global_id(0)
"""

from translator.cuda.intrinsics import Op, Trait
from translator.targets.opencl.builtins import NAMESPACE
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t


def as_global_id(part: n.Expr) -> n.Expr:
    """Return any other expression as it is."""
    if not _is_operation(part, "+"):
        return part
    for product, thread in (part.operands, reversed(part.operands)):
        if _is_operation(product, "*") and (axis := _axis(thread, Op.THREAD_INDEX)) is not None:
            for block, size in (product.operands, reversed(product.operands)):
                if _axis(block, Op.BLOCK_INDEX) == _axis(size, Op.BLOCK_SIZE) == axis:
                    call = n.ExternalCall(t.ULONG, thread.operands, f"{NAMESPACE}get_global_id", Trait.VARIES)
                    return n.Cast(t.UINT, [call])
    return part


def _is_operation(part: n.Expr, operator: str) -> bool:
    return isinstance(part, n.Operation) and part.operator == operator and len(part.operands) == 2


def _axis(part: n.Expr, op: Op) -> float | None:
    axis = part.operands[0] if isinstance(part, n.IntrinsicCall) and part.intrinsic.op is op else None
    return axis.value if isinstance(axis, n.Literal) else None
