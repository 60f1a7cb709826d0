// What device code may call of the C library and the compiler's built-ins.
#pragma once

namespace uncuda_cl {
// OpenCL cannot stop a kernel. The host reads this status once the kernel has run to its end.
extern __managed__ int fault;
inline void fail(int status) { atomicExch(&fault, status); }
}  // namespace uncuda_cl

inline void __trap() { uncuda_cl::fail(719); }
inline void __brkpt() { __trap(); }
inline void __nanosleep(unsigned) {}
long long clock64() UNCUDA_REFUSE("OpenCL C has no clock. Time the kernel with events.");

#define UNCUDA_LOAD(name) \
    template <class Value> Value name(const Value *address) { return *address; }
#define UNCUDA_STORE(name) \
    template <class Value> void name(Value *address, std::common_type_t<Value> value) { *address = value; }
UNCUDA_LOAD(__ldg) UNCUDA_LOAD(__ldca) UNCUDA_LOAD(__ldcg) UNCUDA_LOAD(__ldcs) UNCUDA_LOAD(__ldlu) UNCUDA_LOAD(__ldcv)
UNCUDA_STORE(__stwb) UNCUDA_STORE(__stcg) UNCUDA_STORE(__stcs) UNCUDA_STORE(__stwt)

// Each takes the place of the system's function of its name, with or without `__builtin_`.
namespace uncuda_library {

inline void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t at = 0; at < bytes; ++at) ((char *)to)[at] = ((const char *)from)[at];
    return to;
}
inline void *memset(void *to, int byte, size_t bytes) {
    for (size_t at = 0; at < bytes; ++at) ((char *)to)[at] = (char)byte;
    return to;
}
inline void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
inline float scalblnf(float x, long by) { return ldexpf(x, (int)min(max(by, -4096L), 4096L)); }
inline double scalbln(double x, long by) { return ldexp(x, (int)min(max(by, -4096L), 4096L)); }
inline int popcount(unsigned x) { return __popc(x); }
inline int popcountl(unsigned long x) { return __popcll(x); }
inline int popcountll(unsigned long long x) { return __popcll(x); }
inline int clz(unsigned x) { return __clz(x); }
inline int clzll(unsigned long long x) { return __clzll(x); }
inline int ffs(int x) { return __ffs(x); }
inline int ctz(unsigned x) { return __ffs(x) - 1; }
inline int ctzll(unsigned long long x) { return __ffsll(x) - 1; }
inline void trap() { __trap(); }
void *malloc(size_t) UNCUDA_REFUSE("OpenCL C cannot allocate on the device. Allocate on the host, and pass the memory in.");
void free(void *) UNCUDA_REFUSE("OpenCL C cannot free on the device. Allocate and free on the host.");
long clock() UNCUDA_REFUSE("OpenCL C has no clock. Time the kernel with events.");

}  // namespace uncuda_library
