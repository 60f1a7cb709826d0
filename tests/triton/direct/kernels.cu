// Each is launched with blocks of 256 threads, and a row is a block's.
__global__ void add(const float *x, const float *y, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = x[i] + y[i];
}

__global__ void softmax(const float *in, float *out, int columns) {
    __shared__ float largests[256], sums[256];
    const float *x = in + blockIdx.x * columns;
    int t = threadIdx.x;
    float largest = -INFINITY, sum = 0;
    for (int c = t; c < columns; c += blockDim.x) largest = fmaxf(largest, x[c]);
    largests[t] = largest;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) largests[t] = fmaxf(largests[t], largests[t + half]);
        __syncthreads();
    }
    largest = largests[0];
    for (int c = t; c < columns; c += blockDim.x) sum += expf(x[c] - largest);
    sums[t] = sum;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    sum = sums[0];
    for (int c = t; c < columns; c += blockDim.x) out[blockIdx.x * columns + c] = expf(x[c] - largest) / sum;
}

__device__ float block_sum(float value) {
    __shared__ float sums[256];
    sums[threadIdx.x] = value;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half >>= 1) {
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    float total = sums[0];
    __syncthreads();
    return total;
}

__global__ void layer_norm(const float *in, const float *weight, const float *bias, float *out, int columns) {
    const float *x = in + blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += x[c];
    float mean = block_sum(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) squares += (x[c] - mean) * (x[c] - mean);
    float scale = rsqrtf(block_sum(squares) / columns + 1e-5f);
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        out[blockIdx.x * columns + c] = (x[c] - mean) * scale * weight[c] + bias[c];
}
