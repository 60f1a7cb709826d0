// Qualifiers. Those defined as themselves are left for the lowering, which needs to see them.
#pragma once

#ifndef __host__
#define __host__ __host__
#endif
#ifndef __device__
#define __device__ __device__
#endif
#ifndef __global__
#define __global__ __global__
#endif
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__(...) __launch_bounds__(__VA_ARGS__)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

// The name that this front gives to a part of the runtime API, or of a library.
#if UNCUDA_AMD
#define UNCUDA_API(name) hip##name
#define UNCUDA_CONSTANT(name) HIP##name
#define UNCUDA_LIBRARY(name) hip##name
#define UNCUDA_PREFIX "hip"
#else
#define UNCUDA_API(name) cuda##name
#define UNCUDA_CONSTANT(name) CU##name
#define UNCUDA_LIBRARY(name) cu##name
#define UNCUDA_PREFIX "cuda"
#define __grid_constant__
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(count)
#define CUDART_CB
#define CUDARTAPI
#endif

// A template loses to a user's function of the same signature, instead of colliding with it.
#define UNCUDA_YIELDING template <int = 0> inline
