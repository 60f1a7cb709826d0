// libcu++'s atomics, on the target's atomic functions and fences. They have 4 or 8 bytes; a smaller `atomic` takes 4.
#pragma once
#include <atomic>

#include <uncuda/std/scopes.hpp>

namespace cuda {

using ::std::memory_order, ::std::memory_order_relaxed, ::std::memory_order_consume, ::std::memory_order_acquire;
using ::std::memory_order_release, ::std::memory_order_acq_rel, ::std::memory_order_seq_cst;

__host__ __device__ inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (order == memory_order_relaxed) return;
#ifdef __CUDA_ARCH__
  if (scope == thread_scope_system) __threadfence_system();
  else if (scope == thread_scope_device) __threadfence();
  else __threadfence_block();
#else
  ::std::atomic_thread_fence(memory_order_seq_cst);
#endif
}

namespace detail {

// Each returns the word as it was.
template <thread_scope Scope, class Word>
__host__ __device__ Word swap_if(Word *word, Word expected, Word wanted) {
#ifdef __CUDA_ARCH__
  if constexpr (Scope == thread_scope_system) return atomicCAS_system(word, expected, wanted);
  else return atomicCAS(word, expected, wanted);
#else
  return __sync_val_compare_and_swap(word, expected, wanted);
#endif
}
template <thread_scope Scope, class Word>
__host__ __device__ Word add_to(Word *word, Word addend) {
#ifdef __CUDA_ARCH__
  if constexpr (Scope == thread_scope_system) return atomicAdd_system(word, addend);
  else return atomicAdd(word, addend);
#else
  return __sync_fetch_and_add(word, addend);
#endif
}

template <class Value>
using word_for = ::std::conditional_t<sizeof(Value) <= 4, unsigned, unsigned long long>;
template <class Value>
__host__ __device__ word_for<Value> word_of(Value value) {
  static_assert(sizeof(Value) <= 8, "an atomic has at most 8 bytes");
  word_for<Value> word = 0;
  __builtin_memcpy(&word, (const void *)&value, sizeof value);
  return word;
}

template <class Value>
__host__ __device__ constexpr auto stored(Value value) {
  if constexpr (sizeof(Value) >= 4) return value;
  else if constexpr (::std::is_same_v<Value, bool>) return unsigned(value);
  else return detail::word_of(value);
}

template <class Value>
struct own_word {
  alignas(word_for<Value>) ::std::conditional_t<(sizeof(Value) < 4), unsigned, Value> value;
  __host__ __device__ word_for<Value> *place() const { return (word_for<Value> *)&value; }
};
template <class Value>
struct word_elsewhere {
  word_for<Value> *address;
  __host__ __device__ word_for<Value> *place() const { return address; }
};

template <class Holder, class Value, thread_scope Scope>
class atomic_operations {
  typedef word_for<Value> Word;
  typedef ::std::conditional_t<::std::is_pointer_v<Value>, ptrdiff_t, Value> Step;

  __host__ __device__ Word *place() const { return holder_.place(); }
  __host__ __device__ static Value finished(Word word, memory_order order) {
    cuda::atomic_thread_fence(order, Scope);
    Value value;
    __builtin_memcpy((void *)&value, &word, sizeof value);
    return value;
  }
  template <class Operation, class Operand>
  __host__ __device__ Value update(Operation operation, Operand operand, memory_order order) const {
    cuda::atomic_thread_fence(order, Scope);
    Word seen = detail::add_to<Scope>(place(), Word(0)), assumed;
    do {
      assumed = seen;
      seen = detail::swap_if<Scope>(place(), assumed, detail::word_of(Value(operation(finished(assumed, memory_order_relaxed), operand))));
    } while (seen != assumed);
    return finished(seen, order);
  }
  struct replacing {
    __host__ __device__ Value operator()(Value, Value wanted) const { return wanted; }
  };
  Holder holder_;

 public:
  atomic_operations() = default;
  __host__ __device__ constexpr atomic_operations(Holder holder) : holder_(holder) {}

  typedef Value value_type;
  static constexpr bool is_always_lock_free = true;
  __host__ __device__ bool is_lock_free() const { return true; }

