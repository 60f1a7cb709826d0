// What the lowering writes calls to: launches, kernel stubs, shared memory and positions.
#pragma once
#include <type_traits>
#include <utility>

#include "element_types.hpp"
#include "host.hpp"
#include "vectors.hpp"

extern "C" __attribute__((weak, used))
const uncuda_sim::Machine uncuda_machine = {UNCUDA_AMD, UNCUDA_WARP_SIZE, UNCUDA_ARCH, UNCUDA_SANITIZE};

namespace uncuda_sim {

struct Launch : Configuration {
    Launch(dim3 grid, dim3 block, size_t shared_bytes = 0, Stream *stream = nullptr, bool cooperative = false,
           Site site = Site())
        : Configuration({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, cooperative,
                        site) {}
};

// A GPU copies arguments bit by bit, with no constructor or destructor.
template <class Body,
          bool = std::is_trivially_copy_constructible<Body>::value &&std::is_trivially_destructible<Body>::value>
struct BitwiseCopy {
    Body body;
    UNCUDA_INLINE explicit BitwiseCopy(const Body &original) : body(original) {}
    UNCUDA_INLINE Body &get() { return body; }
};
template <class Body> struct BitwiseCopy<Body, false> {
    alignas(Body) char bytes[sizeof(Body)];
    UNCUDA_INLINE explicit BitwiseCopy(const Body &original) { __builtin_memcpy(bytes, &original, sizeof bytes); }
    UNCUDA_INLINE Body &get() { return *reinterpret_cast<Body *>(bytes); }
};

// Threads that never wait run as a plain loop. The first one that does takes this stack with it.
template <class Body> void run_row(const void *arguments, unsigned first, unsigned end) {
    BitwiseCopy<Body> original(*static_cast<const Body *>(arguments));
    for (unsigned x = first; x < end; ++x) {
        threadIdx.x = x;
        BitwiseCopy<Body>(original.get()).get()();
        if (__builtin_expect(scheduled_thread != nullptr, 0)) return;
    }
}

constexpr unsigned launch_bound(unsigned threads = max_block_threads, unsigned = 0, unsigned = 0) { return threads; }

template <class Body> void run_kernel(const char *name, unsigned max_threads, const Body &body, Site site = Site()) {
    submit({name, run_row<Body>, &body, sizeof body, max_threads, site});
}

template <class... Parameters, size_t... Indices>
void call_unpacked(void (*kernel)(Parameters...), void **arguments, std::index_sequence<Indices...>) {
    kernel(*static_cast<std::remove_reference_t<Parameters> *>(arguments[Indices])...);
}

// Notes a kernel's signature before a cast to void* loses it.
template <class... Parameters> auto remember(void (*kernel)(Parameters...)) {
    add_unpacker(reinterpret_cast<const void *>(kernel), [](const void *function, void **arguments) {
        call_unpacked(reinterpret_cast<void (*)(Parameters...)>(const_cast<void *>(function)), arguments,
                      std::index_sequence_for<Parameters...>());
    });
    return kernel;
}
inline void *remember(const void *kernel) { return const_cast<void *>(kernel); }

// As a static variable, evaluates its argument once, in a function or outside of one.
struct Once {
    explicit Once(int) {}
};

template <class Reference> Reference dynamic_shared() {
    return *reinterpret_cast<std::remove_reference_t<Reference> *>(dynamic_shared_memory);
}

UNCUDA_INLINE void start_kernel() { lane.position = {}; }
UNCUDA_INLINE void at(unsigned statement) {
    lane.position.statement = statement;
    lane.position.steps = 0;
}

// One call, or one round of a loop. It takes an odd step, which leaves the even ones to branches.
struct Nested {
    Position outer;
    UNCUDA_INLINE Nested() : outer(lane.position) {
        ++outer.steps;
        lane.position = {&outer, outer.depth + 1, 0, 0};
    }
    UNCUDA_INLINE ~Nested() {
        ++outer.steps;
        lane.position = outer;
    }
};

// An operand of ?:, && or ||. Lanes that skip it must end up at the same position as those that do not.
struct Branch {
    Position outer;
    UNCUDA_INLINE explicit Branch(unsigned statement) : outer(lane.position) {
        lane.position = {&outer, outer.depth + 1, statement, 0};
    }
    UNCUDA_INLINE ~Branch() { lane.position = outer; }
};

UNCUDA_INLINE void lock_step() {
    if (on_device) converged_collective(WarpOp::step);
}

// Every lane of a warp reads before any writes.
template <class Value> UNCUDA_INLINE decltype(auto) in_lock_step(Value &&value) {
    if constexpr (std::is_scalar<std::decay_t<Value>>::value) {
        std::decay_t<Value> read = value;
        lock_step();
        return read;
    } else {
        lock_step();
        return static_cast<Value &&>(value);
    }
}

} // namespace uncuda_sim
