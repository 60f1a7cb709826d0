// Atomics. OpenCL C 1.2 has them for 32-bit integers, and by extension for 64; the rest are loops.
#pragma once

#define UNCUDA_ATOMIC(name, Number, cl_name, traits)                                                  \
    Number name(Number *, Number) UNCUDA_MARK("cl:" traits ":" cl_name);                              \
    Number name##_block(Number *, Number) UNCUDA_MARK("cl:" traits ":" cl_name);                      \
    Number name##_system(Number *, Number) UNCUDA_MARK("cl:" traits ":" cl_name);
#define UNCUDA_ATOMICS(Number, prefix)                                                                \
    UNCUDA_ATOMIC(atomicAdd, Number, prefix "add", "effect")                                          \
    UNCUDA_ATOMIC(atomicSub, Number, prefix "sub", "effect")                                          \
    UNCUDA_ATOMIC(atomicMin, Number, prefix "min", "effect")                                          \
    UNCUDA_ATOMIC(atomicMax, Number, prefix "max", "effect")                                          \
    UNCUDA_ATOMIC(atomicAnd, Number, prefix "and", "effect")                                          \
    UNCUDA_ATOMIC(atomicOr, Number, prefix "or", "effect")                                            \
    UNCUDA_ATOMIC(atomicXor, Number, prefix "xor", "effect")                                          \
    UNCUDA_ATOMIC(atomicExch, Number, prefix "xchg", "lock")                                          \
    Number atomicCAS(Number *, Number, Number) UNCUDA_MARK("cl:lock:" prefix "cmpxchg");              \
    Number atomicCAS_block(Number *, Number, Number) UNCUDA_MARK("cl:lock:" prefix "cmpxchg");        \
    Number atomicCAS_system(Number *, Number, Number) UNCUDA_MARK("cl:lock:" prefix "cmpxchg");
UNCUDA_ATOMICS(int, "atomic_")
UNCUDA_ATOMICS(unsigned, "atomic_")
UNCUDA_ATOMICS(unsigned long long, "atom_")
UNCUDA_ATOMIC(atomicMin, long long, "atom_min", "effect")
UNCUDA_ATOMIC(atomicMax, long long, "atom_max", "effect")
UNCUDA_ATOMIC(atomicExch, float, "atomic_xchg", "lock")

namespace uncuda_cl {
unsigned swap_if(unsigned *, unsigned expected, unsigned) UNCUDA_EFFECT("atomic_cmpxchg");
unsigned long long swap_if(unsigned long long *, unsigned long long expected, unsigned long long) UNCUDA_EFFECT("atom_cmpxchg");
}  // namespace uncuda_cl

// Starting from a guess, every access is atomic. A wrong guess only costs a turn.
#define UNCUDA_LOOP(name, Number, Word, from_word, to_word, result)                                   \
    inline Number name(Number *address, Number value) {                                               \
        Word seen = 0, expected;                                                                      \
        Number old;                                                                                   \
        do {                                                                                          \
            expected = seen;                                                                          \
            old = from_word(seen);                                                                    \
            seen = uncuda_cl::swap_if((Word *)address, expected, to_word(result));                    \
        } while (seen != expected);                                                                   \
        return old;                                                                                   \
    }
#define UNCUDA_LOOPS(suffix)                                                                                       \
    UNCUDA_LOOP(atomicAdd##suffix, float, unsigned, __uint_as_float, __float_as_uint, old + value)                 \
    UNCUDA_LOOP(atomicInc##suffix, unsigned, unsigned, , , old >= value ? 0 : old + 1)                             \
    UNCUDA_LOOP(atomicDec##suffix, unsigned, unsigned, , , old == 0 || old > value ? value : old - 1)
UNCUDA_LOOPS() UNCUDA_LOOPS(_block) UNCUDA_LOOPS(_system)
#if __CUDA_ARCH__ >= 600
#define UNCUDA_DOUBLE_LOOP(name) UNCUDA_LOOP(name, double, unsigned long long, __longlong_as_double, __double_as_longlong, old + value)
UNCUDA_DOUBLE_LOOP(atomicAdd) UNCUDA_DOUBLE_LOOP(atomicAdd_block) UNCUDA_DOUBLE_LOOP(atomicAdd_system)
#endif

inline unsigned short atomicCAS(unsigned short *address, unsigned short compare, unsigned short value) {
    const unsigned odd = (size_t)address & 2, shift = 8 * odd;
    unsigned *word = (unsigned *)((char *)address - odd), seen = atomicOr(word, 0u);
    while ((unsigned short)(seen >> shift) == compare) {
        const unsigned expected = seen;
        seen = uncuda_cl::swap_if(word, expected, (expected & ~(0xffffu << shift)) | unsigned(value) << shift);
        if (seen == expected) break;
    }
    return seen >> shift;
}

#define UNCUDA_FENCE(name) void name() UNCUDA_MARK("cl:fence:mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
UNCUDA_FENCE(__threadfence) UNCUDA_FENCE(__threadfence_block) UNCUDA_FENCE(__threadfence_system)
