// Mistakes for --sanitize to find. The argument names the one to make.
#include <string>
#include <vector>

__device__ int table[8];
static int host_static[64];

__global__ void past_end(int *cells) {
    cells[blockIdx.x * 32 + threadIdx.x + 1] = 1;  // past_end
}
__global__ void before_start(int *cells) {
    cells[threadIdx.x] = __ldg(cells + int(threadIdx.x) - 1);  // before_start
}
__global__ void atomic_past_end(int *cells) {
    atomicAdd(cells + 64, 1);  // atomic_past_end
}
__global__ void copy_past_end(int *cells) {
    memcpy(cells + 40, cells, 4 * threadIdx.x);  // copy_past_end
}
__global__ void symbol_past_end(int *cells) {
    cells[threadIdx.x] = table[threadIdx.x];  // symbol_past_end
}
__global__ void freed(int *cells) {
    cells[0] = 1;  // freed
}
__global__ void heap_pointer(int *cells) {
    cells[0] += 1;  // heap_pointer
}
__global__ void shared_past_end(int *cells) {
    __shared__ int first[16];
    __shared__ int second[32];
    first[threadIdx.x] = 1;  // shared_past_end
    second[threadIdx.x] = 2;
    __syncthreads();
    cells[threadIdx.x] = first[0] + second[0];
}
__global__ void dynamic_past_end(int *) {
    extern __shared__ int pool[];
    pool[threadIdx.x] = 1;  // dynamic_past_end
}
template <class Value> __global__ void dropped_barrier(Value *cells) {
    __shared__ Value tile[64];
    __syncthreads();
    tile[threadIdx.x] = threadIdx.x;                // dropped_barrier
    cells[threadIdx.x] = tile[63 - threadIdx.x];    // dropped_barrier
}
__global__ void early_overwrite(int *cells) {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    cells[threadIdx.x] = tile[31];  // early_overwrite
    if (threadIdx.x == 31) tile[31] = 0;  // early_overwrite
}
__global__ void two_writers(int *cells) {
    __shared__ int winner;
    winner = threadIdx.x;  // two_writers
    __syncthreads();
    cells[threadIdx.x] = winner;
}
__global__ void lock_step(int *cells) {
    __shared__ volatile int tile[64];
    tile[threadIdx.x] = tile[threadIdx.x + 32] = 1;
    __syncthreads();
    for (int span = 16; span; span /= 2) tile[threadIdx.x] += tile[threadIdx.x + span];  // lock_step
    cells[threadIdx.x] = tile[0];
}
__global__ void harmless(int *cells) {
    static const int constants[3] = {1, 2, 3};
    __shared__ int tile[32], flag, count;
    if (threadIdx.x == 0) count = 0;
    flag = 1;
    tile[threadIdx.x] = constants[threadIdx.x % 3] + "text"[threadIdx.x % 4];
    __syncwarp();
    atomicAdd(&count, tile[31 - threadIdx.x]);
    __syncthreads();
    cells[threadIdx.x] = count + flag;
}

int main(int, char **arguments) {
    std::string name = arguments[1];
    std::vector<int> heap(65);
    int *cells, stack[64];
    cudaMalloc(&cells, 64 * sizeof(int));
    if (name == "freed" || name == "freed_twice") cudaFree(cells);
#define CASE(kernel) if (name == #kernel) kernel<<<2, 32, 16>>>(cells);
    CASE(past_end) CASE(before_start) CASE(atomic_past_end) CASE(copy_past_end) CASE(symbol_past_end) CASE(freed)
    CASE(shared_past_end) CASE(dynamic_past_end) CASE(early_overwrite) CASE(two_writers) CASE(lock_step) CASE(harmless)
    if (name == "dropped_barrier") dropped_barrier<<<1, 64>>>(cells);
    if (name == "heap_pointer") heap_pointer<<<1, 1>>>(heap.data());
    if (name == "stack_pointer") heap_pointer<<<1, 1>>>(stack);
    if (name == "static_pointer") heap_pointer<<<1, 1>>>(host_static);
    if (name == "read_on_host") return cells[3];  // read_on_host
    if (name == "freed_twice") cudaFree(cells);   // freed_twice
    if (name == "long_copy") cudaMemcpy(heap.data(), cells, 260, cudaMemcpyDeviceToHost);  // long_copy
    puts("finished");
    return cudaDeviceSynchronize();
}
