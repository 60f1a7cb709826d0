// What the host side of either front asks of the runtime library.
#pragma once
#include "core.hpp"

// Outside the namespace, so that a call with a handle as its argument finds only the user's functions.
struct CUstream_st;
struct CUevent_st;
struct CUgraph_st;

namespace uncuda_sim {

// CUDA and HIP agree on these numbers.
enum Status : int {
    success = 0,
    invalid_value = 1,
    out_of_memory = 2,
    invalid_configuration = 9,
    invalid_pitch = 12,
    invalid_symbol = 13,
    invalid_direction = 21,
    invalid_device = 101,
    invalid_handle = 400,
    illegal_state = 401,
    peer_access_enabled = 704,
    peer_access_not_enabled = 705,
    assertion = 710,
    already_registered = 712,
    not_registered = 713,
    launch_failure = 719,
    cooperative_launch_too_large = 720,
    capture_unsupported = 900,
    capture_invalidated = 901,
    capture_merge = 902,
    capture_unmatched = 903,
    capture_unjoined = 904,
    capture_isolation = 905,
    capture_implicit = 906,
    captured_event = 907,
    update_failure = 910,
};

int listed_devices();
constexpr int device_count = 2, multiprocessors = 8, threads_per_multiprocessor = 2048;
constexpr int blocks_per_multiprocessor = 32, max_block_threads = 1024;
constexpr size_t pitch_alignment = 512;

Status record(Status status); // every API call ends here, to keep the last error
Status last_error(bool reset);
Status set_device(int device);
int current_device();
Status reset_device();
Status set_peer_access(int peer, bool enabled);
size_t &device_limit(int which);
size_t shared_memory_limit(bool opted_in);
Status opt_in_shared_memory(int bytes);
int resident_blocks(int threads, size_t shared_bytes);

enum class Space { unregistered, pinned, device, managed, registered, symbol };
struct Allocation {
    char *base;
    size_t bytes;
    Space space;
    int device;
    bool freed;
};
using Stream = CUstream_st;
Status allocate(void **pointer, size_t bytes, Space space);
Status release(void *pointer, Space space); // waits for the device
Status release_on_stream(void *pointer, Stream *stream);
Status register_host(void *pointer, size_t bytes);
Status unregister_host(void *pointer);
Allocation find_allocation(const void *pointer);
size_t device_memory();
size_t available_bytes();
Status find_symbol(const void *symbol, size_t offset, size_t bytes, void **address);

using Event = CUevent_st;
using Graph = CUgraph_st;

// Work runs when it is issued, unless its stream is being captured.
struct Ordering {
    Stream *stream;
    bool blocking;
    bool host_waits = false; // a blocking call that stays on the device returns early
};
constexpr Ordering blocking{nullptr, true};
inline Ordering on_stream(Stream *stream) { return {stream, false}; }

struct Rows {
    const void *base;
    size_t pitch, slice_pitch;
};
struct Box {
    size_t row_bytes, rows, slices;
};
Status copy(Rows to, Rows from, Box box, int kind, Ordering ordering);
Status fill(Rows to, unsigned pattern, int pattern_bytes, Box box, Ordering ordering);

Status create_stream(Stream **stream, unsigned flags, int priority);
Status destroy_stream(Stream *stream);
Status describe_stream(Stream *stream, unsigned *flags, int *priority, bool *capturing);
Status synchronize(Stream *stream);
Status synchronize_device();
Status call_on_host(Stream *stream, void (*function)(void *), void *data);
Status create_event(Event **event, bool timed);
Status destroy_event(Event *event);
Status record_event(Event *event, Stream *stream);
Status synchronize_event(Event *event);
Status wait_for_event(Stream *stream, Event *event);
Status elapsed_time(float *milliseconds, Event *start, Event *stop);
Status begin_capture(Stream *stream);
Status end_capture(Stream *stream, Graph **graph);
Status clone_graph(Graph **clone, Graph *graph);
Status destroy_graph(Graph *graph);
Status launch_graph(Graph *graph, Stream *stream);

// Lives for the launch expression: the kernel's stub finds it, as nvcc's does.
struct Configuration {
    Coordinates grid, block;
    size_t shared_bytes;
    Stream *stream;
    bool cooperative;
    Site site;
    Configuration *outer;
    Status status = success;
    Configuration(Coordinates grid, Coordinates block, size_t shared_bytes, Stream *stream, bool cooperative,
                  Site site);
    Configuration(const Configuration &) = delete;
    ~Configuration();
};

struct Kernel {
    const char *name;
    void (*run_row)(const void *arguments, unsigned first, unsigned end);
    const void *arguments;
    size_t argument_bytes;
    unsigned max_threads;
    Site site;
};
void submit(const Kernel &kernel);

using Unpacker = void (*)(const void *function, void **arguments);
void add_unpacker(const void *function, Unpacker unpacker);
Unpacker find_unpacker(const void *function);

} // namespace uncuda_sim
