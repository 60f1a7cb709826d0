"""How Triton spells CUDA's operations. Any other needs a body in C++, or is refused.

A name that starts with `_` is a function of `templates/triton/support/device.py`.
"""

from collections.abc import Mapping

from translator.cuda.intrinsics import Op, Rounding

NAMESPACE = "uncuda_triton::"
"""The bodies in C++ declare there the further functions that they call."""

_IN_TRITON = "exp exp2 log log2 sin cos erf floor ceil fma".split()
_IN_LIBDEVICE = (
    "acos acosh asin asinh atan atan2 atanh copysign cosh erfc expm1 fmod hypot ldexp lgamma log10 log1p nextafter "
    "pow rint sinh tan tanh trunc"
).split()
_WRITTEN_OUT = "cbrt cospi exp10 fdim isfinite isinf islessgreater isnan round signbit sinpi".split()
DOUBLE_MATH: Mapping[str, str] = {
    **{name: f"tl.{name}" for name in _IN_TRITON},
    **{name: f"libdevice.{name}" for name in _IN_LIBDEVICE},
    **{name: f"_{name}" for name in _WRITTEN_OUT},
    **{"fabs": "tl.abs", "fmax": "tl.maximum", "fmin": "tl.minimum", "sqrt": "tl.sqrt", "rsqrt": "_rsqrt"},
}
FLOAT_MATH: Mapping[str, str] = {**DOUBLE_MATH, "sqrt": "tl.sqrt_rn", "rsqrt": "tl.rsqrt"}
TESTS = frozenset({"_isnan", "_isinf", "_isfinite", "_islessgreater", "_signbit"})
ROUNDINGS = {
    Rounding.NEAREST: "libdevice.rint",
    Rounding.ZERO: "",
    Rounding.UP: "tl.ceil",
    Rounding.DOWN: "tl.floor",
}

ATOMICS: Mapping[Op, str] = {
    Op.ATOMIC_ADD: "tl.atomic_add",
    Op.ATOMIC_SUBTRACT: "tl.atomic_add",
    Op.ATOMIC_MIN: "tl.atomic_min",
    Op.ATOMIC_MAX: "tl.atomic_max",
    Op.ATOMIC_AND: "tl.atomic_and",
    Op.ATOMIC_OR: "tl.atomic_or",
    Op.ATOMIC_XOR: "tl.atomic_xor",
    Op.ATOMIC_EXCHANGE: "tl.atomic_xchg",
    Op.ATOMIC_COMPARE_EXCHANGE: "_atomic_cas",
}
SHUFFLES: Mapping[Op, str] = {
    Op.SHUFFLE: "_shuffle",
    Op.SHUFFLE_UP: "_shuffle_up",
    Op.SHUFFLE_DOWN: "_shuffle_down",
    Op.SHUFFLE_XOR: "_shuffle_xor",
    Op.READ_LANE: "_shuffle",
    Op.READ_THREAD: "_read_thread",
}
BARRIERS = frozenset({Op.BARRIER, Op.WARP_BARRIER, Op.GROUP_BARRIER})
OTHERS: Mapping[Op, str] = {
    Op.THREAD_INDEX: "tl.arange",
    Op.BLOCK_INDEX: "tl.program_id",
    Op.BLOCK_SIZE: "tl.constexpr",
    Op.GRID_SIZE: "tl.num_programs",
    Op.BARRIER_COUNT: "_barrier_count",
    Op.FENCE: "_fence",
    Op.BALLOT: "_ballot",
    Op.POPULATION_COUNT: "_popcount",
    Op.LEADING_ZEROS: "_leading_zeros",
    Op.MULTIPLY_HIGH: "tl.umulhi",
    Op.MIN: "tl.minimum",
    Op.MAX: "tl.maximum",
    Op.ABSOLUTE: "tl.abs",
    Op.FUSED_MULTIPLY_ADD: "tl.fma",
    Op.LOAD: "tl.load",
    Op.LOAD_UNCACHED: "tl.load",
    Op.STORE: "tl.store",
    Op.STORE_UNCACHED: "tl.store",
    **dict.fromkeys((Op.TRAP, Op.BREAKPOINT, Op.FAIL), "tl.device_assert"),
}
SPELLINGS: Mapping[Op, str] = {**ATOMICS, **SHUFFLES, **dict.fromkeys(BARRIERS, "tl.debug_barrier"), **OTHERS}

_NO_IMAGES = "Triton has no textures or surfaces. Pass a tensor, and index it."
REFUSED: Mapping[Op, str] = {
    Op.PRINT: "Triton cannot format text. Store the values in a tensor, and print that.",
    Op.CLOCK: "Triton has no clock on every GPU. Time the kernel with triton.testing.do_bench.",
    Op.GRID_BARRIER: "Triton cannot make programs wait for each other. Split the kernel in two here.",
    Op.NAMED_BARRIER: "Triton has only the barrier of a whole block. Use __syncthreads().",
    **dict.fromkeys((Op.TEXTURE_READ, Op.SURFACE_READ, Op.SURFACE_WRITE), _NO_IMAGES),
}
