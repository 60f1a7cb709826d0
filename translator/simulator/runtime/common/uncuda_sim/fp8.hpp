// The 8-bit floating-point encodings: E4M3, which has no infinity, and E5M2.
#pragma once
#include "numbers.hpp"

namespace uncuda_sim {

inline unsigned char encode_fp8(double value, bool e5m2, bool saturating) {
    const int mantissa = e5m2 ? 2 : 3, least_exponent = e5m2 ? -14 : -6, largest = e5m2 ? 0x7b : 0x7e;
    if (value != value) return 0x7f;
    const int sign = __builtin_signbit(value) ? 0x80 : 0;
    const double magnitude = __builtin_fmin(__builtin_fabs(value), 0x1p20);
    int exponent = magnitude ? __builtin_ilogb(magnitude) : least_exponent;
    if (exponent < least_exponent) exponent = least_exponent;
    const int steps = int(__builtin_rint(__builtin_ldexp(magnitude, mantissa - exponent)));
    const int code = ((exponent - least_exponent) << mantissa) + steps;
    return sign | (code <= largest ? code : largest + !saturating);
}

inline float decode_fp8(unsigned char bits, bool e5m2) {
    if (e5m2) return decode<half_mantissa>(bits << 8);
    return (bits & 0x7f) == 0x7f ? __builtin_nanf("")
                                 : 256 * decode<half_mantissa>((bits & 0x80) << 8 | (bits & 0x7f) << 7);
}

} // namespace uncuda_sim
