#ifndef _HIPSPARSE_H_
#define _HIPSPARSE_H_
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include "uncuda_sim/libraries/sparse_api.hpp"
#endif
