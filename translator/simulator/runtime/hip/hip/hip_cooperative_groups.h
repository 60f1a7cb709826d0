#ifndef HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H
#define HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H
#include "hip_runtime.h"
#include "uncuda_sim/groups.hpp"
#endif
