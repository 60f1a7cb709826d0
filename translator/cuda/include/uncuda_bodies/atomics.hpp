// Atomics as loops around a compare-and-swap of 32 or 64 bits.
#pragma once

// Unlike atomicCAS, these do not tell the passes that the kernel may hold a lock.
namespace UNCUDA_TARGET {
unsigned atomic_cmpxchg(unsigned *, unsigned expected, unsigned);
unsigned long long atom_cmpxchg(unsigned long long *, unsigned long long expected, unsigned long long);
}  // namespace UNCUDA_TARGET

// What a loop takes the word to hold at first. A wrong guess only costs a turn.
#ifndef UNCUDA_FIRST_GUESS
#define UNCUDA_FIRST_GUESS(word) 0
#endif
#define UNCUDA_LOOP(name, Number, Word, swap, from_word, to_word, result)                             \
    inline Number name(Number *address, Number value) {                                               \
        Word seen = UNCUDA_FIRST_GUESS((volatile Word *)address), expected;                           \
        Number old;                                                                                   \
        do {                                                                                          \
            expected = seen;                                                                          \
            old = from_word(seen);                                                                    \
            seen = UNCUDA_TARGET::swap((Word *)address, expected, to_word(result));                   \
        } while (seen != expected);                                                                   \
        return old;                                                                                   \
    }
#define UNCUDA_LOOPS(suffix)                                                                                       \
    UNCUDA_LOOP(atomicInc##suffix, unsigned, unsigned, atomic_cmpxchg, , , old >= value ? 0 : old + 1)             \
    UNCUDA_LOOP(atomicDec##suffix, unsigned, unsigned, atomic_cmpxchg, , , old == 0 || old > value ? value : old - 1)
UNCUDA_LOOPS() UNCUDA_LOOPS(_block) UNCUDA_LOOPS(_system)

inline unsigned short atomicCAS(unsigned short *address, unsigned short compare, unsigned short value) {
    const unsigned odd = (size_t)address & 2, shift = 8 * odd;
    unsigned *word = (unsigned *)((char *)address - odd), seen = atomicOr(word, 0u);
    while ((unsigned short)(seen >> shift) == compare) {
        const unsigned expected = seen;
        seen = UNCUDA_TARGET::atomic_cmpxchg(word, expected, (expected & ~(0xffffu << shift)) | unsigned(value) << shift);
        if (seen == expected) break;
    }
    return seen >> shift;
}
