// The time that a launch takes, of many in a row. by_hand.cpp is the same in SYCL.
#include <chrono>
#include <cstdio>

__global__ void nothing(int *unused) {
    if (unused) *unused = 0;
}

int main() {
    const int launches = 2000;
    double best = 1e9;
    for (int repeat = 0; repeat < 5; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        for (int launch = 0; launch < launches; ++launch) nothing<<<1, 32>>>(nullptr);
        if (cudaDeviceSynchronize() != cudaSuccess) return 1;
        const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() < best) best = taken.count();
    }
    printf("%f us\n", best / launches);
}
