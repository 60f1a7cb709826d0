// Short vectors, their make_ functions, and dim3.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

// Vectors of one and three are aligned as their element is.
#define UNCUDA_FAMILY(V, T, of_two, of_four)                           \
    struct V##1 { T x; };                                              \
    struct alignas(of_two) V##2 { T x, y; };                           \
    struct V##3 { T x, y, z; };                                        \
    struct alignas(of_four) V##4 { T x, y, z, w; };                    \
    constexpr V##1 make_##V##1(T x) { return {x}; }                    \
    constexpr V##2 make_##V##2(T x, T y) { return {x, y}; }            \
    constexpr V##3 make_##V##3(T x, T y, T z) { return {x, y, z}; }    \
    constexpr V##4 make_##V##4(T x, T y, T z, T w) { return {x, y, z, w}; }

UNCUDA_FAMILY(char, signed char, 2, 4)
UNCUDA_FAMILY(uchar, unsigned char, 2, 4)
UNCUDA_FAMILY(short, short, 4, 8)
UNCUDA_FAMILY(ushort, unsigned short, 4, 8)
UNCUDA_FAMILY(int, int, 8, 16)
UNCUDA_FAMILY(uint, unsigned, 8, 16)
UNCUDA_FAMILY(long, long, 2 * sizeof(long), 16)
UNCUDA_FAMILY(ulong, unsigned long, 2 * sizeof(long), 16)
UNCUDA_FAMILY(longlong, long long, 16, 16)
UNCUDA_FAMILY(ulonglong, unsigned long long, 16, 16)
UNCUDA_FAMILY(float, float, 8, 16)
UNCUDA_FAMILY(double, double, 16, 16)
#undef UNCUDA_FAMILY

// CUDA 13's names for the vectors of four 64-bit elements.
#define UNCUDA_RENAMED(V, T) \
    typedef V V##_16a;       \
    constexpr V make_##V##_16a(T x, T y, T z, T w) { return {x, y, z, w}; }
UNCUDA_RENAMED(long4, long)
UNCUDA_RENAMED(ulong4, unsigned long)
UNCUDA_RENAMED(longlong4, long long)
UNCUDA_RENAMED(ulonglong4, unsigned long long)
UNCUDA_RENAMED(double4, double)
#undef UNCUDA_RENAMED

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 vector) : x(vector.x), y(vector.y), z(vector.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
#endif
