// Traps, the clock, cached loads and stores, and printing a string.
#pragma once

namespace uncuda_cl {
// OpenCL cannot stop a kernel. The host reads this status once the kernel has run to its end.
extern __managed__ int fault;
// OpenCL C has no clock. This goes forward at each reading, so that a loop which waits for it ends.
extern __device__ unsigned long long ticks;
}  // namespace uncuda_cl

inline void uncuda_device::fail(int status) { atomicExch(&uncuda_cl::fault, status); }
inline void __trap() { uncuda_device::fail(719); }
inline void __brkpt() { __trap(); }
inline void __nanosleep(unsigned) {}
inline long long clock64() { return atomicAdd(&uncuda_cl::ticks, 256ull); }

#define UNCUDA_LOAD(name) \
    template <class Value> Value name(const Value *address) { return *address; }
#define UNCUDA_STORE(name) \
    template <class Value> void name(Value *address, std::common_type_t<Value> value) { *address = value; }
UNCUDA_LOAD(__ldg) UNCUDA_LOAD(__ldca) UNCUDA_LOAD(__ldcg) UNCUDA_LOAD(__ldcs) UNCUDA_LOAD(__ldlu) UNCUDA_LOAD(__ldcv)
UNCUDA_STORE(__stwb) UNCUDA_STORE(__stcg) UNCUDA_STORE(__stcs) UNCUDA_STORE(__stwt)

namespace uncuda_library {
__device__ inline long read_clock() { return clock64(); }
__device__ inline void sync_grid() { __syncthreads(); }  // A cooperative launch has only one block.
__device__ inline int print_text(const char *text) {
  for (; *text; ++text) printf("%c", *text);
  return 0;
}
}  // namespace uncuda_library
