// A launch converts, copies and chooses as the CUDA one does.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <type_traits>
#include <vector>

#include "check.h"

int host_failures, alive;
#define HOST_EXPECT(condition) \
    do { if (!(condition)) ++host_failures, printf("line %d failed\n", __LINE__); } while (0)

int *cell;
int stored() {
    int value = -1;
    cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

// Arguments that convert. The conversions follow host pointers and count, so they must run on the host.
struct View {
    int *data;
    int size;
};
struct Handle {
    std::unique_ptr<int *> where = std::make_unique<int *>(cell);
    operator int *() { return ++alive, --alive, *where; }
};
struct Sized {
    std::vector<int> sizes{7};
    operator View() const { return {cell, sizes.at(0)}; }
};
struct Count {
    int value;
    Count(const std::vector<int> &items) : value(items.size()) { ++alive, --alive; }
};
struct Twice {
    int calls = 0;
    __device__ int operator()(int x) { return 2 * x + calls++; }
};
template <class T> __global__ void put(int *out, T value) { *out = value; }
template <class F> __global__ void apply(View view, const Count count, F f) { EXPECT(f(0) == 0); *view.data = f(view.size) + count.value; }
template <class T> __global__ void optional(T *out, const T *, const float *bias, T value, int *mask, int zero) {
    *out = value + (bias != nullptr) + (mask != nullptr) + zero;
}
template <class T> __global__ void by_reference(int &out, T value) { out = value; }
__global__ void either(int *out, int) { *out = 1; }
__global__ void either(int *out, const char *) { *out = 2; }
#define OPTIONAL(...) optional<<<1, 1>>>(cell, cell, __VA_ARGS__)

void conversions() {
    Handle handle;
    put<<<1, 1>>>(handle, 3);
    HOST_EXPECT(stored() == 3);
    apply<<<1, 4>>>(Sized(), std::vector<int>(5), Twice());
    HOST_EXPECT(stored() == 20);
    optional<<<1, 1>>>(cell, cell, 0, 4, NULL, 0);
    HOST_EXPECT(stored() == 4);
    OPTIONAL(NULL, 5, 0, 0);
    HOST_EXPECT(stored() == 5);
    either<<<1, 1>>>(handle, 0);
    HOST_EXPECT(stored() == 1);
    struct { int narrow : 5; } bits{6};
    put<<<1, 1>>>(cell, bits.narrow);
    HOST_EXPECT(stored() == 6);
    int *managed;
    cudaMallocManaged(&managed, sizeof *managed);
    by_reference<<<1, 1>>>(*managed, 8);
    cudaDeviceSynchronize();
    HOST_EXPECT(*managed == 8);
}

// Arguments that own something. The device gets their bytes, and neither copies nor destroys them.
template <class T> class Owner {
  public:
    T *data = cell;
    int copies = 0;
    Owner() { ++alive; }
    Owner(const Owner &other) : copies(other.copies + 1) { ++alive; }
    ~Owner();
    __device__ T &operator[](int i) const { return data[i]; }
};
template <class T> Owner<T>::~Owner() { --alive; }
typedef Owner<int> Ints;
struct Derived : Ints {};
struct Holder { Ints inner; };
struct Named {
    std::vector<int> history{1, 2};
    int value = 30;
};
__global__ void owned(Ints, int);
__global__ void owned(Ints a, int value) { EXPECT(a.copies++ >= 1 && a.copies < 5); a[0] = value; }
template <class T> __global__ void owned_of(const Owner<T> a, T value) { a[0] = value; }
template <class Array> __global__ void owned_any(Array a, int value) { a[0] = value; }
__global__ void owned_within(Derived derived, Holder holder, Named named) { derived[0] = holder.inner[0] + named.value; }

void owners() {
    {
        Ints a;
        owned<<<1, 16>>>(a, 10);
        HOST_EXPECT(stored() == 10 && alive == 1);
        owned_of<<<1, 1>>>(a, 11);
        HOST_EXPECT(stored() == 11);
        owned_any<<<1, 1>>>(a, 12);
        HOST_EXPECT(stored() == 12);
        owned_any<<<1, 1>>>(cell, 13);
        owned_within<<<1, 1>>>(Derived(), Holder(), Named());
        HOST_EXPECT(stored() == 43);
        int value = 14;
        void *arguments[] = {&a, &value};
        cudaLaunchKernel((void *)owned_of<int>, 1, 1, arguments, 0, 0);
        HOST_EXPECT(stored() == 14);
    }
    HOST_EXPECT(alive == 0);
}

// Kernels that macros pass on.
#define SETTER(name, value) __global__ void name(int *out) { *out = value; }
__global__ void first(int *out) { *out = 21; }
__global__ void second(int *out) { *out = 22; }
__global__ void third_kernel(int *out) { *out = 23; }
__global__ void fourth(int *out) { *out = 24; }
__global__ void fifth(int *out) { *out = 25; }
SETTER(sixth, 26)
template <int Value> __global__ void constant(int *out) { *out = Value; }
int run(const char *label, void (*kernel)(int *)) {
    kernel<<<1, 1>>>(cell);
    return stored() + 1000 * (label[0] == 'u');
}
#define RUN(kernel) run(#kernel, kernel)
#define RUN_AGAIN(...) RUN(__VA_ARGS__)
#define RUN_PASTED(name) run(#name, name##_kernel)
#define RUN_WITH(kernel, value) run(#kernel, &kernel<value>)
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
#define ALL(X) X(fourth) X(fifth)
#define ENTRY(kernel) {#kernel, kernel},
struct { const char *label; void (*kernel)(int *); } entries[] = {ALL(ENTRY)};

void macros() {
    HOST_EXPECT(RUN(first) == 21);
    if (stored() == 21) HOST_EXPECT(RUN_AGAIN(second) == 22);
    else HOST_EXPECT(false);
    HOST_EXPECT(RUN_PASTED(third) == 23 && RUN(sixth) == 26);
    constexpr int local = 28;
    HOST_EXPECT(RUN(constant<27>) == 27 && RUN_WITH(constant, local) == 28);
    HOST_EXPECT(run(entries[0].label, entries[0].kernel) == 24);
    LAUNCH(entries[1].kernel, cell);
    HOST_EXPECT(stored() == 25);
    auto pointer = first;
    LAUNCH(pointer, cell);
    HOST_EXPECT(stored() == 21);
}

// Template arguments that name locals.
template <int Value, class T> __global__ void scaled(T *out) { *out = Value; }
struct Tile {
    int rows, columns;
    constexpr int size() const { return rows * columns; }
};
#define SCALED(value) scaled<value><<<1, 1>>>(cell)

template <class T> __global__ void area(Tile tile, T *out, int more) { *out = tile.size() + more; }

void locals() {
    area<<<1, 1>>>({4, stored() * 0 + 5}, cell, {});
    HOST_EXPECT(stored() == 20);
    area<int><<<1, 1>>>({}, cell, {7});
    HOST_EXPECT(stored() == 7);
    [](auto width) {
        constant<width.value><<<1, 1>>>(cell);
        HOST_EXPECT(stored() == 31);
        scaled<width() + 1><<<1, 1>>>(cell);
        HOST_EXPECT(stored() == 32);
        SCALED(width);
        HOST_EXPECT(stored() == 31);
    }(std::integral_constant<int, 31>());
    constexpr Tile tile{3, 11};
    constexpr std::array<int, 2> sizes{1, 34};
    constexpr int low = 2, high = 35;
    scaled<tile.size()><<<1, 1>>>(cell);
    HOST_EXPECT(stored() == 33);
    constant<sizes[1]><<<1, 1>>>(cell);
    HOST_EXPECT(stored() == 34);
    scaled<std::max(low, high)><<<1, 1>>>(cell);
    HOST_EXPECT(stored() == 35);
}

// Namesakes in other scopes.
namespace gpu {
__constant__ int weight = 40;
__global__ void step(int *out) { *out = weight + 1; }
__global__ void size(int *out) { *out = 42; }
int own() { return run("", step); }
}
namespace cpu {
const int weight = 4;
__device__ int heavier() { return weight + 1; }
}
__global__ void weigh(int *out) { *out = cpu::heavier() + cpu::weight + gpu::weight; }
void step(int *out) { gpu::step<<<1, 1>>>(out); }
struct Solver {
    static void first(int *out) { ::second<<<1, 1>>>(out); }
    void go() { (*(&first))(cell); }
};

void namesakes() {
    void (*on_host)(int *) = step;
    on_host(cell);
    HOST_EXPECT(stored() == 41 && run("", gpu::size) == 42 && gpu::own() == 41);
    Solver().go();
    HOST_EXPECT(stored() == 22);
    weigh<<<1, 1>>>(cell);
    HOST_EXPECT(stored() == 49);
}

// Functions that are chosen at compile time.
typedef int (*Unary)(int);
__device__ int doubled(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
template <class T> __device__ T sum(T a, T b) { return a + b; }
struct Combine {
    static __device__ int larger(int a, int b) { return a > b ? a : b; }
};
constexpr __device__ Unary choice(bool doubles) { return doubles ? doubled : negated; }
template <class Op> __device__ int fold(int a, int b, Op op) { return op(a, b); }
template <Unary Map> __global__ void functions(float half) {
    constexpr Unary chosen = choice(false), named = &doubled;
    const auto alias = negated;
    EXPECT(chosen(3) == -3 && named(3) == 6 && Map(4) == 8 && alias(1) == -1);
    EXPECT(fold(2, 5, Combine::larger) == 5 && fold(2, 5, &sum<int>) == 7);
    auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
    EXPECT(cooperative_groups::reduce(tile, int(threadIdx.x), Combine::larger) == 31);
    EXPECT(std::lround(half) == 1 && std::llround(-half) == -1 && std::lrint(half) == 0 && std::llrint(3 * half) == 2);
    EXPECT(std::nearbyint(half) == 0 && std::round(half) == 1 && std::lround(2.5 * half) == 1);
}

int main() {
    cudaMalloc(&cell, sizeof *cell);
    conversions();
    owners();
    macros();
    locals();
    namesakes();
    functions<doubled><<<1, 32>>>(0.5f);
    return verdict() || host_failures;
}
