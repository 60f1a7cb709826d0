#ifndef __MATH_CONSTANTS_H__
#define __MATH_CONSTANTS_H__
#define UNCUDA_CONSTANT(name) CUDART##name
#include "uncuda_sim/math_constants.hpp"
#endif
