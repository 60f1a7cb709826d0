// The current device, its limits, and the error state.
#include <time.h>

#include "internal.hpp"

namespace uncuda_sim {
namespace {

__thread Status last_status;
__thread int selected_device;
std::atomic<Status> sticky_status;
std::atomic<bool> peer_access[device_count][device_count];

} // namespace

// CUDA keeps an error until it is read. HIP before ROCm 7 keeps only the status of the latest call.
Status record(Status status) {
    if (status != success || uncuda_machine.amd) last_status = status;
    return status;
}

Status last_error(bool reset) {
    Status status = last_status;
    if (reset) last_status = success;
    return status;
}

void set_sticky_error(Status status) { sticky_status = status; }
Status sticky_error() { return sticky_status; }

Status set_device(int device) {
    if (device < 0 || device >= device_count) return invalid_device;
    selected_device = device;
    return success;
}

int current_device() { return selected_device; }

Status reset_device() {
    flush_device_output();
    release_device(selected_device);
    for (auto &enabled : peer_access[selected_device]) enabled = false;
    sticky_status = last_status = success;
    return success;
}

Status set_peer_access(int peer, bool enabled) {
    if (peer < 0 || peer >= device_count || peer == selected_device) return invalid_device;
    if (peer_access[selected_device][peer].exchange(enabled) != enabled) return success;
    return enabled ? peer_access_enabled : peer_access_not_enabled;
}

size_t &device_limit(int which) {
    static size_t limits[8] = {1024, 1 << 20, 8 << 20, 2, 2048, 64}; // stack, printf buffer, heap, ...
    return limits[which & 7];
}

Bits nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

long device_clock() { return on_device ? nanoseconds() : clock(); }

long setting(const char *variable, long fallback) {
    const char *text = getenv(variable);
    if (!text || !*text) return fallback;
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1) fault("%s must be a positive whole number, not '%s'", variable, text);
    return value;
}

} // namespace uncuda_sim
