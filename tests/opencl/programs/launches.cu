// How the host finds a kernel and passes its arguments, and pointers that take the generic address space or SVM.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

int *out, failures = 0;
void expect(const char *what, int wanted) {
    int got = 0;
    cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost);
    if (got != wanted || cudaGetLastError() != cudaSuccess) failures += printf("%s gives %d, not %d\n", what, got, wanted);
}
#define SHAPE(grid, block) <<<grid, block>>>
#define EXPECT(wanted, ...) __VA_ARGS__; expect(#wanted, wanted)

__global__ void set(int *to, int value) { *to = value; }
__global__ void set(int *__restrict__ to, float value, char) { *to = -value; }
namespace other { __global__ void set(int *to, int value) { *to = 2 * value; } }

enum class Mode { add, multiply };
template <Mode mode, class T, bool = true> __global__ void combine(int *to, T a, T b) { *to = mode == Mode::add ? a + b : a * b; }
template <> __global__ void combine<Mode::add, char>(int *to, char, char) { *to = 77; }
template <class... Terms> __global__ void sum(int *to, Terms... terms) { *to = (terms + ...); }
template <int N> __global__ void constant(int *to) { *to = N; }
template __global__ void constant<41>(int *);
template <unsigned char N, bool negate> __global__ void small(int *to) { *to = negate ? -N : N; }
template <int N> struct Launcher { virtual void go() { constant<N><<<1, 1>>>(out); } };
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

struct Options { bool negate; double scale; int *to; };
__global__ void with_options(Options options, bool twice, size_t count) { *options.to = (options.negate ? -1 : 1) * options.scale * count * (1 + twice); }
__global__ void follow(int **rows) { rows[0][0] = 9; }

struct Node { int value; Node *next; };
struct View { const int *cells; __device__ int at(int i) const { return cells[i]; } };
__device__ const int table[] = {10, 20};
template <class T> __constant__ T factor;
namespace { __managed__ int shared_with_host = 5; }
__global__ void spaces(int *to, bool near) {
    __shared__ Node nodes[2];
    __shared__ alignas(16) int cell;
    nodes[0] = {1, &nodes[1]};
    nodes[1] = {2, nullptr};
    cell = 300;
    int own = 4000, total = 0;
    for (const Node *node = nodes; node; node = node->next) total += node->value;
    *to = 0;
    atomicAdd(near ? &cell : to, 100);
    *to = total + View{near ? table : to}.at(1) + View{&cell}.at(0) + View{&own}.at(0) + factor<int> * shared_with_host++;
}
__global__ void narrow(int *to, __half a, __nv_bfloat16 b) { *to = __half2int_rn(a * a) + __bfloat162float(b + b); }
__global__ void insist(int value) { assert(value > 0); }

int main() {
    cudaMalloc(&out, sizeof(int));
    EXPECT(3, set<<<1, 1>>>(out, 3));
    EXPECT(-4, set<<<1, 1>>>(out, 4.0f, 'x'));
    EXPECT(10, other::set<<<1, 1>>>(out, 5));
    EXPECT(5, combine<Mode::add><<<1, 1>>>(out, 2, 3));
    EXPECT(6, combine<Mode::multiply><<<1, 1>>>(out, 1.5f, 4.0f));
    EXPECT(77, combine<Mode::add><<<1, 1>>>(out, 'a', 'b'));
    sum SHAPE(1, 1)(out, 5, 6);
    expect("brackets from a macro", 11);
    EXPECT(7, sum<<<1, 1>>>(out, 3, 4));
    EXPECT(8, sum<<<1, 1>>>(out, 1, 2.5f, 4.5f));
    EXPECT(-200, small<200, true><<<1, 1>>>(out));
    Launcher<42> *launcher = new Launcher<42>;
    EXPECT(42, launcher->go());
    void (*pointer)(int *, int) = other::set;
    EXPECT(12, pointer<<<1, 1>>>(out, 6));
    int seven = 7;
    void *arguments[] = {&out, &seven};
    EXPECT(14, cudaLaunchKernel((void *)other::set, 1, 1, arguments, 0, nullptr));

    int *to = out;
    const char little = 2;
    const double large = seven;
    each<<<1, 1>>>([=] __device__(int t) { *to = little * large + t + threadIdx.y; });
    expect("a device lambda", 14);
    const auto more = [seven] __host__ __device__(int t) { return t + seven; };
    EXPECT(9, each<<<1, 1>>>([=] __device__(int) { *to = more(little); }));
    EXPECT(5, each<<<1, 1>>>([=] __device__(int) -> __half { return __int2half_rn(*to = 5); }));
    auto both = [to, seven] __host__ __device__(int t) { return to && t == 0 ? *to = seven : seven + t; };
    EXPECT(7, each<<<1, 1>>>(both));
    failures += both(1) != 8;

    EXPECT(-30, with_options<<<1, 1>>>(Options{true, 2.5, out}, true, 6));
    int **rows;
    cudaMalloc(&rows, sizeof out);
    cudaMemcpy(rows, &out, sizeof out, cudaMemcpyHostToDevice);
    EXPECT(9, follow<<<1, 1>>>(rows));
    const int ten_thousand = 10000;
    cudaMemcpyToSymbol(factor<int>, &ten_thousand, sizeof(int));
    EXPECT(54423, spaces<<<1, 1>>>(out, true));
    failures += shared_with_host != 6;
    EXPECT(12, narrow<<<1, 1>>>(out, __float2half(3.0f), __float2bfloat16(1.5f)));

    insist<<<1, 1>>>(1);
    failures += cudaDeviceSynchronize() != cudaSuccess;
    puts(failures ? "FAIL" : "PASS");
    insist<<<1, 1>>>(0);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
