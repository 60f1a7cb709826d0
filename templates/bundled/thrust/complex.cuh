// thrust::complex.
#pragma once
#include <uncuda/std/complex.hpp>

namespace thrust {
using uncuda::complexes::complex, uncuda::complexes::real, uncuda::complexes::imag, uncuda::complexes::abs;
using uncuda::complexes::arg, uncuda::complexes::norm, uncuda::complexes::conj, uncuda::complexes::polar;
using uncuda::complexes::exp, uncuda::complexes::log, uncuda::complexes::log10, uncuda::complexes::sqrt;
using uncuda::complexes::pow, uncuda::complexes::sin, uncuda::complexes::cos, uncuda::complexes::tan;
using uncuda::complexes::sinh, uncuda::complexes::cosh, uncuda::complexes::tanh;
}  // namespace thrust
