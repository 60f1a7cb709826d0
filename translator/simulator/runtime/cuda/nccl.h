#ifndef NCCL_H_
#define NCCL_H_
#include "cuda_bf16.h"
#include "uncuda_sim/libraries/collectives.hpp"
#endif
