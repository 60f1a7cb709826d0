// The floating-point functions that both fronts add to the C library. Fast variants are computed in full.
#pragma once
#include <math.h>

#include "numbers.hpp"
#include "qualifiers.hpp"

namespace uncuda_sim {

inline double sin_pi(double x) {
    double turn = ::remainder(x, 2.0);
    if (turn == 0 || ::fabs(turn) == 1) return ::copysign(0.0, x);
    return ::sin(M_PI * (::fabs(turn) > 0.5 ? ::copysign(1.0, turn) - turn : turn));
}
inline double cos_pi(double x) { return ::sin(M_PI * (0.5 - ::fabs(::remainder(x, 2.0)))); }

inline double inverse_erf(double y);

// Newton's method on log(erfc), which converges from this start over the whole range.
inline double inverse_erfc(long double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (::fabsl(1 - y) < 0.25) return inverse_erf(1 - y);
    if (y > 1) return -inverse_erfc(2 - y);
    long double x = ::sqrtl(-::logl(y));
    for (int round = 0; round < 12; ++round) x += ::logl(::erfcl(x) / y) * ::erfcl(x) * ::expl(x * x) / M_2_SQRTPI;
    return x;
}
inline double inverse_erf(double y) {
    if (!(::fabs(y) < 0.5)) return ::copysign(inverse_erfc(1.0L - ::fabs(y)), y);
    long double x = y;
    for (int round = 0; round < 6; ++round) x -= (::erfl(x) - y) * ::expl(x * x) / M_2_SQRTPI;
    return x;
}
inline double scaled_erfc(long double x) {
    if (x < 100) return ::expl(x * x) * ::erfcl(x);
    long double step = 1 / (2 * x * x);
    return (1 - step * (1 - 3 * step * (1 - 5 * step))) * M_2_SQRTPI / (2 * x);
}
inline double bessel_i(int order, double x) {
    double term = order ? x / 2 : 1, sum = term;
    for (int index = 1; ::fabs(term) > ::fabs(sum) * 1e-17; ++index)
        sum += term *= x * x / (4.0 * index * (index + order));
    return sum;
}
template <class Real> double euclidean_norm(int count, const Real *values) {
    double norm = 0;
    for (int index = 0; index < count; ++index) norm = ::hypot(norm, double(values[index]));
    return norm;
}

} // namespace uncuda_sim

// A HIP program may add host versions as templates, since HIP's own are for device code only.
#if UNCUDA_AMD
#define UNCUDA_MATH inline
#else
#define UNCUDA_MATH UNCUDA_YIELDING
#endif

#define UNCUDA_UNARY(name, result)                                                                          \
    UNCUDA_MATH double name(double x) noexcept { return result; }                                           \
    UNCUDA_MATH float name##f(float x) noexcept { return name(double(x)); }                                 \
    template <class Real, std::enable_if_t<std::is_same<Real, float>::value, int> = 0> float name(Real x) { \
        return name##f(x);                                                                                  \
    }
UNCUDA_UNARY(rsqrt, 1 / sqrt(x))
UNCUDA_UNARY(rcbrt, 1 / cbrt(x))
UNCUDA_UNARY(sinpi, uncuda_sim::sin_pi(x))
UNCUDA_UNARY(cospi, uncuda_sim::cos_pi(x))
UNCUDA_UNARY(erfinv, uncuda_sim::inverse_erf(x))
UNCUDA_UNARY(erfcinv, uncuda_sim::inverse_erfc(x))
UNCUDA_UNARY(erfcx, uncuda_sim::scaled_erfc(x))
UNCUDA_UNARY(normcdf, erfc(-x *M_SQRT1_2) / 2)
UNCUDA_UNARY(normcdfinv, -M_SQRT2 *uncuda_sim::inverse_erfc(2 * x))
UNCUDA_UNARY(cyl_bessel_i0, uncuda_sim::bessel_i(0, x))
UNCUDA_UNARY(cyl_bessel_i1, uncuda_sim::bessel_i(1, x))

#define UNCUDA_NORMS(Real, f)                                                                                         \
    UNCUDA_YIELDING Real rhypot##f(Real x, Real y) { return 1 / hypot(double(x), double(y)); }                        \
    UNCUDA_YIELDING Real norm3d##f(Real x, Real y, Real z) { return hypot(hypot(double(x), double(y)), double(z)); }  \
    UNCUDA_YIELDING Real norm4d##f(Real x, Real y, Real z, Real w) { return hypot(norm3d(x, y, z), double(w)); }      \
    UNCUDA_YIELDING Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d(x, y, z); }                           \
    UNCUDA_YIELDING Real rnorm4d##f(Real x, Real y, Real z, Real w) { return 1 / norm4d(x, y, z, w); }                \
    UNCUDA_YIELDING Real norm##f(int count, const Real *values) { return uncuda_sim::euclidean_norm(count, values); } \
    UNCUDA_YIELDING Real rnorm##f(int count, const Real *values) {                                                    \
        return 1 / uncuda_sim::euclidean_norm(count, values);                                                         \
    }                                                                                                                 \
    UNCUDA_MATH void sincospi##f(Real x, Real *sine, Real *cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); }
