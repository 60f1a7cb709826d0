// The arithmetic that Triton lacks, and for which the shared bodies count on a built-in.
#pragma once

inline int __mulhi(int x, int y) { return int((long long)x * y >> 32); }
inline long long __mul64hi(long long x, long long y) { return __umul64hi(x, y) - (x < 0 ? y : 0ull) - (y < 0 ? x : 0ull); }
inline int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
inline int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

namespace uncuda_device {
template <class Real> Real fraction_of(Real x, Real *whole) {
    *whole = std::trunc(x);
    return std::copysign(std::isinf(x) ? Real(0) : x - *whole, x);
}
// Takes apart a number of `Bits`, which has `Digits` bits after the point.
template <class Bits, int Digits, class Real> Real mantissa_of(Real x, int *exponent) {
    const int bias = (1 << (8 * sizeof(Real) - Digits - 2)) - 2;
    const Bits field = Bits(2 * bias + 3) << Digits;
    *exponent = 0;
    if (x == 0 || !std::isfinite(x)) return x;
    Bits bits;
    __builtin_memcpy(&bits, &x, sizeof x);
    if (!(bits & field)) x *= Real(1ull << Digits), *exponent = -Digits;
    __builtin_memcpy(&bits, &x, sizeof x);
    *exponent += int((bits & field) >> Digits) - bias;
    bits = (bits & ~field) | Bits(bias) << Digits;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}
template <Mode mode, class Real, class Integer> Real from_integer(Integer x) {
    const Real nearest = Real(x), beyond = Real(Integer(-1) < 0 ? 1 : 2) * Real(1ull << (8 * sizeof x - 1));
    return directed<mode>(nearest, nearest >= beyond ? -1 : (x > Integer(nearest)) - (x < Integer(nearest)));
}
}  // namespace uncuda_device

// For the C library's functions with an output, by the type that they compute in.
namespace uncuda_library {
inline float modf_f32(float x, float *whole) { return uncuda_device::fraction_of(x, whole); }
inline double modf_f64(double x, double *whole) { return uncuda_device::fraction_of(x, whole); }
inline float frexp_f32(float x, int *exponent) { return uncuda_device::mantissa_of<unsigned, 23>(x, exponent); }
inline double frexp_f64(double x, int *exponent) { return uncuda_device::mantissa_of<unsigned long long, 52>(x, exponent); }
}  // namespace uncuda_library

#define UNCUDA_FROM(mode, word, Integer, Real) \
    inline Real __##word##2##Real##_##mode(Integer x) { return uncuda_device::from_integer<uncuda_device::mode, Real>(x); }
#define UNCUDA_DIRECTED_CONVERSIONS(mode)                                                                      \
    UNCUDA_FROM(mode, int, int, float) UNCUDA_FROM(mode, uint, unsigned, float)                                \
    UNCUDA_FROM(mode, ll, long long, float) UNCUDA_FROM(mode, ull, unsigned long long, float)                  \
    UNCUDA_FROM(mode, ll, long long, double) UNCUDA_FROM(mode, ull, unsigned long long, double)                \
    inline float __double2float_##mode(double x) { return uncuda_device::directed<uncuda_device::mode>(float(x), (x > float(x)) - (x < float(x))); }
UNCUDA_DIRECTED_CONVERSIONS(rz) UNCUDA_DIRECTED_CONVERSIONS(ru) UNCUDA_DIRECTED_CONVERSIONS(rd)
#undef UNCUDA_FROM
