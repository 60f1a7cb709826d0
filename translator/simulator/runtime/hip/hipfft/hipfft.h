#ifndef HIPFFT_H_
#define HIPFFT_H_
#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#define HIPFFT_FORWARD -1
#define HIPFFT_BACKWARD 1
typedef struct hipfftHandle_t *hipfftHandle;
#include "uncuda_sim/libraries/fft_api.hpp"
#endif
