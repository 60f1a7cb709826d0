// Layer normalisation, a block for each row, with streaming loads and a block sum made of warp sums.
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

constexpr int kRows = 6, kChannels = 200;
struct Layer { float input[kRows][kChannels], weight[kChannels], bias[kChannels], output[kRows][kChannels]; };

__inline__ __device__ float warpReduceSum(float v) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) v += __shfl_xor_sync(0xFFFFFFFF, v, offset);
    return v;
}

__inline__ __device__ float blockReduceSum(float v) {
    static __shared__ float perWarp[32];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    v = warpReduceSum(v);
    __syncthreads();
    if (lane == 0) perWarp[warp] = v;
    __syncthreads();
    return warpReduceSum(lane < blockDim.x / warpSize ? perWarp[lane] : 0.0f);
}

__global__ void layerNorm(Layer *layer) {
    const float *x = layer->input[blockIdx.x];
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < kChannels; c += blockDim.x) sum += x[c];
    const float mean = blockReduceSum(sum) / kChannels;
    for (int c = threadIdx.x; c < kChannels; c += blockDim.x) squares += (x[c] - mean) * (x[c] - mean);
    const float scale = rsqrtf(blockReduceSum(squares) / kChannels + 1e-5f);
    for (int c = threadIdx.x; c < kChannels; c += blockDim.x)
        __stcs(&layer->output[blockIdx.x][c], (__ldcs(x + c) - mean) * scale * layer->weight[c] + layer->bias[c]);
}

int main() {
    static Layer layer;
    for (int c = 0; c < kChannels; ++c) {
        layer.weight[c] = 1 + c % 4 * 0.25f;
        layer.bias[c] = c % 3 - 1;
        for (int r = 0; r < kRows; ++r) layer.input[r][c] = (c * c + r) % 53 * (r + 1) / 8.0f;
    }
    Layer *device;
    cudaMalloc(&device, sizeof layer);
    cudaMemcpy(device, &layer, sizeof layer, cudaMemcpyHostToDevice);
    layerNorm<<<kRows, 96>>>(device);
    cudaMemcpy(layer.output, device->output, sizeof layer.output, cudaMemcpyDeviceToHost);

    int wrong = 0;
    double energy = 0;
    for (int r = 0; r < kRows; ++r) {
        double mean = 0, variance = 0;
        for (double x : layer.input[r]) mean += x / kChannels;
        for (double x : layer.input[r]) variance += (x - mean) * (x - mean) / kChannels;
        for (int c = 0; c < kChannels; ++c) {
            const double want = (layer.input[r][c] - mean) / std::sqrt(variance + 1e-5) * layer.weight[c] + layer.bias[c];
            wrong += !(std::fabs(layer.output[r][c] - want) < 1e-4);
            energy += want * want;
        }
    }
    printf("energy %.2f\n%s\n", energy, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
