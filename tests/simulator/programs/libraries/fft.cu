// cuFFT against the sum that defines the transform.
#include <cufft.h>

#include <complex>

#include "buffers.h"

#define OK(call) CHECK((call) == CUFFT_SUCCESS)

double signal(int at) { return at * at % 11 - 4; }

// The real and imaginary parts of the first `kept` columns of the transform of signal(0), signal(1) and so on.
std::vector<double> spectrum(int planes, int rows, int columns, int kept) {
    std::vector<double> parts;
    for (int to = 0; to < planes * rows * columns; ++to) {
        std::complex<double> sum;
        for (int at = 0; at < planes * rows * columns; ++at) {
            const double turns = 1.0 * (to % columns) * (at % columns) / columns +
                                 1.0 * (to / columns % rows) * (at / columns % rows) / rows +
                                 1.0 * (to / columns / rows) * (at / columns / rows) / planes;
            sum += signal(at) * std::polar(1.0, -2 * M_PI * turns);
        }
        if (to % columns < kept) parts.push_back(sum.real()), parts.push_back(sum.imag());
    }
    return parts;
}

int main() {
    cufftHandle plan;
    std::vector<double2> cube;
    for (int at = 0; at < 2 * 7 * 12; ++at) cube.push_back({signal(at), 0});
    Buffer<double2> whole(cube);
    OK(cufftPlan3d(&plan, 2, 7, 12, CUFFT_Z2Z));
    OK(cufftExecZ2Z(plan, whole, whole, CUFFT_FORWARD));
    CHECK(whole.holds<double>(spectrum(2, 7, 12, 12), 1e-9));
    OK(cufftDestroy(plan));

    std::vector<float> padded(3 * 6), expected;
    for (int at = 0; at < 15; ++at) padded[at / 5 * 6 + at % 5] = signal(at);
    Buffer<float> in_place(padded), back(15);
    OK(cufftPlan2d(&plan, 3, 5, CUFFT_R2C));
    OK(cufftExecR2C(plan, in_place, (cufftComplex *)in_place.data));
    CHECK(in_place.holds(spectrum(1, 3, 5, 3)));
    OK(cufftPlan2d(&plan, 3, 5, CUFFT_C2R));
    OK(cufftExecC2R(plan, (cufftComplex *)in_place.data, back));
    for (int at = 0; at < 15; ++at) CHECK(fabs(back.read()[at] - 15 * signal(at)) < 1e-4);

    int size = 4;
    Buffer<double> interleaved{1, 0, 2, 1, 3, 0, 4, 0};
    Buffer<double2> halves(6);
    OK(cufftPlanMany(&plan, 1, &size, &size, 2, 1, &size, 1, 3, CUFFT_D2Z, 2));
    OK(cufftExecD2Z(plan, interleaved, halves));
    CHECK(halves.holds<double>({10, 0, -2, 2, -2, 0, 1, 0, 0, -1, -1, 0}));
    CHECK(cufftPlan1d(&plan, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
    return finish_host_checks();
}
