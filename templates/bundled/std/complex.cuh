// The complex numbers of Thrust and libcu++.
#pragma once
#include <cmath>
#include <complex>
#include <ostream>
#include <type_traits>

namespace uncuda {
namespace complexes {

template <class Real>
class alignas(2 * sizeof(Real)) complex {
 public:
  typedef Real value_type;
  __host__ __device__ constexpr complex(Real re = Real(), Real im = Real()) : re_(re), im_(im) {}
  template <class Other>
  __host__ __device__ constexpr complex(const complex<Other> &other) : re_(Real(other.real())), im_(Real(other.imag())) {}
  template <class Other>
  complex(const std::complex<Other> &other) : re_(Real(other.real())), im_(Real(other.imag())) {}
  operator std::complex<Real>() const { return std::complex<Real>(re_, im_); }

  __host__ __device__ constexpr Real real() const { return re_; }
  __host__ __device__ constexpr Real imag() const { return im_; }
  __host__ __device__ constexpr void real(Real re) { re_ = re; }
  __host__ __device__ constexpr void imag(Real im) { im_ = im; }
  template <class Other> __host__ __device__ constexpr complex &operator+=(const Other &other) { return *this = *this + other; }
  template <class Other> __host__ __device__ constexpr complex &operator-=(const Other &other) { return *this = *this - other; }
  template <class Other> __host__ __device__ constexpr complex &operator*=(const Other &other) { return *this = *this * other; }
  template <class Other> __host__ __device__ constexpr complex &operator/=(const Other &other) { return *this = *this / other; }

