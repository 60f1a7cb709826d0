// What nvcc declares unasked, for libclang. These headers are never compiled: a function here is either
// marked as one of OpenCL's own, or lowered to OpenCL C like the user's. The host API is the simulator's.
#pragma once

#define UNCUDA_MARK(text) __attribute__((annotate(text)))
#define __host__ UNCUDA_MARK("host")
#define __device__ UNCUDA_MARK("device")
#define __global__ UNCUDA_MARK("global")
#define __CUDA_RUNTIME_H__
#define UNCUDA_AMD 0
#define UNCUDA_SANITIZE 0
#define UNCUDA_WARP_SIZE 32
#define UNCUDA_ARCH __CUDA_ARCH__
// The simulator has these as variables of its own.
#define threadIdx simulated_threadIdx
#define blockIdx simulated_blockIdx
#define blockDim simulated_blockDim
#define gridDim simulated_gridDim
#include <cuda_runtime_api.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
// Like __shared__, it outlives a call and goes with both `static` and `extern`.
#define __shared__ thread_local UNCUDA_MARK("shared")
#define __constant__ UNCUDA_MARK("constant")
#define __managed__ UNCUDA_MARK("managed")
#define __launch_bounds__(...)
#define __noinline__
#define __inline_hint__
#define __MATH_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

// OpenCL's function of this name. With UNCUDA_CAST its result has another type there.
#define UNCUDA_CL(name) UNCUDA_MARK("cl::" name)
#define UNCUDA_CAST(name) UNCUDA_MARK("cl::()" name)
#define UNCUDA_EFFECT(name) UNCUDA_MARK("cl:effect:" name)
#define UNCUDA_REFUSE(reason) UNCUDA_MARK("refuse:" reason)

// Each instance of a kernel that calls this shows itself in a warning.
template <class Name> [[deprecated("uncuda instance")]] void uncuda_announce(Name);
#define UNCUDA_PASTE(first, second) first##second
#define UNCUDA_NUMBERED(name, number) UNCUDA_PASTE(name, number)
#define UNCUDA_UNIQUE UNCUDA_NUMBERED(uncuda_instance_, __COUNTER__)
#define UNCUDA_QUOTE(...) #__VA_ARGS__
#define UNCUDA_TEXT(...) UNCUDA_QUOTE(__VA_ARGS__)

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <new>

extern const uint3 threadIdx UNCUDA_MARK("index:get_local_id"), blockIdx UNCUDA_MARK("index:get_group_id");
extern const dim3 blockDim UNCUDA_MARK("index:get_local_size"), gridDim UNCUDA_MARK("index:get_num_groups");
constexpr int warpSize = 32;

#include "integers.hpp"
#include "reals.hpp"
#include "atomics.hpp"
#include "collectives.hpp"
#include "libc.hpp"

#include <assert.h>
