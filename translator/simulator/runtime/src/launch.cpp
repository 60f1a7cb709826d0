// Checks a launch against the device's limits and hands it to its stream.
#include <deque>
#include <map>
#include <memory>

#include "internal.hpp"

namespace uncuda_sim {
namespace {

__thread Configuration *pending_configuration;

// A grid with its own copy of the arguments, since it may run later.
struct OwnedGrid {
    Grid grid;
    std::shared_ptr<void> arguments;
};

struct Launches {
    std::mutex mutex;
    std::map<const void *, Unpacker> unpackers;
    std::map<std::tuple<const char *, const char *, int>, std::string> titles;
    std::deque<OwnedGrid> children;
    std::atomic<size_t> opted_in_bytes{0};
};

bool fits(Coordinates extent, Bits x, Bits y, Bits z) {
    return volume(extent) > 0 && extent.x <= x && extent.y <= y && extent.z <= z;
}

Status check_limits(const Grid &grid) {
    Coordinates block = grid.block;
    bool amd = uncuda_machine.amd;
    if (!fits(block, 1024, 1024, amd ? 1024 : 64) || volume(block) > max_block_threads) return invalid_configuration;
    if (!(amd ? fits(grid.extent, UINT32_MAX / block.x, UINT32_MAX / block.y, UINT32_MAX / block.z)
              : fits(grid.extent, INT32_MAX, 65535, 65535)))
        return invalid_configuration;
    if (volume(block) > grid.kernel.max_threads) return amd ? launch_failure : invalid_value;
    if (grid.shared_bytes > std::max<size_t>(shared_memory_limit(false), immortal<Launches>().opted_in_bytes))
        return invalid_value;
    if (grid.cooperative &&
        volume(grid.extent) > Bits(multiprocessors) * resident_blocks(volume(block), grid.shared_bytes))
        return cooperative_launch_too_large;
    return success;
}

OwnedGrid own(Grid grid) {
    constexpr size_t alignment = 256;
    void *copy = aligned_alloc(alignment, (grid.kernel.argument_bytes / alignment + 1) * alignment);
    grid.kernel.arguments = memcpy(copy, grid.kernel.arguments, grid.kernel.argument_bytes);
    return {grid, std::shared_ptr<void>(copy, free)};
}

// Grids launched from a kernel run when it has ended, which is one of the orders that CUDA allows.
Status run_with_children(OwnedGrid next) {
    Launches &launches = immortal<Launches>();
    flush_device_output();
    for (;;) {
        if (!sticky_error()) set_sticky_error(run_grid(next.grid));
        std::lock_guard<std::mutex> lock(launches.mutex);
        if (launches.children.empty()) return success;
        next = launches.children.front();
        launches.children.pop_front();
    }
}

// How reports name a launch. A library's own are found from the call stack instead.
const char *title_of(const Kernel &kernel, const Site &site) {
    std::lock_guard<std::mutex> lock(immortal<Launches>().mutex);
    std::string &title = immortal<Launches>().titles[{kernel.name, site.file, site.line}];
    if (!title.empty()) return title.c_str();
    auto place = [](const Site &at) { return std::string(at.file) + ":" + std::to_string(at.line); };
    title = std::string("kernel ") + kernel.name;
    if (!is_library_line(place(site))) title += ", launched at " + place(site);
    else if (!is_library_line(place(kernel.site))) title += ", defined at " + place(kernel.site);
    log_kernel(kernel.name);
    return title.c_str();
}

Status start(const Grid &grid, Stream *stream, const Site &site) {
    if (Status refused = check_limits(grid)) return refused;
    if (skips_kernels()) return success;
    const char *title = title_of(grid.kernel, site);
    if (!on_device) return issue(on_stream(stream), title, [owned = own(grid)] { return run_with_children(owned); });
    if (uncuda_machine.amd) fault("%s launches a kernel, which HIP does not allow", describe_thread(threadIdx).c_str());
    std::lock_guard<std::mutex> lock(immortal<Launches>().mutex);
    immortal<Launches>().children.push_back(own(grid));
    return success;
}

} // namespace

Configuration::Configuration(Coordinates grid, Coordinates block, size_t shared_bytes, Stream *stream, bool cooperative,
                             Site site)
    : grid(grid), block(block), shared_bytes(shared_bytes), stream(stream), cooperative(cooperative), site(site),
      outer(pending_configuration) {
    pending_configuration = this;
}

Configuration::~Configuration() { pending_configuration = outer; }

void submit(const Kernel &kernel) {
    Configuration *launch = pending_configuration;
    if (!launch) fault("kernel %s was called without a launch configuration", kernel.name);
    launch->status = start({kernel, launch->grid, launch->block, launch->shared_bytes, launch->cooperative},
                           launch->stream, launch->site);
    record(launch->status);
}

size_t shared_memory_limit(bool opted_in) {
    static const struct {
        int arch, kibibytes;
    } by_arch[] = {{900, 227}, {860, 99}, {800, 163}, {750, 64}, {700, 96}};
    if (uncuda_machine.amd) return 64 * 1024;
    for (auto limit : by_arch)
        if (opted_in && uncuda_machine.arch >= limit.arch) return limit.kibibytes * 1024;
    return 48 * 1024;
}

Status opt_in_shared_memory(int bytes) {
    if (bytes < 0 || size_t(bytes) > shared_memory_limit(true)) return invalid_value;
    std::atomic<size_t> &allowed = immortal<Launches>().opted_in_bytes;
    allowed = std::max<size_t>(allowed, bytes);
    return success;
}

int resident_blocks(int threads, size_t shared_bytes) {
    if (threads <= 0 || threads > max_block_threads) return 0;
    size_t by_threads = std::min(blocks_per_multiprocessor, threads_per_multiprocessor / ((threads + 31) / 32 * 32));
    return shared_bytes ? std::min(by_threads, shared_memory_limit(true) / shared_bytes) : by_threads;
}

void add_unpacker(const void *function, Unpacker unpacker) {
    std::lock_guard<std::mutex> lock(immortal<Launches>().mutex);
    immortal<Launches>().unpackers[function] = unpacker;
}

Unpacker find_unpacker(const void *function) {
    std::lock_guard<std::mutex> lock(immortal<Launches>().mutex);
    Unpacker unpacker = immortal<Launches>().unpackers[function];
    if (!unpacker) fault("the simulator lacks a launch through a void* that was not cast from a kernel's name");
    return unpacker;
}

} // namespace uncuda_sim
