// CUDA's names in less common spellings, PTX that macros put together, and globals that std has too.
struct CUevent_st;
struct cudaDeviceProp;
typedef struct CUstream_st *cudaStream_t;
#include "check.h"
using namespace std;

#define GLUE_NOW(a, b) a##b
#define GLUE(a, b) GLUE_NOW(a, b)
#ifdef FOR_ANOTHER_VENDOR
#define PREFIX hip
#else
#define PREFIX cuda
#endif
#define API(name) GLUE(PREFIX, name)
#define RT(name) cuda##name
#define MUST(call) if ((call) != API(Success)) return puts("FAIL")

#define WIDTH ".u32"
#define APPLY(op, d, a, b) asm(op WIDTH " %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b))
#define DEFINE(name, op) \
    __device__ int name(int a, int b) { int d; asm(#op ".s32 %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b)); return d; }
DEFINE(least, min)
DEFINE(most, max)

#if __CUDA_ARCH__ >= 900
#define HAS_CLUSTERS 1
#else
#define HAS_CLUSTERS 0
#endif

#if defined(__CUDA_ARCH__)
#define BOTH __host__ __device__ inline
#else
#define BOTH inline
#endif
BOTH int cube(int x) { return x * x * x; }
#ifdef __CUDA_ARCH__
__host__ __device__
#endif
int negated(int x) { return -x; }
template <int N> __device__ int digits() { return 1; }
template <> int digits<10>() { return 2; }

struct complex {
    int re, im;
    __host__ __device__ complex twice() const;
    __host__ __device__ complex operator-() const;
};
__host__ __device__ complex complex::twice() const { return complex{2 * re, 2 * im}; }
__host__ __device__ complex complex::operator-() const { return {-re, -im}; }
typedef unsigned char span;
const int ratio = 3;
__device__ int stack[2];
__constant__ int map[2] = {4, 5};
int list(int x) { return x + 1; }
struct array { int length; array(); ~array(); array copy(); };
array::array() : length(2) {}
array::~array() {}
array array::copy() { return *this; }
struct Box { int ratio; __device__ int get() const { return ratio; } };
struct Shift { float by; __device__ float operator*(float2 v) const; };
__device__ float Shift::operator*(float2 v) const { return by * v.y; }
__device__ int shadowed(int ratio) { return ratio; }
// Given ints, std's templates of these names would match better.
__host__ __device__ float clamp(float x, float low, float high) { return x + low + high; }
__host__ __device__ long lcm(long a, long b) { return a * b; }
__global__ void reduce(span *from, span *to, size_t times) { *to += *from * times; }

__global__ void set(span *bytes) { bytes[0] += stack[0]; }

#define ADDER(name, amount) __global__ void GLUE(add_, name)(span *bytes, int times) { bytes[0] += amount * times; }
ADDER(three, 3)

__global__ void spellings(complex value, const span *bytes) {
    unsigned sum, difference, product;
    APPLY("add", sum, 7u, 2u);
    APPLY("sub", difference, 7u, 2u);
    asm("mul.lo" WIDTH " %0, %1, %1;" : "=r"(product) : "r"(sum));
    EXPECT(sum == 9 && difference == 5 && product == 81 && least(-1, 2) == -1 && most(-1, 2) == 2);
#if HAS_CLUSTERS
    asm volatile("barrier.cluster.arrive;");
#endif
    EXPECT(cube(2) == 8 && negated(2) == -2 && digits<10>() == 2);

    stack[1] = map[1];
    const complex literal = (complex){blockDim.x, threadIdx.x};
    EXPECT((-value.twice()).im == -4 && stack[1] == 5 && bytes[0] == 12 && ratio == 3 && literal.re == 1);
    EXPECT(Box{8}.get() == 8 && shadowed(9) == 9);
    EXPECT(clamp(5, 3, 9) / 2 == 8.5f && (blockDim.x ? 0 :lcm(1, 1)) == 0 && lcm(6, 4) == 24);
    EXPECT(Shift{2} * make_float2(1, 3) == 6);
}

int main() {
    using Kind = cudaMemcpyKind;
    span six = list(5), *bytes;
    MUST(API(Malloc)(&bytes, 1));
    MUST(RT(Memcpy)(bytes, &six, 1, Kind::cudaMemcpyHostToDevice));
    MUST(cudaMemcpyFromSymbol(&six, map, 1, 0, ::cudaMemcpyKind::cudaMemcpyDeviceToHost));
    CUevent_st *done;
    MUST(RT(EventCreate)(&done));
    const cudaStream_t first = 0;
    set<<<1, 1, 0, first>>>(bytes);
    GLUE(add_, three)<<<1, 1>>>(bytes, 2);
    spellings<<<1, 1>>>(complex{1, 2}, bytes);
    if (RT(DeviceSynchronize)() != cudaError::cudaSuccess || decltype(Kind())::cudaMemcpyHostToHost != 0 || six != 2 * array().copy().length) return puts("FAIL");
    reduce<<<1, 1>>>(bytes, bytes, 2);
    MUST(cudaMemcpy(&six, bytes, 1, cudaMemcpyDeviceToHost));
    if (six != 36 || clamp(5, 3, 9) != 17 || lcm(6, 4) != 24) return puts("FAIL");
    return verdict();
}
