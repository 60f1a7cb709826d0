// Many programs include this out of habit. The driver API is not declared.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#define CUDA_VERSION CUDART_VERSION
#endif
