// Variadic, specialised and overloaded kernels, launched from templates with commas and comparisons in the arguments.
#include <cuda_runtime.h>
#include <cstdio>
#include <type_traits>

template <typename A, typename B> struct Pair { A first; B second; };
template <int N> struct Repeat { static constexpr int times = N; };

template <typename T, typename... Terms> __global__ void addAll(T *cells, Terms... terms) {
    cells[threadIdx.x] += (T(0) + ... + terms);
}

template <typename Policy, bool Negate = false> __global__ void doubleUp(int *cells) {
    for (int k = 0; k < Policy::times; ++k) cells[threadIdx.x] *= 2;
    if constexpr (Negate) cells[threadIdx.x] = -cells[threadIdx.x];
}
template <> __global__ void doubleUp<Repeat<0>, false>(int *cells) { cells[threadIdx.x] += threadIdx.x; }

__global__ void combine(int *cells, int factor) { cells[threadIdx.x] *= factor; }
__global__ void combine(int *cells, Pair<int, char> line) {
    cells[threadIdx.x] = cells[threadIdx.x] * line.first + line.second;
}

template <int N> void descend(int *cells, int count) {
    doubleUp<Repeat<N>, (N > 1)><<<1, count>>>(cells);
    if constexpr (N > 0) descend<N - 1>(cells, count);
}

template <typename Kernel, typename... Arguments> void launch(Kernel kernel, int count, Arguments &&...arguments) {
    kernel<<<std::integral_constant<int, 1>::value, count>>>(arguments...);
}

int main() {
    const int count = 12;
    int got[count] = {}, *cells;
    cudaMalloc(&cells, sizeof got);
    cudaMemset(cells, 0, sizeof got);
    addAll<<<1, count>>>(cells, 1, short(2), 3L);
    descend<2>(cells, count);
    combine<<<1, count>>>(cells, 3);
    combine<<<count < 20, count>>>(cells, Pair<int, char>{2, 5});
    launch(addAll<int, int>, count, cells, 1000);
    cudaMemcpy(got, cells, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0, sum = 0;
    for (int i = 0; i < count; ++i) {
        const int want = (6 * -4 * 2 + i) * 3 * 2 + 5 + 1000;
        wrong += got[i] != want;
        sum += want;
    }
    printf("sum %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
