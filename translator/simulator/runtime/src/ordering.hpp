// --sanitize: which work a GPU is bound to finish before which. All host threads count as one.
#pragma once
#include <map>

#include "internal.hpp"

namespace uncuda_sim {

// A vector clock: for each timeline, the latest piece of work that is known to be complete.
using Clock = std::map<unsigned, unsigned>;

struct Timeline {
    enum Kind { blocking, non_blocking, legacy } kind = blocking;
    unsigned id = 0; // given with its first work
    Clock reached;
};

// A launch, copy, fill, library call or host function, for as long as it runs.
struct Work {
    unsigned id, timeline;
    Clock after;
    const Work *outer;
    Work(Timeline &timeline, const char *what);
    Work(const Work &) = delete;
    ~Work();
};
extern __thread const Work *running_work; // null in plain host code

// Guards the clocks and the records of accesses.
inline std::unique_lock<std::recursive_mutex> lock_sanitizer() {
    return std::unique_lock<std::recursive_mutex>(immortal<std::pair<Clock, std::recursive_mutex>>().second);
}

Clock clock_of(Timeline &timeline);
void wait_on_timeline(Timeline &timeline, const Clock &clock);
void wait_on_host(const Clock &clock);
void wait_on_host(unsigned work);
bool is_complete(unsigned work); // for the running work, or else for the host
std::string describe_work(unsigned work);

} // namespace uncuda_sim
