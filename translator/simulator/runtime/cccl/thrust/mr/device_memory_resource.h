#pragma once
#include <uncuda_thrust/memory.hpp>
#include_next <thrust/mr/device_memory_resource.h>
