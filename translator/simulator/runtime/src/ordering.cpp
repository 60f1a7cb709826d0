// Work runs when it is issued. These clocks tell which part of that order the program has asked for.
#include "ordering.hpp"

#include <execinfo.h>

#include <set>

namespace uncuda_sim {

__thread const Work *running_work;

namespace {

struct IssuedWork {
    unsigned timeline;
    const char *what;
    const std::vector<void *> *calls;
};

struct Clocks {
    Clock host, legacy, blocking_streams;
    unsigned timelines = 0, all_complete = 0;
    std::vector<IssuedWork> issued{1}; // no work has the number 0
    std::set<std::vector<void *>> call_stacks;
};

void merge(Clock &clock, const Clock &other) {
    for (auto [timeline, work] : other) clock[timeline] = std::max(clock[timeline], work);
    for (auto at = clock.begin(); at != clock.end();)
        at = at->second <= immortal<Clocks>().all_complete ? clock.erase(at) : std::next(at);
}

} // namespace

// The legacy stream and the blocking streams wait for each other.
Clock clock_of(Timeline &timeline) {
    auto lock = lock_sanitizer();
    Clocks &clocks = immortal<Clocks>();
    merge(timeline.reached, clocks.host);
    if (timeline.kind != Timeline::non_blocking) merge(timeline.reached, clocks.legacy);
    if (timeline.kind == Timeline::legacy) merge(timeline.reached, clocks.blocking_streams);
    return timeline.reached;
}

void wait_on_timeline(Timeline &timeline, const Clock &clock) {
    auto lock = lock_sanitizer();
    Clocks &clocks = immortal<Clocks>();
    merge(timeline.reached, clock);
    if (timeline.kind != Timeline::non_blocking)
        merge(timeline.kind == Timeline::legacy ? clocks.legacy : clocks.blocking_streams, timeline.reached);
}

void wait_on_host(const Clock &clock) {
    auto lock = lock_sanitizer();
    merge(immortal<Clocks>().host, clock);
}

void wait_on_host(unsigned work) { wait_on_host(Clock{{immortal<Clocks>().issued[work].timeline, work}}); }

void wait_for_all_work() {
    if (!sanitizing() || on_device) return;
    auto lock = lock_sanitizer();
    immortal<Clocks>().all_complete = immortal<Clocks>().issued.size() - 1;
}

Work::Work(Timeline &on, const char *what) : outer(running_work) {
    void *frames[32];
    int depth = backtrace(frames, 32);
    auto lock = lock_sanitizer();
    Clocks &clocks = immortal<Clocks>();
    if (!on.id) on.id = ++clocks.timelines;
    id = clocks.issued.size(), timeline = on.id, after = clock_of(on);
    clocks.issued.push_back({timeline, what, &*clocks.call_stacks.emplace(frames, frames + depth).first});
    wait_on_timeline(on, {{timeline, id}});
    running_work = this;
}

Work::~Work() { running_work = outer; }

bool is_complete(unsigned work) {
    Clocks &clocks = immortal<Clocks>();
    unsigned timeline = clocks.issued[work].timeline;
    if (work <= clocks.all_complete || (running_work && running_work->timeline == timeline)) return true;
    const Clock &clock = running_work ? running_work->after : clocks.host;
    auto found = clock.find(timeline);
    return found != clock.end() && work <= found->second;
}

std::string describe_work(unsigned work) {
    const IssuedWork &issued = immortal<Clocks>().issued[work];
    if (strstr(issued.what, " at ")) return issued.what;
    return issued.what + (", issued at " + first_user_line(issued.calls->data(), issued.calls->size()));
}

} // namespace uncuda_sim
