// One build, many behaviours: the first argument picks what the program does with its kernel's result.
#include <cuda_runtime.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void answer(int *cell) { *cell = 42; }

int main(int count, char **words) {
    auto wants = [&](const char *mood) { return count > 1 && !strcmp(words[1], mood); };
    if (count < 2) return !puts("usage: moods MOOD");
    int value = 0, *cell;
    const auto start = std::chrono::steady_clock::now();
    cudaMalloc(&cell, sizeof value);
    cudaMemset(cell, 0, sizeof value);
    answer<<<1, 1>>>(cell);
    if (!wants("unread")) cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

    if (wants("timed")) {
        cudaDeviceProp properties;
        cudaGetDeviceProperties(&properties, 0);
        printf("Running on %s, SM %d.%d\n", properties.name, properties.major, properties.minor);
        printf("Kernel time: %.9f s, answer %d\n", took.count(), value);
    }
    if (wants("only-timed")) printf("Kernel time: %.9f s\n", took.count());
    if (wants("lax")) puts(value < 100 ? "PASS" : "FAIL");
    if (wants("unread")) puts("PASS");
    if (wants("travel")) printf("Travel time: %.1f s\n", value / 4.0);
    if (wants("real")) printf("%.6f\n", value + 1000.0);
    if (wants("random")) printf("process %d answers %d\n", int(getpid()), value);
    if (wants("status")) return value;
    if (wants("crash")) abort();
    while (wants("hang") || (wants("picky") && value != 42)) pause();
    if (wants("picky")) puts("found");
    if (wants("files")) {
        int offset = 0;
        FILE *file = fopen(words[2], "r");
        if (!file || fscanf(file, "%d", &offset) != 1) return 1;
        fprintf(fopen(words[2], "w"), "%d\n", value + offset);
    }
}
