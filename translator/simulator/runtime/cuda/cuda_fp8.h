// The 8-bit floating-point types, their vectors and conversions.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
#include "cuda_bf16.h"
#include "uncuda_sim/fp8.hpp"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define UNCUDA_TO_FP8(word, word2, One, Two, Widened)                                               \
    inline __nv_fp8_storage_t __nv_cvt_##word##_to_fp8(One value, __nv_saturation_t saturation,     \
                                                       __nv_fp8_interpretation_t kind) {            \
        return uncuda_sim::encode_fp8(Widened(value), kind, saturation);                            \
    }                                                                                               \
    inline __nv_fp8x2_storage_t __nv_cvt_##word2##_to_fp8x2(Two pair, __nv_saturation_t saturation, \
                                                            __nv_fp8_interpretation_t kind) {       \
        return __nv_cvt_##word##_to_fp8(One{pair.x}, saturation, kind) |                            \
               __nv_cvt_##word##_to_fp8(One{pair.y}, saturation, kind) << 8;                        \
    }
UNCUDA_TO_FP8(double, double2, double, double2, double)
UNCUDA_TO_FP8(float, float2, float, float2, float)
UNCUDA_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half)
UNCUDA_TO_FP8(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)

inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t kind) {
    return __half(uncuda_sim::decode_fp8(bits, kind));
}
inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits, __nv_fp8_interpretation_t kind) {
    return {__nv_cvt_fp8_to_halfraw(bits, kind).x, __nv_cvt_fp8_to_halfraw(bits >> 8, kind).x};
}

// The constructors saturate. `__x` has the first element in its lowest byte.
#define UNCUDA_FP8_TYPES(suffix, kind)                                                                 \
    struct __nv_fp8_##suffix {                                                                         \
        __nv_fp8_storage_t __x;                                                                        \
        __nv_fp8_##suffix() = default;                                                                 \
        template <class Number, std::enable_if_t<std::is_convertible<Number, double>::value, int> = 0> \
        explicit __nv_fp8_##suffix(Number value) : __x(uncuda_sim::encode_fp8(value, kind, true)) {}   \
        explicit operator float() const { return uncuda_sim::decode_fp8(__x, kind); }                  \
        explicit operator double() const { return float(*this); }                                      \
        explicit operator __half() const { return float(*this); }                                      \
        explicit operator __nv_bfloat16() const { return float(*this); }                               \
        explicit operator bool() const { return __x & 0x7f; }                                          \
        template <class Integer, std::enable_if_t<std::is_integral<Integer>::value, int> = 0>          \
        explicit operator Integer() const {                                                            \
            return uncuda_sim::to_integer<Integer>(uncuda_sim::Rounding::zero, float(*this));          \
        }                                                                                              \
    };                                                                                                 \
    struct __nv_fp8x2_##suffix {                                                                       \
        __nv_fp8x2_storage_t __x;                                                                      \
        __nv_fp8x2_##suffix() = default;                                                               \
        template <class Pair, class = decltype(Pair::y)>                                               \
        explicit __nv_fp8x2_##suffix(Pair pair)                                                        \
            : __x(__nv_fp8_##suffix(pair.x).__x | __nv_fp8_##suffix(pair.y).__x << 8) {}               \
        explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }            \
        explicit operator float2() const {                                                             \
            return {uncuda_sim::decode_fp8(__x, kind), uncuda_sim::decode_fp8(__x >> 8, kind)};        \
        }                                                                                              \
    };                                                                                                 \
    struct __nv_fp8x4_##suffix {                                                                       \
        __nv_fp8x4_storage_t __x;                                                                      \
        __nv_fp8x4_##suffix() = default;                                                               \
        template <class Pair>                                                                          \
        explicit __nv_fp8x4_##suffix(Pair low, Pair high)                                              \
            : __x(__nv_fp8x2_##suffix(low).__x | unsigned(__nv_fp8x2_##suffix(high).__x) << 16) {}     \
        template <class Four, class = decltype(Four::w)>                                               \
        explicit __nv_fp8x4_##suffix(Four four)                                                        \
            : __nv_fp8x4_##suffix(double2{four.x, four.y}, double2{four.z, four.w}) {}                 \
        explicit operator float4() const {                                                             \
            auto at = [&](int byte) { return uncuda_sim::decode_fp8(__x >> 8 * byte, kind); };         \
            return {at(0), at(1), at(2), at(3)};                                                       \
        }                                                                                              \
    };
UNCUDA_FP8_TYPES(e4m3, __NV_E4M3)
UNCUDA_FP8_TYPES(e5m2, __NV_E5M2)
#endif
