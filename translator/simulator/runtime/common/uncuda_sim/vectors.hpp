// Vector types: plain structs for CUDA, a class template with operators for HIP.
#pragma once
#include "core.hpp"

#if UNCUDA_AMD
#include "hip_vectors.hpp"
#define UNCUDA_VECTOR_STRUCTS(name, Element)     \
    using name##1 = HIP_vector_type<Element, 1>; \
    using name##2 = HIP_vector_type<Element, 2>; \
    using name##3 = HIP_vector_type<Element, 3>; \
    using name##4 = HIP_vector_type<Element, 4>;
#else
#define UNCUDA_VECTOR_STRUCTS(name, Element)                       \
    struct name##1 { Element x; };                                 \
    struct alignas(2 * sizeof(Element)) name##2 { Element x, y; }; \
    struct name##3 { Element x, y, z; };                           \
    struct alignas(sizeof(Element) > 4 ? 16 : 4 * sizeof(Element)) name##4 { Element x, y, z, w; };
#endif

#define UNCUDA_VECTORS(name, Element)                                                       \
    UNCUDA_VECTOR_STRUCTS(name, Element)                                                    \
    constexpr name##1 make_##name##1(Element x) { return name##1 {x}; }                     \
    constexpr name##2 make_##name##2(Element x, Element y) { return {x, y}; }               \
    constexpr name##3 make_##name##3(Element x, Element y, Element z) { return {x, y, z}; } \
    constexpr name##4 make_##name##4(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }

#if UNCUDA_AMD
UNCUDA_VECTORS(char, char)
#else
UNCUDA_VECTORS(char, signed char)
#endif
UNCUDA_VECTORS(uchar, unsigned char)
UNCUDA_VECTORS(short, short)
UNCUDA_VECTORS(ushort, unsigned short)
UNCUDA_VECTORS(int, int)
UNCUDA_VECTORS(uint, unsigned)
UNCUDA_VECTORS(long, long)
UNCUDA_VECTORS(ulong, unsigned long)
UNCUDA_VECTORS(longlong, long long)
UNCUDA_VECTORS(ulonglong, unsigned long long)
UNCUDA_VECTORS(float, float)
UNCUDA_VECTORS(double, double)

template <> struct uncuda_sim::IsIndexVector<uint3> {
    using type = void;
};

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uncuda_sim::Coordinates builtin) : x(builtin.x), y(builtin.y), z(builtin.z) {}
#if !UNCUDA_AMD
    constexpr dim3(uint3 vector) : x(vector.x), y(vector.y), z(vector.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
#endif
};
