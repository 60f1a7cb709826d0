"""The intrinsics on packed bytes and halves, as OpenCL C's vector built-ins or as a GPU's own instruction."""

from collections.abc import Iterator

from translator.rewrite.support import AMD_HAS_DOT4

_ARITHMETIC = {
    "add": ("u", "{} + {}"),
    "sub": ("u", "{} - {}"),
    "addss": ("", "add_sat({}, {})"),
    "addus": ("u", "add_sat({}, {})"),
    "subss": ("", "sub_sat({}, {})"),
    "subus": ("u", "sub_sat({}, {})"),
    "avgu": ("u", "rhadd({}, {})"),
    "haddu": ("u", "hadd({}, {})"),
    "absdiffs": ("", "abs_diff({}, {})"),
    "absdiffu": ("u", "abs_diff({}, {})"),
    "maxs": ("", "max({}, {})"),
    "maxu": ("u", "max({}, {})"),
    "mins": ("", "min({}, {})"),
    "minu": ("u", "min({}, {})"),
}
"""The prefix of the parts' type, and the value."""
_ORDERS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_COMPARISONS = {"eq": "==", "ne": "!="} | {name + sign: op for name, op in _ORDERS.items() for sign in "su"}
_DOT_PRODUCT = """\
{word} {name}({word} a, {word} b, {word} sum) {{
#if defined(cl_khr_integer_dot_product) && defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
  return (uint)sum + dot_4x8packed_{sign}{sign}_{word}(a, b);
#elif defined(__GFX11__) || defined(__GFX12__)
  return {newer};
#elif {gpus}
  return __builtin_amdgcn_{sign}dot4(a, b, sum, false);
#else
  const int4 products = convert_int4(as_{byte}4(a)) * convert_int4(as_{byte}4(b));
  return (uint)sum + products.x + products.y + products.z + products.w;
#endif
}}
"""
_BYTE_PERMUTE = """\
uint UNCUDA_BYTE_PERM(uint low, uint high, uint selectors) {
#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
  __asm__("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(selectors & 0x7777));
  return low;
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_perm(high, low, __builtin_amdgcn_perm(selectors >> 4, selectors, 0x05010400) & 0x07070707);
#else
  uint result = 0;
  for (int shift = 0; shift < 32; shift += 8, selectors >>= 4)
    result |= (uint)(upsample(high, low) >> 8 * (selectors & 7) & 255) << shift;
  return result;
#endif
}
"""
_HALVES = """\
// Define UNCUDA_FP16 where cl_khr_fp16 rounds to nearest, fma too, and keeps subnormals. Without it, halves are computed as float.
#if UNCUDA_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
"""


def _half_macros() -> Iterator[tuple[str, str]]:
    for head, value in {
        "BITS(x)": "as_ushort((half)(x))",
        "VALUE(bits)": "(float)as_half(bits)",
        "FMA(a, b, c)": "as_ushort(fma(as_half(a), as_half(b), as_half(c)))",
        "FMA2(a, b, c)": "as_uint(fma(as_half2(a), as_half2(b), as_half2(c)))",
    }.items():
        yield f"UNCUDA_HALF_{head.partition('(')[0]}", f"#define UNCUDA_HALF_{head} {value}\n"


def _vector_macros() -> Iterator[tuple[str, str]]:
    for count, part, ones in ((2, "short", "0x00010001u"), (4, "char", "0x01010101u")):
        rows = [(name, sign, f"as_uint({value})") for name, (sign, value) in _ARITHMETIC.items()]
        for name, op in _COMPARISONS.items():
            sign, mask = "u" * name.endswith("u"), f"as_uint({{}} {op} {{}})"
            rows += [(f"cmp{name}", sign, mask), (f"set{name}", sign, f"({mask} & {ones})")]
        for name, sign, value in rows:
            macro, operands = f"UNCUDA_V{name.upper()}{count}", (f"as_{sign}{part}{count}({x})" for x in "ab")
            yield macro, f"#define {macro}(a, b) {value.format(*operands)}\n"


DEFINITIONS = {
    **dict(_vector_macros()),
    **dict(_half_macros()),
    "UNCUDA_FP16": _HALVES,
    "UNCUDA_BYTE_PERM": _BYTE_PERMUTE,
    **{
        name: _DOT_PRODUCT.format(name=name, word=word, byte=byte, sign=sign, newer=newer, gpus=AMD_HAS_DOT4)
        for name, word, byte, sign, newer in (
            (
                "UNCUDA_SIGNED_DP4A",
                "int",
                "char",
                "s",
                "__builtin_amdgcn_sudot4(true, a, true, b, sum, false)",
            ),
            ("UNCUDA_DP4A", "uint", "uchar", "u", "__builtin_amdgcn_udot4(a, b, sum, false)"),
        )
    },
}
