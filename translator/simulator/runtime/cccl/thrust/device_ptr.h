#pragma once
#include_next <thrust/device_ptr.h>
#include <uncuda_thrust/algorithms.hpp>
