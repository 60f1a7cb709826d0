"""The values that each case is computed on: every pair of a type's edge values, then others and seeded ones."""

import math
import random
import struct

import numpy as np

THREADS = 384
CXX_TYPES = {
    "bool": "bool",
    "s16": "short",
    "u16": "unsigned short",
    "s32": "int",
    "u32": "unsigned",
    "s64": "long long",
    "u64": "unsigned long long",
    "f32": "float",
    "f64": "double",
    "f32x2": "float2",
    "f16": "__half",
    "f16x2": "__half2",
    "bf16": "__nv_bfloat16",
    "bf16x2": "__nv_bfloat162",
    "count": "int",
}
# Bits of the exponent and of the fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}

_REALS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5, 3.0, 1 / 3, -0.1, math.inf, -math.inf, math.nan]
_MORE_REALS = [
    sign * value
    for value in (
        *(
            0.25,
            0.49999997,
            0.75,
            0.999,
            1.5,
            2.0,
            3.5,
            7.0,
            10.0,
            25.5,
            100.0,
            255.5,
            257.0,
            2049.0,
            32767.5,
        ),
        *(65504.0, 65519.0, 65520.0, 65536.0, 2.0**24 + 1, 2.0**31, 2.0**31 - 0.5, 2.0**32, 2.0**63, 2.0**64),
        *(1e-3, 6e-8, 2.0**-25, 1e-20, 1e30, 1 + 2.0**-11 + 2.0**-40, 1 + 2.0**-8 + 2.0**-40, 1e-40, 1e39),
    )
    for sign in (1, -1)
]


def to_bits(kind, value):
    if kind == "bf16":
        return to_bits("f32", value) >> 16
    with np.errstate(over="ignore"):
        return int.from_bytes(np.array(value).astype(f"float{kind[1:]}").tobytes(), "little")


def to_value(kind, bits):
    """Return the number that these bits stand for."""
    if kind == "bf16":
        return to_value("f32", bits << 16)
    if kind in FORMATS:
        code, size = {"f16": ("e", 2), "f32": ("f", 4), "f64": ("d", 8)}[kind]
        return struct.unpack(code, bits.to_bytes(8, "little")[:size])[0]
    width = 32 if kind in ("count", "bool") else int(kind[1:])
    return bits - (bits >> width - 1 << width) * (kind[0] in "sc")


def _real_values(kind, seeded):
    exponent, fraction = FORMATS[kind]
    largest, least_normal = (2**exponent - 1 << fraction) - 1, 1 << fraction
    edges = [to_bits(kind, value) for value in _REALS] + [largest, least_normal, 1]
    others = [to_bits(kind, value) for value in _MORE_REALS]
    return edges, others + [to_bits(kind, (seeded.random() - 0.5) * 8) for _ in range(60)]


def _integer_values(width, seeded):
    top = 1 << width - 1
    edges = [0, 1, 2, 7, 31, 32, 33, 255, -1, -2, top, top - 1, top + 1, 0x800000, 0x80FF7F01, 0x7FFF8000]
    ties = [(1 << high) + (1 << high - bits) + odd for high in (11, 24, 30, 53, 62) for bits in (8, 11, 24, 53) if bits <= high for odd in (-1, 0, 1)]  # fmt: skip
    others = [*ties, *(-tie for tie in ties[::3]), 63, 64, 65, 256, 65504, 65519, 65520]
    others += [seeded.getrandbits(width) for _ in range(128 - len(others))]
    return [[value % 2**width for value in values] for values in (edges, others)]


def _columns(kind):
    seeded = random.Random(kind)
    if kind.endswith("x2"):
        lows, width = _columns(kind[:-2]), int(kind[:-2].lstrip("bf"))
        return [[low[t] | low[(t * 37 + 16) % THREADS] << width for t in range(THREADS)] for low in lows]
    if kind == "count":
        return [[(t * step + t // 32) % 41 for t in range(THREADS)] for step in (1, 7, 11, 13)]
    edges, others = _real_values(kind, seeded) if kind in FORMATS else _integer_values(int(kind[1:]), seeded)

    def drawn(values, count):
        return [values[seeded.getrandbits(16) % len(values)] for _ in range(count)]

    first, second = (
        [a for a in edges for _ in edges] + others,
        edges * len(edges) + drawn(others, len(others)),
    )
    return [first, second, *(drawn(edges, 256) + drawn(others, len(others)) for _ in range(2))]


OPERANDS = {kind: _columns(kind) for kind in CXX_TYPES if kind != "bool"}
"""For each type, the bits of the first to fourth operand in each thread."""
