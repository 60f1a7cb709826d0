// Rounding, saturation and the 16-bit floating-point encodings.
#pragma once
#include <fenv.h>

#include <type_traits>

#include "core.hpp"

namespace uncuda_sim {

enum class Rounding { nearest = FE_TONEAREST, zero = FE_TOWARDZERO, down = FE_DOWNWARD, up = FE_UPWARD };

// Applies ROW to each suffix of a CUDA intrinsic and its mode.
#define UNCUDA_DIRECTED_ROUNDINGS(ROW, ...) \
    ROW(rz, zero, __VA_ARGS__)              \
    ROW(rd, down, __VA_ARGS__)              \
    ROW(ru, up, __VA_ARGS__)
#define UNCUDA_ROUNDINGS(ROW, ...) \
    ROW(rn, nearest, __VA_ARGS__)  \
    UNCUDA_DIRECTED_ROUNDINGS(ROW, __VA_ARGS__)

// Takes the low bytes if the sizes differ, or fills up with zeros.
template <class To, class From> UNCUDA_INLINE To bit_cast(const From &from) {
    To to{};
    __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// Keeps the compiler from folding a value, or moving its computation across a change of rounding mode.
template <class Value> UNCUDA_INLINE Value opaque(Value value) {
    asm volatile("" : "+m"(value) : : "memory");
    return value;
}

template <class Operation, class... Operands> auto rounded(Rounding mode, Operation operation, Operands... operands) {
    if (mode == Rounding::nearest) return operation(operands...);
    fesetround(int(mode));
    auto result = opaque(operation(opaque(operands)...));
    fesetround(FE_TONEAREST);
    return result;
}

template <class To, class From> To rounded_cast(Rounding mode, From value) {
    // long double holds every source exactly, so there is one rounding.
    return rounded(
        mode, [](long double exact) { return To(exact); }, value);
}

inline double whole_number(Rounding mode, double value) {
    return mode == Rounding::nearest ? __builtin_rint(value)
           : mode == Rounding::zero  ? __builtin_trunc(value)
           : mode == Rounding::down  ? __builtin_floor(value)
                                     : __builtin_ceil(value);
}

template <class Integer> constexpr Integer highest() {
    return Integer(~0ull >> (64 - 8 * sizeof(Integer) + std::is_signed<Integer>::value));
}
template <class Integer> constexpr Integer lowest() { return std::is_signed<Integer>::value ? ~highest<Integer>() : 0; }

template <class Integer, class Value> Integer saturate(Value value) {
    if (value != value) return 0;
    return value <= Value(lowest<Integer>())    ? lowest<Integer>()
           : value >= Value(highest<Integer>()) ? highest<Integer>()
                                                : Integer(value);
}

// A NaN gives 0, unless either type has 64 bits: then NVIDIA's GPUs give just the top bit.
template <class Integer, class Real> Integer to_integer(Rounding mode, Real value) {
    if (value != value && (sizeof(Integer) == 8 || sizeof(Real) == 8)) return Integer(1ull << (8 * sizeof(Integer) - 1));
    return saturate<Integer>(whole_number(mode, value));
}

template <class Value> Value unit_interval(Value value) { return value > 1 ? Value(1) : value > 0 ? value : Value(0); }

constexpr int half_mantissa = 10, bfloat16_mantissa = 7;

template <int Mantissa> unsigned short encode(double value, Rounding mode = Rounding::nearest) {
    constexpr int bias = (1 << (14 - Mantissa)) - 1, infinity = 0x7fff >> Mantissa << Mantissa;
    Bits bits = bit_cast<Bits>(value), sign = bits >> 48 & 0x8000;
    if (value != value) return 0x7fff;
    if (value == 0 || __builtin_isinf(value)) return sign | (value == 0 ? 0 : infinity);
    int exponent = int(bits >> 52 & 0x7ff) - 1023 + bias, dropped = 52 - Mantissa;
    if (exponent < 1) dropped = exponent < -20 ? 63 : dropped + 1 - exponent, exponent = 1;
    if (dropped > 63) dropped = 63;
    Bits significand = (bits & ~0ull >> 12) | 1ull << 52, kept = significand >> dropped;
    Bits rest = significand - (kept << dropped), tie = 1ull << (dropped - 1);
    bool outwards = mode == (sign ? Rounding::down : Rounding::up);
    kept += mode == Rounding::nearest ? rest > tie || (rest == tie && kept & 1) : rest && outwards;
    Bits magnitude = (Bits(exponent - 1) << Mantissa) + kept;
    return sign | (magnitude < infinity ? magnitude : mode == Rounding::nearest || outwards ? infinity : infinity - 1);
}

// A double for any number, which rounds to 16 bits as that does: of a wide integer, the lowest bits become one.
template <class Number> double sticky_double(Number value) {
    if constexpr (std::is_integral<Number>::value && sizeof(Number) == 8)
        if (double(value) > 0x1p52 || double(value) < -0x1p52) return (value & ~Number(4095)) | Number(value & 4095 ? 2048 : 0);
    return double(value);
}

// A sum that rounds to 16 bits as the exact one does: it is odd whenever it lies between two doubles.
inline double sticky_sum(double x, double y) {
    const double sum = x + y, lost = __builtin_fabs(x) > __builtin_fabs(y) ? y - (sum - x) : x - (sum - y);
    return (lost < 0 || lost > 0) && !(bit_cast<Bits>(sum) & 1) ? __builtin_nextafter(sum, lost * __builtin_inf()) : sum;
}

template <int Mantissa> float decode(unsigned short bits) {
    if (Mantissa == bfloat16_mantissa) return bit_cast<float>(unsigned(bits) << 16);
    unsigned shifted = (bits & 0x7fffu) << 13;
    float magnitude = (bits & 0x7c00) == 0x7c00 ? bit_cast<float>(shifted | 0x7f800000)
                      : bits & 0x7c00           ? bit_cast<float>(shifted + (112u << 23))
                                                : (bits & 0x3ff) * 0x1p-24f;
    return bits & 0x8000 ? -magnitude : magnitude;
}

// The lanes of `packed`, each `Width` bits wide, times the bytes of `bytes` from `first` on.
template <int Width, class Left, class Right> int dot_product(Left packed, Right bytes, int first) {
    int sum = 0;
    for (int index = 0; index < 32 / Width; ++index)
        sum += int(Left(unsigned(packed) << (32 - Width * (index + 1))) >> (32 - Width)) *
               int(Right(unsigned(bytes) << (24 - 8 * (first + index))) >> 24);
    return sum;
}

} // namespace uncuda_sim
