// Streams, events, graphs, several devices, pitched copies and sticky errors.
#include <thread>

#include "check.h"

__global__ void add(int *cell, int amount) { atomicAdd(cell, amount); }
__global__ void count() { DEVICE_CHECK(gridDim.x == 2); }
__global__ void stop() { __syncthreads(); __trap(); }
static cudaError_t synchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

int main() {
    int *cell, host[4] = {}, device = -1;
    cudaStream_t main_stream, side_stream;
    cudaEvent_t fork, join, untimed;
    float milliseconds = -1;
    cudaMallocManaged(&cell, 4);
    cudaStreamCreate(&main_stream);
    cudaStreamCreateWithFlags(&side_stream, cudaStreamNonBlocking);
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    *cell = 0;
    cudaStreamBeginCapture(main_stream, cudaStreamCaptureModeGlobal);
    add<<<2, 5, 0, main_stream>>>(cell, 1);
    cudaEventRecord(fork, main_stream);
    cudaStreamWaitEvent(side_stream, fork);
    add<<<1, 1, 0, side_stream>>>(cell, 100);
    cudaEventRecord(join, side_stream);
    cudaStreamWaitEvent(main_stream, join);
    cudaStreamEndCapture(main_stream, &graph);
    CHECK(*cell == 0 && cudaGraphInstantiate(&runnable, graph) == cudaSuccess && cudaGraphDestroy(graph) == cudaSuccess);
    cudaEventRecord(fork, main_stream);
    for (int round = 0; round < 3; ++round) cudaGraphLaunch(runnable, main_stream);
    cudaLaunchHostFunc(main_stream, [](void *cell) { *static_cast<int *>(cell) *= 2; }, cell);
    cudaEventRecord(join, main_stream);
    cudaEventRecord(untimed, main_stream);
    CHECK(synchronize(main_stream) == cudaSuccess && *cell == 660);
    CHECK(cudaEventElapsedTime(&milliseconds, fork, join) == cudaSuccess && milliseconds >= 0);
    CHECK(cudaEventElapsedTime(&milliseconds, fork, untimed) == cudaErrorInvalidResourceHandle);

    int *first, *second;
    cudaMalloc(&first, 16);
    CHECK(cudaSetDevice(2) == cudaErrorInvalidDevice && cudaSetDevice(1) == cudaSuccess);
    cudaMalloc(&second, 16);
    std::thread([&] { cudaGetDevice(&device); add<<<1, 7>>>(first + 3, 1); cudaDeviceSynchronize(); }).join();
    cudaMemcpyPeer(second, 1, first + 3, 0, 4);
    CHECK(device == 0 && cudaMemcpy(host, second, 4, cudaMemcpyDefault) == cudaSuccess && host[0] == 7);
    CHECK(cudaDeviceEnablePeerAccess(0, 0) == cudaSuccess && cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
    CHECK(cudaMemcpy(host, second + 1, 16, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
    CHECK(cudaMemcpy(host, second, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
    CHECK(cudaFree(second) == cudaSuccess && cudaFree(second) == cudaErrorInvalidValue);
    cudaSetDevice(0);

    cudaPitchedPtr volume;
    char in[2][3][5], out[3] = {};
    for (int at = 0; at < 30; ++at) in[at / 15][at / 5 % 3][at % 5] = at;
    cudaMalloc3D(&volume, make_cudaExtent(5, 3, 2));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(in, 5, 5, 3);
    copy.dstPtr = volume;
    copy.extent = make_cudaExtent(5, 3, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaMemcpy2D(out, 1, (char *)volume.ptr + 3 * volume.pitch + 4, volume.pitch, 1, 3, cudaMemcpyDeviceToHost);
    CHECK(volume.pitch >= 5 && out[0] == 19 && out[1] == 24 && out[2] == 29);
    CHECK(cudaMemcpy2D(out, 1, volume.ptr, volume.pitch, 2, 1, cudaMemcpyDeviceToHost) == cudaErrorInvalidPitchValue);

    stop<<<3, 64>>>();
    CHECK(cudaDeviceSynchronize() == cudaErrorLaunchFailure && cudaMalloc(&first, 4) == cudaErrorLaunchFailure);
    cudaDeviceReset();
    count<<<2, 64>>>();
    CHECK(cudaDeviceSynchronize() == cudaSuccess && checks == 128);
    return finish();
}
