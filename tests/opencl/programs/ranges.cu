// Casts and shifts that C leaves undefined. The expected values are those of PTX's cvt.rzi, shl and shr.
#include <cstdio>

__device__ unsigned low_bits(int count) { return (1u << count) - 1; }
__device__ int refill(unsigned &bits) { return bits |= 0x100, 2; }
__device__ float bump(int &count) { return count += 10, 0.5f; }

__global__ void edges(long long *out, float negative, float huge, double wide, int width) {
    const int implicit = huge;
    int sums[3] = {7, -7, 7}, at = 0;
    unsigned less = 3, gone = 5, kept = 0;
    unsigned char narrow = 3;
    sums[at++] += huge, sums[at++] *= huge, sums[at] *= 0.5, less += negative;
    gone <<= width + 1, narrow >>= width;
    for (int bit = 0; bit <= 32; bit += 8) kept += 3u << bit;
    unsigned stream = 0;
    int count = 2, row[2] = {1, 1}, column = 1;
    stream >>= refill(stream), count += bump(count), row[column--] <<= column;  // The right side comes first.
    const long long values[] = {
        (unsigned)negative, static_cast<unsigned>(huge), implicit, int(-huge), int(negative), (unsigned char)negative,
        (long long)wide, (unsigned long long)negative != 0, low_bits(width), low_bits(width - 24), ~0u << width,
        0xffffffffu >> width, 0xffffffffu >> (width - 4), (1ull << 2 * width) - 1 == ~0ull,
        sums[0], sums[1], sums[2], at, less, gone, narrow, kept, 5 << width, -width >> (width + 1), 5ll << width,
        5ull >> 2 * width, stream, count, row[1],
    };
    for (int at = 0; at < 29; ++at) out[at] = values[at];
}

int main() {
    const long long expected[] = {
        0, 4294967295, 2147483647, -2147483648, -5, 0, 9223372036854775807, 0, 4294967295, 255, 0, 0, 15, 1,
        2147483647, -2147483648, 3, 2, 0, 0, 0, 0x03030303, 0, -1, 21474836480, 0, 64, 12, 2,
    };
    long long *out, got[29];
    cudaMalloc(&out, sizeof got);
    edges<<<1, 1>>>(out, -5.75f, 1e12f, 1e30, 32);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    for (int at = 0; at < 29; ++at)
        if (got[at] != expected[at]) return printf("value %d is %lld\n", at, got[at]);
    puts("PASS");
}