  __host__ __device__ Value load(memory_order order = memory_order_seq_cst) const {
    if (order == memory_order_seq_cst) cuda::atomic_thread_fence(order, Scope);
    return finished(detail::add_to<Scope>(place(), Word(0)), order);
  }
  __host__ __device__ Value exchange(Value value, memory_order order = memory_order_seq_cst) const { return update(replacing(), value, order); }
  __host__ __device__ void store(Value value, memory_order order = memory_order_seq_cst) const { exchange(value, order); }
  __host__ __device__ bool compare_exchange_strong(Value &expected, Value value, memory_order order = memory_order_seq_cst,
                                                   memory_order on_failure = memory_order_relaxed) const {
    cuda::atomic_thread_fence(order, Scope);
    const Word assumed = detail::word_of(expected), seen = detail::swap_if<Scope>(place(), assumed, detail::word_of(value));
    const Value before = finished(seen, order == memory_order_relaxed ? on_failure : order);
    if (seen != assumed) expected = before;
    return seen == assumed;
  }
  template <class... Orders>
  __host__ __device__ bool compare_exchange_weak(Value &expected, Value value, Orders... orders) const {
    return compare_exchange_strong(expected, value, orders...);
  }
  __host__ __device__ Value fetch_add(Step step, memory_order order = memory_order_seq_cst) const {
    if constexpr (::std::is_integral_v<Value> && sizeof(Value) >= 4) {
      cuda::atomic_thread_fence(order, Scope);
      return finished(detail::add_to<Scope>(place(), Word(step)), order);
    } else {
      return update(std::plus<>(), step, order);
    }
  }
  __host__ __device__ Value fetch_sub(Step step, memory_order order = memory_order_seq_cst) const { return fetch_add(Step(-step), order); }
  __host__ __device__ Value fetch_and(Value bits, memory_order order = memory_order_seq_cst) const { return update(std::bit_and<>(), bits, order); }
  __host__ __device__ Value fetch_or(Value bits, memory_order order = memory_order_seq_cst) const { return update(std::bit_or<>(), bits, order); }
  __host__ __device__ Value fetch_xor(Value bits, memory_order order = memory_order_seq_cst) const { return update(std::bit_xor<>(), bits, order); }
  __host__ __device__ Value fetch_min(Value value, memory_order order = memory_order_seq_cst) const { return update(minimum<Value>(), value, order); }
  __host__ __device__ Value fetch_max(Value value, memory_order order = memory_order_seq_cst) const { return update(maximum<Value>(), value, order); }

  __host__ __device__ operator Value() const { return load(); }
  __host__ __device__ Value operator+=(Step step) const { return Value(fetch_add(step) + step); }
  __host__ __device__ Value operator-=(Step step) const { return Value(fetch_sub(step) - step); }
  __host__ __device__ Value operator&=(Value bits) const { return Value(fetch_and(bits) & bits); }
  __host__ __device__ Value operator|=(Value bits) const { return Value(fetch_or(bits) | bits); }
  __host__ __device__ Value operator^=(Value bits) const { return Value(fetch_xor(bits) ^ bits); }
  __host__ __device__ Value operator++() const { return *this += 1; }
  __host__ __device__ Value operator--() const { return *this -= 1; }
  __host__ __device__ Value operator++(int) const { return fetch_add(1); }
  __host__ __device__ Value operator--(int) const { return fetch_sub(1); }
};

}  // namespace detail

template <class Value, thread_scope Scope = thread_scope_system>
class atomic : public detail::atomic_operations<detail::own_word<Value>, Value, Scope> {
 public:
  atomic() = default;
  __host__ __device__ constexpr atomic(Value value) : atomic::atomic_operations(detail::own_word<Value>{detail::stored(value)}) {}
  atomic(const atomic &) = delete;
  __host__ __device__ Value operator=(Value value) { return this->store(value), value; }
};

template <class Value, thread_scope Scope = thread_scope_system>
class atomic_ref : public detail::atomic_operations<detail::word_elsewhere<Value>, Value, Scope> {
  static_assert(sizeof(Value) == 4 || sizeof(Value) == 8, "an atomic_ref has 4 or 8 bytes");

 public:
  static constexpr size_t required_alignment = sizeof(Value);
  __host__ __device__ explicit atomic_ref(Value &value)
      : atomic_ref::atomic_operations(detail::word_elsewhere<Value>{(detail::word_for<Value> *)&value}) {}
  __host__ __device__ Value operator=(Value value) const { return this->store(value), value; }
};
template <class Value>
atomic_ref(Value &) -> atomic_ref<Value>;

namespace std {
template <class Value> using atomic = cuda::atomic<Value>;
template <class Value> using atomic_ref = cuda::atomic_ref<Value>;
using cuda::atomic_thread_fence;
}  // namespace std

}  // namespace cuda
