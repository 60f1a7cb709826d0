"""Small sources for the build files to build."""

KERNEL = "__global__ void {name}(int *p) {{ *p = 1; }}\n"
GPU = {
    name: KERNEL.format(name=name.replace("/", "_")[:-3]) for name in ("a.cu", "b.cu", "src/a.cu", "src/b.cu")
}
A = {"a.cu": GPU["a.cu"]}
PLAIN = "int plain() { return 1; }\n"
USES_RUNTIME = "#include <cuda_runtime.h>\nvoid wait() { cudaDeviceSynchronize(); }\n"

PROGRAM = {
    "include/scale.h": """
        #include <cuda_runtime.h>
        cudaError_t scale(int *values, int count);
        extern "C" int offset(void);
    """,
    "src/scale.cu": """
        #include "scale.h"
        __global__ void times(int *values) { values[threadIdx.x] *= FACTOR; }
        cudaError_t scale(int *values, int count) {
            times<<<1, count>>>(values);
            return cudaGetLastError();
        }
    """,
    "src/offset.c": "int offset(void) { int class = 100; return class; }\n",
    "src/main.cpp": """
        #include <cstdio>
        #include "scale.h"
        int main() {
            int host[2] = {1, 2}, *device;
            cudaMalloc((void **)&device, sizeof host);
            cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
            if (scale(device, 2) != cudaSuccess) return 1;
            cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
            std::printf("%d %d\\n", host[0] + offset(), host[1]);
        }
    """,
}
"""CUDA, C++ that calls the runtime, and C that is not C++. With FACTOR=7 it prints `107 14`."""

ACROSS_FILES = {
    "twice.cu": "__device__ int twice(int value) { return 2 * value; }\n",
    "main.cu": """
        extern __device__ int twice(int value);
        __global__ void k(int *p) { *p = twice(*p); }
        int main() { k<<<1, 1>>>(nullptr); }
    """,
}


def command_with(commands, word):
    (found,) = (command for command in commands if word in command)
    return found
