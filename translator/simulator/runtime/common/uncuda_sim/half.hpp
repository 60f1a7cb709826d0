// __half and __half2.
#pragma once
#include <math.h>

#include "numbers.hpp"
#include "qualifiers.hpp"
#include "vectors.hpp"

#define NARROW __half
#define NARROW2 __half2
#define NARROW_RAW __half_raw
#define NARROW2_RAW __half2_raw
#define NARROW_MANTISSA 10
#define NARROW_NAME(before, after) before##half##after
#include "narrow_float.inc"

inline __half2 __half2half2(__half value) { return {value, value}; }
typedef __half half;
typedef __half2 half2;
