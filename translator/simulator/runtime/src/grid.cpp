// Spreads the blocks of one grid over worker threads, and adds workers when blocks wait for each other.
#include <pthread.h>
#include <sched.h>

#include <condition_variable>

#include "ordering.hpp"

namespace uncuda_sim {

__thread const Grid *running_grid;

namespace {

constexpr Bits threads_worth_a_worker = 4096;

struct Pool {
    std::mutex one_grid_at_a_time, mutex;
    std::condition_variable invited, finished, met;
    const Grid *grid = nullptr;
    const Work *work = nullptr;
    unsigned workers = 0, invitations = 0; // the launching thread is not counted
    std::atomic<unsigned> busy{0}, spinning{0};
    Bits blocks = 0, batch = 1, resident_limit = 0;
    Bits at_grid_barrier = 0, grid_barriers = 0;
    std::atomic<Bits> next_block{0}, done_blocks{0}, last_progress{0};
    std::atomic<Status> status{success};
};

__thread bool counted_as_spinning;

void stop_spinning(Pool &pool) {
    if (!counted_as_spinning) return;
    counted_as_spinning = false;
    --pool.spinning;
}

void run_blocks(Pool &pool) {
    const Grid &grid = *pool.grid;
    watch_for_crashes();
    running_grid = &grid;
    running_work = pool.work;
    gridDim = grid.extent;
    blockDim = grid.block;
    for (Bits first; (first = pool.next_block.fetch_add(pool.batch)) < pool.blocks && !grid_failed();) {
        Bits count = std::min(pool.batch, pool.blocks - first);
        blockIdx = coordinates_of(first, gridDim);
        for (Bits done = 0; done < count && !grid_failed(); ++done) {
            if (shuffles()) blockIdx = coordinates_of(pool.blocks - 1 - first - done, gridDim);
            run_block();
            stop_spinning(pool);
            if (++blockIdx.x == gridDim.x) blockIdx = coordinates_of(first + done + 1, gridDim);
        }
        pool.done_blocks += count;
    }
    running_grid = nullptr;
}

void *serve(void *) {
    Pool &pool = immortal<Pool>();
    std::unique_lock<std::mutex> lock(pool.mutex);
    for (;;) {
        pool.invited.wait(lock, [&] { return pool.invitations > 0; });
        --pool.invitations;
        ++pool.busy;
        lock.unlock();
        run_blocks(pool);
        lock.lock();
        --pool.busy;
        pool.finished.notify_all();
        pool.met.notify_all();
    }
}

// The caller holds the mutex.
void invite(Pool &pool, unsigned count) {
    for (; count; --count) {
        if (pool.busy + ++pool.invitations > pool.workers + 1) {
            pthread_t worker;
            if (pthread_create(&worker, nullptr, serve, nullptr)) fault("cannot start a worker thread");
            pthread_detach(worker);
            ++pool.workers;
        }
        pool.invited.notify_one();
    }
}

Bits cores() {
    cpu_set_t allowed;
    int available = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    return setting("UNCUDA_SIM_THREADS", sanitizing() ? 1 : available);
}

} // namespace

Status run_grid(const Grid &grid) {
    static const Bits core_count = cores();
    Pool &pool = immortal<Pool>();
    std::lock_guard<std::mutex> exclusive(pool.one_grid_at_a_time);
    std::unique_lock<std::mutex> lock(pool.mutex);
    pool.grid = &grid;
    pool.work = running_work;
    shuffles_atomics = shuffles();
    if (sanitizing()) note_grid_barrier();
    pool.blocks = volume(grid.extent);
    pool.resident_limit = multiprocessors * resident_blocks(volume(grid.block), grid.shared_bytes);
    // Blocks that could all be resident may wait for each other, so none may queue behind another.
    pool.batch = std::min<Bits>(1 + pool.blocks / (2 * multiprocessors * blocks_per_multiprocessor), 64);
    pool.next_block = pool.done_blocks = pool.at_grid_barrier = 0;
    pool.status = success;
    pool.busy = 1;
    Bits worthwhile = 1 + pool.blocks * volume(grid.block) / threads_worth_a_worker;
    invite(pool, std::min({core_count, pool.blocks, worthwhile}) - 1);
    lock.unlock();
    run_blocks(pool);
    lock.lock();
    pool.invitations = 0;
    --pool.busy;
    pool.met.notify_all();
    pool.finished.wait(lock, [&] { return pool.busy == 0; });
    pool.invitations = 0;
    return pool.status;
}

void fail_grid(Status status) { immortal<Pool>().status = status; }
bool grid_failed() { return immortal<Pool>().status.load(std::memory_order_relaxed) != success; }
bool is_cooperative_launch() { return running_grid && running_grid->cooperative; }
size_t dynamic_shared_bytes() { return running_grid->shared_bytes; }

void start_another_block() {
    Pool &pool = immortal<Pool>();
    if (pool.next_block >= pool.blocks || pool.busy >= pool.resident_limit) return;
    std::lock_guard<std::mutex> lock(pool.mutex);
    if (!pool.invitations) invite(pool, 1);
}

bool wait_for_other_blocks(unsigned idle_rounds) {
    static const Bits patience = setting("UNCUDA_SIM_STALL_SECONDS", 10) * 1000000000ull;
    constexpr unsigned rounds_before_help = 16;
    Pool &pool = immortal<Pool>();
    if (idle_rounds == 0) stop_spinning(pool);
    if (idle_rounds < rounds_before_help) return true;
    if (!counted_as_spinning) {
        counted_as_spinning = true;
        pool.last_progress = nanoseconds();
        ++pool.spinning;
    }
    sched_yield();
    if (pool.spinning < pool.busy) pool.last_progress = nanoseconds();
    else start_another_block();
    Bits since = pool.last_progress;
    return nanoseconds() - since < patience;
}

void meet_other_blocks(const Site &site) {
    Pool &pool = immortal<Pool>();
    std::unique_lock<std::mutex> lock(pool.mutex);
    Bits round = pool.grid_barriers;
    if (++pool.at_grid_barrier == pool.blocks) {
        pool.at_grid_barrier = 0;
        ++pool.grid_barriers;
        if (sanitizing()) note_grid_barrier();
        pool.met.notify_all();
        return;
    }
    if (pool.next_block < pool.blocks && !pool.invitations) invite(pool, 1);
    pool.met.wait(lock, [&] { return pool.grid_barriers != round || pool.done_blocks || grid_failed(); });
    if (pool.grid_barriers != round) return;
    lock.unlock();
    if (grid_failed()) abandon_block();
    fault_in_thread(site, "deadlock: another block has ended without reaching this grid barrier");
}

} // namespace uncuda_sim
