// What the PTX instructions of lowering/ptx_instructions.py are made of.
#pragma once
#include "uncuda_intrinsics.hpp"
#include "uncuda_simd.hpp"

namespace uncuda_sim::ptx {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = unsigned long long;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = long long;
using f32 = float;
using f64 = double;
using uncuda_sim::Bits, uncuda_sim::Rounding, uncuda_sim::lane_id, uncuda_sim::rounded, uncuda_sim::unit_interval;

template <int Mantissa> struct Narrow {
    u16 bits;
    Narrow() = default;
    Narrow(double value, Rounding mode = Rounding::nearest) : bits(encode<Mantissa>(value, mode)) {}
    operator double() const { return decode<Mantissa>(bits); }
};
using f16 = Narrow<half_mantissa>;
using bf16 = Narrow<bfloat16_mantissa>;

// The two results of `setp p|q` or `shfl d|p`.
template <class First> struct Pair {
    First first;
    bool second;
    operator First() const { return first; }
};
template <class First> bool second_result(Pair<First> pair) { return pair.second; }

// Signed values are extended, since a register may be wider than the instruction's type.
template <class Value> Bits bits_of(Value value) {
    if constexpr (std::is_integral<Value>::value) return value;
    else return bit_cast<Bits>(value);
}
template <class Value> Value as(Bits bits) { return bit_cast<Value>(bits); }

template <class Register, class Value> Bits operand(Value value) {
    if constexpr (std::is_floating_point<Register>::value && std::is_arithmetic<Value>::value)
        return bits_of(Register(value));
    else return bits_of(value);
}
template <class Register, class Target> void write_back(Target &target, Bits bits) {
    using Value = std::remove_cv_t<Target>;
    if constexpr (std::is_same<Value, bool>::value) target = as<Register>(bits) != 0;
    else target = as<Value>(bits);
}

template <class Whole, class... Parts> Whole pack(Parts... parts) {
    constexpr unsigned width = 8 * sizeof(Whole) / sizeof...(Parts);
    Bits all = 0, index = 0;
    ((all |= (parts & ~0ull >> (64 - width)) << width * index++), ...);
    return as<Whole>(all);
}
template <class Whole> Bits unpack(Bits all, unsigned index, unsigned parts) {
    unsigned width = 8 * sizeof(Whole) / parts;
    return all >> width * index & ~0ull >> (64 - width);
}

inline char *generic_pointer(Bits address) { return reinterpret_cast<char *>(address); }
inline char *shared_pointer(Bits offset) { return static_cast<char *>(__cvta_shared_to_generic(offset)); }
template <class Value> Value load(const char *address) {
    asm volatile("" ::: "memory");
    return *reinterpret_cast<const Value *>(address);
}
template <class Value> void store(char *address, Value value) { *reinterpret_cast<Value *>(address) = value; }

template <class Integer> __int128 wide(Integer value) { return value; }
template <class Integer> Integer clamp_to(__int128 value) { return saturate<Integer>(value); }
template <class Integer> constexpr int top_bit() { return 8 * sizeof(Integer) - 1; }
template <class Integer> Integer high_product(Integer x, Integer y) {
    return (unsigned __int128)wide(x) * (unsigned __int128)wide(y) >> (top_bit<Integer>() + 1);
}
template <class Integer> s64 product24(Integer x, Integer y) {
    return s64(Integer(u32(x) << 8) >> 8) * (Integer(u32(y) << 8) >> 8);
}

template <class Integer> Integer add_with_carry(Integer x, Integer y, bool carry_in, bool carry_out) {
    using Unsigned = std::make_unsigned_t<Integer>;
    __int128 sum = wide(Unsigned(x)) + Unsigned(y) + (carry_in && lane.carry);
    if (carry_out) lane.carry = sum > highest<Unsigned>();
    return sum;
}
template <class Integer> Integer subtract_with_borrow(Integer x, Integer y, bool borrow_in, bool borrow_out) {
    using Unsigned = std::make_unsigned_t<Integer>;
    __int128 difference = wide(Unsigned(x)) - Unsigned(y) - (borrow_in && !lane.carry);
    if (borrow_out) lane.carry = difference >= 0; // The one flag is set when nothing is borrowed.
    return difference;
}

template <class Value> Value complement(Value value) { return std::is_same<Value, bool>::value ? !value : ~value; }
template <class Value> Value magnitude(Value value) { return value < 0 ? Value(-value) : Value(value + Value(0)); }
template <class Value> Value truth() { return std::is_integral<Value>::value ? Value(-1) : Value(1); }
template <class Value> Value fused(Value x, Value y, Value z) {
    if constexpr (std::is_floating_point<Value>::value) return std::fma(x, y, z);
    else return x * y + z;
}
template <class Value> Value flush_to_zero(Value value) {
    if constexpr (std::is_same<Value, float>::value) return std::fpclassify(value) == FP_SUBNORMAL ? value * 0 : value;
    else return value;
}

template <class Integer> u32 summed_distances(Integer x, Integer y) {
    return std::is_signed<Integer>::value ? __vsads4(x, y) : __vsadu4(x, y);
}

inline u32 truth_table(u32 x, u32 y, u32 z, u32 table) {
    u32 result = 0;
    for (int row = 0; row < 8; ++row)
        if (table >> row & 1) result |= (row & 4 ? x : ~x) & (row & 2 ? y : ~y) & (row & 1 ? z : ~z);
    return result;
}

// The highest bit that differs from the sign, or -1.
template <class Integer> int find_top_bit(Integer value) { return 63 - __clzll(value < 0 ? ~value : value); }

// The 32-bit instructions read the low byte of a field's start and length; nvcc's code for 64 bits reads all.
template <class Integer> int field_bound(u32 bound) { return sizeof(Integer) == 8 && bound > 255 ? 255 : bound & 255; }
template <class Integer> Integer extract_field(Integer value, int start, int length) {
    constexpr int top = top_bit<Integer>();
    bool sign = std::is_signed<Integer>::value && length && value >> min(start + length - 1, top) & 1;
    Bits field = 0;
    for (int bit = 0; bit <= top; ++bit)
        field |= Bits(bit < length && start + bit <= top ? value >> (start + bit) & 1 : sign) << bit;
    return field;
}
template <class Integer> Integer insert_field(Integer field, Integer into, int start, int length) {
    if (start > top_bit<Integer>()) return into;
    Bits mask = (length < 64 ? (1ull << length) - 1 : ~0ull) << start;
    return (into & ~mask) | (Bits(field) << start & mask);
}

// A selector's top bit fills the byte with its sign.
inline u32 permute(u32 low, u32 high, u32 selectors) {
    u32 bytes = __byte_perm(low, high, selectors);
    for (int byte = 0; byte < 4; ++byte)
        if (selectors >> 4 * byte & 8) bytes = insert_field<u32>(bytes >> 8 * byte & 128 ? 255 : 0, bytes, 8 * byte, 8);
    return bytes;
}

template <class To, class From> To convert(From value, Rounding mode, bool whole, bool saturating) {
    if constexpr (std::is_integral<To>::value && std::is_integral<From>::value)
        return saturating ? clamp_to<To>(value) : To(value);
    else if constexpr (std::is_integral<To>::value) return to_integer<To>(mode, value);
    else if (whole) return To(whole_number(mode, value));
    else if constexpr (std::is_floating_point<To>::value) return rounded_cast<To>(mode, +value);
    else return To(value, mode);
}

enum class ShuffleMode { up, down, bfly, idx };
inline Pair<u32> shuffle(ShuffleMode mode, u32 value, u32 argument, u32 limits, u32 mask, UNCUDA_SITE) {
    int self = lane_id(), by = argument & 31, segment = limits >> 8 & 31;
    int first = self & segment, bound = first | (limits & 31 & ~segment);
    const int sources[] = {self - by, self + by, self ^ by, first | (by & ~segment)};
    int source = sources[int(mode)];
    bool inside = mode == ShuffleMode::up ? source >= bound : source <= bound;
    return {u32(masked_collective(WarpOp::shuffle, mask, value, inside ? source : self, site)), inside};
}

} // namespace uncuda_sim::ptx
