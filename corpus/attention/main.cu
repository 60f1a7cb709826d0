// Causal attention that streams keys and values through shared tiles and keeps a running softmax.
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <initializer_list>

constexpr int kHeads = 2, kTokens = 48, kDim = 8, kTile = 16;
struct Head { float q[kTokens][kDim], k[kTokens][kDim], v[kTokens][kDim], out[kTokens][kDim]; };

__global__ void attend(Head *heads, float scale) {
    extern __shared__ float sram[];
    float *keys = sram, *values = &sram[kTile * kDim];
    Head &head = heads[blockIdx.y];
    const int t = threadIdx.x, query = blockIdx.x * kTile + t;
    float largest = -INFINITY, total = 0, blend[kDim] = {};
    for (int tile = 0; tile <= blockIdx.x; ++tile) {
        for (int d = 0; d < kDim; ++d) {
            keys[t * kDim + d] = head.k[tile * kTile + t][d];
            values[t * kDim + d] = head.v[tile * kTile + t][d];
        }
        __syncthreads();
        for (int j = 0; j < kTile && tile * kTile + j <= query; ++j) {
            float score = 0;
            for (int d = 0; d < kDim; ++d) score += head.q[query][d] * keys[j * kDim + d] * scale;
            const float top = max(largest, score), fade = exp(largest - top), weight = exp(score - top);
            for (int d = 0; d < kDim; ++d) blend[d] = blend[d] * fade + weight * values[j * kDim + d];
            total = total * fade + weight;
            largest = top;
        }
        __syncthreads();
    }
    for (int d = 0; d < kDim; ++d) head.out[query][d] = __fdividef(blend[d], total);
}

int main() {
    static Head heads[kHeads];
    unsigned state = 7;
    auto next = [&] { return ((state = state * 1103515245 + 12345) >> 20) / 1024.0f - 2; };
    for (Head &head : heads)
        for (int i = 0; i < kTokens * kDim; ++i)
            for (auto matrix : {head.q, head.k, head.v}) matrix[i / kDim][i % kDim] = next();
    Head *device;
    cudaMalloc(&device, sizeof heads);
    cudaMemcpy(device, heads, sizeof heads, cudaMemcpyHostToDevice);
    attend<<<dim3(kTokens / kTile, kHeads), kTile, 2 * kTile * kDim * sizeof(float)>>>(device, 1 / sqrtf(kDim));
    cudaMemcpy(heads, device, sizeof heads, cudaMemcpyDeviceToHost);

    int wrong = 0;
    double energy = 0;
    for (const Head &head : heads)
        for (int i = 0; i < kTokens; ++i) {
            double total = 0, blend[kDim] = {};
            for (int j = 0; j <= i; ++j) {
                double score = 0;
                for (int d = 0; d < kDim; ++d) score += head.q[i][d] * head.k[j][d] / std::sqrt(1.0 * kDim);
                total += std::exp(score);
                for (int d = 0; d < kDim; ++d) blend[d] += std::exp(score) * head.v[j][d];
            }
            for (int d = 0; d < kDim; ++d) {
                wrong += !(std::fabs(head.out[i][d] - blend[d] / total) < 1e-4);
                energy += blend[d] * blend[d] / (total * total);
            }
        }
    printf("energy %.2f\n%s\n", energy, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
