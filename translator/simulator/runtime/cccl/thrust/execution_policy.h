#pragma once
#include <uncuda_thrust/algorithms.hpp>
#include_next <thrust/execution_policy.h>
