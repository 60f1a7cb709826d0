// One compiled file that includes a .cu, which includes another; a kernel in an .inl that is included twice.
#include <stdio.h>

#include "./stages/all.cu"

int main(void) {
    int values[64], *device, wrong = 0, sum = 0;
    cudaMalloc((void **)&device, sizeof values);
    runStages(device, 64);
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    cudaFree(device);
    for (int i = 0; i < 64; i++) {
        wrong += values[i] != (i * i + 6) * 3;
        sum += (i * i + 6) * 3;
    }
    printf("sum %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
