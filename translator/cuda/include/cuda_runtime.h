// What nvcc includes before every .cu file, but for the device intrinsics. Only libclang reads this folder.
// The names, types and values are CUDA's. A function has a body only where device code may call it.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#define __MATH_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

#include "cuda_runtime_api.h"
#endif
