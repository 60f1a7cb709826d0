// Streams, events and captured graphs. Work runs in the order it is issued, which every stream order allows.
#include <set>

#include "internal.hpp"

struct CUgraph_st {
    std::vector<std::function<uncuda_sim::Status()>> work;
};
struct CUstream_st {
    unsigned flags;
    int priority;
    CUgraph_st *capture;
};
struct CUevent_st {
    bool timed;
    uncuda_sim::Bits recorded_at;
    CUgraph_st *capture;
};

namespace uncuda_sim {
namespace {

template <class Object> struct Handles {
    std::mutex mutex;
    std::set<Object *> live;
};

template <class Object> Status create(Object **handle, Object object) {
    if (!handle) return invalid_value;
    Handles<Object> &handles = immortal<Handles<Object>>();
    std::lock_guard<std::mutex> lock(handles.mutex);
    handles.live.insert(*handle = new Object(std::move(object)));
    return success;
}

template <class Object> bool is_live(Object *handle) {
    Handles<Object> &handles = immortal<Handles<Object>>();
    std::lock_guard<std::mutex> lock(handles.mutex);
    return handles.live.count(handle);
}

template <class Object> Status destroy(Object *handle) {
    Handles<Object> &handles = immortal<Handles<Object>>();
    std::lock_guard<std::mutex> lock(handles.mutex);
    if (!handles.live.erase(handle)) return invalid_handle;
    delete handle;
    return success;
}

template <class Object> void leave_capture(Graph *graph) {
    Handles<Object> &handles = immortal<Handles<Object>>();
    std::lock_guard<std::mutex> lock(handles.mutex);
    for (Object *object : handles.live)
        if (object->capture == graph) object->capture = nullptr;
}

// Null if the handle is not a stream. 0, 1 and 2 are the default, legacy and per-thread streams.
Stream *resolve(Stream *handle) {
    static __thread Stream defaults[3];
    return uintptr_t(handle) < 3 ? &defaults[uintptr_t(handle)] : is_live(handle) ? handle : nullptr;
}

} // namespace

Status issue(Ordering ordering, std::function<Status()> work) {
    Stream *stream = resolve(ordering.stream);
    if (!stream) return invalid_handle;
    if (Status failed = sticky_error()) return failed;
    if (stream->capture) {
        stream->capture->work.push_back(std::move(work));
        return success;
    }
    if (ordering.blocking) flush_device_output();
    return work();
}

Status create_stream(Stream **stream, unsigned flags, int priority) {
    return create(stream, {flags, priority, nullptr});
}
Status destroy_stream(Stream *stream) { return destroy(stream); }

Status describe_stream(Stream *handle, unsigned *flags, int *priority, bool *capturing) {
    Stream *stream = resolve(handle);
    if (!stream) return invalid_handle;
    if (flags) *flags = stream->flags;
    if (priority) *priority = stream->priority;
    if (capturing) *capturing = stream->capture;
    return success;
}

Status synchronize(Stream *handle) {
    if (on_device)
        fault("the simulator lacks synchronising with a child grid, in %s", describe_thread(threadIdx).c_str());
    Stream *stream = resolve(handle);
    if (!stream) return invalid_handle;
    if (stream->capture) return capture_unsupported;
    flush_device_output();
    return sticky_error();
}

Status call_on_host(Stream *stream, void (*function)(void *), void *data) {
    return issue({stream, true}, [=] { return function(data), success; });
}

Status create_event(Event **event, bool timed) { return create(event, {timed, 0, nullptr}); }
Status destroy_event(Event *event) { return destroy(event); }
Status synchronize_event(Event *event) { return is_live(event) ? synchronize(nullptr) : invalid_handle; }

Status record_event(Event *event, Stream *handle) {
    Stream *stream = resolve(handle);
    if (!stream || !is_live(event)) return invalid_handle;
    event->capture = stream->capture;
    if (!stream->capture) event->recorded_at = nanoseconds();
    return sticky_error();
}

Status wait_for_event(Stream *handle, Event *event) {
    Stream *stream = resolve(handle);
    if (!stream || !is_live(event)) return invalid_handle;
    if (event->capture) stream->capture = event->capture;
    return success;
}

Status elapsed_time(float *milliseconds, Event *start, Event *stop) {
    if (!milliseconds) return invalid_value;
    for (Event *event : {start, stop})
        if (!is_live(event) || !event->timed || !event->recorded_at) return invalid_handle;
    *milliseconds = int64_t(stop->recorded_at - start->recorded_at) / 1e6;
    return success;
}

Status begin_capture(Stream *handle) {
    Stream *stream = resolve(handle);
    if (!stream) return invalid_handle;
    if (uintptr_t(handle) < 2) return capture_unsupported;
    return stream->capture ? illegal_state : create(&stream->capture, {});
}

Status end_capture(Stream *handle, Graph **graph) {
    Stream *stream = resolve(handle);
    if (!stream) return invalid_handle;
    if (!stream->capture) return illegal_state;
    *graph = stream->capture;
    stream->capture = nullptr;
    leave_capture<Stream>(*graph);
    leave_capture<Event>(*graph);
    return success;
}

Status clone_graph(Graph **clone, Graph *graph) { return is_live(graph) ? create(clone, *graph) : invalid_value; }
Status destroy_graph(Graph *graph) { return destroy(graph) ? invalid_value : success; }

Status launch_graph(Graph *graph, Stream *stream) {
    if (!is_live(graph)) return invalid_value;
    for (auto &work : graph->work)
        if (Status failed = issue(on_stream(stream), work)) return failed;
    return success;
}

} // namespace uncuda_sim
