// Streams, events, captured graphs, and launches through the API.
#pragma once
#include "api_device.hpp"
#include "graphs.hpp"

typedef uncuda_sim::Stream *UNCUDA_API(Stream_t);
typedef uncuda_sim::Event *UNCUDA_API(Event_t);
typedef uncuda_sim::Graph *UNCUDA_API(Graph_t), *UNCUDA_API(GraphExec_t);
typedef uncuda_sim::Node *UNCUDA_API(GraphNode_t);
typedef void (*UNCUDA_API(HostFn_t))(void *);
typedef void (*UNCUDA_API(StreamCallback_t))(UNCUDA_API(Stream_t), UNCUDA_API(Error_t), void *);
#define UNCUDA_STREAM UNCUDA_API(Stream_t) stream
#define UNCUDA_EVENT UNCUDA_API(Event_t) event

constexpr unsigned UNCUDA_API(StreamNonBlocking) = 1, UNCUDA_API(EventDefault) = 0, UNCUDA_API(EventBlockingSync) = 1,
                   UNCUDA_API(EventDisableTiming) = 2, UNCUDA_API(EventInterprocess) = 4,
                   UNCUDA_API(EventRecordDefault) = 0, UNCUDA_API(EventRecordExternal) = 1,
                   UNCUDA_API(EventWaitDefault) = 0, UNCUDA_API(EventWaitExternal) = 1;
enum UNCUDA_API(StreamCaptureMode) {
    UNCUDA_API(StreamCaptureModeGlobal),
    UNCUDA_API(StreamCaptureModeThreadLocal),
    UNCUDA_API(StreamCaptureModeRelaxed)
};
enum UNCUDA_API(StreamCaptureStatus) {
    UNCUDA_API(StreamCaptureStatusNone),
    UNCUDA_API(StreamCaptureStatusActive),
    UNCUDA_API(StreamCaptureStatusInvalidated)
};

UNCUDA_CALL(StreamCreateWithPriority)(UNCUDA_API(Stream_t) *stream, unsigned flags, int priority) {
    return uncuda_sim::report(uncuda_sim::create_stream(stream, flags, priority < 0 ? -1 : 0));
}
UNCUDA_CALL(StreamCreateWithFlags)(UNCUDA_API(Stream_t) *stream, unsigned flags) {
    return UNCUDA_API(StreamCreateWithPriority)(stream, flags, 0);
}
UNCUDA_CALL(StreamCreate)(UNCUDA_API(Stream_t) *stream) { return UNCUDA_API(StreamCreateWithFlags)(stream, 0); }
UNCUDA_CALL(StreamDestroy)(UNCUDA_STREAM) { return uncuda_sim::report(uncuda_sim::destroy_stream(stream)); }
UNCUDA_CALL(StreamSynchronize)(UNCUDA_STREAM) { return uncuda_sim::report(uncuda_sim::synchronize(stream)); }
UNCUDA_CALL(StreamQuery)(UNCUDA_STREAM) { return UNCUDA_API(StreamSynchronize)(stream); }
UNCUDA_CALL(StreamGetFlags)(UNCUDA_STREAM, unsigned *flags) {
    return uncuda_sim::report(uncuda_sim::describe_stream(stream, flags, nullptr, nullptr));
}
UNCUDA_CALL(StreamGetPriority)(UNCUDA_STREAM, int *priority) {
    return uncuda_sim::report(uncuda_sim::describe_stream(stream, nullptr, priority, nullptr));
}
UNCUDA_CALL(DeviceGetStreamPriorityRange)(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = -1;
    return uncuda_sim::report(uncuda_sim::success);
}
UNCUDA_CALL(StreamWaitEvent)(UNCUDA_STREAM, UNCUDA_EVENT, unsigned external = 0) {
    using namespace uncuda_sim;
    return report(external ? wait_for_event_later(event, stream) : wait_for_event(stream, event));
}
UNCUDA_CALL(LaunchHostFunc)(UNCUDA_STREAM, UNCUDA_API(HostFn_t) function, void *data) {
    return uncuda_sim::report(uncuda_sim::call_on_host(stream, function, data));
}
UNCUDA_CALL(StreamAddCallback)(UNCUDA_STREAM, UNCUDA_API(StreamCallback_t) callback, void *data, unsigned) {
    bool capturing = false;
    uncuda_sim::describe_stream(stream, nullptr, nullptr, &capturing);
    if (capturing) return uncuda_sim::report(uncuda_sim::capture_unsupported);
    auto call = [=] { callback(stream, UNCUDA_API(Success), data); };
    return UNCUDA_API(LaunchHostFunc)(stream, [](void *it) { (*static_cast<decltype(call) *>(it))(); }, &call);
}

