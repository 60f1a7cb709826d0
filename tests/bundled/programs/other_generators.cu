// The generators that the target's own library stands in for. Only their statistics can be checked.
#include <curand.h>

#include "expect.h"

int main() {
    const int count = 20000;
    float *room = to_device(std::vector<float>(count));
    for (const curandRngType_t kind : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32}) {
        curandGenerator_t generator;
        CHECK(curandCreateGenerator(&generator, kind) == CURAND_STATUS_SUCCESS);
        if (kind == CURAND_RNG_QUASI_SOBOL32) curandSetQuasiRandomGeneratorDimensions(generator, 2);
        else curandSetPseudoRandomGeneratorSeed(generator, 5);
        CHECK(curandGenerateUniform(generator, room, count) == CURAND_STATUS_SUCCESS);
        std::vector<float> drawn = to_host(room, count);
        CHECK(*std::min_element(drawn.begin(), drawn.end()) > 0 && *std::max_element(drawn.begin(), drawn.end()) <= 1);
        CHECK(std::fabs(std::accumulate(drawn.begin(), drawn.end(), 0.0) / count - 0.5) < 0.01);
        CHECK(curandGenerateNormal(generator, room, count, 3, 2) == CURAND_STATUS_SUCCESS);
        drawn = to_host(room, count);
        CHECK(std::fabs(std::inner_product(drawn.begin(), drawn.end(), drawn.begin(), 0.0) / count - 13) < 0.4);
        curandDestroyGenerator(generator);
    }
    return outcome();
}
