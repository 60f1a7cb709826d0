// CUB's small types, operators and macros.
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include <iostream>
#include <limits>

#include <uncuda/std/utilities.hpp>

#define CUB_VERSION 200302
#define CUB_MAJOR_VERSION 2
#define CUB_MINOR_VERSION 3
#define CUB_PTX_WARP_THREADS 32
#define CUB_RUNTIME_FUNCTION __host__
#define CUB_NS_QUALIFIER ::cub
#define CUB_ROUND_DOWN_NEAREST(value, step) ((value) / (step) * (step))
#define CUB_MAX(first, second) ((second) > (first) ? (second) : (first))
#define CUB_MIN(first, second) ((second) < (first) ? (second) : (first))
#define CUB_QUOTIENT_CEILING(dividend, divisor) (((dividend) + (divisor) - 1) / (divisor))
#define CUB_ROUND_UP_NEAREST(value, step) (CUB_QUOTIENT_CEILING(value, step) * (step))
#define CubDebug(outcome) cub::Debug(outcome, __FILE__, __LINE__)
#define CubDebugExit(outcome) if (CubDebug(outcome)) { exit(1); }

namespace cub {

inline cudaError_t Debug(cudaError_t outcome, [[maybe_unused]] const char *file, [[maybe_unused]] int line) {
  const cudaError_t pending = cudaGetLastError();
  if (outcome == cudaSuccess) outcome = pending;
#ifdef CUB_STDERR
  if (outcome != cudaSuccess) fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", int(outcome), file, line, cudaGetErrorString(outcome));
#endif
  return outcome;
}

struct NullType {};
template <int Number> struct Int2Type { enum { VALUE = Number }; };
template <int Number> struct PowerOfTwo { enum { VALUE = (Number & (Number - 1)) == 0 }; };
template <int Number> struct Log2 { enum { VALUE = 1 + Log2<(Number + 1) / 2>::VALUE }; };
template <> struct Log2<1> { enum { VALUE = 0 }; };
template <class Dividend, class Divisor>
constexpr Dividend DivideAndRoundUp(Dividend dividend, Divisor divisor) { return Dividend(dividend / divisor + (dividend % divisor != 0)); }

// Room for a value, with no constructor, as shared memory and unions want it.
template <class Value>
struct Uninitialized {
  alignas(Value) unsigned char storage[sizeof(Value)];
  Value &Alias() { return *reinterpret_cast<Value *>(storage); }
};

template <class KeyType, class ValueType>
struct KeyValuePair {
  typedef KeyType Key;
  typedef ValueType Value;
  Key key;
  Value value;
  KeyValuePair() = default;
  KeyValuePair(const Key &given_key, const Value &given_value) : key(given_key), value(given_value) {}
  bool operator!=(const KeyValuePair &other) const { return value != other.value || key != other.key; }
};

template <class Value>
struct DoubleBuffer {
  Value *d_buffers[2];
  int selector;
  DoubleBuffer(Value *current = nullptr, Value *alternate = nullptr) : d_buffers{current, alternate}, selector(0) {}
  Value *Current() { return d_buffers[selector]; }
  Value *Alternate() { return d_buffers[selector ^ 1]; }
};

typedef uncuda::functional::plus<> Sum;
typedef uncuda::functional::minus<> Difference;
typedef uncuda::functional::divides<> Division;
typedef uncuda::functional::equal_to<> Equality;
typedef uncuda::functional::not_equal_to<> Inequality;
typedef uncuda::functional::maximum<> Max;
struct Min {
  template <class Left, class Right>
  auto operator()(const Left &left, const Right &right) const { return right < left ? right : left; }
};
struct ArgMax {
  template <class Pair>
  Pair operator()(const Pair &left, const Pair &right) const {
    return right.value > left.value || (left.value == right.value && right.key < left.key) ? right : left;
  }
};
struct ArgMin {
  template <class Pair>
  Pair operator()(const Pair &left, const Pair &right) const {
    return right.value < left.value || (left.value == right.value && right.key < left.key) ? right : left;
  }
};
template <class Result>
struct CastOp {
  template <class Value>
  Result operator()(const Value &value) const { return Result(value); }
};

// The hints change speed alone.
enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_LDG };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT };
template <CacheLoadModifier, class Iterator>
auto ThreadLoad(Iterator place) { return *place; }
template <CacheStoreModifier, class Iterator, class Value>
void ThreadStore(Iterator place, Value value) { *place = value; }

// Allocates anew each time.
struct CachingDeviceAllocator {
  template <class... Settings>
  CachingDeviceAllocator(Settings...) {}
  cudaError_t DeviceAllocate(void **start, size_t bytes, cudaStream_t = nullptr) { return cudaMalloc(start, bytes); }
  cudaError_t DeviceFree(void *start) { return cudaFree(start); }
  cudaError_t SetMaxCachedBytes(size_t) { return cudaSuccess; }
  cudaError_t FreeAllCached() { return cudaSuccess; }
};

namespace detail {

// Orders numbers as a radix sort of some of their bits does.
template <bool IsDescending>
struct radix_less {
  int begin_bit, end_bit;

  template <class Key>
  auto digits(Key key) const {
    typedef std::conditional_t<sizeof(Key) == 8, unsigned long long, unsigned> Word;
    typedef std::conditional_t<sizeof(Key) == 1, unsigned char, std::conditional_t<sizeof(Key) == 2, unsigned short, Word>> Bits;
    Bits plain;
    __builtin_memcpy(&plain, &key, sizeof key);
    const Word sign = Word(1) << (8 * sizeof(Key) - 1);
    Word bits = plain;
    if constexpr (!std::is_integral_v<Key>) bits = bits > sign ? Bits(~bits) : bits | sign;
    else if constexpr (std::is_signed_v<Key>) bits ^= sign;
    return end_bit > begin_bit ? Word(bits << (8 * sizeof(Word) - end_bit)) >> (8 * sizeof(Word) - end_bit + begin_bit) : 0;
  }
  template <class Key>
  bool operator()(const Key &left, const Key &right) const { return IsDescending ? digits(right) < digits(left) : digits(left) < digits(right); }
};

}  // namespace detail
}  // namespace cub
