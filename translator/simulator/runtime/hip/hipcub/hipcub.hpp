#pragma once
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define UNCUDA_CUB hipcub
#define HIPCUB_VERSION 300300
#define HIPCUB_DEVICE_WARP_THREADS UNCUDA_WARP_SIZE
#define HIPCUB_RUNTIME_FUNCTION
#define HipcubDebug(error) hipcub::Debug(hipError_t(error), __FILE__, __LINE__)
#include "uncuda_sim/cub/device.hpp"
#include "uncuda_sim/cub/movement.hpp"
