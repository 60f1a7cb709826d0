// Many programs include this out of habit. Of the driver API, the simulator has only the version.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#define CUDA_VERSION UNCUDA_CUDA_VERSION
#include <stdint.h>
#include <stdlib.h>
#endif
