// CUDA's qualifiers. libclang reads plain C++, so those with a meaning become annotations.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#define UNCUDA_MARK(text) __attribute__((annotate(text)))
#define __host__ UNCUDA_MARK("host")
#define __device__ UNCUDA_MARK("device")
#define __global__ UNCUDA_MARK("global")
// Like __shared__, thread_local outlives a call and goes with both `static` and `extern`.
#define __shared__ thread_local UNCUDA_MARK("shared")
#define __constant__ UNCUDA_MARK("constant")
#define __managed__ UNCUDA_MARK("managed")

#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __forceinline__ inline

// Hints to nvcc, and calling conventions.
#define __grid_constant__
#define __inline_hint__
#define __launch_bounds__(...)
#define __maxnreg__(n)
#define __noinline__
#define CUDART_CB
#define CUDARTAPI
#endif
