// Allocations and copies. Device memory is one arena, so a stray access cannot damage the host's heap.
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <string_view>

#include "internal.hpp"

namespace uncuda_sim {
namespace {

constexpr size_t allocation_alignment = 512, arena_margin = 16 << 20;
char *arena_base;
size_t arena_bytes;
std::atomic<Bits> generation;
bool unlisted_symbols;

struct Memory {
    std::recursive_mutex mutex;
    std::map<const char *, Allocation> allocations;
    std::map<char *, size_t> holes;
    size_t used[device_count] = {};
};

struct LockedMemory {
    Memory &memory = immortal<Memory>();
    std::lock_guard<std::recursive_mutex> lock{memory.mutex};
    Memory *operator->() { return &memory; }
};

void reserve_arena(LockedMemory &memory) {
    for (size_t bytes = size_t(256) << 30; bytes > 4 * arena_margin; bytes /= 2) {
        void *base = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (base == MAP_FAILED) continue;
        madvise(base, bytes, MADV_DONTDUMP);
        arena_base = static_cast<char *>(base);
        arena_bytes = bytes;
        memory->holes[arena_base + arena_margin] = bytes - 2 * arena_margin;
        return;
    }
    fault("cannot reserve address space for device memory");
}

size_t footprint(size_t bytes) {
    size_t red_zone = sanitizing() ? std::max<size_t>(bytes, 64 * 1024) : 0;
    return (bytes + red_zone + allocation_alignment - 1) / allocation_alignment * allocation_alignment;
}

// New memory is zero, so that a run repeats exactly.
void wipe(char *base, size_t bytes) {
    size_t page = sysconf(_SC_PAGESIZE), head = -uintptr_t(base) % page;
    if (bytes < 64 * page) return void(memset(base, 0, bytes));
    size_t whole = (bytes - head) / page * page;
    memset(base, 0, head);
    madvise(base + head, whole, MADV_DONTNEED);
    memset(base + head + whole, 0, bytes - head - whole);
}

void add_hole(std::map<char *, size_t> &holes, char *base, size_t bytes) {
    auto after = holes.lower_bound(base);
    if (after != holes.end() && after->first == base + bytes) {
        bytes += after->second;
        after = holes.erase(after);
    }
    if (after != holes.begin() && std::prev(after)->first + std::prev(after)->second == base)
        std::prev(after)->second += bytes;
    else holes[base] = bytes;
}

size_t span(Rows rows, Box box) {
    return (box.slices - 1) * rows.slice_pitch + (box.rows - 1) * rows.pitch + box.row_bytes;
}

char *row_at(Rows rows, size_t row, size_t slice) {
    return static_cast<char *>(const_cast<void *>(rows.base)) + slice * rows.slice_pitch + row * rows.pitch;
}

Status check_rows(Rows rows, Box box, bool must_be_device) {
    if (!rows.base) return invalid_value;
    if (box.rows > 1 && rows.pitch < box.row_bytes) return invalid_pitch;
    Allocation found = find_allocation(rows.base);
    bool valid;
    if (found.space == Space::unregistered)
        valid = !in_device_arena(rows.base) && (!must_be_device || unlisted_symbols);
    else valid = found.space == Space::registered || row_at(rows, 0, 0) + span(rows, box) <= found.base + found.bytes;
    if (!valid && sanitizing())
        fault("%s: a copy or fill of %zu bytes at %p is not within live device memory", calling_source_line().c_str(),
              span(rows, box), rows.base);
    return valid ? success : invalid_value;
}

// For `verify`: a line in the file UNCUDA_DOWNLOAD_LOG for each copy from the device to the host, with its digest.
void log_download(Rows to, Rows from, Box box) {
    static FILE *const log = getenv("UNCUDA_DOWNLOAD_LOG") ? fopen(getenv("UNCUDA_DOWNLOAD_LOG"), "a") : nullptr;
    auto is_on_device = [](Rows rows) {
        Space space = find_allocation(rows.base).space;
        return space == Space::device || space == Space::symbol;
    };
    if (!log || is_on_device(to) || !(is_on_device(from) || find_allocation(from.base).space == Space::managed)) return;
    size_t digest = 0;
    for (size_t slice = 0; slice < box.slices; ++slice)
        for (size_t row = 0; row < box.rows; ++row)
            digest = 31 * digest + std::hash<std::string_view>()({row_at(from, row, slice), box.row_bytes});
    fprintf(log, "%zu %zx\n", box.slices * box.rows * box.row_bytes, digest);
}

} // namespace

bool in_device_arena(const void *address) {
    return size_t(static_cast<const char *>(address) - arena_base) < arena_bytes;
}
Bits allocation_generation() { return generation.load(std::memory_order_relaxed); }
bool has_unlisted_symbols() { return unlisted_symbols; }
void add_unlisted_symbols() { unlisted_symbols = true; }
// As on a GPU, the driver keeps some.
static size_t usable_memory() { return device_memory() - device_memory() / 64; }
size_t device_memory() { return size_t(setting("UNCUDA_SIM_MEMORY_GIB", 16)) << 30; }
size_t available_bytes() { return usable_memory() - LockedMemory()->used[current_device()]; }

Status allocate(void **pointer, size_t bytes, Space space) {
    if (!pointer) return invalid_value;
    if (Status failed = sticky_error()) return failed;
    *pointer = nullptr;
    if (!bytes) return success;
    LockedMemory memory;
    if (!arena_base) reserve_arena(memory);
    if (bytes > usable_memory() - memory->used[current_device()]) return out_of_memory;
    size_t needed = footprint(bytes);
    for (auto [base, room] : memory->holes) {
        if (room < needed) continue;
        memory->holes.erase(base);
        if (room > needed) memory->holes[base + needed] = room - needed;
        memory->allocations[base] = {base, bytes, space, current_device(), false};
        if (space != Space::pinned) memory->used[current_device()] += bytes;
        *pointer = base;
        return success;
    }
    return out_of_memory;
}

Status release(void *pointer, Space space) {
    if (!pointer) return success;
    LockedMemory memory;
    auto found = memory->allocations.find(static_cast<char *>(pointer));
    bool live = found != memory->allocations.end() && !found->second.freed;
    if (!live && sanitizing())
        fault("%s: %p is freed, but it is not the start of a live allocation", calling_source_line().c_str(), pointer);
    if (!live) return invalid_value;
    Allocation &allocation = found->second;
    if (allocation.space != space && !(space == Space::device && allocation.space == Space::managed))
        return invalid_value;
    if (space != Space::pinned) memory->used[allocation.device] -= allocation.bytes;
    wipe(allocation.base, footprint(allocation.bytes));
    ++generation;
    allocation.freed = true;
    if (sanitizing()) return success; // the addresses stay taken, so that a later use is recognised
    add_hole(memory->holes, allocation.base, footprint(allocation.bytes));
    memory->allocations.erase(found);
    return success;
}

void release_device(int device) {
    LockedMemory memory;
    for (auto [base, allocation] : std::map<const char *, Allocation>(memory->allocations))
        if (allocation.device == device && !allocation.freed && in_device_arena(base))
            release(allocation.base, allocation.space);
}

void *device_malloc(size_t bytes) {
    if (!on_device) return malloc(bytes);
    void *pointer = nullptr;
    allocate(&pointer, bytes, Space::device);
    return pointer;
}

void device_free(void *pointer) { on_device ? void(release(pointer, Space::device)) : free(pointer); }

Status register_host(void *pointer, size_t bytes) {
    if (!pointer || !bytes) return invalid_value;
    if (find_allocation(pointer).space != Space::unregistered) return already_registered;
    char *base = static_cast<char *>(pointer);
    LockedMemory()->allocations[base] = {base, bytes, Space::registered, current_device(), false};
    return success;
}

Status unregister_host(void *pointer) {
    Allocation found = find_allocation(pointer);
    if (found.space != Space::registered || found.base != pointer) return not_registered;
    LockedMemory()->allocations.erase(found.base);
    ++generation;
    return success;
}

void add_symbol(const volatile void *address, size_t bytes, bool managed) {
    char *base = static_cast<char *>(const_cast<void *>(address));
    LockedMemory()->allocations[base] = {base, bytes, managed ? Space::managed : Space::symbol, 0, false};
}

Allocation nearest_allocation(const void *address) {
    LockedMemory memory;
    const char *byte = static_cast<const char *>(address);
    auto after = memory->allocations.upper_bound(byte);
    if (after == memory->allocations.begin()) return after == memory->allocations.end() ? Allocation{} : after->second;
    const Allocation &before = std::prev(after)->second;
    bool next_is_nearer =
        after != memory->allocations.end() && after->first - byte <= byte - (before.base + before.bytes);
    return next_is_nearer ? after->second : before;
}

Allocation find_allocation(const void *pointer) {
    Allocation nearest = nearest_allocation(pointer);
    return size_t(static_cast<const char *>(pointer) - nearest.base) < nearest.bytes && !nearest.freed ? nearest
                                                                                                       : Allocation{};
}

Status find_symbol(const void *symbol, size_t offset, size_t bytes, void **address) {
    Allocation found = find_allocation(symbol);
    bool listed = found.base && found.base == symbol && !in_device_arena(symbol) && found.space != Space::registered;
    if (!listed && !unlisted_symbols) return invalid_symbol;
    if (listed && (offset > found.bytes || bytes > found.bytes - offset)) return invalid_value;
    *address = static_cast<char *>(const_cast<void *>(symbol)) + offset;
    return success;
}

Status copy(Rows to, Rows from, Box box, int kind, Ordering ordering) {
    enum { host_to_device = 1, device_to_host, device_to_device, inferred };
    if (kind < 0 || kind > inferred) return invalid_direction;
    if (!box.row_bytes || !box.rows || !box.slices) return success;
    // HIP works the direction out from the pointers, whatever the caller says.
    bool strict = !uncuda_machine.amd && !on_device;
    if (Status bad = check_rows(to, box, strict && (kind == host_to_device || kind == device_to_device))) return bad;
    if (Status bad = check_rows(from, box, strict && (kind == device_to_host || kind == device_to_device))) return bad;
    return issue(ordering, [=] {
        for (size_t slice = 0; slice < box.slices; ++slice)
            for (size_t row = 0; row < box.rows; ++row)
                memmove(row_at(to, row, slice), row_at(from, row, slice), box.row_bytes);
        log_download(to, from, box);
        return success;
    });
}

Status fill(Rows to, unsigned pattern, int pattern_bytes, Box box, Ordering ordering) {
    if (!box.row_bytes || !box.rows || !box.slices) return success;
    if (Status bad = check_rows(to, box, true)) return bad;
    return issue(ordering, [=] {
        for (size_t slice = 0; slice < box.slices; ++slice)
            for (size_t row = 0; row < box.rows; ++row) {
                char *start = row_at(to, row, slice);
                if (pattern_bytes == 1) memset(start, pattern, box.row_bytes);
                else
                    for (size_t at = 0; at < box.row_bytes; at += pattern_bytes)
                        memcpy(start + at, &pattern, pattern_bytes);
            }
        return success;
    });
}

} // namespace uncuda_sim
