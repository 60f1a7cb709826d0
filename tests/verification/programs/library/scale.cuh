#pragma once
#include <cuda_fp16.h>

typedef float real;
struct Line { int slope; float intercept; };
