#include <cuda_bf16.h>

__global__ void mix(half *h, half2 *pair, nv_bfloat16 *b, int *n) {
    h[0] = __hfma(h[1], h[2], __float2half(2.0f));
    h[1] = h[2] * h[3];
    *pair = __shfl_xor_sync(~0u, make_half2(h[0], h[1]), 1);
    *b = __float2bfloat16_rn(*h);
    *n = __hadd(n[1], n[2]);
}
