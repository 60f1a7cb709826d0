// The device intrinsics that every .cu file has. A call of one becomes a node of the IR, by its row in
// cuda/intrinsics.py. A target may define any of them again, with a body.
#pragma once
#include <cuda_runtime.h>

// Gives a function the row of another name.
#define UNCUDA_INTRINSIC(name) UNCUDA_MARK("intrinsic:" #name)
#define UNCUDA_EACH_ROUNDING(ROW, ...) ROW(rn, __VA_ARGS__) ROW(rz, __VA_ARGS__) ROW(ru, __VA_ARGS__) ROW(rd, __VA_ARGS__)

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
constexpr int warpSize = 32;

// Barriers, fences and warps.

void __syncthreads();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
void __barrier_sync(unsigned id), __barrier_sync_count(unsigned id, unsigned count);
void __syncwarp(unsigned mask = ~0u);
void __threadfence(), __threadfence_block(), __threadfence_system();

unsigned __activemask(), __ballot(int), __ballot_sync(unsigned mask, int);
int __any(int), __all(int), __any_sync(unsigned mask, int), __all_sync(unsigned mask, int), __uni_sync(unsigned mask, int);
template <class Value> unsigned __match_any_sync(unsigned mask, Value);
template <class Value> unsigned __match_all_sync(unsigned mask, Value, int *same);

#define UNCUDA_DECLARE_SHUFFLE(name, T, Source) T name(T, Source, int width = 32), name##_sync(unsigned mask, T, Source, int width = 32);
#define UNCUDA_DECLARE_SHUFFLES(T)                                                         \
    UNCUDA_DECLARE_SHUFFLE(__shfl, T, int) UNCUDA_DECLARE_SHUFFLE(__shfl_up, T, unsigned)  \
    UNCUDA_DECLARE_SHUFFLE(__shfl_xor, T, int) UNCUDA_DECLARE_SHUFFLE(__shfl_down, T, unsigned)
UNCUDA_DECLARE_SHUFFLES(int) UNCUDA_DECLARE_SHUFFLES(long) UNCUDA_DECLARE_SHUFFLES(long long)
UNCUDA_DECLARE_SHUFFLES(unsigned) UNCUDA_DECLARE_SHUFFLES(unsigned long) UNCUDA_DECLARE_SHUFFLES(unsigned long long)
UNCUDA_DECLARE_SHUFFLES(float) UNCUDA_DECLARE_SHUFFLES(double)

int __reduce_add_sync(unsigned mask, int), __reduce_min_sync(unsigned mask, int), __reduce_max_sync(unsigned mask, int);
unsigned __reduce_add_sync(unsigned mask, unsigned), __reduce_min_sync(unsigned mask, unsigned), __reduce_max_sync(unsigned mask, unsigned);
unsigned __reduce_and_sync(unsigned mask, unsigned), __reduce_or_sync(unsigned mask, unsigned), __reduce_xor_sync(unsigned mask, unsigned);

// Memory.

#define UNCUDA_ATOMIC(name, T, ...) T name(T *, __VA_ARGS__), name##_block(T *, __VA_ARGS__), name##_system(T *, __VA_ARGS__);
#define UNCUDA_ATOMICS(T)                                                                                \
    UNCUDA_ATOMIC(atomicAdd, T, T) UNCUDA_ATOMIC(atomicSub, T, T) UNCUDA_ATOMIC(atomicExch, T, T)        \
    UNCUDA_ATOMIC(atomicMin, T, T) UNCUDA_ATOMIC(atomicMax, T, T) UNCUDA_ATOMIC(atomicCAS, T, T, T)      \
    UNCUDA_ATOMIC(atomicAnd, T, T) UNCUDA_ATOMIC(atomicOr, T, T) UNCUDA_ATOMIC(atomicXor, T, T)
UNCUDA_ATOMICS(int) UNCUDA_ATOMICS(unsigned) UNCUDA_ATOMICS(unsigned long long)
UNCUDA_ATOMIC(atomicMin, long long, long long) UNCUDA_ATOMIC(atomicMax, long long, long long)
UNCUDA_ATOMIC(atomicInc, unsigned, unsigned) UNCUDA_ATOMIC(atomicDec, unsigned, unsigned)
UNCUDA_ATOMIC(atomicAdd, float, float) UNCUDA_ATOMIC(atomicExch, float, float)
#if __CUDA_ARCH__ >= 600
UNCUDA_ATOMIC(atomicAdd, double, double)
#endif
unsigned short atomicCAS(unsigned short *, unsigned short, unsigned short);
#undef UNCUDA_ATOMIC
#undef UNCUDA_ATOMICS

