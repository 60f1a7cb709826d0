// What libclang's tree does not show: copies of members, uncaptured references, a missing `template`.
#include <cstdio>

// The mark tells which copy was made.
template <class T> struct Marked {
    T mark = 0;
    __device__ Marked() {}
    __device__ Marked(const Marked &) : mark(1) {}
    __device__ Marked(Marked &&from) : mark(2) { from.mark = 9; }
    __device__ Marked &operator=(const Marked &) { return mark = 3, *this; }
    __device__ Marked &operator=(Marked &&) { return mark = 4, *this; }
};
struct OnlyCopied {
    int mark = 0;
    __device__ OnlyCopied() {}
    __device__ OnlyCopied(const OnlyCopied &) : mark(5) {}
    __device__ OnlyCopied &operator=(const OnlyCopied &) { return mark = 6, *this; }
};
struct Holder {
    Marked<int> one;
    Marked<short> many[2];
    OnlyCopied plain;
    __device__ void show() const { printf("%d%d%d ", one.mark, many[1].mark, plain.mark); }
};
__global__ void copies() {
    Holder first, copied(first), moved(static_cast<Holder &&>(first));
    first.show(), copied.show(), moved.show();
    copied = first, moved = static_cast<Holder &&>(first);
    copied.show(), moved.show();
}

__device__ int table[2] = {7, 8};
__global__ void references() {
    const unsigned &t = threadIdx.x;
    int &last = table[1];
    const auto step = [&] { last += 1 + t; };
    step();
    printf("%d ", table[1]);
}

template <class Derived> struct Stage {
    __device__ int run(int x) { return static_cast<Derived *>(this)->add<3>(x); }
};
struct Adder : Stage<Adder> {
    template <int N> __device__ int add(int x) { return x + N; }
};
__global__ void members() { printf("%d\n", Adder().run(10)); }

int main() {
    copies<<<1, 1>>>();
    references<<<1, 1>>>();
    members<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
