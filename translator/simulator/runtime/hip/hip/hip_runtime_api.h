#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_DRIVER_TYPES_H
#define HIP_INCLUDE_HIP_TEXTURE_TYPES_H
#include "hip_vector_types.h"
#include "hip_version.h"
#include "uncuda_hip_api.hpp"
#endif
