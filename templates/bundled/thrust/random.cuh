// Thrust's engines and distributions, with Thrust's own numbers.
#pragma once
#include <cmath>
#include <stdint.h>

#include <limits>

#include <uncuda/thrust/basics.hpp>

namespace thrust {
namespace random {

template <class Word, Word Multiplier, Word Increment, Word Modulus>
class linear_congruential_engine {
  static_assert(sizeof(Word) <= 4 || Modulus == 0, "the products must fit into 64 bits");

 public:
  typedef Word result_type;
  static constexpr Word multiplier = Multiplier, increment = Increment, modulus = Modulus;
  static constexpr Word min = Increment == 0 ? 1 : 0, max = Word(Modulus - 1), default_seed = 1;

  explicit linear_congruential_engine(Word start = default_seed) { seed(start); }
  void seed(Word start = default_seed) { state_ = reduced(Increment) == 0 && reduced(start) == 0 ? 1 : reduced(start); }
  Word operator()() { return state_ = reduced(uint64_t(Multiplier) * state_ + Increment); }
  void discard(unsigned long long count) {
    for (uint64_t factor = Multiplier, addend = Increment; count; count /= 2) {
      if (count % 2) state_ = reduced(factor * state_ + addend);
      addend = reduced(factor * addend + addend);
      factor = reduced(factor * factor);
    }
  }
  bool operator==(const linear_congruential_engine &other) const { return state_ == other.state_; }
  bool operator!=(const linear_congruential_engine &other) const { return state_ != other.state_; }

 private:
  static Word reduced(uint64_t value) {
    if constexpr (Modulus == 0) return Word(value);
    else return Word(value % Modulus);
  }
  Word state_;
};

typedef linear_congruential_engine<uint32_t, 16807, 0, 2147483647> minstd_rand0;
typedef linear_congruential_engine<uint32_t, 48271, 0, 2147483647> minstd_rand, default_random_engine;

// L'Ecuyer's combination of three Tausworthe generators.
class taus88 {
 public:
  typedef uint32_t result_type;
  static constexpr uint32_t min = 0, max = 0xffffffffu;

  explicit taus88(uint32_t start = 341) { seed(start); }
  void seed(uint32_t start = 341) { first_ = second_ = third_ = start; }
  uint32_t operator()() {
    first_ = (first_ & ~1u) << 12 ^ (first_ << 13 ^ first_) >> 19;
    second_ = (second_ & ~7u) << 4 ^ (second_ << 2 ^ second_) >> 25;
    third_ = (third_ & ~15u) << 17 ^ (third_ << 3 ^ third_) >> 11;
    return first_ ^ second_ ^ third_;
  }
  void discard(unsigned long long count) {
    for (; count; --count) (*this)();
  }

 private:
  uint32_t first_, second_, third_;
};

template <class Real = double>
class uniform_real_distribution {
 public:
  typedef Real result_type;
  explicit uniform_real_distribution(Real low = 0, Real high = 1) : low_(low), high_(high) {}
  template <class Engine>
  Real operator()(Engine &engine) const {
    const Real fraction = Real(engine() - Engine::min) / (Real(1) + Real(Engine::max - Engine::min));
    return fraction * (high_ - low_) + low_;
  }
  void reset() {}
  Real a() const { return low_; }
  Real b() const { return high_; }
  Real (min)() const { return low_; }
  Real (max)() const { return high_; }

 private:
  Real low_, high_;
};

template <class Integer = int>
class uniform_int_distribution {
 public:
  typedef Integer result_type;
  explicit uniform_int_distribution(Integer low = 0, Integer high = (std::numeric_limits<Integer>::max)()) : low_(low), high_(high) {}
  template <class Engine>
  Integer operator()(Engine &engine) const { return Integer(uniform_real_distribution<double>(double(low_), double(high_) + 1)(engine)); }
  void reset() {}
  Integer a() const { return low_; }
  Integer b() const { return high_; }
  Integer (min)() const { return low_; }
  Integer (max)() const { return high_; }

 private:
  Integer low_, high_;
};

// Under nvcc, Thrust inverts the distribution function. Its numbers under other compilers differ, so only these are here.
#ifdef __CUDACC__
template <class Real = double>
class normal_distribution {
 public:
  typedef Real result_type;
  explicit normal_distribution(Real mean = 0, Real stddev = 1) : mean_(mean), stddev_(stddev) {}
  template <class Engine>
  Real operator()(Engine &engine) const {
    constexpr auto range = Engine::max - Engine::min;
    constexpr Real step = Real(1.0 / double(range));
    const auto drawn = engine() - Engine::min;
    const bool is_upper = drawn > range / 2;
    const Real depth = depth_of_tail(Real(is_upper ? range - drawn : drawn) * step + step / 2);
    return mean_ + stddev_ * (is_upper ? depth : -depth);
  }
  void reset() {}
  Real mean() const { return mean_; }
  Real stddev() const { return stddev_; }

 private:
  // Newton's method on the logarithm of the tail's area, which is concave, from a point that lies beyond the root.
  static Real depth_of_tail(Real area) {
    Real depth = std::sqrt(-2 * std::log(area));
    for (int round = 0; round < 7; ++round) {
      const Real tail = std::erfc(depth * Real(0.70710678118654752440)) / 2;
      depth += std::log(tail / area) * tail * Real(2.50662827463100050242) * std::exp(depth * depth / 2);
    }
    return depth;
  }
  Real mean_, stddev_;
};
#endif

}  // namespace random

using namespace random;

}  // namespace thrust
