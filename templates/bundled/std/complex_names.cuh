// cuda::std::complex. Its functions join the standard's on real numbers.
#pragma once
#include <uncuda/std/complex.hpp>
#include <uncuda/std/utilities.hpp>

namespace cuda {
namespace std {
using uncuda::complexes::complex, uncuda::complexes::real, uncuda::complexes::imag, uncuda::complexes::abs;
using uncuda::complexes::arg, uncuda::complexes::norm, uncuda::complexes::conj, uncuda::complexes::polar;
using uncuda::complexes::exp, uncuda::complexes::log, uncuda::complexes::log10, uncuda::complexes::sqrt;
using uncuda::complexes::pow, uncuda::complexes::sin, uncuda::complexes::cos, uncuda::complexes::tan;
using uncuda::complexes::sinh, uncuda::complexes::cosh, uncuda::complexes::tanh;
using ::std::abs, ::std::exp, ::std::log, ::std::log10;
using ::std::sqrt, ::std::pow, ::std::sin, ::std::cos;
using ::std::tan, ::std::sinh, ::std::cosh, ::std::tanh;
}  // namespace std
}  // namespace cuda
