// Chunks copied, scaled and copied back on three non-blocking streams, joined by events and a host callback.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kStreams = 3, kChunk = 100, kCount = kStreams * kChunk;
struct Tally { const int *values; long sum; };

__global__ void scale(int *chunk, int factor) { chunk[threadIdx.x] *= factor; }

static void CUDART_CB addUp(cudaStream_t, cudaError_t status, void *data) {
    Tally *tally = static_cast<Tally *>(data);
    for (int i = 0; status == cudaSuccess && i < kCount; ++i) tally->sum += tally->values[i];
}

int main() {
    int *pinned, *device;
    cudaHostAlloc(&pinned, kCount * sizeof(int), cudaHostAllocDefault);
    cudaMalloc(&device, kCount * sizeof(int));
    for (int i = 0; i < kCount; ++i) pinned[i] = i % 17;

    cudaStream_t streams[kStreams], collector;
    cudaEvent_t done[kStreams], start, stop;
    cudaStreamCreateWithPriority(&collector, cudaStreamNonBlocking, 0);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start, collector);
    for (int s = 0; s < kStreams; ++s) {
        const int first = s * kChunk;
        cudaStreamCreateWithFlags(streams + s, cudaStreamNonBlocking);
        cudaEventCreateWithFlags(done + s, cudaEventDisableTiming);
        cudaMemcpyAsync(device + first, pinned + first, kChunk * sizeof(int), cudaMemcpyHostToDevice, streams[s]);
        scale<<<1, kChunk, 0, streams[s]>>>(device + first, s + 2);
        cudaMemcpyAsync(pinned + first, device + first, kChunk * sizeof(int), cudaMemcpyDeviceToHost, streams[s]);
        cudaEventRecord(done[s], streams[s]);
        cudaStreamWaitEvent(collector, done[s]);
    }
    Tally tally = {pinned, 0};
    cudaStreamAddCallback(collector, addUp, &tally, 0);
    cudaEventRecord(stop, collector);
    cudaEventSynchronize(stop);
    float milliseconds = -1;
    cudaEventElapsedTime(&milliseconds, start, stop);

    long want = 0;
    for (int i = 0; i < kCount; ++i) want += i % 17 * (i / kChunk + 2);
    bool ok = tally.sum == want && milliseconds >= 0 && cudaEventQuery(done[0]) != cudaErrorNotReady;
    for (cudaStream_t stream : streams) ok &= cudaStreamDestroy(stream) == cudaSuccess;
    cudaFreeHost(pinned);
    printf("sum %ld\n%s\n", want, ok ? "PASS" : "FAIL");
    return !ok;
}
