// The floating-point intrinsics and functions that OpenCL C lacks.
#pragma once

extern "C" inline float __powf(float x, float y) noexcept { return exp2f(y * log2f(x)); }
extern "C" inline void __sincosf(float x, float *sine, float *cosine) noexcept { *sine = sinf(x), *cosine = cosf(x); }
inline void sincos(float x, float *sine, float *cosine) { __sincosf(x, sine, cosine); }
inline float __fdividef(float x, float y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }
inline double fdivide(double x, double y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) { return __longlong_as_double(uncuda_opencl::upsample(high, low)); }

namespace uncuda_cl {

enum Mode { rn, rz, ru, rd };

// OpenCL rounds only to nearest. `error` has the sign of what that left out of the true result.
template <Mode mode, class Real> Real directed(Real nearest, Real error) {
    const Real infinity = __builtin_inff();
    if (error > 0 && (mode == ru || (mode == rz && nearest < 0))) return std::nextafter(nearest, infinity);
    if (error < 0 && (mode == rd || (mode == rz && nearest > 0))) return std::nextafter(nearest, -infinity);
    return nearest;
}
template <Mode mode, class Real> Real add(Real x, Real y) {
    const Real sum = x + y;
    if (mode == rn) return sum;
    const Real taken = sum - x, error = (x - (sum - taken)) + (y - taken);
    const bool overflows = std::isinf(sum) && std::isfinite(x) && std::isfinite(y);
    return mode == rd && sum == 0 ? -(-x - y) : directed<mode>(sum, overflows ? -sum : error);
}
template <Mode mode, class Real> Real multiply(Real x, Real y) {
    return mode == rn ? x * y : directed<mode>(x * y, std::fma(x, y, -(x * y)));
}
template <Mode mode, class Real> Real divide(Real x, Real y) {
    return mode == rn ? x / y : directed<mode>(x / y, std::copysign(Real(1), y) * std::fma(-(x / y), y, x));
}
template <Mode mode, class Real> Real root(Real x) {
    return mode == rn ? std::sqrt(x) : directed<mode>(std::sqrt(x), std::fma(-std::sqrt(x), std::sqrt(x), x));
}

// Solves erfc(x) = y by Newton's method on its logarithm, which converges from this start for all y up to 1.
template <class Real> Real inverse_erfc(Real y) {
    if (!(y > 0 && y < 2)) return y == 0 ? __builtin_inff() : y == 2 ? -__builtin_inff() : __builtin_nanf("");
    const Real tail = y > 1 ? 2 - y : y;
    Real x = std::sqrt(-std::log(tail));
    for (int turn = 0; turn < 8; ++turn) {
        const Real now = std::erfc(x);
        if (now > 0) x += std::log(now / tail) * std::exp(x * x + std::log(now)) * Real(0.886226925452758014);
        else x -= Real(0.25);
    }
    return y > 1 ? -x : x;
}
template <class Real> Real inverse_erf(Real y) {
    if (!(std::fabs(y) < Real(0.5))) return std::copysign(inverse_erfc(1 - std::fabs(y)), y);
    Real x = y;
    for (int turn = 0; turn < 5; ++turn) x += (y - std::erf(x)) * std::exp(x * x) * Real(0.886226925452758014);
    return x;
}
template <class Real> Real scaled_erfc(Real x) {
    if (x < 4) return std::exp(x * x) * std::erfc(x);
    Real fraction = x;
    for (int term = 40; term > 0; --term) fraction = x + Real(0.5) * term / fraction;
    return Real(0.564189583547756287) / fraction;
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

}  // namespace uncuda_cl

#define UNCUDA_ARITHMETIC(mode, prefix, Real)                                                                  \
    inline Real prefix##add_##mode(Real x, Real y) { return uncuda_cl::add<uncuda_cl::mode>(x, y); }           \
    inline Real prefix##sub_##mode(Real x, Real y) { return uncuda_cl::add<uncuda_cl::mode>(x, -y); }          \
    inline Real prefix##mul_##mode(Real x, Real y) { return uncuda_cl::multiply<uncuda_cl::mode>(x, y); }      \
    inline Real prefix##div_##mode(Real x, Real y) { return uncuda_cl::divide<uncuda_cl::mode>(x, y); }        \
    inline Real prefix##rcp_##mode(Real x) { return uncuda_cl::divide<uncuda_cl::mode>(Real(1), x); }          \
    inline Real prefix##sqrt_##mode(Real x) { return uncuda_cl::root<uncuda_cl::mode>(x); }
UNCUDA_EACH_ROUNDING(UNCUDA_ARITHMETIC, __f, float)
UNCUDA_EACH_ROUNDING(UNCUDA_ARITHMETIC, __d, double)

#define UNCUDA_FUNCTIONS(Real, f)                                                                              \
    inline Real rcbrt##f(Real x) { return 1 / std::cbrt(x); }                                                  \
    inline Real erfinv##f(Real x) { return uncuda_cl::inverse_erf(x); }                                        \
    inline Real erfcinv##f(Real x) { return uncuda_cl::inverse_erfc(x); }                                      \
    inline Real erfcx##f(Real x) { return uncuda_cl::scaled_erfc(x); }                                         \
    inline Real normcdf##f(Real x) { return std::erfc(x * Real(-0.707106781186547524)) / 2; }                  \
    inline Real normcdfinv##f(Real x) { return Real(-1.41421356237309505) * uncuda_cl::inverse_erfc(2 * x); }  \
    inline Real cyl_bessel_i0##f(Real x) { return uncuda_cl::bessel_i(0, x); }                                 \
    inline Real cyl_bessel_i1##f(Real x) { return uncuda_cl::bessel_i(1, x); }                                 \
    inline void sincospi##f(Real x, Real *sine, Real *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
UNCUDA_FUNCTIONS(float, f) UNCUDA_FUNCTIONS(float, ) UNCUDA_FUNCTIONS(double, )

#define UNCUDA_NORMS(Real, f)                                                                                  \
    inline Real rhypot##f(Real x, Real y) { return 1 / std::hypot(x, y); }                                     \
    inline Real norm3d##f(Real x, Real y, Real z) { return std::hypot(std::hypot(x, y), z); }                  \
    inline Real norm4d##f(Real x, Real y, Real z, Real w) { return std::hypot(norm3d##f(x, y, z), w); }        \
    inline Real rnorm3d##f(Real x, Real y, Real z) { return 1 / norm3d##f(x, y, z); }                          \
    inline Real rnorm4d##f(Real x, Real y, Real z, Real w) { return 1 / norm4d##f(x, y, z, w); }               \
    inline Real norm##f(int count, const Real *values) { return uncuda_cl::length(count, values); }            \
    inline Real rnorm##f(int count, const Real *values) { return 1 / uncuda_cl::length(count, values); }
UNCUDA_NORMS(float, f) UNCUDA_NORMS(double, )