#define UNCUDA_LOAD(name) template <class Value> Value name(const Value *);
#define UNCUDA_STORE(name) template <class Value> void name(Value *, std::common_type_t<Value>);
UNCUDA_LOAD(__ldg) UNCUDA_LOAD(__ldca) UNCUDA_LOAD(__ldcg) UNCUDA_LOAD(__ldcs) UNCUDA_LOAD(__ldlu) UNCUDA_LOAD(__ldcv)
UNCUDA_STORE(__stwb) UNCUDA_STORE(__stcg) UNCUDA_STORE(__stcs) UNCUDA_STORE(__stwt)
#undef UNCUDA_LOAD
#undef UNCUDA_STORE

void __trap(), __brkpt(), __nanosleep(unsigned);
long long clock64();

// Integers.

#define UNCUDA_EXTREME(name, T) \
    T name(T, T);               \
    unsigned T name(unsigned T, unsigned T), name(T, unsigned T), name(unsigned T, T);
#define UNCUDA_EXTREMES(name)                                                                  \
    UNCUDA_EXTREME(name, int) UNCUDA_EXTREME(name, long) UNCUDA_EXTREME(name, long long)       \
    float name(float, float);                                                                  \
    double name(double, double), name(float, double), name(double, float);                     \
    unsigned u##name(unsigned, unsigned);                                                      \
    long long ll##name(long long, long long);                                                  \
    unsigned long long ull##name(unsigned long long, unsigned long long);
UNCUDA_EXTREMES(min) UNCUDA_EXTREMES(max)
#undef UNCUDA_EXTREME
#undef UNCUDA_EXTREMES

int __popc(unsigned), __popcll(unsigned long long), __clz(int), __clzll(long long), __ffs(int), __ffsll(long long);
int __mulhi(int, int), __mul24(int, int), __hadd(int, int), __rhadd(int, int);
unsigned __umulhi(unsigned, unsigned), __umul24(unsigned, unsigned), __uhadd(unsigned, unsigned), __urhadd(unsigned, unsigned);
long long __mul64hi(long long, long long);
unsigned long long __umul64hi(unsigned long long, unsigned long long), __brevll(unsigned long long);
unsigned __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned);
unsigned __brev(unsigned), __byte_perm(unsigned, unsigned, unsigned), __fns(unsigned, unsigned, int);
unsigned __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_lc(unsigned, unsigned, unsigned);
unsigned __funnelshift_r(unsigned, unsigned, unsigned), __funnelshift_rc(unsigned, unsigned, unsigned);
int __dp4a(int, int, int), __dp4a(char4, char4, int), __dp2a_lo(int, int, int), __dp2a_hi(int, int, int);
unsigned __dp4a(unsigned, unsigned, unsigned), __dp4a(uchar4, uchar4, unsigned);
unsigned __dp2a_lo(unsigned, unsigned, unsigned), __dp2a_hi(unsigned, unsigned, unsigned);
int __dp2a_lo(short2, char4, int), __dp2a_hi(short2, char4, int);
unsigned __dp2a_lo(ushort2, uchar4, unsigned), __dp2a_hi(ushort2, uchar4, unsigned);

// Floating point. The C library declares the fast functions too, as its own internals.

#define UNCUDA_FAST(name) extern "C" float __##name##f(float) noexcept;
UNCUDA_FAST(sin) UNCUDA_FAST(cos) UNCUDA_FAST(tan) UNCUDA_FAST(tanh) UNCUDA_FAST(exp) UNCUDA_FAST(exp10)
UNCUDA_FAST(log) UNCUDA_FAST(log2) UNCUDA_FAST(log10)
#undef UNCUDA_FAST
extern "C" float __powf(float, float) noexcept;
extern "C" void __sincosf(float, float *, float *) noexcept;
float __fdividef(float, float), __saturatef(float), __frsqrt_rn(float);

int __float_as_int(float), __double2hiint(double), __double2loint(double);
unsigned __float_as_uint(float);
long long __double_as_longlong(double);
float __int_as_float(int), __uint_as_float(unsigned);
double __longlong_as_double(long long), __hiloint2double(int, int), __int2double_rn(int), __uint2double_rn(unsigned);

#define UNCUDA_CONVERSIONS(mode, word, T)                                 \
    T __float2##word##_##mode(float), __double2##word##_##mode(double);   \
    float __##word##2float_##mode(T);
