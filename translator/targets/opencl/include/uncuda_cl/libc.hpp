// Traps, cached loads and stores, and what OpenCL C lacks of the C library.
#pragma once

namespace uncuda_cl {
// OpenCL cannot stop a kernel. The host reads this status once the kernel has run to its end.
extern __managed__ int fault;
}  // namespace uncuda_cl

inline void uncuda_device::fail(int status) { atomicExch(&uncuda_cl::fault, status); }
inline void __trap() { uncuda_device::fail(719); }
inline void __brkpt() { __trap(); }
inline void __nanosleep(unsigned) {}

#define UNCUDA_LOAD(name) \
    template <class Value> Value name(const Value *address) { return *address; }
#define UNCUDA_STORE(name) \
    template <class Value> void name(Value *address, std::common_type_t<Value> value) { *address = value; }
UNCUDA_LOAD(__ldg) UNCUDA_LOAD(__ldca) UNCUDA_LOAD(__ldcg) UNCUDA_LOAD(__ldcs) UNCUDA_LOAD(__ldlu) UNCUDA_LOAD(__ldcv)
UNCUDA_STORE(__stwb) UNCUDA_STORE(__stcg) UNCUDA_STORE(__stcs) UNCUDA_STORE(__stwt)

// Each takes the place of the system's function of its name, with or without `__builtin_`.
namespace uncuda_library {
__device__ inline int print_text(const char *text) {
  for (; *text; ++text) printf("%c", *text);
  return 0;
}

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

}  // namespace uncuda_library
