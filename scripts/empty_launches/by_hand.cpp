// The time that a launch takes, of many in a row. main.cu is the same in CUDA.
#include <chrono>
#include <cstdio>

#include <sycl/sycl.hpp>

int main() {
    const int launches = 2000;
    double best = 1e9;
    int *unused = nullptr;
    sycl::queue queue{sycl::property::queue::in_order()};
    for (int repeat = 0; repeat < 5; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        for (int launch = 0; launch < launches; ++launch)
            queue.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1>) {
                if (unused) *unused = 0;
            });
        queue.wait();
        const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() < best) best = taken.count();
    }
    printf("%f us\n", best / launches);
}
