// Heat diffusion in 3D with a seven-point stencil and two buffers that trade places.
#include <cuda_runtime.h>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <utility>
#include <vector>

using real = double;
constexpr int nx = 18, ny = 11, nz = 7, cells = nx * ny * nz;
#define AT(x, y, z) ((x) + nx * ((y) + ny * (z)))

__global__ void diffuse(real *__restrict__ next, const real *__restrict__ now, real rate) {
    const int x = 1 + blockIdx.x * blockDim.x + threadIdx.x, y = 1 + blockIdx.y * blockDim.y + threadIdx.y;
    if (x < nx - 1 && y < ny - 1) {
        real below = now[AT(x, y, 0)], here = now[AT(x, y, 1)];
        for (int z = 1; z < nz - 1; ++z) {
            const real above = now[AT(x, y, z + 1)];
            const real around = now[AT(x - 1, y, z)] + now[AT(x + 1, y, z)] + now[AT(x, y - 1, z)] + now[AT(x, y + 1, z)];
            next[AT(x, y, z)] = here + rate * (around + below + above - (real)(6) * here);
            below = here;
            here = above;
        }
    }
}

int main() {
    std::vector<real> want(cells), got(cells);
    for (int i = 0; i < cells; ++i) want[i] = i * 37 % 100;
    real *now, *next;
    for (real **buffer : {&now, &next}) {
        cudaMalloc(buffer, cells * sizeof(real));
        cudaMemcpy(*buffer, want.data(), cells * sizeof(real), cudaMemcpyHostToDevice);
    }
    for (int step = 0; step < 9; ++step) {
        diffuse<<<dim3(2, 3), dim3(8, 4)>>>(next, now, 0.125);
        std::swap(now, next);
        const std::vector<real> old = want;
        for (int z = 1; z < nz - 1; ++z)
            for (int y = 1; y < ny - 1; ++y)
                for (int x = 1; x < nx - 1; ++x)
                    for (int offset : {1, -1, nx, -nx, nx * ny, -nx * ny})
                        want[AT(x, y, z)] += (old[AT(x, y, z) + offset] - old[AT(x, y, z)]) / 8;
    }
    cudaMemcpy(got.data(), now, cells * sizeof(real), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < cells; ++i) wrong += !(std::abs(got[i] - want[i]) < 1e-9);
    std::cout << "centre " << std::setprecision(8) << want[AT(9, 5, 3)] << '\n' << (wrong ? "FAIL" : "PASS") << std::endl;
    return wrong != 0;
}
