#ifndef _CUFFT_H_
#define _CUFFT_H_
extern "C++" { // a program may include this within extern "C"
#include "cuComplex.h"
#include "cuda_runtime.h"
#define CUFFT_VERSION 11201
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
typedef int cufftHandle;
#include "uncuda_sim/libraries/fft_api.hpp"
}
#endif
