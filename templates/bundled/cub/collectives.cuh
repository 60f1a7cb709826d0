// CUB's warp-wide and block-wide primitives.
#pragma once
#include <uncuda/cub/block_sort.hpp>
#include <uncuda/cub/neighbours.hpp>
