// Threads leave before barriers, and the index or the barrier is out of plain sight.
#include <cooperative_groups.h>

#include "check.h"

constexpr int kThreads = 48, kLive = 29;
#define DECLARE_INDEX const int t = threadIdx.x
#define WAIT() asm volatile("barrier.sync 0;")

__device__ void locate(int *block, int &thread) { *block = blockIdx.x, thread = threadIdx.x; }
__device__ void wait_in_ptx() { asm volatile("bar.sync 0;" ::: "memory"); }
template <class Group>
__device__ void wait_for(Group group) { group.sync(); }

struct Place {
    int t = threadIdx.x;
};
struct Mirror {
    int factor;
    __device__ int operator()(int *tile, int value) const {
        tile[threadIdx.x] = value * factor;
        __syncthreads();
        return tile[kLive - 1 - threadIdx.x];
    }
};
struct Count {
    __device__ int operator()(int *tile, int value) const { return atomicAdd(tile, 0), value + 1; }
};

__global__ void from_macro(int *out) {
    __shared__ int tile[kThreads];
    DECLARE_INDEX;
    if (t >= kLive) return;
    tile[t] = t;
    WAIT();
    out[t] = tile[kLive - 1 - t];
}

__global__ void from_reference(int *out) {
    __shared__ int tile[kThreads];
    int block, t;
    locate(&block, t);
    if (t >= kLive) return;
    tile[t] = t;
    wait_in_ptx();
    out[t] = tile[kLive - 1 - t];
}

__global__ void from_member(int *out) {
    __shared__ int tile[kThreads];
    auto block = cooperative_groups::this_thread_block();
    Place place;
    if (place.t >= kLive) return;
    tile[place.t] = place.t;
    wait_for(block);
    out[place.t] = tile[kLive - 1 - place.t];
}

template <class Step>
__device__ int apply(Step step, int *tile, int value) {
    const int result = step(tile, value);
    return result;
}

__global__ void in_lambdas(int *out) {
    __shared__ int tile[kThreads];
    const int t = threadIdx.x;
    auto put = [&] {
        tile[t] = t + out[t];
        __syncthreads();
    };
    auto get = [&](int from) {
        const int value = tile[from];
        __syncthreads();
        return value + out[t];
    };
    if (t >= kLive) return;
    put();
    apply([&](int *, int) {
        const int next = t + 1;
        __syncthreads();
        return next;
    }, tile, 0);
    out[t] = get(kLive - 1 - t);
}

template <class First, class Second>
__global__ void in_functors(int *out, First first, Second second) {
    __shared__ int tile[kThreads];
    if (threadIdx.x >= kLive) return;
    const int value = first(tile, threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = apply(second, tile, value - 1);
}

__global__ void in_temporary(int *out) {
    __shared__ int tile[kThreads];
    if (threadIdx.x < kLive) out[threadIdx.x] = Mirror{1}(tile, threadIdx.x);
}

#define UNUSED(x) (void)(x)
template <class... Values>
__device__ void ignore(Values &&...) {}
#define IGNORE(...) ignore(__VA_ARGS__)

// No thread returns alone, so it does not matter that two arms open the loop.
template <int Rounds>
__global__ void in_split_loop(int *out, const uint3 size) {
    UNUSED(size);
    IGNORE(out, size, Rounds);
    if (blockIdx.x >= size.x) return;
#ifdef BACKWARDS
    for (int round = Rounds; round > 0; --round) {
#else
    for (int round = 0; round < Rounds; ++round) {
#endif
        __syncthreads();
    }
}

__global__ void set_in_macro(int *out) {
    __shared__ int tile[kThreads];
    int t = 0;
    UNUSED(t = threadIdx.x);
    if (t >= kLive) return;
    static int ends[2] = {0, 28};
    int last = ends[blockIdx.x + 1];
    tile[t] = t;
    __syncthreads();
    out[t] = tile[last - t];
}

// The threads that are done early bring their own results back.
__device__ unsigned long long mirrored_or_tag(int *tile, int t) {
    for (int round = 0; round < 2; ++round) {
        if (t >= kLive + round) {
            if (t % 2) return 1000 + t;
            return 2000ull + t;
        }
        if (round == 0) tile[t] = t;
        __syncthreads();
    }
    return tile[kLive - 1 - t];
}

__global__ void from_result(int *out) {
    __shared__ int tile[kThreads];
    const int t = threadIdx.x, value = mirrored_or_tag(tile, t);
    out[t] = t < kLive ? value : value - t - (t % 2 ? 1000 : 2000);
}

// Threads that have left must run neither operator: one would count them, and the other would follow a null pointer.
struct Counter {
    int *count;
    __device__ int operator+(int t) const { return atomicAdd(count, 1), t; }
};
struct Cell {
    const int *at;
    __device__ operator int() const { return *at; }
};

__global__ void from_operators(int *out) {
    __shared__ int tile[kThreads];
    const int t = threadIdx.x;
    const Counter counter{out + kThreads - 1};
    if (t >= kLive) return;
    const int own = counter + t;
    const Cell cells[] = {{out + t}};
    const int zero = cells[0];
    tile[t] = own + zero;
    __syncthreads();
    out[t] = tile[kLive - 1 - t];
    atomicSub(counter.count, 1);
}

template <class Launch>
void expect_mirrored(const char *name, Launch launch) {
    int *out;
    cudaMallocManaged(&out, kThreads * sizeof(int));
    memset(out, 0, kThreads * sizeof(int));
    launch(out);
    cudaDeviceSynchronize();
    for (int t = 0; t < kThreads; ++t)
        if (out[t] != (t < kLive ? kLive - 1 - t : 0)) printf("%s: thread %d has %d\n", name, t, out[t]);
    cudaFree(out);
}

int main() {
    expect_mirrored("macro", [](int *out) { from_macro<<<1, kThreads>>>(out); });
    expect_mirrored("reference", [](int *out) { from_reference<<<1, kThreads>>>(out); });
    expect_mirrored("member", [](int *out) { from_member<<<1, kThreads>>>(out); });
    expect_mirrored("lambdas", [](int *out) { in_lambdas<<<1, kThreads>>>(out); });
    expect_mirrored("functors", [](int *out) { in_functors<<<1, kThreads>>>(out, Count(), Mirror{1}); });
    expect_mirrored("temporary", [](int *out) { in_temporary<<<1, kThreads>>>(out); });
    expect_mirrored("discarded", [](int *out) {
        in_split_loop<2><<<2, kThreads>>>(out, make_uint3(1, 1, 1));
        set_in_macro<<<1, kThreads>>>(out);
    });
    expect_mirrored("result", [](int *out) { from_result<<<1, kThreads>>>(out); });
    expect_mirrored("operators", [](int *out) { from_operators<<<1, kThreads>>>(out); });
    return verdict();
}
