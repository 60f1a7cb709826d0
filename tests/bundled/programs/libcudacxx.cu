// libcu++'s utilities, atomics and asynchronous copies.
#include <cooperative_groups.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>

#include "expect.h"

struct counters {
    cuda::atomic<int, cuda::thread_scope_device> sum, highest;
    cuda::atomic<unsigned long long, cuda::thread_scope_device> wide;
};

__global__ void count(counters *totals, float *real, int *winner) {
    totals->sum += threadIdx.x;
    totals->highest.fetch_max(threadIdx.x * 7 % 50, cuda::memory_order_relaxed);
    totals->wide.fetch_sub(1);
    cuda::atomic_ref<float, cuda::thread_scope_device>(*real).fetch_add(0.5f, cuda::std::memory_order_relaxed);
    int expected = 0;
    if (cuda::atomic_ref<int, cuda::thread_scope_device>(winner[0]).compare_exchange_strong(expected, 9)) winner[1] += 1;
}

__device__ cuda::std::tuple<int, float> split(cuda::std::span<const int> items) { return {items.back(), 0.5f * items.size()}; }

__global__ void utilities(const int *in, int *out) {
    cuda::std::array<int, 3> three{in[0], in[1], in[2]};
    cuda::std::swap(three[0], three[2]);
    auto [last, half] = split(cuda::std::span<const int>(three.data(), three.size()));
    const cuda::std::complex<float> z = cuda::std::complex<float>(3, 1) * cuda::std::complex<float>(1, 1);
    static_assert(cuda::std::is_same_v<decltype(half), float>, "");
    out[0] = last;
    out[1] = int(2 * half + cuda::std::norm(z) + cuda::std::sqrt(16.0f));
    out[2] = cuda::std::numeric_limits<int>::max() - cuda::std::make_pair(1, 2).second;
}

__global__ void reverse_twice(const int *in, int *out) {
    __shared__ int tile[2][64];
    __shared__ cuda::barrier<cuda::thread_scope_block> arrived;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
    const auto block = cooperative_groups::this_thread_block();
    if (block.thread_rank() == 0) init(&arrived, block.size());
    block.sync();
    cuda::memcpy_async(block, tile[0], in, sizeof tile[0], arrived);
    arrived.arrive_and_wait();
    auto pipe = cuda::make_pipeline(block, &state);
    pipe.producer_acquire();
    cuda::memcpy_async(block, tile[1], in + 64, cuda::aligned_size_t<4>(sizeof tile[1]), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    out[threadIdx.x] = tile[0][63 - threadIdx.x] + tile[1][63 - threadIdx.x];
    pipe.consumer_release();
}

int main() {
    const ints given = scattered(128, 900);
    int *in = to_device(given), *out = to_device(ints(64)), *words = to_device(ints(4));
    float *real = to_device(std::vector<float>(1));
    count<<<2, 64>>>((counters *)words, real, out);
    CHECK(to_host(words, 4) == ints{4032, 49, -128, -1} && to_host(real, 1)[0] == 64 && to_host(out, 2) == ints{9, 1});
    utilities<<<1, 1>>>(in, out);
    CHECK(to_host(out, 3) == ints{given[0], 27, 2147483645});
    reverse_twice<<<1, 64>>>(in, out);
    const ints sums = to_host(out, 64);
    for (int at = 0; at < 64; ++at) CHECK(sums[at] == given[63 - at] + given[127 - at]);
    return outcome();
}