UNCUDA_NORMS(double, )
UNCUDA_NORMS(float, f)

UNCUDA_YIELDING void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
UNCUDA_YIELDING void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
UNCUDA_YIELDING float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __saturatef(float x) { return UNCUDA_AMD && x != x ? x : uncuda_sim::unit_interval(x); }

// glibc declares these names and does not define them.
#define UNCUDA_FAST(name) \
    extern "C" inline float __##name(float x) noexcept { return name(x); }
UNCUDA_FAST(sinf)
UNCUDA_FAST(cosf)
UNCUDA_FAST(tanf)
UNCUDA_FAST(expf)
UNCUDA_FAST(exp10f)
UNCUDA_FAST(logf)
UNCUDA_FAST(log2f)
UNCUDA_FAST(log10f)
extern "C" inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
extern "C" inline void __sincosf(float x, float *sine, float *cosine) noexcept { sincosf(x, sine, cosine); }

#define UNCUDA_ROUNDED(name, mode, Real, parameters, value, ...)                               \
    inline Real name parameters {                                                              \
        return uncuda_sim::rounded(                                                            \
            uncuda_sim::Rounding::mode, [] parameters -> Real { return value; }, __VA_ARGS__); \
    }
#define UNCUDA_ARITHMETIC(suffix, mode, Real, prefix, fused)                        \
    UNCUDA_ROUNDED(prefix##add_##suffix, mode, Real, (Real x, Real y), x + y, x, y) \
    UNCUDA_ROUNDED(prefix##sub_##suffix, mode, Real, (Real x, Real y), x - y, x, y) \
    UNCUDA_ROUNDED(prefix##mul_##suffix, mode, Real, (Real x, Real y), x *y, x, y)  \
    UNCUDA_ROUNDED(prefix##div_##suffix, mode, Real, (Real x, Real y), x / y, x, y) \
    UNCUDA_ROUNDED(prefix##rcp_##suffix, mode, Real, (Real x), 1 / x, x)            \
    UNCUDA_ROUNDED(prefix##sqrt_##suffix, mode, Real, (Real x), std::sqrt(x), x)    \
    UNCUDA_ROUNDED(__##fused##_##suffix, mode, Real, (Real x, Real y, Real z), fused(x, y, z), x, y, z)
UNCUDA_ARITHMETIC(rn, nearest, float, __f, fmaf)
UNCUDA_ARITHMETIC(rn, nearest, double, __d, fma)
#if !UNCUDA_AMD || defined(OCML_BASIC_ROUNDED_OPERATIONS)
UNCUDA_DIRECTED_ROUNDINGS(UNCUDA_ARITHMETIC, float, __f, fmaf)
UNCUDA_DIRECTED_ROUNDINGS(UNCUDA_ARITHMETIC, double, __d, fma)
#endif

#define UNCUDA_TO_INTEGER(suffix, mode, Real, name, Integer)                                           \
    inline Integer __##Real##2##name##_##suffix(Real x) {                                              \
        return uncuda_sim::to_integer<Integer>(uncuda_sim::Rounding::mode, x);                         \
    }
#define UNCUDA_TO_REAL(suffix, mode, Real, name, From)                        \
    inline Real __##name##2##Real##_##suffix(From x) {                        \
        return uncuda_sim::rounded_cast<Real>(uncuda_sim::Rounding::mode, x); \
    }
#define UNCUDA_CONVERSIONS(name, Integer)                      \
    UNCUDA_ROUNDINGS(UNCUDA_TO_INTEGER, float, name, Integer)  \
    UNCUDA_ROUNDINGS(UNCUDA_TO_INTEGER, double, name, Integer) \
    UNCUDA_ROUNDINGS(UNCUDA_TO_REAL, float, name, Integer)
UNCUDA_CONVERSIONS(int, int)
UNCUDA_CONVERSIONS(uint, unsigned)
UNCUDA_CONVERSIONS(ll, long long)
UNCUDA_CONVERSIONS(ull, unsigned long long)
UNCUDA_ROUNDINGS(UNCUDA_TO_REAL, double, ll, long long)
UNCUDA_ROUNDINGS(UNCUDA_TO_REAL, double, ull, unsigned long long)
UNCUDA_ROUNDINGS(UNCUDA_TO_REAL, float, double, double)
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }

inline int __float_as_int(float x) { return uncuda_sim::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return uncuda_sim::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return uncuda_sim::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return uncuda_sim::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return uncuda_sim::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return uncuda_sim::bit_cast<double>(x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double(uncuda_sim::Bits(high) << 32 | unsigned(low));
}
