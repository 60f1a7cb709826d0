#ifndef NCCL_H_
#define NCCL_H_
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include "uncuda_sim/libraries/collectives.hpp"
#endif
