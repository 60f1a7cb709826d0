// Vectors are plain structs with no operators of their own, and the members of a half2 are halves.
#include <cuda_fp16.h>

#include "check.h"

typedef float real;
// None of these is what HIP's own computes: w is left alone.
__host__ __device__ inline float4 operator*(float4 v, real by) { return make_float4(v.x * by, v.y * by, v.z * by, v.w); }
__device__ float4 operator+(const float &to, const float4 &v);
__device__ float4 operator+(const float &to, const float4 &v) { return make_float4(v.x + to, v.y, v.z, v.w); }
static __device__ void operator-=(float4 &v, float by) { v.x -= by; }
static __device__ void operator-=(float4 &v, int by) { v.y -= by; }

#define ON_FIRST(V, S, op) __device__ V operator op(V v, S by) { v.x = v.x op by; return v; }
ON_FIRST(int2, int, *)
ON_FIRST(double2, double, /)
template <class T> __device__ T braced(float first) { const T value{first}; return T{value}; }
template <class T> struct Unit { __device__ static T get() { return T{1}; } };
#define LARGER(a, b) fmaxf(a, b)
template <class T> struct Packed { using type = T; __device__ static type get(int x) { type v{x}; return v; } };
template <class T> __device__ int second_components(int x) {
    using Alias = typename Packed<T>::type;
    typedef Alias Other;
    const typename Packed<T>::type named{x};
    return named.y + typename Packed<T>::type{x}.y + Alias{x}.y + Other{x}.y + Packed<T>::get(x).y;
}
float halved(float x) { return x / 2; }
int halved(int x) { return x / 2; }
template <class T> T through_pointers(T x) {
    using First = T (*)(T);
    typedef T (*Second)(T);
    const First first{halved};
    return Second{halved}(first(x));
}
template <class T> __device__ T same(T value) { return [&]() -> T { return value; }(); }
struct Wider : float2 { float z; };

struct Ray {
    float3 origin, along, *next;
    __device__ Ray(float origin, float3 *next) : origin{origin}, along{make_float3(1, 2, 3)}, next{next} {}
};

union Packet { uint4 whole; unsigned words[4]; };
struct Shape { dim3 size; };
struct Holder { half2 pair; float2 other; };
#define HIGH(p) __half2float((p).y)
template <class Pair> __device__ float low(Pair p) { return (float)p.x; }
__host__ __device__ unsigned depth(uint3 shape) { return shape.z; }
__host__ __device__ unsigned width(int, const dim3 &shape) { return shape.x; }
__host__ __device__ dim3 turned(uint3 shape) { return shape; }

__global__ void vectors(uint3 extent) {
    float4 v = make_float4(1, 2, 3, 4);
    EXPECT((v * 2).z == 6 && (v * 2).w == 4 && (v * 0.5).w == 4 && (v * blockDim.x).w == 4 && (v * 2.0f).w == 4);
    EXPECT((1 + v).x == 2 && (1 + v).y == 2 && (1u + v).w == 4);
    v -= 1.0f;
    v -= 2;
    EXPECT(v.x == 0 && v.y == 0 && v.z == 3);

    EXPECT((make_int2(3, 3) * 2u).x == 6 && (make_int2(3, 3) * 2u).y == 3 && (make_double2(4, 4) / 2).y == 4);
    EXPECT(braced<float4>(2).x == 2 && braced<float4>(2).y == 0 && braced<float>(2) == 2);
    EXPECT(Unit<int2>::get().x == 1 && Unit<int2>::get().y == 0 && Unit<unsigned char>::get() == 1);
    const float2 larger{LARGER(1.0f, 2.0f)};
    EXPECT(second_components<int2>(3) == 0 && larger.x == 2 && larger.y == 0);
    auto chosen = [&](bool first) -> const float4 { return first ? v : float4{7}; };
    EXPECT(chosen(true).z == 3 && chosen(false).x == 7 && chosen(false).y == 0 && same(v).z == 3 && sizeof(Wider) == 16);

    const Ray ray(5, nullptr);
    EXPECT(ray.origin.x == 5 && ray.origin.z == 0 && ray.along.z == 3 && !ray.next);

    const auto [a, b, c] = make_int3(5, 6, 7);
    auto &[x, y, z, w] = v;
    w = 9;
    EXPECT(a == 5 && c == 7 && z == 3 && v.w == 9);
    Packet from, to;
    from.whole = make_uint4(1, 2, 3, 4);
    to = from;
    EXPECT(to.words[2] == 3);

    dim3 copy = extent, built(extent);
    uint3 back = copy;
    EXPECT(depth(copy) == 4 && built.y == 3 && back.x == 2 && width(0, extent) == 2 && turned(back).z == 4);
}

__global__ void pairs() {
    Holder held[1];
    held[0].pair = __floats2half2_rn(1.5f, 3.0f);
    held[0].other = make_float2(5, 6);
    half2 *pointer = &held[0].pair;
    auto deduced = __hadd2(*pointer, *pointer);
    EXPECT(__half2float(held[0].pair.x) == 1.5f && (float)pointer->y == 3 && (float)(*pointer).x == 1.5f);
    EXPECT(HIGH(deduced) == 6 && low(deduced) == 3 && low(held[0].other) == 5 && (float)__hadd2(deduced, deduced).y == 12);
    if (pointer) pointer[0].x = __float2half(7.5f);
    EXPECT(__low2float(*pointer) == 7.5f);
}

int main() {
    if (through_pointers(9) != 2) return 1;
    Shape shape;
    shape.size = make_uint3(2, 3, 4);
    const uint3 one = {1, 1, 1};
    vectors<<<one, make_uint3(1, 1, 1)>>>(shape.size);
    pairs<<<1, 1>>>();
    return verdict();
}
