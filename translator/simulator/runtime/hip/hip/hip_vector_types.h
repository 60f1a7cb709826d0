#ifndef HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H
#include "uncuda_sim/qualifiers.hpp"
#include "uncuda_sim/vectors.hpp"
#endif
