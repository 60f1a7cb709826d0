// Each kernel sums over a warp through volatile shared memory, and spells the qualifier in its own way.
#include "check.h"

using Cell = volatile int;
struct Board {
    volatile int cells[64];
};
struct Adder {
    volatile int *slots;
    __device__ void add(int t, int by) const { slots[t] += slots[t ^ by]; }
};
__shared__ volatile int everyones[64];
__shared__ volatile int announced;

#define ADD(array, by) array[t] += array[t ^ by]
#define AT(i) (((volatile int *)plain)[i])

template <class Pointer> __device__ void add_through(Pointer to, int t, int by) { to[t] += to[t ^ by]; }
template <class Pointer> __device__ void forward(Pointer on, int t, int by) { add_through(on, t, by); }
__device__ void add_to(volatile int &sum, volatile int &part) { sum += part; }
__device__ int get(const volatile int *from) { return *from; }
__device__ void put(volatile int *to, int value) { *to = value; }

__global__ void member(int *out) {
    __shared__ Board board;
    const int t = threadIdx.x;
    board.cells[t] = t;
    for (int by = 1; by < 32; by *= 2) board.cells[t] += board.cells[t ^ by];
    out[t] = board.cells[t];
}

__global__ void file_scope(int *out) {
    const int t = threadIdx.x;
    everyones[t] = t;
    for (int by = 1; by < 32; by *= 2) everyones[t] += everyones[t ^ by];
    if (t == 7) announced = everyones[t];
    out[t] = t < 32 ? announced : everyones[t];
}

// Five steps make a sum, so each of these kernels tries five spellings.
__global__ void pointers(int *out) {
    __shared__ int plain[64];
    const int t = threadIdx.x;
    plain[t] = t;
    __syncthreads();
    Cell *named = plain;
    auto deduced = const_cast<volatile int *>(plain);
    named[t] += named[t ^ 1];
    deduced[t] += *(deduced + (t ^ 2));
    ((volatile int *)plain)[t] += ((volatile int *)plain)[t ^ 4];
    ADD(named, 8);
    AT(t) = AT(t) + AT(t ^ 16);
    out[t] = named[t];
}

__global__ void helpers(int *out) {
    __shared__ int plain[64];
    const int t = threadIdx.x;
    plain[t] = t;
    __syncthreads();
    volatile int *all = plain, *own = plain + t;
    forward(all, t, 1);
    add_to(plain[t], plain[t ^ 2]);
    put(plain + t, get(plain + t) + get(plain + (t ^ 4)));
    Adder{plain}.add(t, 8);
    const int sum = *own + own[(t ^ 16) - t];
    *own = sum;
    out[t] = all[t ^ 1];
}

struct Total {
    int value;
    Total() = default;
    __device__ Total(const volatile Total &other) : value(other.value) {}
    __device__ void operator+=(const volatile Total &other) volatile { value += other.value; }
};
struct Step {
    template <class Pointer> __device__ void operator()(Pointer to, int t, int by) const { to[t] += to[t ^ by]; }
};
template <class Function> __device__ void call(Function function, volatile int *with, int t) { function(with, t, 8); }
__device__ void by_lambda(int *plain, int t) {
    call([](auto to, int t, int by) { to[t] += to[t ^ by]; }, plain, t);
}

__global__ void objects(int *out) {
    __shared__ int plain[64];
    __shared__ Total totals[64];
    const int t = threadIdx.x;
    plain[t] = t;
    __syncthreads();
    volatile int *all = plain;
    Step step, steps[1];
    step(all, t, 1);
    steps[0](all, t, 2);
    Step{}(all, t, 4);
    by_lambda(plain, t);
    volatile Total *sums = totals;
    sums[t].value = all[t];
    sums[t] += sums[t ^ 16];
    out[t] = sums[t].value;
}

int main() {
    int *out;
    cudaMallocManaged(&out, 5 * 64 * sizeof(int));
    member<<<1, 64>>>(out);
    file_scope<<<1, 64>>>(out + 64);
    pointers<<<1, 64>>>(out + 128);
    helpers<<<1, 64>>>(out + 192);
    objects<<<1, 64>>>(out + 256);
    cudaDeviceSynchronize();
    for (int i = 0; i < 5 * 64; ++i) EXPECT(out[i] == (i % 64 < 32 ? 496 : 496 + 32 * 32));
    return verdict();
}
