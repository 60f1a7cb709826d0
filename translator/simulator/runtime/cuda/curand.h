// cuRAND's host API.
#ifndef CURAND_H_
#define CURAND_H_
extern "C++" { // a program may include this within extern "C"
#include "cuda_runtime.h"
#include "uncuda_sim/libraries/random.hpp"

#define CURAND_VERSION 10305

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS,
    CURAND_STATUS_VERSION_MISMATCH = 100,
    CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED,
    CURAND_STATUS_TYPE_ERROR,
    CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE,
    CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
    CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE,
    CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
typedef enum curandRngType {
    CURAND_RNG_TEST,
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_PSEUDO_MRG32K3A = 121,
    CURAND_RNG_PSEUDO_MTGP32 = 141,
    CURAND_RNG_PSEUDO_MT19937,
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
    CURAND_RNG_QUASI_DEFAULT = 200,
    CURAND_RNG_QUASI_SOBOL32,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL32,
    CURAND_RNG_QUASI_SOBOL64,
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
} curandRngType_t;
typedef enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100,
    CURAND_ORDERING_PSEUDO_DEFAULT,
    CURAND_ORDERING_PSEUDO_LEGACY = 103
} curandOrdering_t;
typedef struct curandGenerator_st *curandGenerator_t;

namespace uncuda_sim::generators {
inline curandStatus_t open(curandGenerator_t *handle, curandRngType_t kind, bool on_host) {
    *handle = curandGenerator_t(create(kind == CURAND_RNG_PSEUDO_DEFAULT ? CURAND_RNG_PSEUDO_XORWOW : kind, on_host));
    if (!*handle) fault("the simulator lacks cuRAND's generator %d: it has XORWOW, MRG32k3a and Philox", kind);
    return CURAND_STATUS_SUCCESS;
}
template <class Element, class... Shape>
curandStatus_t fill(Generator *generator, Distribution kind, Element *output, size_t count, Shape... shape) {
    if (kind >= Distribution::normal && count % 2 && !takes_any_count(generator)) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    return generate(generator, kind, output, sizeof *output, count, shape...) ? CURAND_STATUS_LAUNCH_FAILURE
                                                                              : CURAND_STATUS_SUCCESS;
}
} // namespace uncuda_sim::generators

inline curandStatus_t curandCreateGenerator(curandGenerator_t *handle, curandRngType_t kind) {
    return uncuda_sim::generators::open(handle, kind, false);
}
inline curandStatus_t curandCreateGeneratorHost(curandGenerator_t *handle, curandRngType_t kind) {
    return uncuda_sim::generators::open(handle, kind, true);
}
inline curandStatus_t curandGetVersion(int *version) { return *version = CURAND_VERSION, CURAND_STATUS_SUCCESS; }

#define UNCUDA_CURAND(name, result, ...)                                                      \
    inline curandStatus_t curand##name(curandGenerator_t handle, ##__VA_ARGS__) {             \
        const auto generator = reinterpret_cast<uncuda_sim::generators::Generator *>(handle); \
        return generator ? result : CURAND_STATUS_NOT_INITIALIZED;                            \
    }
#define UNCUDA_SETTER(name, action, ...) \
    UNCUDA_CURAND(name, (uncuda_sim::generators::action, CURAND_STATUS_SUCCESS), ##__VA_ARGS__)
#define UNCUDA_FILL(kind, ...) \
    uncuda_sim::generators::fill(generator, uncuda_sim::generators::Distribution::kind, output, __VA_ARGS__)
#define UNCUDA_DISTRIBUTIONS(suffix, Real)                                                                         \
    UNCUDA_CURAND(GenerateUniform##suffix, UNCUDA_FILL(uniform, count), Real *output, size_t count)                \
    UNCUDA_CURAND(GenerateNormal##suffix, UNCUDA_FILL(normal, count, mean, deviation), Real *output, size_t count, \
                  Real mean, Real deviation)                                                                       \
    UNCUDA_CURAND(GenerateLogNormal##suffix, UNCUDA_FILL(log_normal, count, mean, deviation), Real *output,        \
                  size_t count, Real mean, Real deviation)
UNCUDA_SETTER(DestroyGenerator, destroy(generator))
UNCUDA_SETTER(SetStream, set_stream(generator, stream), cudaStream_t stream)
UNCUDA_SETTER(SetPseudoRandomGeneratorSeed, set_seed(generator, value), unsigned long long value)
UNCUDA_SETTER(SetGeneratorOffset, set_offset(generator, offset), unsigned long long offset)
UNCUDA_SETTER(SetGeneratorOrdering, set_legacy_order(generator, order == CURAND_ORDERING_PSEUDO_LEGACY),
              curandOrdering_t order)
UNCUDA_CURAND(GenerateSeeds, CURAND_STATUS_SUCCESS)
UNCUDA_CURAND(Generate, UNCUDA_FILL(bits, count), unsigned *output, size_t count)
UNCUDA_DISTRIBUTIONS(, float)
UNCUDA_DISTRIBUTIONS(Double, double)
}
#endif
