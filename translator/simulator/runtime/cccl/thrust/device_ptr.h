#pragma once
#include_next <thrust/device_ptr.h>
#include <thrust/swap.h>
#include <uncuda_thrust/algorithms.hpp>
