// nvcc includes this before every .cu file. Other files get only the host API.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __CUDACC__
// On the simulator a device lambda is an ordinary one.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __MATH_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#include "uncuda_intrinsics.hpp"
#include "uncuda_matrices.hpp"
#include "uncuda_ptx.hpp"
#include "uncuda_simd.hpp"
#endif
#endif
