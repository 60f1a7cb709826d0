// Runs the threads of one block on one worker: which goes next, barriers, and spinning threads.
#include "block.hpp"

namespace uncuda_sim {

extern "C" {
__thread Coordinates threadIdx, blockIdx, blockDim, gridDim;
}
__thread Lane lane;
__thread Thread *scheduled_thread;
__thread bool on_device;
__thread Block *this_block;
bool shuffles_atomics;
alignas(1024) __thread char dynamic_shared_memory[dynamic_shared_capacity];

namespace {

constexpr unsigned polls_per_turn = 32, poll_rounds_before_help = 1024;

void run_unstarted_threads();

Fiber *take_idle_fiber(Block &block) {
    if (block.idle_fibers.empty()) {
        block.fibers.push_back(create_fiber());
        rewind_fiber(*block.fibers.back(), run_unstarted_threads);
        return block.fibers.back();
    }
    Fiber *fiber = block.idle_fibers.back();
    block.idle_fibers.pop_back();
    return fiber;
}

void wake_all(Block &block, Wait reason) {
    for (unsigned rank = 0; rank < block.size; ++rank)
        if (block.threads[rank].wait == reason) block.wake(block.threads[rank]);
}

void release_barrier(Block &block) {
    if (sanitizing()) races_pass_barrier();
    block.last_votes = {block.votes.yes, block.at_barrier};
    block.votes = {};
    block.at_barrier = block.idle_rounds = 0;
    block.barrier_site = nullptr;
    wake_all(block, Wait::barrier);
}

void release_pollers(Block &block) {
    if (grid_failed()) abandon_block();
    if (!wait_for_other_blocks(block.idle_rounds++)) report_deadlock(block);
    // Barriers look like progress, but a loop with one in it may still be waiting for a block yet to start.
    if (++block.poll_rounds % poll_rounds_before_help == 0) start_another_block();
    for (Warp &warp : block.warps) warp.polling = 0;
    block.pollers = 0;
    wake_all(block, Wait::poll);
}

// Warps go before unstarted threads, which keeps few stacks in use; spinning threads go last.
Fiber *find_work(Block &block) {
    if (!block.waiting_warps || !release_collectives(block)) {
        if (block.started < block.size) return take_idle_fiber(block);
        if (!block.alive) return &block.home;
        if (block.at_barrier == block.alive) release_barrier(block);
        else if (block.pollers) release_pollers(block);
        else report_deadlock(block);
    }
    return block.ready[block.ready_head++ % max_block_threads];
}

UNCUDA_INLINE void switch_away(Block &block) {
    Fiber *self = block.running;
    Fiber *next =
        block.ready_head != block.ready_tail ? block.ready[block.ready_head++ % max_block_threads] : find_work(block);
    // Hundreds of stacks do not fit in the first-level cache, so the one after next is fetched early.
    if (block.ready_head != block.ready_tail) {
        char *upcoming = static_cast<char *>(block.ready[block.ready_head % max_block_threads]->stack_pointer);
        for (int line = 0; line < 4; ++line) __builtin_prefetch(upcoming + 64 * line);
    }
    block.running = next;
    if (next != self) uncuda_switch_stacks(&self->stack_pointer, next->stack_pointer);
}

void retire(Block &block, Thread &thread) {
    block.warp_of(thread).alive &= ~block.bit_of(thread);
    --block.alive;
    block.idle_rounds = 0;
}

void run_unstarted_threads() {
    Block &block = *this_block;
    for (;;) {
        const Kernel &kernel = running_grid->kernel;
        scheduled_thread = nullptr;
        lane = {};
        Coordinates next = block.started ? coordinates_of(block.started, blockDim) : Coordinates{};
        while (block.started < block.size && !scheduled_thread) {
            threadIdx = next;
            block.started += blockDim.x - next.x; // this_thread() takes back what the row does not get to
            kernel.run_row(kernel.arguments, next.x, blockDim.x);
            next = next.y + 1 < blockDim.y ? Coordinates{0, next.y + 1, next.z} : Coordinates{0, 0, next.z + 1};
        }
        if (scheduled_thread) retire(block, *scheduled_thread);
        block.idle_fibers.push_back(block.running);
        switch_away(block);
    }
}

bool same_site(const Site &one, const Site &other) {
    return one.line == other.line && one.ordinal == other.ordinal &&
           (one.file == other.file || !strcmp(one.file, other.file));
}

[[noreturn]] void report_divergent_barrier(const Block &block, const Site &site) {
    const Thread *other = block.threads;
    while (other->wait != Wait::barrier) ++other;
    fault("%s:%d: divergent barrier in %s: thread (%u,%u,%u) waits at another barrier, at %s:%d", site.file, site.line,
          describe_thread(threadIdx).c_str(), other->index().x, other->index().y, other->index().z,
          block.barrier_site->file, block.barrier_site->line);
}

void give_way(Block &block) {
    Thread &thread = this_thread();
    block.warp_of(thread).polling |= block.bit_of(thread);
    ++block.pollers;
    suspend(thread, Wait::poll);
}

Thread &adopt_running_thread() {
    if (!on_device) fault("host code called a function that only a kernel may call");
    Block &block = *this_block;
    unsigned rank = thread_rank();
    Thread &thread = block.threads[rank];
    thread.fiber = block.running;
    thread.rank = rank;
    block.started = rank + 1;
    block.warp_of(thread).alive |= block.bit_of(thread);
    ++block.alive;
    return *(scheduled_thread = &thread);
}

} // namespace

Thread &this_thread() { return scheduled_thread ? *scheduled_thread : adopt_running_thread(); }

void suspend(Thread &thread, Wait reason) {
    thread.wait = reason;
    const Coordinates index = threadIdx;
    const Lane state = lane;
    thread.position = &state.position;
    switch_away(*this_block);
    scheduled_thread = &thread;
    threadIdx = index;
    lane = state;
}

void run_block() {
    if (!this_block) this_block = new Block();
    Block &block = *this_block;
    block.size = volume(blockDim);
    block.warp_shift = __builtin_ctz(uncuda_machine.warp_size);
    block.started = block.polls_in_a_row = block.poll_rounds = 0;
    if (sanitizing()) races_start_block();
    block.running = &block.home;
    on_device = true;
    switch_away(block);
    if (sanitizing()) races_pass_barrier();
    on_device = false;
    scheduled_thread = nullptr;
    if (block.running) return;

    // The block was abandoned half way: start afresh, and keep only the stacks.
    this_block = new Block();
    this_block->fibers = this_block->idle_fibers = block.fibers;
    for (Fiber *fiber : block.fibers) rewind_fiber(*fiber, run_unstarted_threads);
    delete &block;
}

void abandon_block() {
    void *discarded;
    this_block->running = nullptr;
    uncuda_switch_stacks(&discarded, this_block->home.stack_pointer);
    __builtin_unreachable();
}

void exit_thread() {
    Block &block = *this_block;
    retire(block, this_thread());
    // The stack is reused from its top, which is safe only after leaving it.
    static __thread Fiber *exited, *janitor;
    exited = block.running;
    if (!janitor) janitor = create_fiber();
    rewind_fiber(*janitor, [] {
        rewind_fiber(*exited, run_unstarted_threads);
        this_block->idle_fibers.push_back(exited);
        switch_away(*this_block);
    });
    block.running = janitor;
    uncuda_switch_stacks(&exited->stack_pointer, janitor->stack_pointer);
    __builtin_unreachable();
}

BarrierVotes barrier(const Site &site, bool vote) {
    Thread &thread = this_thread();
    Block &block = *this_block;
    thread.site = &site;
    if (site.ordinal >= 0) { // a negative ordinal is a barrier that PTX lets threads reach by different paths
        if (!block.barrier_site) block.barrier_site = &site;
        else if (!same_site(*block.barrier_site, site)) report_divergent_barrier(block, site);
    }
    ++block.at_barrier;
    block.votes.yes += vote;
    suspend(thread, Wait::barrier);
    return block.last_votes;
}

void named_barrier(unsigned name, unsigned threads, bool wait, const Site &site) {
    Thread &thread = this_thread();
    NamedBarrier &named = this_block->named[name % 16];
    thread.site = &site;
    if (++named.arrived >= threads) {
        if (sanitizing()) races_pass_barrier();
        for (Thread *waiting : named.waiting) this_block->wake(*waiting);
        named.waiting.clear();
        named.arrived = 0;
    } else if (wait) {
        named.waiting.push_back(&thread);
        suspend(thread, Wait::named_barrier);
    }
}

void grid_barrier(const Site &site) {
    if (!is_cooperative_launch()) fault_in_thread(site, "a grid barrier needs a cooperative launch");
    unsigned arrived = barrier(site).voters;
    // Barriers release in order, so the first thread through sees all the others still queued.
    if (this_block->ready_tail - this_block->ready_head == arrived - 1) meet_other_blocks(site);
}

void poll() {
    if (!on_device) return;
    Block &block = *this_block;
    unsigned rank = thread_rank();
    if (block.last_poller != rank) block.polls_in_a_row = 0;
    block.last_poller = rank;
    // A thread in lock step is suspended between its polls, so the block as a whole is counted too.
    static __thread unsigned polls_by_scheduled_threads;
    bool overdue = scheduled_thread && ++polls_by_scheduled_threads % (polls_per_turn * 64 + 1) == 0;
    if (++block.polls_in_a_row < polls_per_turn && !overdue) return;
    block.polls_in_a_row = 0;
    give_way(block);
}

void let_others_overtake() {
    static __thread Bits random;
    if (!on_device) return;
    // The first thread always waits, or two threads would keep their order half of the time.
    for (bool waits = thread_rank() == 0; waits || (random = random * 6364136223846793005 + 1) >> 63; waits = false) {
        this_block->idle_rounds = 0;
        give_way(*this_block);
    }
}

bool is_local(const volatile void *address) {
    return on_device && size_t(static_cast<const volatile char *>(address) - this_block->running->stack) < stack_bytes;
}

void report_deadlock(const Block &block) {
    static const char *const reasons[] = {
        "",
        "wait at the barrier",
        "wait at the named barrier",
        "wait for the lanes of their mask",
        "wait for the rest of their warp",
        "spin on memory that nothing changes (UNCUDA_SIM_STALL_SECONDS sets the patience)"};
    std::string message;
    std::vector<bool> listed(block.size);
    for (unsigned rank = 0; rank < block.size; ++rank) {
        const Thread &first = block.threads[rank];
        if (first.wait == Wait::none || listed[rank]) continue;
        bool located = first.wait != Wait::converged && first.wait != Wait::poll;
        unsigned count = 0;
        for (unsigned other = rank; other < block.size; ++other)
            if (block.threads[other].wait == first.wait &&
                (!located || same_site(*block.threads[other].site, *first.site)))
                listed[other] = ++count;
        if (message.empty()) message = "deadlock in " + describe_thread(first.index());
        char line[256];
        snprintf(line, sizeof line, "\n  %u thread(s), from (%u,%u,%u) on, %s", count, first.index().x, first.index().y,
                 first.index().z, reasons[int(first.wait)]);
        message += line;
        if (located) message += std::string(" at ") + first.site->file + ":" + std::to_string(first.site->line);
    }
    fault("%s", message.c_str());
}

} // namespace uncuda_sim
