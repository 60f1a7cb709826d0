// libcu++'s utilities, atomics, barriers and pipelines.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>

#include "buffers.h"

__global__ void take_turns(int *turn) {
    cuda::atomic_ref<int, cuda::thread_scope_device> next(*turn);
    const int own = blockDim.x - 1 - threadIdx.x;
    while (next.load() != own) {
    }
    DEVICE_CHECK(next.fetch_add(1) == own);
    const cuda::std::array<int, 2> pair{3, 4};
    DEVICE_CHECK(abs(cuda::std::complex<float>(pair[0], pair[1])) == 5 &&
                 cuda::std::numeric_limits<short>::max() == 32767);
}

__global__ void stage(const int *input) {
    const auto block = cooperative_groups::this_thread_block();
    const int rank = threadIdx.x;
    __shared__ int tiles[2][4], own[4];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    if (!rank) init(&barrier, 4);
    block.sync();
    cuda::memcpy_async(block, tiles[0], input, sizeof tiles[0], barrier);
    barrier.arrive_and_wait();
    DEVICE_CHECK(tiles[0][3 - rank] == 3 - rank);
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int taken = 0, given = 0; taken < 3; ++taken) {
        for (; given < 3 && given < taken + 2; ++given) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[given % 2], input + 4 * given, cuda::aligned_size_t<4>(16), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        DEVICE_CHECK(tiles[taken % 2][rank] == 4 * taken + rank);
        pipeline.consumer_release();
    }
    __pipeline_memcpy_async(own + rank, input + rank, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    DEVICE_CHECK(own[rank] == rank);
}

int main() {
    take_turns<<<1, 40>>>(Buffer<int>(1));
    stage<<<2, 4>>>(Buffer<int>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    return finish();
}
