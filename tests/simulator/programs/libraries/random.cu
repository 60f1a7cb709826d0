// cuRAND's numbers. The expected values were recorded from cuRAND 10.3.5, run on the host.
#include <curand_kernel.h>
#include <string.h>

#include "buffers.h"

struct Recorded {
    unsigned first;
    float uniform;
    double wide;
    unsigned after_steps, after_sequences;
    float normal;
    double wide_normal;
};

template <class State> __global__ void draw(Recorded recorded) {
    State state;
    curand_init(7, 6842, 218, &state);
    DEVICE_CHECK(curand(&state) == recorded.first && curand_uniform(&state) == recorded.uniform);
    DEVICE_CHECK(curand_uniform_double(&state) == recorded.wide);
    skipahead(1000003, &state);
    DEVICE_CHECK(curand(&state) == recorded.after_steps);
    skipahead_sequence(5, &state);
    DEVICE_CHECK(curand(&state) == recorded.after_sequences && fabsf(curand_normal(&state) - recorded.normal) < 1e-4f);
    DEVICE_CHECK(fabs(curand_normal_double(&state) - recorded.wide_normal) < 1e-9);
}

// A digest of the second of two calls, which ends past the point where every generator reuses its subsequences.
template <class Value, class Generate> unsigned long long digest(curandRngType_t kind, Generate generate) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, kind);
    curandSetPseudoRandomGeneratorSeed(generator, 7);
    curandSetGeneratorOffset(generator, 5);
    Buffer<Value> values(300002);
    CHECK(!generate(generator, values, 6) && !generate(generator, values, values.size));
    // NVIDIA's host generator takes an odd count for Philox alone.
    const curandStatus_t of_odd = kind == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    CHECK(curandGenerateNormal(generator, Buffer<float>(3), 3, 0, 1) == of_odd);
    unsigned long long total = 0, bits = 0;
    for (Value value : values.read()) memcpy(&bits, &value, sizeof value), total = total * 1000003 + bits;
    return total;
}

int main() {
    draw<curandState><<<1, 1>>>(
        {2694284753, 0x1.3713bep-2f, 0x1.03414582d9745p-2, 1763003960, 33011685, -1.0925f, 1.4876527873});
    draw<curandStatePhilox4_32_10_t><<<1, 1>>>(
        {1135489836, 0x1.62f78cp-1f, 0x1.2829e9ep-1, 3875378618, 1006422126, 1.2597f, 1.2688799905});
    draw<curandStateMRG32k3a><<<1, 1>>>(
        {84590946, 0x1.2c25e8p-4f, 0x1.803fe199b4273p-2, 573748564, 4195511513, -0.1210f, -1.1393977756});
    CHECK(digest<unsigned>(CURAND_RNG_PSEUDO_DEFAULT, curandGenerate) == 0xa95f38ac5f0b78eb);
    CHECK(digest<double>(CURAND_RNG_PSEUDO_DEFAULT, curandGenerateUniformDouble) == 0xf3bc20b1f4e93894);
    CHECK(digest<unsigned>(CURAND_RNG_PSEUDO_PHILOX4_32_10, curandGenerate) == 0x85ded57e0034905e);
    CHECK(digest<double>(CURAND_RNG_PSEUDO_PHILOX4_32_10, curandGenerateUniformDouble) == 0x5321ea8851f6af70);
    CHECK(digest<unsigned>(CURAND_RNG_PSEUDO_MRG32K3A, curandGenerate) == 0xd2f34aef0c2851e3);
    CHECK(digest<double>(CURAND_RNG_PSEUDO_MRG32K3A, curandGenerateUniformDouble) == 0xd442d7c1dd7e3d0a);
    return finish();
}
