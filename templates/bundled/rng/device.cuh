// cuRAND's device API. Integers and uniform values are cuRAND's to the bit, and the others but for rounding.
#pragma once
#include <math.h>

#include <uncuda/rng/engines.hpp>

namespace uncuda {
namespace rng {
namespace detail {

enum spare_kind { no_spare, normal_spare, log_normal_spare };

template <class State>
__host__ __device__ unsigned long long next53(State *state) {
  const unsigned low = rng::next(state);
  return low ^ (unsigned long long)rng::next(state) << 21;
}
// The products are exact, so it makes no difference whether a device fuses these.
template <class State>
__host__ __device__ double fine_uniform(State *state) { return double(detail::next53(state)) * 1.1102230246251565e-16 + 5.5511151231257827e-17; }

}  // namespace detail

// In (0, 1].
template <class State>
__host__ __device__ float uniform(State *state) { return float(rng::next(state)) * 2.3283064e-10f + 1.1641532e-10f; }
__host__ __device__ inline double uniform_double(xorwow_state *state) { return detail::fine_uniform(state); }
__host__ __device__ inline double uniform_double(philox_state *state) { return (double(rng::next(state)) + 1) * 2.3283064365386963e-10; }
__host__ __device__ inline float4 uniform4(philox_state *state) {
  const float x = rng::uniform(state), y = rng::uniform(state), z = rng::uniform(state), w = rng::uniform(state);
  return make_float4(x, y, z, w);
}
__host__ __device__ inline double2 uniform2_double(philox_state *state) {
  const double x = detail::fine_uniform(state), y = detail::fine_uniform(state);
  return make_double2(x, y);
}

// By Box and Muller's method.
template <class State>
__host__ __device__ float2 normal2(State *state) {
  const float radius = sqrtf(-2 * logf(rng::uniform(state))), step = 2.3283064e-10f * 6.2831855f;
  const float angle = float(rng::next(state)) * step + step / 2;
  return make_float2(sinf(angle) * radius, cosf(angle) * radius);
}
template <class State>
__host__ __device__ double2 normal2_double(State *state) {
  const double radius = sqrt(-2 * log(detail::fine_uniform(state))), angle = detail::fine_uniform(state) * 6.283185307179586;
  return make_double2(sin(angle) * radius, cos(angle) * radius);
}
template <class State>
__host__ __device__ float2 log_normal2(State *state, float mean, float stddev) {
  const float2 pair = rng::normal2(state);
  return make_float2(expf(mean + stddev * pair.x), expf(mean + stddev * pair.y));
}
template <class State>
__host__ __device__ double2 log_normal2_double(State *state, double mean, double stddev) {
  const double2 pair = rng::normal2_double(state);
  return make_double2(exp(mean + stddev * pair.x), exp(mean + stddev * pair.y));
}

namespace detail {
template <class State>
__host__ __device__ float keep_second(State *state, spare_kind kind, float2 pair) {
  state->float_kind = kind;
  state->as_float = pair.y;
  return pair.x;
}
template <class State>
__host__ __device__ double keep_second(State *state, spare_kind kind, double2 pair) {
  const double second = pair.y;
  state->double_kind = kind;
  __builtin_memcpy(&state->as_double, &second, sizeof second);
  return pair.x;
}
template <class State>
__host__ __device__ float spare_float(State *state) {
  state->float_kind = no_spare;
  return state->as_float;
}
template <class State>
__host__ __device__ double spare_double(State *state) {
  double second;
  __builtin_memcpy(&second, &state->as_double, sizeof second);
  state->double_kind = no_spare;
  return second;
}
}  // namespace detail

template <class State>
__host__ __device__ float normal(State *state) {
  if (state->float_kind == detail::normal_spare) return detail::spare_float(state);
  return detail::keep_second(state, detail::normal_spare, rng::normal2(state));
}
template <class State>
__host__ __device__ double normal_double(State *state) {
  if (state->double_kind == detail::normal_spare) return detail::spare_double(state);
  return detail::keep_second(state, detail::normal_spare, rng::normal2_double(state));
}
template <class State>
__host__ __device__ float log_normal(State *state, float mean, float stddev) {
  if (state->float_kind == detail::log_normal_spare) return detail::spare_float(state);
  return detail::keep_second(state, detail::log_normal_spare, rng::log_normal2(state, mean, stddev));
}
template <class State>
__host__ __device__ double log_normal_double(State *state, double mean, double stddev) {
  if (state->double_kind == detail::log_normal_spare) return detail::spare_double(state);
  return detail::keep_second(state, detail::log_normal_spare, rng::log_normal2_double(state, mean, stddev));
}

__host__ __device__ inline float4 normal4(philox_state *state) {
  const float2 first = rng::normal2(state), second = rng::normal2(state);
  return make_float4(first.x, first.y, second.x, second.y);
}
__host__ __device__ inline float4 log_normal4(philox_state *state, float mean, float stddev) {
  const float2 first = rng::log_normal2(state, mean, stddev), second = rng::log_normal2(state, mean, stddev);
  return make_float4(first.x, first.y, second.x, second.y);
}
__host__ __device__ inline double4 uniform4_double(philox_state *state) {
  const double2 first = rng::uniform2_double(state), second = rng::uniform2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
__host__ __device__ inline double4 normal4_double(philox_state *state) {
  const double2 first = rng::normal2_double(state), second = rng::normal2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
__host__ __device__ inline double4 log_normal4_double(philox_state *state, double mean, double stddev) {
  const double2 first = rng::log_normal2_double(state, mean, stddev), second = rng::log_normal2_double(state, mean, stddev);
  return make_double4(first.x, first.y, second.x, second.y);
}

// Knuth's method, on pieces of a large mean. From 64 to 4000, cuRAND has another method and so other numbers.
template <class State>
__host__ __device__ unsigned poisson(State *state, double mean) {
  if (mean > 4000) return unsigned(sqrt(mean) * rng::normal_double(state) + mean + 0.5);
  unsigned count = 0;
  do {
    for (float product = expf(float(mean < 64 ? mean : 64)) * rng::uniform(state); product > 1; product *= rng::uniform(state)) ++count;
    mean -= 64;
  } while (mean > 0);
  return count;
}
__host__ __device__ inline uint4 poisson4(philox_state *state, double mean) {
  const unsigned x = rng::poisson(state, mean), y = rng::poisson(state, mean), z = rng::poisson(state, mean), w = rng::poisson(state, mean);
  return make_uint4(x, y, z, w);
}

}  // namespace rng
}  // namespace uncuda
