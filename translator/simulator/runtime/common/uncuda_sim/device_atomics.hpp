// Atomics and fences. One that changes nothing may be a thread waiting for another, so it polls.
#pragma once
#include "numbers.hpp"
#include "qualifiers.hpp"

namespace uncuda_sim {

// The sanitizer must know that these atomics order nothing else.
constexpr int atomic_order = UNCUDA_SANITIZE ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST;

template <class Value>
using WordFor =
    std::conditional_t<sizeof(Value) == 2, unsigned short, std::conditional_t<sizeof(Value) == 4, unsigned, Bits>>;

template <class Value, class Change> Value atomic_update(Value *address, Change change) {
    using Word = WordFor<Value>;
    Word *word = reinterpret_cast<Word *>(address), seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(word, &seen, bit_cast<Word>(Value(change(bit_cast<Value>(seen)))), true,
                                        atomic_order, __ATOMIC_RELAXED)) {
    }
    return bit_cast<Value>(seen);
}

// Left alone by the sanitizer, which would take the flag for host memory.
template <class Value> __attribute__((no_sanitize("thread"))) Value *in_turn(Value *address) {
    if (__builtin_expect(shuffles_atomics, 0)) let_others_overtake();
    return address;
}

template <class Value> Value polled(bool unchanged, Value result) {
    if (unchanged) poll();
    return result;
}

template <class Value> Value compare_and_swap(Value *address, Value expected, Value value) {
    using Word = WordFor<Value>;
    Word seen = bit_cast<Word>(expected);
    bool swapped = __atomic_compare_exchange_n(reinterpret_cast<Word *>(address), &seen, bit_cast<Word>(value), false,
                                               atomic_order, atomic_order);
    if (UNCUDA_SANITIZE) note_lock_operation(address);
    return polled(!swapped || seen == bit_cast<Word>(value), bit_cast<Value>(seen));
}

template <class Value> Value atomic_exch(Value *address, Value value) {
    using Word = WordFor<Value>;
    Word seen = __atomic_exchange_n(reinterpret_cast<Word *>(address), bit_cast<Word>(value), atomic_order);
    if (UNCUDA_SANITIZE) note_lock_operation(address);
    return polled(seen == bit_cast<Word>(value), bit_cast<Value>(seen));
}

template <class Value> Value atomic_add(Value *address, Value value) {
    if constexpr (std::is_integral<Value>::value)
        return polled(!value, __atomic_fetch_add(address, value, atomic_order));
    else return atomic_update(address, [=](Value old) { return old + value; });
}
template <class Value> Value atomic_sub(Value *address, Value value) { return atomic_add<Value>(address, -value); }
template <class Value> Value atomic_or(Value *address, Value value) {
    return polled(!value, __atomic_fetch_or(address, value, atomic_order));
}
template <class Value> Value atomic_and(Value *address, Value value) {
    return __atomic_fetch_and(address, value, atomic_order);
}
template <class Value> Value atomic_xor(Value *address, Value value) {
    return __atomic_fetch_xor(address, value, atomic_order);
}
template <class Value> Value atomic_min(Value *address, Value value) {
    return atomic_update(address, [=](Value old) { return value < old ? value : old; });
}
template <class Value> Value atomic_max(Value *address, Value value) {
    return polled(!value, atomic_update(address, [=](Value old) { return value > old ? value : old; }));
}
template <class Value> Value atomic_inc(Value *address, Value limit) {
    return atomic_update(address, [=](Value old) { return old >= limit ? 0 : old + 1; });
}
template <class Value> Value atomic_dec(Value *address, Value limit) {
    return atomic_update(address, [=](Value old) { return old == 0 || old > limit ? limit : old - 1; });
}

} // namespace uncuda_sim

#if UNCUDA_AMD
#define UNCUDA_SCOPES(ROW, name, ...) \
    ROW(name, __VA_ARGS__)            \
    ROW(name##_system, __VA_ARGS__)
#else
#define UNCUDA_SCOPES(ROW, name, ...) \
    ROW(name, __VA_ARGS__)            \
    ROW(name##_system, __VA_ARGS__)   \
    ROW(name##_block, __VA_ARGS__)
#endif
#define UNCUDA_ATOMIC(name, operation, Value, linkage) \
    linkage Value name(Value *address, Value value) {                       \
        return uncuda_sim::atomic_##operation(uncuda_sim::in_turn(address), value); \
    }
#define UNCUDA_SWAP(name, Value, linkage)                              \
    linkage Value name(Value *address, Value expected, Value value) {  \
        return uncuda_sim::compare_and_swap(uncuda_sim::in_turn(address), expected, value); \
    }
#define UNCUDA_ORDERED_ATOMICS(Value, linkage)                   \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicMin, min, Value, linkage) \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicMax, max, Value, linkage)
#define UNCUDA_BITWISE_ATOMICS(Value, linkage)                   \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicAnd, and, Value, linkage) \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicOr, or, Value, linkage)   \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicXor, xor, Value, linkage)
#define UNCUDA_ADDING_ATOMICS(Value, linkage)                    \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicAdd, add, Value, linkage) \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicExch, exch, Value, linkage)
#define UNCUDA_INTEGER_ATOMICS(Value, linkage) \
    UNCUDA_ORDERED_ATOMICS(Value, linkage)     \
    UNCUDA_BITWISE_ATOMICS(Value, linkage)     \
    UNCUDA_ADDING_ATOMICS(Value, linkage)      \
    UNCUDA_SCOPES(UNCUDA_SWAP, atomicCAS, Value, linkage)

UNCUDA_INTEGER_ATOMICS(int, inline)
UNCUDA_INTEGER_ATOMICS(unsigned, inline)
UNCUDA_INTEGER_ATOMICS(unsigned long long, inline)
UNCUDA_ADDING_ATOMICS(float, inline)
UNCUDA_ORDERED_ATOMICS(long long, inline)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicSub, sub, int, inline)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicSub, sub, unsigned, inline)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicAdd, add, double, UNCUDA_YIELDING)

#if UNCUDA_AMD
#define UNCUDA_REAL_ATOMICS(Value)                                       \
    UNCUDA_ORDERED_ATOMICS(Value, UNCUDA_YIELDING)                       \
    UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicSub, sub, Value, UNCUDA_YIELDING) \
    UNCUDA_SCOPES(UNCUDA_SWAP, atomicCAS, Value, UNCUDA_YIELDING)        \
    UNCUDA_ATOMIC(unsafeAtomicAdd, add, Value, inline)
UNCUDA_REAL_ATOMICS(float)
UNCUDA_REAL_ATOMICS(double)
UNCUDA_INTEGER_ATOMICS(unsigned long, UNCUDA_YIELDING)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicExch, exch, double, UNCUDA_YIELDING)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicSub, sub, unsigned long, UNCUDA_YIELDING)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicSub, sub, unsigned long long, UNCUDA_YIELDING)
UNCUDA_ATOMIC(atomicInc, inc, unsigned, inline)
UNCUDA_ATOMIC(atomicDec, dec, unsigned, inline)
#else
UNCUDA_BITWISE_ATOMICS(long long, inline)
UNCUDA_SWAP(atomicCAS, unsigned short, inline)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicInc, inc, unsigned, inline)
UNCUDA_SCOPES(UNCUDA_ATOMIC, atomicDec, dec, unsigned, inline)
#endif

inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
inline void __threadfence_block() { // a block runs on one core
    if (UNCUDA_SANITIZE) uncuda_sim::note_fence();
    asm volatile("" ::: "memory");
}
