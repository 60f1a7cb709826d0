"""Compare results with NVIDIA's: bit for bit, but for what CUDA leaves open or only approximates."""

import math
import re
from typing import NamedTuple

from tests.conformance.operands import FORMATS, OPERANDS, to_value


class Tolerance(NamedTuple):
    ulps: int = 0
    absolute: float = 0
    least: float = 0
    greatest: float = math.inf
    """Operands outside these magnitudes are not judged, but for zeros. A NaN counts as infinite."""


_TINY = 1e-37
# The first pattern that matches a case's name applies. With any tolerance, the sign of a zero is free.
TOLERANCES = {
    r"f?(min|max)f?\(.*f(32|64)$|(min|max)(\.ftz)?\.f": Tolerance(),
    r"__hm(in|ax)2?_nan.*bf16": Tolerance(),  # For two zeros, NVIDIA's host code is at odds with its manual.
    r"__(sin|cos|sincos)f|(sin|cos)\.approx": Tolerance(2, 2e-6, greatest=4),
    r"ll?r(int|ound)": Tolerance(greatest=2.0**62),
    r"abs\(": Tolerance(greatest=2**31 - 1),
    r"__tanf": Tolerance(64, 2e-6, greatest=4),
    r"__(log\w*|tanh)f|(lg2|tanh)\.approx": Tolerance(128, 1e-6, _TINY),
    r"__(exp\w*|pow)f": Tolerance(256, _TINY, _TINY, 300),
    r"_*fdividef|\w+\.(approx|full)": Tolerance(2, _TINY, _TINY, 1e37),
    r"h2?tanh_approx": Tolerance(2, 1e-3),
    r"(h2?(rcp|sqrt|rsqrt|sin|cos|tanh|exp\d*|log\d*)|__h2?div)\(|a / b": Tolerance(1),
    r"(normcdf|erfc|erfcx|erf\w*inv|normcdfinv|[lt]gamma|pow)f?\(": Tolerance(128, _TINY, _TINY),
    r"(a?(sin|cos|tan)(h|pi|2)?|exp\w*|log(2|10|1p)?|r?cbrt|rsqrt|erf|r?hypot|r?norm3d)f?\(": Tolerance(
        8, _TINY
    ),
}


def _parts(kind, bits):
    """The type and the bits of each number in a value, which may be a pair."""
    if not kind.endswith("x2"):
        return [(kind, bits)]
    width = int(kind[:-2].lstrip("bf"))
    return [(kind[:-2], bits % 2**width), (kind[:-2], bits >> width)]


def _agree(kind, got, wanted, tolerance):
    if got == wanted or kind not in FORMATS:
        return got == wanted
    x, y = to_value(kind, got), to_value(kind, wanted)
    if math.isnan(x) or math.isnan(y):
        return math.isnan(x) and math.isnan(y)
    return tolerance is not None and (abs(got - wanted) <= tolerance.ulps or abs(x - y) <= tolerance.absolute)


def _values(kind, bits):
    return [to_value(*part) for part in _parts(kind, bits)]


def differences(cases, results, expected):
    """Describe the first wrong result of each case. None is a result that is not known."""
    found = []
    for case in cases:
        tolerance = next((t for pattern, t in TOLERANCES.items() if re.match(pattern, case.name)), None)
        for thread, (got, wanted) in enumerate(zip(results[case.name], expected[case.name], strict=True)):
            if got == wanted or None in (got, wanted):
                continue
            operands = [
                x for at, kind in enumerate(case.operands) for x in _values(kind, OPERANDS[kind][at][thread])
            ]
            sizes = (math.inf if math.isnan(x) else abs(x) for x in operands if x)
            if tolerance and any(size < tolerance.least or size > tolerance.greatest for size in sizes):
                continue
            parts = zip(_parts(case.result, got), _parts(case.result, wanted), strict=True)
            if not all(_agree(kind, x, y, tolerance) for (kind, x), (_, y) in parts):
                shown = _values(case.result, got), _values(case.result, wanted)
                found.append(f"{case.name} of {operands} gives {shown[0]}, not {shown[1]}")
                break
    return found
