// Complex numbers. Each function rounds where CUDA's does, and computes in its operands' precision.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define UNCUDA_COMPLEX(Complex, Real, f)                                                                  \
    inline Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }                \
    inline Real cuCreal##f(Complex z) { return z.x; }                                                     \
    inline Real cuCimag##f(Complex z) { return z.y; }                                                     \
    inline Complex cuConj##f(Complex z) { return {z.x, -z.y}; }                                           \
    inline Complex cuCadd##f(Complex p, Complex q) { return {p.x + q.x, p.y + q.y}; }                     \
    inline Complex cuCsub##f(Complex p, Complex q) { return {p.x - q.x, p.y - q.y}; }                     \
    inline Complex cuCmul##f(Complex p, Complex q) { return {p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x}; } \
    inline Complex cuCfma##f(Complex p, Complex q, Complex r) {                                           \
        return {p.x * q.x + r.x - p.y * q.y, p.x * q.y + r.y + p.y * q.x};                                \
    }                                                                                                     \
    /* Division and the modulus scale first, so that the squares do not overflow. */                      \
    inline Complex cuCdiv##f(Complex p, Complex q) {                                                      \
        const Real scale = 1 / (fabs##f(q.x) + fabs##f(q.y));                                             \
        const Complex top = {p.x * scale, p.y * scale}, bottom = {q.x * scale, q.y * scale};              \
        const Real inverse_norm = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                        \
        return {(top.x * bottom.x + top.y * bottom.y) * inverse_norm,                                     \
                (top.y * bottom.x - top.x * bottom.y) * inverse_norm};                                    \
    }                                                                                                     \
    inline Real cuCabs##f(Complex z) {                                                                    \
        const Real x = fabs##f(z.x), y = fabs##f(z.y), larger = x > y ? x : y, smaller = x > y ? y : x;   \
        if (larger == 0 || __builtin_isinf(x) || __builtin_isinf(y)) return x + y;                        \
        const Real ratio = smaller / larger;                                                              \
        return larger * sqrt##f(1 + ratio * ratio);                                                       \
    }
UNCUDA_COMPLEX(cuFloatComplex, float, f)
UNCUDA_COMPLEX(cuDoubleComplex, double, )
#undef UNCUDA_COMPLEX

inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {float(z.x), float(z.y)}; }
#endif
