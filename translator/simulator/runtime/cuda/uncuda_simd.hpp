// CUDA's SIMD-within-a-register intrinsics and dot products.
#pragma once
#include "uncuda_sim/numbers.hpp"
#include "uncuda_sim/vectors.hpp"

namespace uncuda_sim {
// Combines the parts of two words one by one, and either packs the results or adds them up.
template <class Part, bool Summed, class Combine> unsigned each_part(unsigned left, unsigned right, Combine combine) {
    unsigned result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
        int value = combine(Part(left >> shift), Part(right >> shift));
        result += Summed ? value : unsigned(std::make_unsigned_t<Part>(value)) << shift;
    }
    return result;
}
} // namespace uncuda_sim

#define UNCUDA_SIMD_OF(name, Type, summed, value, ...)                                               \
    template <int = 0> unsigned name(unsigned left, __VA_ARGS__) {                                   \
        using Part = Type;                                                                           \
        return uncuda_sim::each_part<Part, summed>(left, right, [](int x, int y) { return value; }); \
    }
#define UNCUDA_SIMD_WIDTHS(name, sign, summed, value, ...)               \
    UNCUDA_SIMD_OF(__v##name##2, sign short, summed, value, __VA_ARGS__) \
    UNCUDA_SIMD_OF(__v##name##4, sign char, summed, value, __VA_ARGS__)
#define UNCUDA_SIMD(name, sign, value) UNCUDA_SIMD_WIDTHS(name, sign, false, value, unsigned right)
#define UNCUDA_SIMD_UNARY(name, value) UNCUDA_SIMD_WIDTHS(name, signed, false, value, unsigned right = 0)
#define UNCUDA_SIMD_SIGNS(name, value)  \
    UNCUDA_SIMD(name##s, signed, value) \
    UNCUDA_SIMD(name##u, unsigned, value)
#define UNCUDA_SIMD_ORDER(name, op)         \
    UNCUDA_SIMD_SIGNS(cmp##name, -(x op y)) \
    UNCUDA_SIMD_SIGNS(set##name, x op y)

UNCUDA_SIMD_UNARY(abs, x < 0 ? -x : x)
UNCUDA_SIMD_UNARY(absss, uncuda_sim::saturate<Part>(x < 0 ? -x : x))
UNCUDA_SIMD_UNARY(neg, -x)
UNCUDA_SIMD_UNARY(negss, uncuda_sim::saturate<Part>(-x))
UNCUDA_SIMD(add, signed, x + y)
UNCUDA_SIMD(sub, signed, x - y)
UNCUDA_SIMD(addss, signed, uncuda_sim::saturate<Part>(x + y))
UNCUDA_SIMD(addus, unsigned, uncuda_sim::saturate<Part>(x + y))
UNCUDA_SIMD(subss, signed, uncuda_sim::saturate<Part>(x - y))
UNCUDA_SIMD(subus, unsigned, uncuda_sim::saturate<Part>(x - y))
UNCUDA_SIMD(haddu, unsigned, (x + y) >> 1)
UNCUDA_SIMD_SIGNS(avg, (x + y + (x + y >= 0)) >> 1)
UNCUDA_SIMD_SIGNS(absdiff, x < y ? y - x : x - y)
UNCUDA_SIMD_SIGNS(min, x < y ? x : y)
UNCUDA_SIMD_SIGNS(max, x > y ? x : y)
UNCUDA_SIMD_WIDTHS(sads, signed, true, x < y ? y - x : x - y, unsigned right)
UNCUDA_SIMD_WIDTHS(sadu, unsigned, true, x < y ? y - x : x - y, unsigned right)
UNCUDA_SIMD(cmpeq, signed, -(x == y))
UNCUDA_SIMD(cmpne, signed, -(x != y))
UNCUDA_SIMD(seteq, signed, x == y)
UNCUDA_SIMD(setne, signed, x != y)
UNCUDA_SIMD_ORDER(lt, <)
UNCUDA_SIMD_ORDER(le, <=)
UNCUDA_SIMD_ORDER(gt, >)
UNCUDA_SIMD_ORDER(ge, >=)

#define UNCUDA_DOT_PRODUCT(name, width, first, Word, Left, Right)                              \
    inline Word name(Word left, Word right, Word sum) {                                        \
        return sum + uncuda_sim::dot_product<width>(left, right, first);                       \
    }                                                                                          \
    inline Word name(Left left, Right right, Word sum) {                                       \
        return name(uncuda_sim::bit_cast<Word>(left), uncuda_sim::bit_cast<Word>(right), sum); \
    }
UNCUDA_DOT_PRODUCT(__dp4a, 8, 0, int, char4, char4)
UNCUDA_DOT_PRODUCT(__dp4a, 8, 0, unsigned, uchar4, uchar4)
UNCUDA_DOT_PRODUCT(__dp2a_lo, 16, 0, int, short2, char4)
UNCUDA_DOT_PRODUCT(__dp2a_lo, 16, 0, unsigned, ushort2, uchar4)
UNCUDA_DOT_PRODUCT(__dp2a_hi, 16, 2, int, short2, char4)
UNCUDA_DOT_PRODUCT(__dp2a_hi, 16, 2, unsigned, ushort2, uchar4)