UNCUDA_CALL(EventCreateWithFlags)(UNCUDA_API(Event_t) *event, unsigned flags) {
    return uncuda_sim::report(uncuda_sim::create_event(event, !(flags & UNCUDA_API(EventDisableTiming))));
}
UNCUDA_CALL(EventCreate)(UNCUDA_API(Event_t) *event) { return UNCUDA_API(EventCreateWithFlags)(event, 0); }
UNCUDA_CALL(EventDestroy)(UNCUDA_EVENT) { return uncuda_sim::report(uncuda_sim::destroy_event(event)); }
UNCUDA_CALL(EventRecord)(UNCUDA_EVENT, UNCUDA_STREAM = nullptr) {
    return uncuda_sim::report(uncuda_sim::record_event(event, stream));
}
UNCUDA_CALL(EventRecordWithFlags)(UNCUDA_EVENT, UNCUDA_STREAM = nullptr, unsigned external = 0) {
    using namespace uncuda_sim;
    return report(external ? record_event_later(event, stream) : record_event(event, stream));
}
UNCUDA_CALL(EventSynchronize)(UNCUDA_EVENT) { return uncuda_sim::report(uncuda_sim::synchronize_event(event)); }
UNCUDA_CALL(EventQuery)(UNCUDA_EVENT) { return UNCUDA_API(EventSynchronize)(event); }
UNCUDA_CALL(EventElapsedTime)(float *milliseconds, UNCUDA_API(Event_t) start, UNCUDA_API(Event_t) stop) {
    return uncuda_sim::report(uncuda_sim::elapsed_time(milliseconds, start, stop));
}

UNCUDA_CALL(StreamBeginCapture)(UNCUDA_STREAM, UNCUDA_API(StreamCaptureMode)) {
    return uncuda_sim::report(uncuda_sim::begin_capture(stream));
}
UNCUDA_CALL(StreamEndCapture)(UNCUDA_STREAM, UNCUDA_API(Graph_t) *graph) {
    return uncuda_sim::report(uncuda_sim::end_capture(stream, graph));
}
UNCUDA_CALL(StreamIsCapturing)(UNCUDA_STREAM, UNCUDA_API(StreamCaptureStatus) *result) {
    bool capturing;
    if (auto failed = uncuda_sim::describe_stream(stream, nullptr, nullptr, &capturing))
        return uncuda_sim::report(failed);
    return uncuda_sim::answer(result, UNCUDA_API(StreamCaptureStatus)(capturing + uncuda_sim::is_invalidated(stream)));
}
UNCUDA_CALL(GraphClone)(UNCUDA_API(Graph_t) *clone, UNCUDA_API(Graph_t) graph) {
    return uncuda_sim::report(uncuda_sim::clone_graph(clone, graph));
}
UNCUDA_CALL(GraphInstantiate)(UNCUDA_API(GraphExec_t) *result, UNCUDA_API(Graph_t) graph, UNCUDA_API(GraphNode_t) *,
                              char *, size_t) {
    return UNCUDA_API(GraphClone)(result, graph);
}
UNCUDA_CALL(GraphInstantiateWithFlags)(UNCUDA_API(GraphExec_t) *result, UNCUDA_API(Graph_t) graph,
                                       unsigned long long = 0) {
    return UNCUDA_API(GraphClone)(result, graph);
}
UNCUDA_CALL(GraphLaunch)(UNCUDA_API(GraphExec_t) graph, UNCUDA_STREAM) {
    return uncuda_sim::report(uncuda_sim::launch_graph(graph, stream));
}
UNCUDA_CALL(GraphDestroy)(UNCUDA_API(Graph_t) graph) { return uncuda_sim::report(uncuda_sim::destroy_graph(graph)); }
UNCUDA_CALL(GraphExecDestroy)(UNCUDA_API(GraphExec_t) graph) { return UNCUDA_API(GraphDestroy)(graph); }

