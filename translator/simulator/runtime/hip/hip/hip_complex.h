#ifndef HIP_INCLUDE_HIP_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H
#define UNCUDA_COMPLEX(before, after) before##hip##after
#include "uncuda_sim/complex.hpp"
#endif
