// The intrinsics that name a rounding. A target's arithmetic rounds only to nearest, so each of these finds out on which
// side of that the exact result lies.
#pragma once

namespace uncuda_device {

enum Mode { rn, rz, ru, rd };

template <class Real> int sign(Real x) { return (x > 0) - (x < 0); }

// The sign of x * y + z - nearest, exactly. All are finite, and `nearest` is close to x * y + z.
template <class Real> int excess(Real x, Real y, Real z, Real nearest) {
    const int far = sizeof(Real) == 4 ? 52 : 110;  // A term with an exponent this much lower counts only by its sign.
    int of_x, of_y, of_z;
    x = std::frexp(x, &of_x), y = std::frexp(y, &of_y);
    const Real scaled_z = std::frexp(z, &of_z);
    const int scale = of_x + of_y;
    if (x == 0 || y == 0 || (z != 0 && of_z - scale > far)) return z != nearest ? sign(z - nearest) : sign(x * y);
    const Real high = std::fma(x, y, Real(0));
    Real terms[4] = {high, std::fma(x, y, -high), std::ldexp(scaled_z, max(of_z - scale, -far)), -std::ldexp(nearest, -scale)};
    // Sums with their errors leave terms that do not overlap, the greatest last.
    for (int next = 1; next < 4; ++next)
        for (int at = 0; at < next; ++at) {
            const Real sum = terms[next] + terms[at], taken = sum - terms[next];
            terms[at] = (terms[next] - (sum - taken)) + (terms[at] - taken);
            terms[next] = sum;
        }
    return sign(terms[3] != 0 ? terms[3] : terms[2] != 0 ? terms[2] : terms[1] != 0 ? terms[1] : terms[0]);
}

// `side` is the sign of the exact result minus the nearest.
template <Mode mode, class Real> Real directed(Real nearest, int side) {
    const bool is_wrong_way = mode == ru ? side > 0 : mode == rd ? side < 0 : side * sign(nearest) < 0;
    return is_wrong_way ? std::nextafter(nearest, Real(side * __builtin_inff())) : nearest;
}
template <Mode mode, class Real> Real fused(Real x, Real y, Real z) {
    const Real nearest = std::fma(x, y, z);
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) return nearest;
    const int side = std::isinf(nearest) ? -sign(nearest) : excess(x, y, z, nearest);
    // Rounded down, an exact zero is negative unless both terms are positive.
    return mode == rd && nearest == 0 && side == 0 ? -std::fma(-x, y, -z) : directed<mode>(nearest, side);
}
template <Mode mode, class Real> Real multiply(Real x, Real y) { return fused<mode>(x, y, mode == rd ? Real(0) : -Real(0)); }
template <Mode mode, class Real> Real divide(Real x, Real y) {
    const Real nearest = x / y;
    if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return nearest;
    return directed<mode>(nearest, std::isinf(nearest) ? -sign(nearest) : sign(y) * excess(-nearest, y, x, Real(0)));
}
template <Mode mode, class Real> Real root(Real x) {
    const Real nearest = std::sqrt(x);
    return std::isfinite(nearest) ? directed<mode>(nearest, excess(-nearest, nearest, x, Real(0))) : nearest;
}

}  // namespace uncuda_device

#define UNCUDA_NEAREST(prefix, Real)                                  \
    inline Real prefix##add_rn(Real x, Real y) { return x + y; }      \
    inline Real prefix##sub_rn(Real x, Real y) { return x - y; }      \
    inline Real prefix##mul_rn(Real x, Real y) { return x * y; }      \
    inline Real prefix##div_rn(Real x, Real y) { return x / y; }      \
    inline Real prefix##rcp_rn(Real x) { return 1 / x; }              \
    inline Real prefix##sqrt_rn(Real x) { return std::sqrt(x); }
UNCUDA_NEAREST(__f, float)
UNCUDA_NEAREST(__d, double)

#define UNCUDA_ARITHMETIC(mode, prefix, fma, Real)                                                             \
    inline Real prefix##add_##mode(Real x, Real y) { return uncuda_device::fused<uncuda_device::mode>(x, Real(1), y); }  \
    inline Real prefix##sub_##mode(Real x, Real y) { return uncuda_device::fused<uncuda_device::mode>(x, Real(1), -y); } \
    inline Real prefix##mul_##mode(Real x, Real y) { return uncuda_device::multiply<uncuda_device::mode>(x, y); }      \
    inline Real prefix##div_##mode(Real x, Real y) { return uncuda_device::divide<uncuda_device::mode>(x, y); }        \
    inline Real prefix##rcp_##mode(Real x) { return uncuda_device::divide<uncuda_device::mode>(Real(1), x); }          \
    inline Real prefix##sqrt_##mode(Real x) { return uncuda_device::root<uncuda_device::mode>(x); }                    \
    inline Real fma##_##mode(Real x, Real y, Real z) { return uncuda_device::fused<uncuda_device::mode>(x, y, z); }
#define UNCUDA_DIRECTED(mode)                    \
    UNCUDA_ARITHMETIC(mode, __f, __fmaf, float)  \
    UNCUDA_ARITHMETIC(mode, __d, __fma, double)  \
    inline float __fmaf_ieee_##mode(float x, float y, float z) { return __fmaf_##mode(x, y, z); }
UNCUDA_DIRECTED(rz) UNCUDA_DIRECTED(ru) UNCUDA_DIRECTED(rd)

// One step of Newton's method, with an exact residual, repairs the last bits of the target's.
inline float __frsqrt_rn(float x) {
    const float guess = rsqrtf(x), high = fmaf(x, guess, 0.0f), low = fmaf(x, guess, -high);
    return isfinite(guess) && guess != 0 ? fmaf(guess, 0.5f * fmaf(-low, guess, fmaf(-high, guess, 1.0f)), guess) : guess;
}

// If either type has 64 bits, a NaN gives just the top bit.
#define UNCUDA_WIDE(mode, cl_mode, Real, word, cl_word, Integer)                                             \
    namespace UNCUDA_TARGET { Integer convert_##cl_word##_sat_##cl_mode(Real); }                             \
    inline Integer __##Real##2##word##_##mode(Real x) {                                                      \
        return x != x ? (Integer)(1ull << (8 * sizeof(Integer) - 1)) : UNCUDA_TARGET::convert_##cl_word##_sat_##cl_mode(x); \
    }
#define UNCUDA_WIDE_CONVERSIONS(mode, cl_mode)                                                                                   \
    UNCUDA_WIDE(mode, cl_mode, float, ll, long, long long) UNCUDA_WIDE(mode, cl_mode, float, ull, ulong, unsigned long long)   \
    UNCUDA_WIDE(mode, cl_mode, double, ll, long, long long) UNCUDA_WIDE(mode, cl_mode, double, ull, ulong, unsigned long long) \
    UNCUDA_WIDE(mode, cl_mode, double, int, int, int) UNCUDA_WIDE(mode, cl_mode, double, uint, uint, unsigned)
UNCUDA_WIDE_CONVERSIONS(rn, rte) UNCUDA_WIDE_CONVERSIONS(rz, rtz) UNCUDA_WIDE_CONVERSIONS(ru, rtp) UNCUDA_WIDE_CONVERSIONS(rd, rtn)
