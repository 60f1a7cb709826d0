// Library code: kernels, and no main that launches them.
#include "scale.cuh"

namespace ops {
template <typename T, int Repeats> __global__ void axpy(int n, T a, const T *__restrict__ x, T y[]) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < Repeats && i < n; ++k) y[i] += a * x[i];
}
}  // namespace ops

__global__ void mixed(const __half *weights, float2 *points, real (*table)[2], Line line, bool negate) {
    extern __shared__ float staged[];
    const int i = threadIdx.x;
    staged[i] = __half2float(weights[i]) * line.slope + line.intercept;
    __syncthreads();
    points[i].y = table[i][1] = staged[blockDim.x - 1 - i] * (negate ? -1 : 1);
    if (i == 0) printf("first %g\n", staged[0]);
}

__global__ void indirect(float **rows) { rows[0][0] = 1; }
