// CUB's warp-wide and block-wide primitives, but for the block's reduction and scan.
#pragma once
#include <uncuda/cub/block_sort.hpp>
#include <uncuda/cub/neighbours.hpp>
