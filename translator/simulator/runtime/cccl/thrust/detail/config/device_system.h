// Thrust's device system is the simulator's, under the front's name. It is declared in uncuda_thrust/, and the
// header that Thrust looks up for each algorithm is the C++ system's, which adds nothing.
#pragma once
#define THRUST_DEVICE_SYSTEM_HIP 5
#if UNCUDA_AMD
#include <hip/hip_runtime.h>
#define UNCUDA_THRUST hip
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_HIP
#endif
#else
#include <cuda_runtime.h>
#define UNCUDA_THRUST cuda
#endif
#include_next <thrust/detail/config/device_system.h>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA || THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_HIP
#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
#undef __THRUST_DEVICE_SYSTEM_ROOT
#define __THRUST_DEVICE_SYSTEM_NAMESPACE UNCUDA_THRUST
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
#endif
