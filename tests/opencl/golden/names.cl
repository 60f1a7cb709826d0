// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

#define TILE 16
enum { ROUNDS = 3 };

// Sums a row.
float row_sum(__local const float *row) {
  float sum = 0.0f;  // So far.
  #pragma unroll
  for (int at = 0; at < TILE; ++at) {
    sum += row[at];
  }
  return sum;
}

// Sums a row.
float row_sum_global(__global const float *row) {
  float sum = 0.0f;  // So far.
  #pragma unroll
  for (int at = 0; at < TILE; ++at) {
    sum += row[at];
  }
  return sum;
}

__kernel void step_(__global float *global_) {
  __local float tile[TILE];

  /* Near, then far. */
  *global_ = ROUNDS * row_sum(tile) + row_sum_global(global_);
}
