// Traps, cached loads and stores, and printing a string.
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

namespace uncuda_library {
__device__ inline int print_text(const char *text) {
  for (; *text; ++text) printf("%c", *text);
  return 0;
}
}  // namespace uncuda_library
