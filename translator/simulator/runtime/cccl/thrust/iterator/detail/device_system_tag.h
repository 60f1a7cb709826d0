#pragma once
#include <uncuda_thrust/policy.hpp>
#include_next <thrust/iterator/detail/device_system_tag.h>
