// The device intrinsics, for libclang. These headers are never compiled: a function here is either marked as one of
// OpenCL's own, or lowered to OpenCL C like the user's.
#pragma once
#include <cuda_runtime.h>

// OpenCL's function of this name. With UNCUDA_CAST its result has another type there.
#define UNCUDA_CL(name) UNCUDA_MARK("cl::" name)
#define UNCUDA_CAST(name) UNCUDA_MARK("cl::()" name)
#define UNCUDA_EFFECT(name) UNCUDA_MARK("cl:effect:" name)
#define UNCUDA_REFUSE(reason) UNCUDA_MARK("refuse:" reason)

extern const uint3 threadIdx UNCUDA_MARK("index:get_local_id"), blockIdx UNCUDA_MARK("index:get_group_id");
extern const dim3 blockDim UNCUDA_MARK("index:get_local_size"), gridDim UNCUDA_MARK("index:get_num_groups");
constexpr int warpSize = 32;

#include "integers.hpp"
#include "reals.hpp"
#include "atomics.hpp"
#include "collectives.hpp"
#include "libc.hpp"

#include <assert.h>
