#include <cublas_v2.h>
#include <nccl.h>
#include <string.h>

int main(int, char **arguments) {
    auto is = [&](const char *name) { return !strcmp(arguments[1], name); };
    cublasHandle_t handle;
    cublasCreate(&handle);
    float *x, two = 2, host[8] = {};
    cudaMalloc(&x, sizeof host);
    if (is("too_long")) cublasSscal(handle, 9, &two, x, 1);       // too_long
    if (is("host_vector")) cublasSscal(handle, 8, &two, host, 1); // host_vector
    if (is("device_factor")) cublasSscal(handle, 8, x, x, 1);     // device_factor
    ncclComm_t ranks[2];
    ncclCommInitAll(ranks, 2, nullptr);
    if (is("lone_rank")) ncclBcast(x, 8, ncclFloat, 0, ranks[0], 0); // lone_rank
}
