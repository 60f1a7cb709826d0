// Preloaded into a second run of the original program. Its clocks run UNCUDA_CLOCK_RATE times as fast, so a
// printed number that was measured changes, and one that was computed does not.
#include <dlfcn.h>
#include <sys/time.h>
#include <time.h>

#include <atomic>
#include <cstdlib>

namespace {

constexpr long long kBillion = 1000000000;
constexpr int kClocks = 16;

int readClock(clockid_t id, timespec *now) {
    static const auto real = reinterpret_cast<int (*)(clockid_t, timespec *)>(dlsym(RTLD_NEXT, "clock_gettime"));
    return real(id, now);
}

long long warp(clockid_t id, const timespec &now) {
    static const char *const setting = std::getenv("UNCUDA_CLOCK_RATE");
    static const double rate = setting ? std::atof(setting) : 1;
    static std::atomic<long long> origins[kClocks], readings;
    const long long real = now.tv_sec * kBillion + now.tv_nsec;
    if (id < 0 || id >= kClocks) return real;
    long long origin = 0;
    if (origins[id].compare_exchange_strong(origin, real)) origin = real;
    // Each reading also costs time, so that short intervals and the ratios between intervals change too.
    return origin + static_cast<long long>(rate * (real - origin + 1370000.0 * readings++));
}

long long nanoseconds(clockid_t id) {
    timespec now = {};
    readClock(id, &now);
    return warp(id, now);
}

}  // namespace

extern "C" {

int clock_gettime(clockid_t id, timespec *now) noexcept {
    if (const int failed = readClock(id, now)) return failed;
    const long long warped = warp(id, *now);
    *now = {static_cast<time_t>(warped / kBillion), static_cast<long>(warped % kBillion)};
    return 0;
}

int gettimeofday(timeval *now, void *) noexcept {
    const long long warped = nanoseconds(CLOCK_REALTIME);
    *now = {static_cast<time_t>(warped / kBillion), static_cast<suseconds_t>(warped % kBillion / 1000)};
    return 0;
}

clock_t clock() noexcept { return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / (kBillion / CLOCKS_PER_SEC); }

time_t time(time_t *copy) noexcept {
    const time_t now = nanoseconds(CLOCK_REALTIME) / kBillion;
    if (copy) *copy = now;
    return now;
}
}
