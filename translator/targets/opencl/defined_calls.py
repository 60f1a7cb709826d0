"""The intrinsics that the kernels' file defines at its head, so that the device's compiler picks the fastest form.

__vsubss4(x, y)   ->   UNCUDA_VSUBSS4(x, y), which is as_uint(sub_sat(as_char4(x), as_char4(y)))
"""

import re

from translator.targets.opencl import packed
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_ON_GPUS = "defined(__NV_CL_C_VERSION) || defined(__NVPTX__) || defined(__AMDGCN__)"
"""Where native functions are the instructions that CUDA's and HIP's intrinsics use."""
_OR_IF_ASKED = f"{_ON_GPUS} || defined(UNCUDA_FAST_MATH)"
# From exp2 and log2, as CUDA builds them. Intel's CPU driver is a hundred times less exact in native_exp and native_sin.
_FAST_MATH = {
    "EXPF(x)": (_OR_IF_ASKED, "native_exp2((x) * M_LOG2E_F)", "exp(x)"),
    "EXP10F(x)": (_OR_IF_ASKED, "native_exp2((x) * 3.32192809f)", "exp10(x)"),
    "LOGF(x)": (_OR_IF_ASKED, "(native_log2(x) * M_LN2_F)", "log(x)"),
    "LOG2F(x)": (_OR_IF_ASKED, "native_log2(x)", "log2(x)"),
    "LOG10F(x)": (_OR_IF_ASKED, "(native_log2(x) * 0.301029996f)", "log10(x)"),
    "POWF(x, y)": (_OR_IF_ASKED, "native_exp2((y) * native_log2(x))", "exp2((y) * log2(x))"),
    "SINF(x)": (_ON_GPUS, "native_sin(x)", "sin(x)"),
    "COSF(x)": (_ON_GPUS, "native_cos(x)", "cos(x)"),
}
_GUESS = """\
// Starts a loop around a compare-and-swap. A stale value only costs a turn, but a race detector reports the read.
#if UNCUDA_NO_RACES
#define UNCUDA_GUESS(word) 0
#else
#define UNCUDA_GUESS(word) *(word)
#endif
"""
_DEFINITIONS = packed.DEFINITIONS | {"UNCUDA_GUESS": _GUESS}
_DEFINITIONS |= {
    f"UNCUDA_{head.partition('(')[0]}": (
        f"#if {condition}\n#define UNCUDA_{head} {native}\n#else\n#define UNCUDA_{head} {exact}\n#endif\n"
    )
    for head, (condition, native, exact) in _FAST_MATH.items()
}
_WORDS = {t.INT: "int", t.UINT: "uint", t.LONG: "long", t.ULONG: "ulong"}
_USED = re.compile(r"UNCUDA_(?<!\wUNCUDA_)\w+")  # A leading `\b` would make the search slow.


def name_for(call: n.IntrinsicCall) -> str | None:
    """Return what the kernels' file calls an intrinsic, if it is defined here for these operands."""
    name = f"UNCUDA_{'SIGNED_' * (call.type == t.INT)}{call.intrinsic.name.removeprefix('__').upper()}"
    takes_numbers = all(isinstance(operand.type, t.Scalar) for operand in call.operands)
    return name if takes_numbers and name in _DEFINITIONS else None


def shift_name(operator: str, type_: t.Type) -> str:
    """Return the function for a shift that moves all bits out from the full width on. OpenCL's own count wraps."""
    assert isinstance(type_, t.Scalar)
    return f"UNCUDA_{'SHL' if operator == '<<' else 'SHR'}_{_WORDS[type_].upper()}"


def _shift(operator: str, type_: t.Scalar) -> str:
    word, bits = _WORDS[type_], 8 * type_.size
    keeps_sign = operator == ">>" and not type_.is_unsigned
    value = f"x >> min(n, {bits - 1}u)" if keeps_sign else f"n < {bits} ? x {operator} n : 0"
    return f"{word} {shift_name(operator, type_)}({word} x, uint n) {{ return {value}; }}\n"


_DEFINITIONS |= {shift_name(way, word): _shift(way, word) for way in ("<<", ">>") for word in _WORDS}


def definitions_for(code: str) -> str:
    return "".join(_DEFINITIONS.get(name, "") for name in sorted(set(_USED.findall(code))))
