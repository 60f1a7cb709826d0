"""How OpenCL C spells the operations that it has. Any other needs a body in `include/`, or is refused."""

from collections.abc import Mapping
from typing import NamedTuple

from translator.cuda.intrinsics import Op, Rounding, Trait
from translator.targets.opencl import fences
from translator.targets.opencl.printing.literals import TYPE_NAMES
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t


class Builtin(NamedTuple):
    name: str
    """With the fields of `_fields`. It is the whole call if it ends in a parenthesis."""
    needs_cast: bool = False
    """Whether its result has another type than in CUDA."""


BUILTINS: Mapping[Op, Builtin] = {
    Op.THREAD_INDEX: Builtin("get_local_id", needs_cast=True),
    Op.BLOCK_INDEX: Builtin("get_group_id", needs_cast=True),
    Op.BLOCK_SIZE: Builtin("get_local_size", needs_cast=True),
    Op.GRID_SIZE: Builtin("get_num_groups", needs_cast=True),
    Op.BARRIER: Builtin(f"barrier({fences.BOTH_MEMORIES})"),
    Op.GROUP_BARRIER: Builtin(f"barrier({fences.BOTH_MEMORIES})"),
    Op.FENCE: Builtin("{fence}"),
    Op.ATOMIC_ADD: Builtin("{atomic}_add"),
    Op.ATOMIC_SUBTRACT: Builtin("{atomic}_sub"),
    Op.ATOMIC_MIN: Builtin("{atomic}_min"),
    Op.ATOMIC_MAX: Builtin("{atomic}_max"),
    Op.ATOMIC_AND: Builtin("{atomic}_and"),
    Op.ATOMIC_OR: Builtin("{atomic}_or"),
    Op.ATOMIC_XOR: Builtin("{atomic}_xor"),
    Op.ATOMIC_EXCHANGE: Builtin("{atomic}_xchg"),
    Op.ATOMIC_COMPARE_EXCHANGE: Builtin("{atomic}_cmpxchg"),
    Op.POPULATION_COUNT: Builtin("popcount", needs_cast=True),
    Op.LEADING_ZEROS: Builtin("clz"),
    Op.MULTIPLY_HIGH: Builtin("mul_hi"),
    Op.AVERAGE: Builtin("hadd"),
    Op.AVERAGE_UP: Builtin("rhadd"),
    Op.MIN: Builtin("{f}min"),
    Op.MAX: Builtin("{f}max"),
    Op.ABSOLUTE: Builtin("abs", needs_cast=True),
    Op.MATH: Builtin("{name}"),
    Op.MATH_WITH_OUTPUT: Builtin("{name}"),
    Op.FAST_MATH: Builtin("{slow_name}"),  # OpenCL's native_ functions promise no accuracy at all.
    Op.RECIPROCAL_SQUARE_ROOT: Builtin("rsqrt"),
    Op.FUSED_MULTIPLY_ADD: Builtin("fma"),
    Op.CONVERT: Builtin("convert_{type}{saturated}{rounding}"),
    Op.BIT_CAST: Builtin("as_{type}"),
    Op.PRINT: Builtin("printf"),
}

NAMESPACE = "uncuda_opencl::"
"""The bodies in `include/` declare there, under their own names, the further built-ins that they call."""
LOCAL_BARRIER, IS_ACTIVE = f"{NAMESPACE}local_barrier", f"{NAMESPACE}is_active"
"""The second stands for the caller's mask, until the convergence pass puts that in."""
_BARRIERS = {
    LOCAL_BARRIER: "barrier(CLK_LOCAL_MEM_FENCE)",
    f"{NAMESPACE}warp_barrier": f"sub_group_barrier({fences.BOTH_MEMORIES})",
}
_ROUNDINGS = {Rounding.NEAREST: "_rte", Rounding.ZERO: "_rtz", Rounding.UP: "_rtp", Rounding.DOWN: "_rtn"}


def traits_of_external(call: n.ExternalCall) -> Trait:
    takes_pointer = any(isinstance(operand.type, t.Pointer) for operand in call.operands)
    special = dict.fromkeys(_BARRIERS, Trait.EFFECT | Trait.COLLECTIVE) | {IS_ACTIVE: Trait.VARIES}
    return special.get(call.name, call.traits if takes_pointer else Trait.NONE)


def builtin_for(call: n.IntrinsicCall | n.ExternalCall) -> Builtin:
    """Return the spelling of a call that legalization has left in the IR."""
    if isinstance(call, n.ExternalCall):
        return Builtin(_BARRIERS.get(call.name) or call.name.removeprefix(NAMESPACE))
    builtin = BUILTINS[call.intrinsic.op]
    narrows = call.intrinsic.op is Op.LEADING_ZEROS and call.operands[0].type != call.type
    return Builtin(builtin.name.format_map(_fields(call)), builtin.needs_cast or narrows)


def _fields(call: n.IntrinsicCall) -> dict[str, str]:
    result, intrinsic = call.type, call.intrinsic
    is_exact = result == t.DOUBLE and all(operand.type in (t.INT, t.UINT) for operand in call.operands)
    return {
        "name": intrinsic.name,
        "slow_name": intrinsic.name.removeprefix("__").removesuffix("f"),
        "type": TYPE_NAMES.get(result, ""),
        "atomic": "atom" if t.size_of(result) == t.LONG.size else "atomic",
        "f": "f" * t.is_float(result),
        "fence": fences.CALLS.get(intrinsic.scope, ""),
        "saturated": "" if t.is_float(result) else "_sat",
        "rounding": _ROUNDINGS[intrinsic.rounding] if intrinsic.rounding and not is_exact else "",
    }
