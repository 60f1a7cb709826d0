// Shifts and casts that NVIDIA defines and C++ does not. A comment names the case that a line fails in.
#include <cstdio>
#include <string>

#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))

__global__ void wide_shift(unsigned *out, int zero) { *out = (1u << (32 + zero)) - 1; }  // wide_shift
__global__ void long_shift(unsigned *out, int zero) { *out = ~0ull >> (64 - zero); }     // long_shift
__global__ void below_zero(unsigned *out, int zero) { *out = zero - 2.5f; }              // below_zero
__global__ void too_large(unsigned *out, int zero) { *out = int(1e12 + zero); }          // too_large
__global__ void narrow(unsigned *out, int zero) { *out = (unsigned char)(zero - 3.0f); } // narrow

__global__ void harmless(unsigned *out, int zero) {
    const unsigned bits = 5 + zero;
    *out = ROTATE(bits, zero) + (bits >> zero | bits << (32 - zero)) + (unsigned(zero) << (32 + zero));
    *out += (unsigned char)(300.0f + zero) + unsigned(zero - 0.5f) + __float2uint_rz(zero - 9.0f);
}

int main(int count, char **arguments) {
    std::string name = arguments[1];
    unsigned *out;
    cudaMallocManaged(&out, sizeof *out);
    volatile unsigned on_the_host = 1u << (30 + count);
#define CASE(kernel) if (name == #kernel) kernel<<<1, 1>>>(out, 0);
    CASE(wide_shift) CASE(long_shift) CASE(below_zero) CASE(too_large) CASE(narrow) CASE(harmless)
    cudaDeviceSynchronize();
    printf("%u\n", *out);
}
