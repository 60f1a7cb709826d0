// All of CUB.
#pragma once
#include <uncuda/cub/block_sums.hpp>
#include <uncuda/cub/device_sort.hpp>
#include <uncuda/cub/device_histogram.hpp>
