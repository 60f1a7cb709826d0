// --sanitize for shared memory: bounds, and accesses by two threads that nothing orders.
#include <link.h>

#include <map>

#include "internal.hpp"

namespace uncuda_sim {
namespace {

struct Access {
    Bits time;
    const void *caller;
    unsigned short rank;
    bool atomic;
};

// Two readers are enough for one of them to differ from the next writer, in all but warp-synchronised code.
struct History {
    Access write, first_read, last_read;
};

struct SharedVariable {
    size_t bytes;
    const char *name; // null for a red zone
    std::vector<History> history;
    bool is_used = false;
};

// A write that races only if it changes the value, which is known once it has happened.
struct SuspectWrite {
    const char *address;
    char before[16];
    size_t bytes;
    Access earlier, later;
    const char *name;
};

struct Races {
    std::map<const char *, SharedVariable> variables;
    Bits now = 0, last_barrier = 0, block_start = 0;
    Bits last_warp_call[max_block_threads] = {};
    Bits seen[max_block_threads][64] = {}; // up to when a thread sees the accesses of each lane of its warp
    Bits last_lock_operation[max_block_threads] = {};
    Bits acquired[max_block_threads] = {}; // the latest earlier use of a lock that the thread has used
    std::map<const void *, Bits> last_use_of_lock;
    SuspectWrite suspect = {};
    std::string unwritten_read; // held until the next barrier, since a race would also name the writer
};

// Offsets are from dynamic_shared_memory, and are the same in every worker.
struct Declared {
    std::mutex mutex;
    std::map<ptrdiff_t, SharedVariable> by_offset;
    std::atomic<size_t> count{0};
};

Races &races() {
    static __thread Races *state;
    static __thread size_t known;
    if (!state) {
        state = new Races;
        state->variables[dynamic_shared_memory] = {dynamic_shared_capacity, "dynamic shared memory", {}};
    }
    Declared &declared = immortal<Declared>();
    if (known != declared.count) {
        std::lock_guard<std::mutex> lock(declared.mutex);
        for (auto &[offset, variable] : declared.by_offset)
            state->variables.emplace(dynamic_shared_memory + offset, variable);
        known = declared.count;
    }
    return *state;
}

bool conflicts(const Races &state, const Access &earlier, const Access &later) {
    if (earlier.time <= state.last_barrier || earlier.rank == later.rank || (earlier.atomic && later.atomic))
        return false;
    unsigned lanes = uncuda_machine.warp_size;
    if (earlier.rank / lanes == later.rank / lanes && state.seen[later.rank][earlier.rank % lanes] >= earlier.time)
        return false;
    // A compare-and-swap or exchange at one address by both threads in between is taken for a lock changing hands.
    return state.last_lock_operation[earlier.rank] < earlier.time || state.acquired[later.rank] < earlier.time;
}

[[noreturn]] void report_race(const char *name, const Access &earlier, const char *earlier_kind, const Access &later,
                              const char *later_kind, const std::string &line) {
    Coordinates other = coordinates_of(earlier.rank, blockDim);
    bool one_warp = earlier.rank / uncuda_machine.warp_size == later.rank / uncuda_machine.warp_size;
    fault("%s: shared-memory race on %s: %s in %s, after a %s by thread (%u,%u,%u) at %s with no barrier between%s",
          line.c_str(), name, later_kind, describe_thread(coordinates_of(later.rank, blockDim)).c_str(), earlier_kind,
          other.x, other.y, other.z, source_line(earlier.caller).c_str(),
          one_warp ? " (both are in one warp: the code relies on lock step)" : "");
}

void check_byte(Races &state, History &history, const Access &access, bool write, const char *name, const char *address,
                size_t bytes) {
    if (conflicts(state, history.write, access)) {
        if (!write || bytes > sizeof state.suspect.before)
            report_race(name, history.write, "write", access, write ? "write" : "read", calling_source_line());
        state.suspect = {address, {}, bytes, history.write, access, name};
        memcpy(state.suspect.before, address, bytes);
    }
    if (!write) {
        if (history.first_read.time <= state.last_barrier) history.first_read = access;
        else if (history.first_read.rank != access.rank) history.last_read = access;
        else history.first_read = access;
        return;
    }
    for (const Access &read : {history.first_read, history.last_read})
        if (conflicts(state, read, access)) report_race(name, read, "read", access, "write", calling_source_line());
    history.write = access;
}

struct Span {
    const char *base;
    size_t bytes;
};

Span thread_local_segment() {
    static __thread Span segment;
    if (!segment.base)
        dl_iterate_phdr(
            [](dl_phdr_info *image, size_t, void *) {
                for (int index = 0; index < image->dlpi_phnum; ++index)
                    if (image->dlpi_phdr[index].p_type == PT_TLS)
                        segment = {static_cast<const char *>(image->dlpi_tls_data), image->dlpi_phdr[index].p_memsz};
                return 1; // the executable comes first
            },
            nullptr);
    return segment;
}

} // namespace

bool is_shared(const volatile void *address) {
    Span segment = thread_local_segment();
    return size_t(static_cast<const volatile char *>(address) - segment.base) < segment.bytes;
}

void add_shared(const volatile void *address, size_t bytes, const char *name) {
    const char *base = static_cast<const char *>(const_cast<const void *>(address));
    if (races().variables.count(base)) return;
    Declared &declared = immortal<Declared>();
    std::lock_guard<std::mutex> lock(declared.mutex);
    declared.by_offset[base - dynamic_shared_memory] = {bytes, name, {}};
    declared.count = declared.by_offset.size();
    memset(const_cast<char *>(base), poison, bytes);
}

Bits next_moment() {
    static std::atomic<Bits> moments;
    return ++moments;
}

// For global memory any warp call counts, since a value that went through one has been read.
bool have_met_since(Bits time, unsigned rank, unsigned other_rank) {
    const Races &state = races();
    if (rank == other_rank || time <= state.last_barrier) return true;
    return rank / uncuda_machine.warp_size == other_rank / uncuda_machine.warp_size &&
           std::min(state.last_warp_call[rank], state.last_warp_call[other_rank]) > time;
}

void races_start_block() {
    races_pass_barrier();
    note_acquire(false);
    Races &state = races();
    state.last_use_of_lock.clear();
    state.block_start = state.last_barrier;
    for (auto &[base, variable] : state.variables)
        if (base == dynamic_shared_memory) memset(dynamic_shared_memory, poison, running_grid->shared_bytes);
        else if (std::exchange(variable.is_used, false)) memset(const_cast<char *>(base), poison, variable.bytes);
}

void races_pass_barrier() {
    races_settle();
    settle_global_write();
    if (const std::string &read = races().unwritten_read; !read.empty())
        fault("%s: no thread of the block has written them", read.c_str());
    races().last_barrier = races().now = next_moment();
}

void races_settle() {
    SuspectWrite &suspect = races().suspect;
    if (suspect.address && memcmp(suspect.address, suspect.before, suspect.bytes))
        report_race(suspect.name, suspect.earlier, "write", suspect.later, "write", source_line(suspect.later.caller));
    suspect.address = nullptr;
}

void races_meet_lanes(unsigned first_rank, Bits lanes) {
    Bits *calls = races().last_warp_call + first_rank, now = next_moment();
    for (; lanes; lanes &= lanes - 1) calls[__builtin_ctzll(lanes)] = now;
}

void races_sync_lanes(unsigned first_rank, Bits lanes) {
    Races &state = races();
    Bits merged[64] = {};
    for (unsigned member = 0; member < 64; ++member)
        if (lanes >> member & 1)
            for (unsigned other = 0; other < 64; ++other)
                merged[other] =
                    lanes >> other & 1 ? state.now : std::max(merged[other], state.seen[first_rank + member][other]);
    for (unsigned member = 0; member < 64; ++member)
        if (lanes >> member & 1) memcpy(state.seen[first_rank + member], merged, sizeof merged);
}

void note_lock_operation(const void *lock) {
    if (!on_device) return;
    Races &state = races();
    const Bits now = state.last_lock_operation[thread_rank()] = next_moment();
    Bits &acquired = state.acquired[thread_rank()];
    acquired = std::max(acquired, std::exchange(state.last_use_of_lock[lock], now));
    note_fence();
}

bool check_shared_access(const char *address, size_t bytes, bool write, bool atomic, const void *caller) {
    if (!is_shared(address)) return false;
    Races &state = races();
    auto after = state.variables.upper_bound(address);
    if (after == state.variables.begin()) return true;
    auto &[base, variable] = *std::prev(after);
    size_t offset = address - base;
    if (offset >= variable.bytes) return true; // the runtime's own thread-local state
    races_settle();
    size_t usable = base == dynamic_shared_memory ? running_grid->shared_bytes : variable.name ? variable.bytes : 0;
    if (offset + bytes > usable)
        fault("%s: out-of-bounds %s of %zu bytes in shared memory, in %s", calling_source_line().c_str(),
              write ? "write" : "read", bytes, describe_thread(threadIdx).c_str());
    if (variable.history.size() < usable) variable.history.resize(usable);
    variable.is_used = true;
    bool is_unwritten = !write;
    for (size_t byte = offset; byte < offset + bytes && is_unwritten; ++byte)
        is_unwritten = base[byte] == poison && variable.history[byte].write.time <= state.block_start;
    if (is_unwritten && state.unwritten_read.empty()) {
        char message[2048];
        snprintf(message, sizeof message, "%s: uninitialised read of %zu bytes at offset %zu of %s, in %s",
                 calling_source_line().c_str(), bytes, offset, variable.name, describe_thread(threadIdx).c_str());
        state.unwritten_read = message;
    }
    Access access{state.now = next_moment(), caller, static_cast<unsigned short>(thread_rank()), atomic};
    for (size_t byte = offset; byte < offset + bytes; ++byte)
        check_byte(state, variable.history[byte], access, write, variable.name, address, bytes);
    return true;
}

} // namespace uncuda_sim
