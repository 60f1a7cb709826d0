// Vector types inside structs, their sizes on both sides, brace initialisers and the program's own operators.
#include <vector_functions.h>
#include <vector_types.h>
#include <cstddef>
#include <cstdio>

struct Particle {
    char kind;
    float3 position;
    short2 cell;
    double2 charge;
    uchar3 colour;
};
struct __align__(16) Padded { int3 index; };

inline __host__ __device__ int4 operator-(const int4 &a, const int4 &b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline __host__ __device__ float3 &operator*=(float3 &v, float s) { return v = make_float3(v.x * s, v.y * s, v.z * s); }
// Unlike a component-wise product, which a target may already define.
inline __host__ __device__ double2 operator*(double2 a, double2 b) {
    return make_double2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void update(Particle *particles, const int *deltas) {
    Particle &p = particles[threadIdx.x];
    const int4 *quads = (const int4 *)deltas;
    const int4 step = quads[threadIdx.x + 1] - quads[threadIdx.x];
    p.position *= 2;
    float *components = &p.position.x;
    components[threadIdx.x % 3] += step.w;
    p.cell = make_short2(step.x, sizeof(Particle) + sizeof(Padded));
    p.charge = p.charge * double2{0, 1};
    p.colour.z += p.kind;
}

int main() {
    const int count = 20;
    Particle particles[count], *device;
    int deltas[4 * (count + 1)], *deviceDeltas;
    for (int i = 0; i < 4 * (count + 1); ++i) deltas[i] = i * i;
    for (int i = 0; i < count; ++i) particles[i] = {char(i), {1.0f * i, 2, 3}, {0, 0}, {1.0 * i, 4}, {1, 2, 250}};
    cudaMalloc(&device, sizeof particles);
    cudaMalloc(&deviceDeltas, sizeof deltas);
    cudaMemcpy(device, particles, sizeof particles, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceDeltas, deltas, sizeof deltas, cudaMemcpyHostToDevice);
    update<<<1, count>>>(device, deviceDeltas);
    cudaMemcpy(particles, device, sizeof particles, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int i = 0; i < count; ++i) {
        const Particle &p = particles[i];
        float want[3] = {2.0f * i, 4, 6};
        want[i % 3] += 32 * i + 40;
        wrong += p.position.x != want[0] || p.position.y != want[1] || p.position.z != want[2];
        wrong += p.cell.x != 32 * i + 16 || p.cell.y != 80 || p.charge.x != -4 || p.charge.y != i;
        wrong += p.colour.z != (250 + i) % 256;
    }
    printf("size %zu, offsets %zu %zu %zu %zu\n", sizeof(Particle), offsetof(Particle, position),
           offsetof(Particle, cell), offsetof(Particle, charge), offsetof(Particle, colour));
    puts(wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