 private:
  Real re_, im_;
};

// The result for two operands of which one may be a real number.
template <class Left, class Right>
using mixed = std::enable_if_t<std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>, complex<std::common_type_t<Left, Right>>>;

#define UNCUDA_OPERATOR(symbol, Result, of_both, of_left, of_right)                                                             \
  template <class Left, class Right, class Mixed = mixed<Left, Right>>                                                          \
  __host__ __device__ constexpr Result operator symbol(const complex<Left> &left, const complex<Right> &right) { return of_both; } \
  template <class Left, class Right, class Mixed = mixed<Left, Right>>                                                          \
  __host__ __device__ constexpr Result operator symbol(const complex<Left> &left, Right right) { return of_left; }              \
  template <class Left, class Right, class Mixed = mixed<Left, Right>>                                                          \
  __host__ __device__ constexpr Result operator symbol(Left left, const complex<Right> &right) { return of_right; }

// Scaled first, so that the square of the divisor does not overflow.
template <class Real>
__host__ __device__ constexpr complex<Real> quotient(const complex<Real> &left, const complex<Real> &right) {
  const Real scale = 1 / ((right.real() < 0 ? -right.real() : right.real()) + (right.imag() < 0 ? -right.imag() : right.imag()));
  const Real a = left.real() * scale, b = left.imag() * scale, c = right.real() * scale, d = right.imag() * scale;
  const Real inverse = 1 / (c * c + d * d);
  return complex<Real>((a * c + b * d) * inverse, (b * c - a * d) * inverse);
}

UNCUDA_OPERATOR(+, Mixed, Mixed(left.real() + right.real(), left.imag() + right.imag()), Mixed(left.real() + right, left.imag()),
                Mixed(left + right.real(), right.imag()))
UNCUDA_OPERATOR(-, Mixed, Mixed(left.real() - right.real(), left.imag() - right.imag()), Mixed(left.real() - right, left.imag()),
                Mixed(left - right.real(), -right.imag()))
UNCUDA_OPERATOR(*, Mixed,
                Mixed(left.real() * right.real() - left.imag() * right.imag(), left.real() * right.imag() + left.imag() * right.real()),
                Mixed(left.real() * right, left.imag() * right), Mixed(left * right.real(), left * right.imag()))
UNCUDA_OPERATOR(/, Mixed, complexes::quotient(Mixed(left), Mixed(right)), Mixed(left.real() / right, left.imag() / right),
                complexes::quotient(Mixed(left), Mixed(right)))
UNCUDA_OPERATOR(==, bool, left.real() == right.real() && left.imag() == right.imag(), left == Mixed(right), Mixed(left) == right)
UNCUDA_OPERATOR(!=, bool, !(left == right), !(left == right), !(left == right))
#undef UNCUDA_OPERATOR

template <class Character, class Traits, class Real>
std::basic_ostream<Character, Traits> &operator<<(std::basic_ostream<Character, Traits> &stream, const complex<Real> &z) {
  return stream << '(' << z.real() << ',' << z.imag() << ')';
}

template <class Real>
__host__ __device__ Real real(const complex<Real> &z) { return z.real(); }
template <class Real>
__host__ __device__ Real imag(const complex<Real> &z) { return z.imag(); }
template <class Real>
__host__ __device__ Real abs(const complex<Real> &z) { return std::hypot(z.real(), z.imag()); }
template <class Real>
__host__ __device__ Real arg(const complex<Real> &z) { return std::atan2(z.imag(), z.real()); }
template <class Real>
__host__ __device__ Real norm(const complex<Real> &z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class Real>
__host__ __device__ complex<Real> operator+(const complex<Real> &z) { return z; }
template <class Real>
__host__ __device__ complex<Real> operator-(const complex<Real> &z) { return complex<Real>(-z.real(), -z.imag()); }
template <class Real>
__host__ __device__ complex<Real> conj(const complex<Real> &z) { return complex<Real>(z.real(), -z.imag()); }

template <class Radius, class Angle = Radius>
__host__ __device__ mixed<Radius, Angle> polar(Radius radius, Angle angle = 0) {
  return mixed<Radius, Angle>(radius * std::cos(angle), angle == 0 ? angle : radius * std::sin(angle));
}
template <class Real>
__host__ __device__ complex<Real> exp(const complex<Real> &z) { return complexes::polar(std::exp(z.real()), z.imag()); }
template <class Real>
__host__ __device__ complex<Real> log(const complex<Real> &z) { return complex<Real>(std::log(complexes::abs(z)), complexes::arg(z)); }
template <class Real>
__host__ __device__ complex<Real> log10(const complex<Real> &z) { return complexes::log(z) / Real(2.30258509299404568402); }
template <class Real>
__host__ __device__ complex<Real> sqrt(const complex<Real> &z) {
  const Real large = std::sqrt((complexes::abs(z) + std::fabs(z.real())) / 2), small = large == 0 ? 0 : std::fabs(z.imag()) / (2 * large);
  return complex<Real>(z.real() < 0 ? small : large, std::copysign(z.real() < 0 ? large : small, z.imag()));
}
template <class Real>
__host__ __device__ complex<Real> sinh(const complex<Real> &z) { return complex<Real>(std::sinh(z.real()) * std::cos(z.imag()), std::cosh(z.real()) * std::sin(z.imag())); }
template <class Real>
__host__ __device__ complex<Real> cosh(const complex<Real> &z) { return complex<Real>(std::cosh(z.real()) * std::cos(z.imag()), std::sinh(z.real()) * std::sin(z.imag())); }
template <class Real>
__host__ __device__ complex<Real> tanh(const complex<Real> &z) {
  const Real x = std::tanh(z.real()), y = std::tan(z.imag());
  return complex<Real>(x, y) / complex<Real>(1, x * y);
}
template <class Real>
__host__ __device__ complex<Real> sin(const complex<Real> &z) { return complex<Real>(std::sin(z.real()) * std::cosh(z.imag()), std::cos(z.real()) * std::sinh(z.imag())); }
template <class Real>
__host__ __device__ complex<Real> cos(const complex<Real> &z) { return complexes::cosh(complex<Real>(-z.imag(), z.real())); }
template <class Real>
__host__ __device__ complex<Real> tan(const complex<Real> &z) {
  const complex<Real> turned = complexes::tanh(complex<Real>(-z.imag(), z.real()));
  return complex<Real>(turned.imag(), -turned.real());
}

template <class Left, class Right>
__host__ __device__ mixed<Left, Right> pow(const complex<Left> &base, const complex<Right> &power) {
  return complexes::exp(complexes::log(mixed<Left, Right>(base)) * power);
}
template <class Left, class Right>
__host__ __device__ mixed<Left, Right> pow(const complex<Left> &base, Right power) { return complexes::exp(complexes::log(mixed<Left, Right>(base)) * power); }
template <class Left, class Right>
__host__ __device__ mixed<Left, Right> pow(Left base, const complex<Right> &power) { return complexes::exp(complexes::log(mixed<Left, Right>(base)) * power); }

}  // namespace complexes
}  // namespace uncuda
