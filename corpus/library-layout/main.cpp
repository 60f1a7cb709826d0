// A plain C++ main over a small library: a header that owns device memory, and kernels in two .cu files.
#include <cstdio>

#include "include/buffer.hpp"

int main() {
    const int count = 150;
    int got[count] = {}, sum = 0;
    Buffer<int> buffer(count);
    iota(buffer, -20);
    int wrong = square_all(buffer.data(), count) != cudaSuccess || buffer.read(got) != cudaSuccess;
    for (int i = 0; i < count; ++i) {
        wrong += got[i] != (i - 20) * (i - 20);
        sum += (i - 20) * (i - 20);
    }
    std::printf("sum %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