namespace uncuda_sim {
template <class Function>
UNCUDA_API(Error_t) launch_packed(Function kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                                  Stream *stream, bool cooperative) {
    const void *function = reinterpret_cast<const void *>(remember(kernel));
    Launch launch(grid, block, shared_bytes, stream, cooperative);
    find_unpacker(function)(function, arguments);
    return UNCUDA_API(Error_t)(launch.status);
}
} // namespace uncuda_sim

template <class Function>
UNCUDA_CALL(LaunchKernel)(Function kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                          UNCUDA_STREAM = nullptr) {
    return uncuda_sim::launch_packed(kernel, grid, block, arguments, shared_bytes, stream, false);
}
template <class Function>
UNCUDA_CALL(LaunchCooperativeKernel)(Function kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                     UNCUDA_STREAM = nullptr) {
    return uncuda_sim::launch_packed(kernel, grid, block, arguments, shared_bytes, stream, true);
}

enum UNCUDA_API(FuncAttribute) {
    UNCUDA_API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
    UNCUDA_API(FuncAttributePreferredSharedMemoryCarveout)
};
struct UNCUDA_API(FuncAttributes) {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};

template <class Function> UNCUDA_CALL(FuncSetAttribute)(Function, UNCUDA_API(FuncAttribute) attribute, int value) {
    if (attribute != UNCUDA_API(FuncAttributeMaxDynamicSharedMemorySize)) return uncuda_sim::accept_hint();
    return uncuda_sim::report(uncuda_sim::opt_in_shared_memory(value));
}
template <class Function> UNCUDA_CALL(FuncGetAttributes)(UNCUDA_API(FuncAttributes) *result, Function) {
    using namespace uncuda_sim;
    int version = UNCUDA_ARCH / 10, dynamic_bytes = shared_memory_limit(false);
    return answer(result, UNCUDA_API(FuncAttributes){0, 0, 0, max_block_threads, 32, version, version, dynamic_bytes});
}
template <class Function> UNCUDA_CALL(FuncSetCacheConfig)(Function, UNCUDA_CACHE_TYPE) {
    return uncuda_sim::accept_hint();
}
template <class Function> UNCUDA_CALL(FuncSetSharedMemConfig)(Function, UNCUDA_API(SharedMemConfig)) {
    return uncuda_sim::accept_hint();
}
template <class Function>
UNCUDA_CALL(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, Function, int threads, size_t shared_bytes) {
    return uncuda_sim::answer(blocks, uncuda_sim::resident_blocks(threads, shared_bytes));
}
template <class Function>
UNCUDA_CALL(OccupancyMaxPotentialBlockSize)(int *blocks, int *threads, Function, size_t shared_bytes = 0,
                                            int limit = 0) {
    *threads = limit > 0 && limit < uncuda_sim::max_block_threads ? limit : uncuda_sim::max_block_threads;
    return uncuda_sim::answer(blocks,
                              uncuda_sim::multiprocessors * uncuda_sim::resident_blocks(*threads, shared_bytes));
}
