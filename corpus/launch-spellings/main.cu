// Launches through macros, pointers and the runtime, split by a directive, with default and converted arguments.
#include <cuda_runtime.h>
#include <cstdio>

#define CONFIG(blocks, threads) <<<blocks, threads>>>
#define KERNEL(name) extern "C" __global__ void name
#define FOR_EACH_DIGIT(X) X(1) X(2)
#define PUSH(digit) push<<<1, kLanes>>>(log, digit);
#define WIDE 1

const int kLanes = 8;

KERNEL(push)(long long *log, long long digit) { log[threadIdx.x] = log[threadIdx.x] * 10 + digit; }
namespace more {
__global__ void __launch_bounds__(64, 2) pushTwice(long long *log, int first, int second = 9) {
    log[threadIdx.x] = log[threadIdx.x] * 100 + first * 10 + second;
}
}  // namespace more

static int evaluations = 0;
static int once(int value) { return ++evaluations, value; }

int main() {
    long long got[kLanes] = {}, *log;
    cudaMalloc(&log, sizeof got);
    cudaMemset(log, 0, sizeof got);

    FOR_EACH_DIGIT(PUSH)
    push CONFIG(once(1), once(kLanes))(log, once(3));
    void (*table[])(long long *, long long) = {nullptr, push};
    table[once(1)]<<<1, kLanes>>>(log, 4.75);
    (*table[1])<<<dim3(1, 1, 1), dim3{kLanes}, 0, 0>>>(log, '5' - '0');
    ::more::pushTwice
#if WIDE
        <<<1, kLanes>>>
#else
        <<<1, 1>>>
#endif
        (log, 6);
    long long seven = 7;
    void *arguments[] = {&log, &seven};
    cudaLaunchKernel((const void *)push, dim3(1), dim3(kLanes), arguments, 0, nullptr);
    [&] { return push<<< 1 /* block */, (16 >> 1) >>>(log, 8); }();
    for (int k = 0; k < 2; push<<<1, kLanes>>>(log, k++)) {}
    cudaMemcpy(got, log, sizeof got, cudaMemcpyDeviceToHost);

    const long long want = 12345697801;
    int wrong = 0;
    for (long long digits : got) wrong += digits != want;
    printf("digits %lld, %d evaluations\n%s\n", want, evaluations, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
