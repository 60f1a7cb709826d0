// The 8-bit floats E4M3 and E5M2, alone and packed, and their conversions. A raw half or bfloat16 is the number itself here.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include <uncuda/small_floats.hpp>

namespace uncuda {
namespace fp8 {

typedef unsigned char storage_t;
typedef unsigned short storage2_t;
typedef unsigned storage4_t;
enum saturation_t { no_saturation, saturate_to_finite };
enum interpretation_t { as_e4m3, as_e5m2 };

namespace detail {

// Returns a float that rounds to 8 bits as the number does: an inexact one has its last bit set.
template <class Number>
__host__ __device__ float sticky(Number number) { return float(number); }
__host__ __device__ inline float sticky(double number) {
  float nearest = float(number);
  unsigned bits;
  __builtin_memcpy(&bits, &nearest, 4);
  if (nearest != number && number == number && bits % 2 == 0) bits += (number < 0 ? nearest < number : nearest > number) ? -1 : 1;
  __builtin_memcpy(&nearest, &bits, 4);
  return nearest;
}

__host__ __device__ inline float value_of(unsigned code, interpretation_t kind) {
  return kind == as_e4m3 ? small_floats::e4m3::value(code) : small_floats::e5m2::value(code);
}

// Toward zero, and within the type's range.
template <class Integer>
__host__ __device__ Integer to_integer(float value) {
  const Integer highest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + std::is_signed<Integer>::value)), lowest = Integer(~highest);
  if (value != value) return Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0);
  return value >= float(highest) ? highest : value <= float(lowest) ? lowest : Integer(value);
}

}  // namespace detail

template <class Number>
__host__ __device__ storage_t encode(Number number, saturation_t saturation, interpretation_t kind) {
  const float value = detail::sticky(number);
  const bool saturates = saturation == saturate_to_finite;
  return storage_t(kind == as_e4m3 ? small_floats::e4m3::code(value, saturates) : small_floats::e5m2::code(value, saturates));
}
template <class Pair>
__host__ __device__ storage2_t encode2(Pair pair, saturation_t saturation, interpretation_t kind) {
  return storage2_t(fp8::encode(pair.x, saturation, kind) | fp8::encode(pair.y, saturation, kind) << 8);
}
__host__ __device__ inline storage2_t encode2(__half2 pair, saturation_t saturation, interpretation_t kind) {
  return fp8::encode2(__half22float2(pair), saturation, kind);
}
__host__ __device__ inline storage2_t encode2(__nv_bfloat162 pair, saturation_t saturation, interpretation_t kind) {
  return fp8::encode2(__bfloat1622float2(pair), saturation, kind);
}
__host__ __device__ inline storage_t from_float(float value, saturation_t saturation, interpretation_t kind) { return fp8::encode(value, saturation, kind); }
__host__ __device__ inline storage_t from_double(double value, saturation_t saturation, interpretation_t kind) { return fp8::encode(value, saturation, kind); }
__host__ __device__ inline storage_t from_half(__half value, saturation_t saturation, interpretation_t kind) { return fp8::encode(value, saturation, kind); }
__host__ __device__ inline storage_t from_bfloat16(__nv_bfloat16 value, saturation_t saturation, interpretation_t kind) {
  return fp8::encode(value, saturation, kind);
}
__host__ __device__ inline __half to_half(storage_t code, interpretation_t kind) { return __float2half(detail::value_of(code, kind)); }
__host__ __device__ inline __half2 to_half2(storage2_t codes, interpretation_t kind) {
  return __floats2half2_rn(detail::value_of(codes, kind), detail::value_of(codes >> 8, kind));
}

template <interpretation_t Kind>
struct one {
  storage_t __x;
  one() = default;
  template <class Number, class = decltype(float(std::declval<Number>()))>
  __host__ __device__ explicit one(Number number) : __x(fp8::encode(number, saturate_to_finite, Kind)) {}
  __host__ __device__ explicit operator float() const { return detail::value_of(__x, Kind); }
  __host__ __device__ explicit operator double() const { return detail::value_of(__x, Kind); }
  __host__ __device__ explicit operator __half() const { return fp8::to_half(__x, Kind); }
  __host__ __device__ explicit operator __nv_bfloat16() const { return __float2bfloat16(detail::value_of(__x, Kind)); }
  __host__ __device__ explicit operator bool() const { return (__x & 0x7f) != 0; }
  template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>
  __host__ __device__ explicit operator Integer() const { return detail::to_integer<Integer>(detail::value_of(__x, Kind)); }
};

template <interpretation_t Kind>
struct two {
  storage2_t __x;
  two() = default;
  __host__ __device__ explicit two(float2 pair) : __x(fp8::encode2(pair, saturate_to_finite, Kind)) {}
  __host__ __device__ explicit two(double2 pair) : __x(fp8::encode2(pair, saturate_to_finite, Kind)) {}
  __host__ __device__ explicit two(__half2 pair) : __x(fp8::encode2(pair, saturate_to_finite, Kind)) {}
  __host__ __device__ explicit two(__nv_bfloat162 pair) : __x(fp8::encode2(pair, saturate_to_finite, Kind)) {}
  __host__ __device__ explicit operator __half2() const { return fp8::to_half2(__x, Kind); }
  __host__ __device__ explicit operator float2() const { return make_float2(detail::value_of(__x, Kind), detail::value_of(__x >> 8, Kind)); }
};

template <interpretation_t Kind>
struct four {
  storage4_t __x;
  four() = default;
  template <class Pair>
  __host__ __device__ explicit four(Pair low, Pair high) : __x(two<Kind>(low).__x | storage4_t(two<Kind>(high).__x) << 16) {}
  __host__ __device__ explicit four(float4 all) : four(make_float2(all.x, all.y), make_float2(all.z, all.w)) {}
  __host__ __device__ explicit four(double4 all) : four(make_double2(all.x, all.y), make_double2(all.z, all.w)) {}
  __host__ __device__ explicit operator float4() const {
    return make_float4(detail::value_of(__x, Kind), detail::value_of(__x >> 8, Kind), detail::value_of(__x >> 16, Kind), detail::value_of(__x >> 24, Kind));
  }
};

typedef one<as_e4m3> e4m3;
typedef one<as_e5m2> e5m2;
typedef two<as_e4m3> e4m3x2;
typedef two<as_e5m2> e5m2x2;
typedef four<as_e4m3> e4m3x4;
typedef four<as_e5m2> e5m2x4;

}  // namespace fp8
}  // namespace uncuda
