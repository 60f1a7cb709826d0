// The atomics that OpenCL C 1.2 lacks, as loops. It has those on 32-bit integers, and by extension on 64.
#pragma once

// Unlike atomicCAS, these do not tell the passes that the kernel may hold a lock.
namespace uncuda_opencl {
unsigned atomic_cmpxchg(unsigned *, unsigned expected, unsigned);
unsigned long long atom_cmpxchg(unsigned long long *, unsigned long long expected, unsigned long long);
}  // namespace uncuda_opencl

// Starting from a guess, every access is atomic. A wrong guess only costs a turn.
#define UNCUDA_LOOP(name, Number, Word, swap, from_word, to_word, result)                             \
    inline Number name(Number *address, Number value) {                                               \
        Word seen = 0, expected;                                                                      \
        Number old;                                                                                   \
        do {                                                                                          \
            expected = seen;                                                                          \
            old = from_word(seen);                                                                    \
            seen = uncuda_opencl::swap((Word *)address, expected, to_word(result));                   \
        } while (seen != expected);                                                                   \
        return old;                                                                                   \
    }
#define UNCUDA_LOOPS(suffix)                                                                                       \
    UNCUDA_LOOP(atomicAdd##suffix, float, unsigned, atomic_cmpxchg, __uint_as_float, __float_as_uint, old + value) \
    UNCUDA_LOOP(atomicInc##suffix, unsigned, unsigned, atomic_cmpxchg, , , old >= value ? 0 : old + 1)             \
    UNCUDA_LOOP(atomicDec##suffix, unsigned, unsigned, atomic_cmpxchg, , , old == 0 || old > value ? value : old - 1)
UNCUDA_LOOPS() UNCUDA_LOOPS(_block) UNCUDA_LOOPS(_system)
#if __CUDA_ARCH__ >= 600
#define UNCUDA_DOUBLE_LOOP(name) UNCUDA_LOOP(name, double, unsigned long long, atom_cmpxchg, __longlong_as_double, __double_as_longlong, old + value)
UNCUDA_DOUBLE_LOOP(atomicAdd) UNCUDA_DOUBLE_LOOP(atomicAdd_block) UNCUDA_DOUBLE_LOOP(atomicAdd_system)
#endif

inline unsigned short atomicCAS(unsigned short *address, unsigned short compare, unsigned short value) {
    const unsigned odd = (size_t)address & 2, shift = 8 * odd;
    unsigned *word = (unsigned *)((char *)address - odd), seen = atomicOr(word, 0u);
    while ((unsigned short)(seen >> shift) == compare) {
        const unsigned expected = seen;
        seen = uncuda_opencl::atomic_cmpxchg(word, expected, (expected & ~(0xffffu << shift)) | unsigned(value) << shift);
        if (seen == expected) break;
    }
    return seen >> shift;
}
