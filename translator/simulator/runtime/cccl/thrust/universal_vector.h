#pragma once
#include <uncuda_thrust/memory.hpp>
#include_next <thrust/universal_vector.h>
