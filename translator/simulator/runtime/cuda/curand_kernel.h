// cuRAND's device API.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_
#include "curand.h"

namespace uncuda_sim::generators {

// Gives one of a pair and keeps the other, which only a call of the same `kind` may take.
template <class Real, class State, class Shape>
Real one_of_two(State &state, int &flag, Real &spare, int kind, Shape shape) {
    if (flag == kind) return flag = 0, spare;
    const Two<Real> pair = normals<Real>(state);
    return flag = kind, spare = shape(pair.y), shape(pair.x);
}

template <class State> unsigned poisson(State &state, double mean) {
    if (mean > 4000) return unsigned(sqrt(mean) * curand_normal_double(&state) + mean + 0.5);
    if (mean >= 64) lacks("curand_poisson for a mean from 64 to 4000");
    unsigned count = 0;
    for (float product = expf(float(mean)); (product *= uniform<float>(state)) > 1;) ++count;
    return count;
}

} // namespace uncuda_sim::generators

#define UNCUDA_RANDOM uncuda_sim::generators
#define UNCUDA_NORMALS(State, suffix, Real)                                                                        \
    inline Real curand_normal##suffix(State *state) {                                                              \
        return UNCUDA_RANDOM::one_of_two(*state, state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, 1, \
                                         [](Real x) { return x; });                                                \
    }                                                                                                              \
    inline Real curand_log_normal##suffix(State *state, Real mean, Real deviation) {                               \
        return UNCUDA_RANDOM::one_of_two(*state, state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, 2, \
                                         [=](Real x) { return std::exp(mean + deviation * x); });                  \
    }                                                                                                              \
    inline Real##2 curand_normal2##suffix(State *state) {                                                          \
        const auto pair = UNCUDA_RANDOM::normals<Real>(*state);                                                    \
        return {pair.x, pair.y};                                                                                   \
    }                                                                                                              \
    inline Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) {                           \
        const Real##2 pair = curand_normal2##suffix(state);                                                        \
        return {std::exp(mean + deviation * pair.x), std::exp(mean + deviation * pair.y)};                         \
    }
#define UNCUDA_GENERATOR(State, skip_subsequences)                                                                   \
    inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,      \
                            State *state) {                                                                          \
        *state = UNCUDA_RANDOM::started<State>(seed, subsequence, offset);                                           \
    }                                                                                                                \
    inline void skipahead(unsigned long long count, State *state) { UNCUDA_RANDOM::skip(*state, 0, count); }         \
    inline void skip_subsequences(unsigned long long count, State *state) { UNCUDA_RANDOM::skip(*state, count, 0); } \
    inline unsigned curand(State *state) { return UNCUDA_RANDOM::next(*state); }                                     \
    inline float curand_uniform(State *state) { return UNCUDA_RANDOM::uniform<float>(*state); }                      \
    UNCUDA_NORMALS(State, , float)                                                                                   \
    UNCUDA_NORMALS(State, _double, double)                                                                           \
    inline unsigned curand_poisson(State *state, double mean) { return UNCUDA_RANDOM::poisson(*state, mean); }
UNCUDA_GENERATOR(curandStateXORWOW, skipahead_sequence)
UNCUDA_GENERATOR(curandStatePhilox4_32_10, skipahead_sequence)
UNCUDA_GENERATOR(curandStateMRG32k3a, skipahead_subsequence)

inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state) {
    *state = UNCUDA_RANDOM::jumped(*state, count, 127);
}
inline double curand_uniform_double(curandStateXORWOW *state) { return UNCUDA_RANDOM::uniform<double>(*state); }
inline double curand_uniform_double(curandStateMRG32k3a *state) { return UNCUDA_RANDOM::uniform<double>(*state); }
// Unlike Philox's vectors of doubles, this takes one word.
inline double curand_uniform_double(curandStatePhilox4_32_10 *state) { return (curand(state) + 1.0) * 0x1p-32; }

inline uint4 curand4(curandStatePhilox4_32_10 *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}
inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
    return {UNCUDA_RANDOM::uniform<double>(*state), UNCUDA_RANDOM::uniform<double>(*state)};
}
#define UNCUDA_FOUR(Real, name, pair, ...)                                \
    inline Real##4 name(curandStatePhilox4_32_10 *state, ##__VA_ARGS__) { \
        const Real##2 first = pair, second = pair;                        \
        return {first.x, first.y, second.x, second.y};                    \
    }
UNCUDA_FOUR(float, curand_uniform4, (float2{curand_uniform(state), curand_uniform(state)}))
UNCUDA_FOUR(double, curand_uniform4_double, curand_uniform2_double(state))
UNCUDA_FOUR(float, curand_normal4, curand_normal2(state))
UNCUDA_FOUR(double, curand_normal4_double, curand_normal2_double(state))
UNCUDA_FOUR(float, curand_log_normal4, curand_log_normal2(state, mean, deviation), float mean, float deviation)
UNCUDA_FOUR(double, curand_log_normal4_double, curand_log_normal2_double(state, mean, deviation), double mean,
            double deviation)
#endif
