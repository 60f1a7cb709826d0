#define LIMIT 0xff
constexpr float BIAS = 0.5f;

__global__ void scale(float *__restrict__ out, const float *in, size_t n) {
    // One element for each thread.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = min(i, LIMIT) * sqrtf(in[i]) + __expf(-1e-3f) + BIAS;
    printf("%zu %f %c\n", n, out[i], 'x');
}