#define UNCUDA_ARITHMETIC(mode, prefix, T)                                                                   \
    T prefix##add_##mode(T, T), prefix##sub_##mode(T, T), prefix##mul_##mode(T, T), prefix##div_##mode(T, T); \
    T prefix##rcp_##mode(T), prefix##sqrt_##mode(T);
#define UNCUDA_ROUNDED(mode, ...)                                                                            \
    UNCUDA_CONVERSIONS(mode, int, int) UNCUDA_CONVERSIONS(mode, uint, unsigned)                              \
    UNCUDA_CONVERSIONS(mode, ll, long long) UNCUDA_CONVERSIONS(mode, ull, unsigned long long)                \
    UNCUDA_ARITHMETIC(mode, __f, float) UNCUDA_ARITHMETIC(mode, __d, double)                                 \
    float __double2float_##mode(double), __fmaf_##mode(float, float, float), __fmaf_ieee_##mode(float, float, float); \
    double __ll2double_##mode(long long), __ull2double_##mode(unsigned long long), __fma_##mode(double, double, double);
UNCUDA_EACH_ROUNDING(UNCUDA_ROUNDED)
#undef UNCUDA_CONVERSIONS
#undef UNCUDA_ARITHMETIC
#undef UNCUDA_ROUNDED

// What CUDA adds to the C library's mathematics.

#define UNCUDA_FUNCTIONS(T, f)                                                                               \
    T rsqrt##f(T), rcbrt##f(T), sinpi##f(T), cospi##f(T), erfinv##f(T), erfcinv##f(T), erfcx##f(T);          \
    T normcdf##f(T), normcdfinv##f(T), cyl_bessel_i0##f(T), cyl_bessel_i1##f(T);                             \
    void sincospi##f(T, T *, T *);
#define UNCUDA_NORMS(T, f)                                                                                   \
    T fdivide##f(T, T), rhypot##f(T, T), norm3d##f(T, T, T), rnorm3d##f(T, T, T);                            \
    T norm4d##f(T, T, T, T), rnorm4d##f(T, T, T, T);                                                         \
    T norm##f(int, const T *) UNCUDA_INTRINSIC(uncuda_norm), rnorm##f(int, const T *) UNCUDA_INTRINSIC(uncuda_rnorm);
UNCUDA_FUNCTIONS(double, ) UNCUDA_FUNCTIONS(float, ) UNCUDA_FUNCTIONS(float, f)
UNCUDA_NORMS(double, ) UNCUDA_NORMS(float, f)
#undef UNCUDA_FUNCTIONS
#undef UNCUDA_NORMS
float exp10(float);
void sincos(float, float *, float *);

// What assert, cooperative groups and lowered PTX are written with.
namespace uncuda_device {

// Ends the kernel with this cudaError_t.
void fail(int status) UNCUDA_INTRINSIC(uncuda_fail);
// The barrier of a group that may be any part of a block.
void sync() UNCUDA_INTRINSIC(uncuda_group_sync);
// The value that a lane of this warp, or a thread of this block, passes.
template <class Value> Value read_lane(Value, unsigned lane) UNCUDA_INTRINSIC(uncuda_read_lane);
template <class Value> Value read_thread(Value, unsigned rank) UNCUDA_INTRINSIC(uncuda_read_thread);

inline unsigned thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline unsigned thread_count() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned lane_id() { return thread_rank() % 32; }

// Combines the values of the lanes in a mask, from the lowest up.
template <class Value, class Combine> Value fold_lanes(unsigned mask, Value value, Combine combine) {
    Value total = value;
    for (unsigned lane = 0; lane < 32; ++lane) {
        const Value other = read_lane(value, lane);
        if (mask >> lane & 1) total = mask & ((1u << lane) - 1) ? Value(combine(total, other)) : other;
    }
    return total;
}

}  // namespace uncuda_device

// Each takes the place of the system's function of its name, with or without `__builtin_`. A target may add more.
namespace uncuda_library {
inline int popcount(unsigned x) { return __popc(x); }
inline int popcountl(unsigned long x) { return __popcll(x); }
inline int popcountll(unsigned long long x) { return __popcll(x); }
inline int clz(unsigned x) { return __clz(x); }
inline int clzll(unsigned long long x) { return __clzll(x); }
inline int ffs(int x) { return __ffs(x); }
inline int ctz(unsigned x) { return __ffs(x) - 1; }
inline int ctzll(unsigned long long x) { return __ffsll(x) - 1; }
inline void trap() { __trap(); }
}  // namespace uncuda_library

#include <assert.h>
