#define TILE 16
const int ROUNDS = 3;
// Sums a row.
__device__ float row_sum(const float *row) {
    float sum = 0.0f;  // So far.
    #pragma unroll
    for (int at = 0; at < TILE; ++at) sum += row[at];
    return sum;
}
__global__ void step(float *global) {
    __shared__ float tile[TILE];

    /* Near, then far. */
    *global = ROUNDS * row_sum(tile) + row_sum(global);
}
