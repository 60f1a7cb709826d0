// The bfloat16 type and its pair.
#pragma once
#include <math.h>

#include "numbers.hpp"
#include "qualifiers.hpp"
#include "vectors.hpp"

#if UNCUDA_AMD
#define UNCUDA_BFLOAT16(suffix) __hip_bfloat16##suffix
#else
#define UNCUDA_BFLOAT16(suffix) __nv_bfloat16##suffix
#endif
#define NARROW UNCUDA_BFLOAT16()
#define NARROW2 UNCUDA_BFLOAT16(2)
#define NARROW_RAW UNCUDA_BFLOAT16(_raw)
#define NARROW2_RAW UNCUDA_BFLOAT16(2_raw)
#define NARROW_MANTISSA 7
#define NARROW_NAME(before, after) before##bfloat16##after
#include "narrow_float.inc"

inline UNCUDA_BFLOAT16(2) __bfloat162bfloat162(UNCUDA_BFLOAT16() value) { return {value, value}; }
