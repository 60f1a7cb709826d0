// What a kernel asks of the scheduler. Shared by both fronts and by the runtime library.
#pragma once
#include <stddef.h>

#define UNCUDA_INLINE inline __attribute__((always_inline))
#define UNCUDA_WORKER_STATE extern __thread __attribute__((tls_model("local-exec")))

namespace uncuda_sim {

using Bits = unsigned long long;

struct Machine {
    bool amd;
    int warp_size, arch;
    bool sanitize;
};

template <class Vector> struct IsIndexVector;

// Trivial, so that the compiler may keep the constant ones in registers for a whole row of threads.
struct Coordinates {
    unsigned x, y, z;
    template <class Vector, class = typename IsIndexVector<Vector>::type> operator Vector() const {
        return Vector{x, y, z};
    }
};

extern "C" {
UNCUDA_WORKER_STATE Coordinates threadIdx;
#ifdef UNCUDA_RUNTIME_LIBRARY
UNCUDA_WORKER_STATE Coordinates blockIdx, blockDim, gridDim;
#else
UNCUDA_WORKER_STATE const Coordinates blockIdx, blockDim, gridDim;
#endif
}

// A call in the user's source. The ordinal tells apart calls on one line.
struct Site {
    const char *file;
    int line, ordinal;
    explicit Site(int ordinal = 0, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : file(file), line(line), ordinal(ordinal) {}
};

// How far a thread has come: a statement, the calls and loop rounds done within it, and the same for
// everything that encloses it. Comparing two chains from the root tells which lane is behind.
struct Position {
    const Position *outer;
    unsigned depth, statement;
    Bits steps;
};

// The part of a thread's state that the scheduler swaps along with its stack.
struct Lane {
    Position position;
    bool carry;
};

struct Thread;
UNCUDA_WORKER_STATE Lane lane;
UNCUDA_WORKER_STATE Thread *scheduled_thread; // null until the running thread first has to wait
UNCUDA_WORKER_STATE bool on_device;

constexpr size_t dynamic_shared_capacity = 228 * 1024;
UNCUDA_WORKER_STATE char dynamic_shared_memory[];

[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
[[noreturn]] void fault_in_thread(const Site &site, const char *format, ...) __attribute__((format(printf, 2, 3)));
[[noreturn]] void lacks(const char *what, Site site = Site());
[[noreturn]] void trap();
[[noreturn]] void assertion_failed(const char *condition, const char *file, unsigned line, const char *function);
[[noreturn]] void exit_thread();
int print(const char *format, ...);
void *device_malloc(size_t bytes);
void device_free(void *pointer);
Bits nanoseconds();
long device_clock();

struct BarrierVotes {
    unsigned yes, voters;
};
BarrierVotes barrier(const Site &site, bool vote = false);
void named_barrier(unsigned name, unsigned threads, bool wait, const Site &site);
void grid_barrier(const Site &site);
bool is_cooperative_launch();
size_t dynamic_shared_bytes();

// Called wherever a thread may be spinning on memory, so that the thread it waits for gets a turn.
void poll();

extern bool shuffles_atomics;
void let_others_overtake();

enum class WarpOp : unsigned char { step, sync, shuffle, ballot, match, add, min, max, bit_and, bit_or, bit_xor };

// NVIDIA's kind: waits for the live lanes of the mask, wherever in the code they are.
Bits masked_collective(WarpOp op, Bits mask, Bits value, unsigned source_lane, const Site &site);
// AMD's kind: joins the lanes that are at the same position, once no lane is behind it.
Bits converged_collective(WarpOp op, Bits value = 0, unsigned source_lane = 0);

UNCUDA_INLINE unsigned thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

void add_symbol(const volatile void *address, size_t bytes, bool managed);
void add_unlisted_symbols();
void add_shared(const volatile void *address, size_t bytes, const char *name);
void note_lock_operation(const void *lock);
void note_fence();
bool is_shared(const volatile void *address);
bool is_local(const volatile void *address);

} // namespace uncuda_sim
