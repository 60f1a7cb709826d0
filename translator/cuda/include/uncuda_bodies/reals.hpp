// Floating-point intrinsics and functions, from those of the C library.
#pragma once

extern "C" inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
extern "C" inline void __sincosf(float x, float *sine, float *cosine) noexcept { *sine = sinf(x), *cosine = cosf(x); }
inline void sincos(float x, float *sine, float *cosine) { __sincosf(x, sine, cosine); }
inline float __fdividef(float x, float y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }
inline double fdivide(double x, double y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1.0f) : 0.0f; }

inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double(UNCUDA_TARGET::upsample(high, low)); }

namespace uncuda_device {

template <class Real> Real scaled_erfc(Real x) {
    if (x < 4) return std::exp(x * x) * std::erfc(x);
    Real fraction = x;
    for (int term = 40; term > 0; --term) fraction = x + Real(0.5) * term / fraction;
    return Real(0.564189583547756287) / fraction;
}
// Newton's method, for y between -0.5 and 0.5.
template <class Real> Real inverse_erf_near_zero(Real y) {
    Real x = y;
    for (int turn = 0; turn < 5; ++turn) x += (y - std::erf(x)) * std::exp(x * x) * Real(0.886226925452758014);
    return x;
}
// Solves erfc(x) = y by Newton's method on its logarithm, which converges from this start for all y up to 1.
template <class Real> Real inverse_erfc(Real y) {
    if (!(y > 0 && y < 2)) return y == 0 ? __builtin_inff() : y == 2 ? -__builtin_inff() : __builtin_nanf("");
    if (std::fabs(1 - y) < Real(0.5)) return inverse_erf_near_zero(1 - y);
    const Real tail = y > 1 ? 2 - y : y;
    Real x = std::sqrt(-std::log(tail));
    for (int turn = 0; turn < 8; ++turn) x += (std::log(scaled_erfc(x)) - x * x - std::log(tail)) * scaled_erfc(x) * Real(0.886226925452758014);
    return y > 1 ? -x : x;
}
template <class Real> Real inverse_erf(Real y) {
    return std::copysign(std::fabs(y) < Real(0.5) ? inverse_erf_near_zero(y) : inverse_erfc(1 - std::fabs(y)), y);
}
template <class Real> Real bessel_i(int order, Real x) {
    Real term = order ? x / 2 : 1, sum = 0;
    for (int k = 1; sum + term != sum && term == term; ++k) {
        sum += term;
        term *= x * x / (4 * k * (k + order));
    }
    return sum;
}
template <class Real> Real length(int count, const Real *values) {
    Real total = 0;
    for (int at = 0; at < count; ++at) total = std::hypot(total, values[at]);
    return total;
}

}  // namespace uncuda_device

#define UNCUDA_FUNCTIONS(Real, f)                                                                              \
    inline Real rcbrt##f(Real x) { return 1 / std::cbrt(x); }                                                  \
    inline Real erfinv##f(Real x) { return uncuda_device::inverse_erf(x); }                                        \
    inline Real erfcinv##f(Real x) { return uncuda_device::inverse_erfc(x); }                                      \
    inline Real erfcx##f(Real x) { return uncuda_device::scaled_erfc(x); }                                         \
    inline Real normcdf##f(Real x) { return std::erfc(x * Real(-0.707106781186547524)) / 2; }                  \
    inline Real normcdfinv##f(Real x) { return Real(-1.41421356237309505) * uncuda_device::inverse_erfc(2 * x); }  \
    inline Real cyl_bessel_i0##f(Real x) { return uncuda_device::bessel_i(0, x); }                                 \
    inline Real cyl_bessel_i1##f(Real x) { return uncuda_device::bessel_i(1, x); }                                 \
    inline void sincospi##f(Real x, Real *sine, Real *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
UNCUDA_FUNCTIONS(float, f) UNCUDA_FUNCTIONS(float, ) UNCUDA_FUNCTIONS(double, )

#define UNCUDA_NORMS(Real, f)                                                                                  \
    inline Real rhypot##f(Real x, Real y) { return 1 / std::hypot(x, y); }                                     \
    inline Real norm3d##f(Real x, Real y, Real z) { return std::hypot(std::hypot(x, y), z); }                  \
    inline Real norm4d##f(Real x, Real y, Real z, Real w) { return std::hypot(norm3d##f(x, y, z), w); }        \
    inline Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d##f(x, y, z); }                          \
    inline Real rnorm4d##f(Real x, Real y, Real z, Real w) { return 1 / norm4d##f(x, y, z, w); }               \
    inline Real norm##f(int count, const Real *values) { return uncuda_device::length(count, values); }            \
    inline Real rnorm##f(int count, const Real *values) { return 1 / uncuda_device::length(count, values); }
UNCUDA_NORMS(float, f) UNCUDA_NORMS(double, )
