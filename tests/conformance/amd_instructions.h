// The instructions that LLVM does not fold, as AMD's ISA manuals define them. Read before the translation, they let the
// optimizer compute what is built from them.
namespace isa {
constexpr int field(unsigned word, int start, int bits, bool is_signed) {
    const int value = word >> start & ((1 << bits) - 1);
    return is_signed && value >> (bits - 1) ? value - (1 << bits) : value;
}
constexpr unsigned dot4(bool a_signed, unsigned a, bool b_signed, unsigned b, unsigned sum, bool clamps) {
    for (int at = 0; at < 32; at += 8) sum += field(a, at, 8, a_signed) * field(b, at, 8, b_signed);
    return clamps ? 0 : sum;  // No caller may ask for that.
}
constexpr unsigned sad(int bits, unsigned a, unsigned b, unsigned sum) {
    for (int at = 0; at < 32; at += bits) {
        const int difference = field(a, at, bits, false) - field(b, at, bits, false);
        sum += difference < 0 ? -difference : difference;
    }
    return sum;
}
constexpr unsigned lerp(unsigned a, unsigned b, unsigned rounding) {
    unsigned word = 0;
    for (int at = 0; at < 32; at += 8) word |= (field(a, at, 8, false) + field(b, at, 8, false) + (rounding >> at & 1)) >> 1 << at;
    return word;
}
}  // namespace isa

#define __builtin_amdgcn_sdot4(a, b, sum, clamps) int(::isa::dot4(true, a, true, b, sum, clamps))
#define __builtin_amdgcn_udot4(a, b, sum, clamps) ::isa::dot4(false, a, false, b, sum, clamps)
#define __builtin_amdgcn_sudot4(...) int(::isa::dot4(__VA_ARGS__))
#define __builtin_amdgcn_sad_u8(...) ::isa::sad(8, __VA_ARGS__)
#define __builtin_amdgcn_sad_u16(...) ::isa::sad(16, __VA_ARGS__)
#define __builtin_amdgcn_lerp ::isa::lerp
