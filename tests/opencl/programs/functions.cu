// Functions as values and as template arguments, and text that a kernel chooses.
#include <cstdio>

typedef int (*Unary)(int);
static __device__ int doubled(int x) { return 2 * x; }
namespace sign {
__device__ int negated(int x) { return -x; }
}
template <class T> __device__ T squared(T x) { return x * x; }
struct Combine {
    static __device__ int larger(int a, int b) { return a > b ? a : b; }
    static __device__ void clear(int &x) { x = 0; }
};
constexpr __device__ Unary choice(bool doubles) { return doubles ? doubled : sign::negated; }
template <class Op> __device__ int fold(int a, int b, Op op) { return op(a, b); }
__device__ int twice_over(Unary f, int x) { return f ? (*f)(f(x)) : x; }

template <Unary First, int Start, Unary Second> __global__ void composed() { printf("%d\n", Second(First(Start))); }

__global__ void values(int one) {
    constexpr Unary chosen = choice(false);
    printf("%d %d %d\n", chosen(3), choice(one)(3), fold(2, 5, Combine::larger));
    printf("%d %d\n", twice_over(doubled, 3), twice_over(nullptr, 3));
    const Unary square = &squared<int>, table[] = {doubled, square};
    auto clear = &Combine::clear;
    const int result = table[one](5);
    clear(one);
    printf("%d %d\n", result, one);
}

__device__ void say(const char *kind, int value) { printf("%s %d%% <%s>\n", kind, value, "literal"); }
__global__ void texts(int value) {
    char word[] = {'o', 'k', 0};
    say(value % 2 ? "odd" : "even", value);
    printf("%d %s|%s\n", value, word, value ? "yes" : "non");
}

int main() {
    composed<doubled, 3, squared<int>><<<1, 1>>>();
    composed<squared<int>, 3, doubled><<<1, 1>>>();
    composed<sign::negated, 3, doubled><<<1, 1>>>();
    values<<<1, 1>>>(1);
    texts<<<1, 1>>>(3);
    return cudaDeviceSynchronize();
}
