// Casts and shifts that C leaves undefined. The expected values are those of PTX's cvt.rzi, shl and shr.
#include <cstdio>

__device__ unsigned low_bits(int count) { return (1u << count) - 1; }

__global__ void edges(long long *out, float negative, float huge, double wide, int width) {
    const int implicit = huge;
    const long long values[] = {
        (unsigned)negative, static_cast<unsigned>(huge), implicit, int(-huge), int(negative), (unsigned char)negative,
        (long long)wide, (unsigned long long)negative != 0, low_bits(width), low_bits(width - 24), ~0u << width,
        0xffffffffu >> width, 0xffffffffu >> (width - 4), (1ull << 2 * width) - 1 == ~0ull,
    };
    for (int at = 0; at < 14; ++at) out[at] = values[at];
}

int main() {
    const long long expected[] = {
        0, 4294967295, 2147483647, -2147483648, -5, 0, 9223372036854775807, 0, 4294967295, 255, 0, 0, 15, 1,
    };
    long long *out, got[14];
    cudaMalloc(&out, sizeof got);
    edges<<<1, 1>>>(out, -5.75f, 1e12f, 1e30, 32);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    for (int at = 0; at < 14; ++at)
        if (got[at] != expected[at]) return printf("value %d is %lld\n", at, got[at]);
    puts("PASS");
}
