// cuFFT against the sum that defines the transform: batches, real arrays in and out of place, and a strided layout.
#include <cuda_runtime.h>
#include <cufft.h>
#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

using Number = std::complex<double>;
int failures = 0;

void expect(const char *what, bool holds) {
    printf("%s: %s\n", what, holds ? "right" : "WRONG");
    failures += !holds;
}
#define CHECK(call) do { if ((call) != CUFFT_SUCCESS) expect(#call, false); } while (0)

__host__ __device__ inline float sample(int i) { return (i * 7 + i / 5) % 11 - 5; }
template <class Real> __global__ void fill(Real *to, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) to[i] = sample(i);
}

template <class Real> struct Array {
    Real *start;
    std::vector<Real> host;
    explicit Array(int count) : host(count) {
        cudaMalloc(&start, count * sizeof(Real));
        fill<<<1, 64>>>(start, count);
    }
    ~Array() { cudaFree(start); }
    void read() { cudaMemcpy(host.data(), start, host.size() * sizeof(Real), cudaMemcpyDeviceToHost); }
    Number pair(int at) const { return {host[2 * at], host[2 * at + 1]}; }
};

// One value of the transform of a signal of nx by ny by nz.
template <class Signal> Number spectrum(int nx, int ny, int nz, int x, int y, int z, int sign, Signal signal) {
    Number sum;
    for (int at = 0; at < nx * ny * nz; ++at) {
        const int i = at / (ny * nz), j = at / nz % ny, k = at % nz;
        sum += Number(signal(i, j, k)) * std::polar(1.0, sign * 2 * M_PI * (1.0 * i * x / nx + 1.0 * j * y / ny + 1.0 * k * z / nz));
    }
    return sum;
}

template <class Holds> bool all(int count, Holds holds) {
    while (count && holds(count - 1)) --count;
    return count == 0;
}

int main() {
    cufftHandle plan, back;
    {
        Array<float> data(2 * 3 * 17);
        CHECK(cufftPlan1d(&plan, 17, CUFFT_C2C, 3));
        CHECK(cufftExecC2C(plan, (cufftComplex *)data.start, (cufftComplex *)data.start, CUFFT_INVERSE));
        data.read();
        expect("a batch of a prime length, in place", all(3 * 17, [&](int at) {
            const auto signal = [&](int, int, int k) { return Number(sample(2 * (at / 17 * 17 + k)), sample(2 * (at / 17 * 17 + k) + 1)); };
            return abs(data.pair(at) - spectrum(1, 1, 17, 0, 0, at % 17, 1, signal)) < 1e-3;
        }));
        CHECK(cufftDestroy(plan));
    }
    {
        Array<double> signal(3 * 4 * 5), half(2 * 3 * 4 * 3);
        CHECK(cufftPlan3d(&plan, 3, 4, 5, CUFFT_D2Z));
        CHECK(cufftPlan3d(&back, 3, 4, 5, CUFFT_Z2D));
        CHECK(cufftExecD2Z(plan, signal.start, (cufftDoubleComplex *)half.start));
        half.read();
        expect("half the spectrum of a real volume", all(3 * 4 * 3, [&](int at) {
            return abs(half.pair(at) - spectrum(3, 4, 5, at / 12, at / 3 % 4, at % 3, -1, [](int i, int j, int k) { return sample(i * 20 + j * 5 + k); })) < 1e-9;
        }));
        CHECK(cufftExecZ2D(back, (cufftDoubleComplex *)half.start, signal.start));
        signal.read();
        expect("and back, unscaled", all(60, [&](int at) { return fabs(signal.host[at] - 60 * sample(at)) < 1e-9; }));
        CHECK(cufftDestroy(plan));
        CHECK(cufftDestroy(back));
    }
    {
        Array<float> image(32 * 34);  // Lines of 32, with room for 17 complex numbers.
        CHECK(cufftPlan2d(&plan, 32, 32, CUFFT_R2C));
        CHECK(cufftExecR2C(plan, image.start, (cufftComplex *)image.start));
        image.read();
        expect("a real image, in place", all(32 * 17, [&](int at) {
            return abs(image.pair(at) - spectrum(1, 32, 32, 0, at / 17, at % 17, -1, [](int, int j, int k) { return sample(j * 34 + k); })) < 1e-2;
        }));
        CHECK(cufftDestroy(plan));
    }
    {
        Array<float> matrix(2 * 6 * 4), turned(2 * 4 * 7);
        int length = 6, room = 7;
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        CHECK(cufftPlanMany(&plan, 1, &length, &length, 4, 1, &room, 1, 7, CUFFT_C2C, 4));
        CHECK(cufftSetStream(plan, stream));
        CHECK(cufftExecC2C(plan, (cufftComplex *)matrix.start, (cufftComplex *)turned.start, CUFFT_FORWARD));
        turned.read();
        expect("the columns of a matrix, into padded rows", all(4 * 7, [&](int at) {
            const auto signal = [&](int, int, int k) { return Number(sample(2 * (4 * k + at / 7)), sample(2 * (4 * k + at / 7) + 1)); };
            return abs(turned.pair(at) - (at % 7 == 6 ? Number(sample(2 * at), sample(2 * at + 1)) : spectrum(1, 1, 6, 0, 0, at % 7, -1, signal))) < 1e-3;
        }));
        CHECK(cufftDestroy(plan));
    }
    expect("a length of 0", cufftPlan1d(&plan, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
