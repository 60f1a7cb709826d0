// Integer intrinsics, from simpler ones.
#pragma once

inline int __ffs(int x) { return 32 - __clz(x & (0u - x)); }
inline int __ffsll(long long x) { return 64 - __clzll(x & (0ull - x)); }
// These drop what lies beyond 24 bits, where a target's own may be undefined.
inline int __mul24(int x, int y) { return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffffu) * (y & 0xffffffu); }
inline unsigned __sad(int x, int y, unsigned sum) { return sum + (unsigned(max(x, y)) - unsigned(min(x, y))); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (max(x, y) - min(x, y)); }

inline unsigned __brev(unsigned x) {
    x = x << 16 | x >> 16;
    x = (x << 8 & 0xff00ff00u) | (x >> 8 & 0x00ff00ffu);
    x = (x << 4 & 0xf0f0f0f0u) | (x >> 4 & 0x0f0f0f0fu);
    x = (x << 2 & 0xccccccccu) | (x >> 2 & 0x33333333u);
    return (x << 1 & 0xaaaaaaaau) | (x >> 1 & 0x55555555u);
}

namespace UNCUDA_TARGET {
unsigned long long upsample(unsigned high, unsigned low);
}  // namespace UNCUDA_TARGET

namespace uncuda_device {
template <class Part> Part part(unsigned word, int index) { return Part(word >> 8 * int(sizeof(Part)) * index); }
}  // namespace uncuda_device

inline unsigned long long __brevll(unsigned long long x) { return UNCUDA_TARGET::upsample(__brev(x), __brev(x >> 32)); }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (int shift = 0; shift < 32; shift += 8, selectors >>= 4)
        result |= unsigned(UNCUDA_TARGET::upsample(high, low) >> 8 * (selectors & 7) & 255) << shift;
    return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) { return UNCUDA_TARGET::upsample(high, low) << min(by, 32u) >> 32; }
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) { return UNCUDA_TARGET::upsample(high, low) >> min(by, 32u); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return __funnelshift_lc(low, high, by & 31); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return __funnelshift_rc(low, high, by & 31); }

inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    int left = offset == 0 ? 1 : abs(offset);
    for (unsigned at = base; at < 32 && (offset != 0 || at == base); at += offset < 0 ? -1 : 1) {
        left -= mask >> at & 1;
        if (left == 0) return at;
    }
    return ~0u;
}

#define UNCUDA_DOT_PRODUCTS(Word, Half, Byte, Halves, Bytes)                                                \
    inline Word __dp4a(Word a, Word b, Word sum) {                                                          \
        for (int at = 0; at < 4; ++at) sum += uncuda_device::part<Byte>(a, at) * uncuda_device::part<Byte>(b, at);  \
        return sum;                                                                                         \
    }                                                                                                       \
    inline Word __dp4a(Bytes a, Bytes b, Word sum) { return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; } \
    inline Word __dp2a_lo(Word a, Word b, Word sum) {                                                       \
        for (int at = 0; at < 2; ++at) sum += uncuda_device::part<Half>(a, at) * uncuda_device::part<Byte>(b, at);  \
        return sum;                                                                                         \
    }                                                                                                       \
    inline Word __dp2a_lo(Halves a, Bytes b, Word sum) { return sum + a.x * b.x + a.y * b.y; }              \
    inline Word __dp2a_hi(Halves a, Bytes b, Word sum) { return sum + a.x * b.z + a.y * b.w; }              \
    inline Word __dp2a_hi(Word a, Word b, Word sum) { return __dp2a_lo(a, Word(unsigned(b) >> 16), sum); }
UNCUDA_DOT_PRODUCTS(int, short, signed char, short2, char4)
UNCUDA_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4)
