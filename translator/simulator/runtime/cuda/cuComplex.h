#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#define UNCUDA_COMPLEX(before, after) before##cu##after
#include "uncuda_sim/complex.hpp"
#endif
