__global__ void k(int *out, int n) {
    if (threadIdx.x >= n) return;
    for (int i = threadIdx.x; i < n; i += 32) {
        out[i] = __shfl_sync(~0u, out[i], 0);
    }
}
