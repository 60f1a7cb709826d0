// XORWOW and Philox4x32-10, with cuRAND's seeding, subsequences and state sizes.
#pragma once
#include <cuda_runtime.h>

#include <uncuda/rng/jumps.hpp>

namespace uncuda {
namespace rng {

// Each state ends with the second of a pair of normal values, and the distribution that it is of. A double is kept
// as its bits, so that a kernel that draws floats needs no device with doubles.
struct xorwow_state {
  unsigned d, v[5];
  int float_kind, double_kind;
  float as_float;
  unsigned long long as_double;
};

struct philox_state {
  uint4 ctr, output;
  uint2 key;
  unsigned used;  // Of the four words of `output`.
  int float_kind, double_kind;
  float as_float;
  unsigned long long as_double;
};

namespace detail {

__host__ __device__ inline void shift(unsigned *v) {
  const unsigned mixed = v[0] ^ v[0] >> 2;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
  v[4] ^= v[4] << 4 ^ mixed ^ mixed << 1;
}

// Advances by `count` times 2^row steps. The shifts are linear, so a later state is a sum of the next 160.
__host__ __device__ inline void jump(xorwow_state *state, unsigned long long count, int row) {
  unsigned v[5];
  for (int at = 0; at < 5; ++at) v[at] = state->v[at];
  for (; count; count /= 2, ++row) {
    if (count % 2 == 0) continue;
    unsigned sum[5] = {};
    for (int word = 0; word < 5; ++word) {
      const unsigned terms = jump_word(row, word);
      for (int bit = 0; bit < 32; ++bit) {
        const unsigned mask = 0u - (terms >> bit & 1);
        for (int at = 0; at < 5; ++at) sum[at] ^= v[at] & mask;
        shift(v);
      }
    }
    for (int at = 0; at < 5; ++at) v[at] = sum[at];
  }
  for (int at = 0; at < 5; ++at) state->v[at] = v[at];
}

// Adds to the halves of the 128-bit counter, and encrypts it.
__host__ __device__ inline void count_on(philox_state *state, unsigned long long low, unsigned long long high) {
  const unsigned long long before = (unsigned long long)state->ctr.y << 32 | state->ctr.x;
  low += before;
  high += ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + (low < before ? 1 : 0);
  unsigned x = unsigned(low), y = unsigned(low >> 32), z = unsigned(high), w = unsigned(high >> 32);
  state->ctr = make_uint4(x, y, z, w);
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ull * x, second = 0xcd9e8d57ull * z;
    x = unsigned(second >> 32) ^ y ^ (state->key.x + round * 0x9e3779b9u);
    z = unsigned(first >> 32) ^ w ^ (state->key.y + round * 0xbb67ae85u);
    y = unsigned(second);
    w = unsigned(first);
  }
  state->output = make_uint4(x, y, z, w);
}

}  // namespace detail

__host__ __device__ inline unsigned next(xorwow_state *state) {
  detail::shift(state->v);
  state->d += 362437;
  return state->v[4] + state->d;
}
__host__ __device__ inline void skipahead(unsigned long long count, xorwow_state *state) {
  detail::jump(state, count, 0);
  state->d += 362437 * unsigned(count);
}
__host__ __device__ inline void skipahead_sequence(unsigned long long count, xorwow_state *state) { detail::jump(state, count, 67); }
__host__ __device__ inline void init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, xorwow_state *state) {
  const unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49u), high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefddu);
  *state = xorwow_state{6615241 + high + low, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, 0, 0, 0, 0};
  rng::skipahead_sequence(subsequence, state);
  rng::skipahead(offset, state);
}

__host__ __device__ inline unsigned next(philox_state *state) {
  const unsigned used = state->used++;
  const unsigned word = used == 0 ? state->output.x : used == 1 ? state->output.y : used == 2 ? state->output.z : state->output.w;
  if (used == 3) {
    detail::count_on(state, 1, 0);
    state->used = 0;
  }
  return word;
}
__host__ __device__ inline uint4 next4(philox_state *state) {
  const unsigned x = rng::next(state), y = rng::next(state), z = rng::next(state), w = rng::next(state);
  return make_uint4(x, y, z, w);
}
__host__ __device__ inline void skipahead(unsigned long long count, philox_state *state) {
  const unsigned used = state->used + unsigned(count % 4);
  state->used = used % 4;
  detail::count_on(state, count / 4 + used / 4, 0);
}
__host__ __device__ inline void skipahead_sequence(unsigned long long count, philox_state *state) { detail::count_on(state, 0, count); }
__host__ __device__ inline void init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, philox_state *state) {
  state->ctr = make_uint4(0, 0, 0, 0);
  state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
  state->used = unsigned(offset % 4);
  state->float_kind = state->double_kind = 0;
  state->as_float = 0;
  state->as_double = 0;
  detail::count_on(state, offset / 4, subsequence);
}

}  // namespace rng
}  // namespace uncuda
