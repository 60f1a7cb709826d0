// All-pairs gravity, with the bodies staged through shared memory a tile at a time.
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

constexpr int kBodies = 192;
constexpr float kSoftening = 0.25f;

__device__ float3 pull(float4 self, float4 other, float3 sum) {
    const float3 r = {other.x - self.x, other.y - self.y, other.z - self.z};
    const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + kSoftening);
    const float strength = other.w * inverse * inverse * inverse;
    return make_float3(sum.x + r.x * strength, sum.y + r.y * strength, sum.z + r.z * strength);
}

__global__ void accelerate(const float4 *bodies, float3 *accelerations) {
    extern __shared__ float4 tile[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float3 sum = {0.0f, 0.0f, 0.0f};
    for (int first = 0; first < kBodies; first += blockDim.x) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (unsigned j = 0; j < blockDim.x; ++j) sum = pull(bodies[i], tile[j], sum);
        __syncthreads();
    }
    accelerations[i] = sum;
}

int main() {
    float bodies[kBodies][4], got[kBodies][3] = {};
    for (int i = 0; i < 4 * kBodies; ++i) bodies[i / 4][i % 4] = i * i % 103 / 16.0f;
    float4 *deviceBodies;
    float3 *accelerations;
    cudaMalloc(&deviceBodies, sizeof bodies);
    cudaMalloc(&accelerations, sizeof got);
    cudaMemcpy(deviceBodies, bodies, sizeof bodies, cudaMemcpyHostToDevice);
    accelerate<<<kBodies / 64, 64, 64 * sizeof(float4)>>>(deviceBodies, accelerations);
    cudaMemcpy(got, accelerations, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    double magnitude = 0;
    for (int i = 0; i < kBodies; ++i)
        for (int axis = 0; axis < 3; ++axis) {
            double want = 0;
            for (const float *other : bodies) {
                double squared = kSoftening;
                for (int k = 0; k < 3; ++k) squared += std::pow(double(other[k] - bodies[i][k]), 2.0);
                want += other[3] * (other[axis] - bodies[i][axis]) / std::pow(squared, 1.5);
            }
            wrong += !(std::fabs(got[i][axis] - want) < 2e-3);
            magnitude += std::fabs(want);
        }
    printf("total magnitude %.2f\n%s\n", magnitude, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
