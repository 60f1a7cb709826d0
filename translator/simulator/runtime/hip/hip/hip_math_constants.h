#ifndef HIP_MATH_CONSTANTS_H
#define HIP_MATH_CONSTANTS_H
#define UNCUDA_CONSTANT(name) HIP##name
#include "uncuda_sim/math_constants.hpp"
#endif
