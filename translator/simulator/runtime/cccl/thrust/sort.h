#pragma once
#include_next <thrust/sort.h>

// The sort of Thrust's CUDA system brings these, and programs rely on that.
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/sequence.h>
