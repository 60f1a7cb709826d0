// cuRAND's generators, and what its host API asks of the library. The states have cuRAND's sizes and members.
#pragma once
#include <math.h>

#include "../host.hpp"
#include "../vectors.hpp"

#define UNCUDA_SPARE_NORMALS                   \
    int boxmuller_flag, boxmuller_flag_double; \
    float boxmuller_extra;                     \
    double boxmuller_extra_double;
typedef struct curandStateXORWOW {
    unsigned d, v[5];
    UNCUDA_SPARE_NORMALS
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;
    UNCUDA_SPARE_NORMALS
} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    UNCUDA_SPARE_NORMALS
} curandStateMRG32k3a_t;

namespace uncuda_sim::generators {

using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;
using Mrg = curandStateMRG32k3a;

// The state after `count` times 2 to the `power` steps.
Xorwow jumped(Xorwow state, Bits count, int power);
Mrg jumped(Mrg state, Bits count, int power);

// Marsaglia's xorwow.
constexpr unsigned weyl_step = 362437;
inline unsigned next(Xorwow &state) {
    const unsigned oldest = state.v[0] ^ state.v[0] >> 2, newest = state.v[4];
    for (int word = 0; word < 4; ++word) state.v[word] = state.v[word + 1];
    state.v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    return state.v[4] + (state.d += weyl_step);
}
inline void skip(Xorwow &state, Bits subsequences, Bits steps) {
    state = jumped(jumped(state, subsequences, 67), steps, 0);
}
inline void seed(Xorwow &state, Bits value) {
    const unsigned low = 1099087573u * (unsigned(value) ^ 0xaad26b49u),
                   high = 2591861531u * (unsigned(value >> 32) ^ 0xf7dcefddu);
    state = {6615241 + low + high,
             {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

// Salmon and others' Philox, with four words and ten rounds.
inline uint4 encrypt(uint4 block, uint2 key) {
    for (int round = 0; round < 10; ++round, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        const Bits first = Bits(0xd2511f53) * block.x, second = Bits(0xcd9e8d57) * block.z;
        block = {unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ block.w ^ key.y,
                 unsigned(first)};
    }
    return block;
}
inline void skip(Philox &state, Bits subsequences, Bits steps) {
    unsigned __int128 counter;
    __builtin_memcpy(&counter, &state.ctr, sizeof counter);
    counter += ((unsigned __int128)subsequences << 64) + steps / 4 + (state.STATE + steps % 4) / 4;
    __builtin_memcpy(&state.ctr, &counter, sizeof counter);
    state.STATE = (state.STATE + steps) % 4;
    state.output = encrypt(state.ctr, state.key);
}
inline unsigned next(Philox &state) {
    const unsigned word = (&state.output.x)[state.STATE];
    return state.STATE < 3 ? void(++state.STATE) : skip(state, 0, 1), word;
}
inline void seed(Philox &state, Bits value) { state = {{}, {}, {unsigned(value), unsigned(value >> 32)}}; }

// L'Ecuyer's MRG32k3a.
constexpr Bits first_modulus = 4294967087, second_modulus = 4294944443;
inline double step(Mrg &state) {
    const Bits first = (Bits(1403580) * state.s1[1] + 810728 * (first_modulus - state.s1[0])) % first_modulus;
    const Bits second = (Bits(527612) * state.s2[2] + 1370589 * (second_modulus - state.s2[0])) % second_modulus;
    for (int word = 0; word < 2; ++word) state.s1[word] = state.s1[word + 1], state.s2[word] = state.s2[word + 1];
    state.s1[2] = first, state.s2[2] = second;
    return first > second ? first - second : first + first_modulus - second;
}
inline unsigned next(Mrg &state) { return unsigned(Bits(step(state) * 1.000000048662)); }
inline void skip(Mrg &state, Bits subsequences, Bits steps) {
    state = jumped(jumped(state, subsequences, 76), steps, 0);
}
inline void seed(Mrg &state, Bits value) {
    const Bits halves[] = {value ? unsigned(value) ^ 0x55555555u : 1, value ? unsigned(value >> 32) ^ 0xaaaaaaaau : 1};
    state = {};
    for (int word = 0; word < 3; ++word)
        state.s1[word] = 12345 * halves[word % 2] % first_modulus,
        state.s2[word] = 12345 * halves[1 - word % 2] % second_modulus;
}

template <class State> State started(Bits value, Bits subsequence, Bits offset) {
    State state;
    return seed(state, value), skip(state, subsequence, offset), state;
}

// Uniform in (0, 1].
template <class Real, class State> Real uniform(State &state) {
    if constexpr (std::is_same<State, Mrg>::value) return Real(step(state) * 2.3283065498378288e-10);
    else if constexpr (sizeof(Real) == 4) return next(state) * 0x1p-32f + 0x1p-33f;
    else {
        const Bits low = next(state);
        return (low ^ Bits(next(state)) << 21) * 0x1p-53 + 0x1p-54;
    }
}

// Box and Muller's two normal values.
template <class Real> struct Two {
    Real x, y;
};
template <class Real, class State> Two<Real> normals(State &state) {
    const Real radius = std::sqrt(-2 * std::log(uniform<Real>(state))), turn = Real(2 * M_PI);
    const bool from_word = sizeof(Real) == 4 && !std::is_same<State, Mrg>::value;
    const Real angle = from_word ? next(state) * (turn * 0x1p-32f) + turn * 0x1p-33f : uniform<Real>(state) * turn;
    return {std::sin(angle) * radius, std::cos(angle) * radius};
}

enum class Distribution { bits, uniform, normal, log_normal };
struct Generator;
Generator *create(int kind, bool on_host); // null for a kind that the simulator lacks
bool takes_any_count(const Generator *generator);
void destroy(Generator *);
void set_seed(Generator *, Bits);
void set_offset(Generator *, Bits);
void set_stream(Generator *, Stream *);
void set_legacy_order(Generator *, bool);
Status generate(Generator *, Distribution, void *output, size_t element_bytes, size_t count, double mean = 0,
                double deviation = 1);

} // namespace uncuda_sim::generators
