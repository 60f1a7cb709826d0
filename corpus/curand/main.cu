// Monte Carlo with cuRAND's XORWOW and Philox, in kernels and through the host API. The numbers are cuRAND's own.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <vector>

struct sample {
    unsigned word, after_skip, hits;
    float uniform, normal[3];
    double fine;
};

template <class State>
__global__ void draw(sample *samples, unsigned long long seed) {
    const unsigned id = threadIdx.x;
    State state;
    curand_init(seed, id == 3 ? ~0ull : id * 1001, id == 2 ? ~0ull : id, &state);
    sample own = {};
    own.word = curand(&state);
    own.uniform = curand_uniform(&state);
    own.fine = curand_uniform_double(&state);
    for (float &value : own.normal) value = curand_normal(&state);
    skipahead(1000003ull, &state);
    own.after_skip = curand(&state) + curand_poisson(&state, 7.5);
    for (int shot = 0; shot < 1000; ++shot) {
        const float x = curand_uniform(&state), y = curand_uniform(&state);
        own.hits += x * x + y * y <= 1;
    }
    samples[id] = own;
}

template <class State>
unsigned in_kernels(const char *name) {
    sample *samples, seen[4];
    cudaMalloc(&samples, sizeof seen);
    draw<State><<<1, 4>>>(samples, 0x123456789abcull);
    cudaMemcpy(seen, samples, sizeof seen, cudaMemcpyDeviceToHost);
    cudaFree(samples);
    unsigned hits = 0;
    for (const sample &one : seen) {
        printf("%s %08x %08x %a %a %.3f %.3f %.3f\n", name, one.word, one.after_skip, one.uniform, one.fine, one.normal[0], one.normal[1], one.normal[2]);
        hits += one.hits;
    }
    return hits;
}

template <class Value, class Generate>
std::vector<Value> generated(size_t count, Generate generate) {
    std::vector<Value> values(count);
    Value *room;
    cudaMalloc(&room, count * sizeof(Value));
    if (generate(room, count) != CURAND_STATUS_SUCCESS) puts("refused");
    cudaMemcpy(values.data(), room, count * sizeof(Value), cudaMemcpyDeviceToHost);
    cudaFree(room);
    return values;
}

void from_the_host(curandRngType_t kind) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, kind);
    curandSetPseudoRandomGeneratorSeed(generator, 42);
    curandSetGeneratorOffset(generator, 4099);
    const auto words = generated<unsigned>(300003, [&](unsigned *to, size_t count) { return curandGenerate(generator, to, count); });
    const auto doubles = generated<double>(7, [&](double *to, size_t count) { return curandGenerateUniformDouble(generator, to, count); });
    const auto normals = generated<float>(6, [&](float *to, size_t count) { return curandGenerateNormal(generator, to, count, 10, 2); });
    curandSetPseudoRandomGeneratorSeed(generator, 43);
    const auto floats = generated<float>(5, [&](float *to, size_t count) { return curandGenerateUniform(generator, to, count); });
    unsigned hash = 0;
    for (const unsigned word : words) hash = hash * 31 + word;
    printf("host %08x %a %.3f %.3f %a\n", hash, doubles[6], normals[0], normals[5], floats[4]);
    curandDestroyGenerator(generator);
}

int main() {
    const unsigned hits = in_kernels<curandState>("xorwow") + in_kernels<curandStatePhilox4_32_10_t>("philox");
    from_the_host(CURAND_RNG_PSEUDO_DEFAULT);
    from_the_host(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    printf("pi is about %.4f, states take %zu and %zu bytes\n", hits / 2000.0, sizeof(curandState), sizeof(curandStatePhilox4_32_10_t));
    const bool is_close = hits > 6100 && hits < 6450;
    puts(is_close ? "PASS" : "FAIL");
    return !is_close;
}
