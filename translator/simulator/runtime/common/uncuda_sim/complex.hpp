// cuComplex.h and hip_complex.h. The including header defines UNCUDA_COMPLEX(before, after), which pastes
// its prefix into a name.
#pragma once
#include <math.h>

#include "qualifiers.hpp"
#include "vectors.hpp"

#define UNCUDA_COMPLEX_TYPE(Real, Word, f)                                                                       \
    typedef Real##2 UNCUDA_COMPLEX(, Word##Complex);                                                             \
    inline Real##2 UNCUDA_COMPLEX(make_, Word##Complex)(Real real, Real imaginary) { return {real, imaginary}; } \
    inline Real UNCUDA_COMPLEX(, Creal##f)(Real##2 z) { return z.x; }                                            \
    inline Real UNCUDA_COMPLEX(, Cimag##f)(Real##2 z) { return z.y; }                                            \
    inline Real UNCUDA_COMPLEX(, Cabs##f)(Real##2 z) { return hypot##f(z.x, z.y); }                              \
    inline Real##2 UNCUDA_COMPLEX(, Conj##f)(Real##2 z) { return {z.x, -z.y}; }                                  \
    inline Real##2 UNCUDA_COMPLEX(, Cadd##f)(Real##2 p, Real##2 q) { return {p.x + q.x, p.y + q.y}; }            \
    inline Real##2 UNCUDA_COMPLEX(, Csub##f)(Real##2 p, Real##2 q) { return {p.x - q.x, p.y - q.y}; }            \
    inline Real##2 UNCUDA_COMPLEX(, Cmul##f)(Real##2 p, Real##2 q) {                                             \
        return {p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x};                                                   \
    }                                                                                                            \
    inline Real##2 UNCUDA_COMPLEX(, Cfma##f)(Real##2 p, Real##2 q, Real##2 r) {                                  \
        return {p.x * q.x + r.x - p.y * q.y, q.x * p.y + r.y + p.x * q.y};                                       \
    }                                                                                                            \
    inline Real##2 UNCUDA_COMPLEX(, Cdiv##f)(Real##2 p, Real##2 q) {                                             \
        long double real = q.x, imaginary = q.y, norm = real * real + imaginary * imaginary;                     \
        return {Real((p.x * real + p.y * imaginary) / norm), Real((p.y * real - p.x * imaginary) / norm)};       \
    }
UNCUDA_COMPLEX_TYPE(float, Float, f)
UNCUDA_COMPLEX_TYPE(double, Double, )

typedef float2 UNCUDA_COMPLEX(, Complex);
inline float2 UNCUDA_COMPLEX(make_, Complex)(float real, float imaginary) { return {real, imaginary}; }
inline double2 UNCUDA_COMPLEX(, ComplexFloatToDouble)(float2 z) { return {z.x, z.y}; }
inline float2 UNCUDA_COMPLEX(, ComplexDoubleToFloat)(double2 z) { return {float(z.x), float(z.y)}; }
