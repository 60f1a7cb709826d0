// Inheritance, operators, a generic lambda and members that act differently on the host and on the device.
#include <cuda_runtime.h>
#include <cstdio>

#if defined(__CUDACC__)
#define HD __host__ __device__
#else
#define HD
#endif

namespace algebra {
template <int P> class Residue {
public:
    HD constexpr Residue(long long v = 0) : value_(int((v % P + P) % P)) {}
    HD friend Residue operator+(Residue a, Residue b) { return a.value_ + b.value_; }
    HD Residue operator*(Residue other) const { return 1LL * value_ * other.value_; }
    HD explicit operator int() const { return value_; }

private:
    int value_;
};
}  // namespace algebra
using Mod = algebra::Residue<10007>;

template <class Derived> struct Sequence {
    HD Mod sum(int terms) const {
        Mod total;
        for (int k = 0; k < terms; ++k) total = total + static_cast<const Derived &>(*this).term(k);
        return total;
    }
};

struct Powers : Sequence<Powers> {
    Mod base;
    HD Mod term(int k) const {
        Mod power(1);
        while (k-- > 0) power = base * power;
        return power;
    }
    HD int where() const {
#if !defined(__CUDA_ARCH__)
        return -1;
#elif (__CUDA_ARCH__ >= 350)
        return 7;
#else
        return 0;
#endif
    }
};

__global__ void sums(Powers shift, int2 *out) {
    auto twice = [](auto f, auto v) { return f(f(v)); };
    Powers mine;
    mine.base = twice([&shift](Mod v) { return v + shift.base; }, Mod(threadIdx.x));
    out[threadIdx.x] = {int(mine.sum(6)), mine.where()};
}

int main() {
    const int n = 70;
    Powers shift;
    shift.base = -3;
    int2 got[n] = {}, *out;
    cudaMalloc(&out, sizeof got);
    sums<<<1, n>>>(shift, out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);

    int wrong = 0, total = 0;
    for (int i = 0; i < n; ++i) {
        long long b = i - 6, want = ((1 + b * (1 + b * (1 + b * (1 + b * (1 + b))))) % 10007 + 10007) % 10007;
        wrong += got[i].x != want || got[i].y != 7;
        total += want;
    }
    printf("total %d, host side %d\n%s\n", total, shift.where(), wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
