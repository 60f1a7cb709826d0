// Graphs that are built node by node. A node's work is what the like call gives a stream that is being captured.
#pragma once
#include "api_arrays.hpp"
#include "api_pools.hpp"

enum UNCUDA_API(GraphNodeType) {
    UNCUDA_API(GraphNodeTypeKernel),
    UNCUDA_API(GraphNodeTypeMemcpy),
    UNCUDA_API(GraphNodeTypeMemset),
    UNCUDA_API(GraphNodeTypeHost),
    UNCUDA_API(GraphNodeTypeGraph),
    UNCUDA_API(GraphNodeTypeEmpty),
    UNCUDA_API(GraphNodeTypeWaitEvent),
    UNCUDA_API(GraphNodeTypeEventRecord),
    UNCUDA_API(GraphNodeTypeMemAlloc) = 10,
    UNCUDA_API(GraphNodeTypeMemFree)
};
enum UNCUDA_API(GraphExecUpdateResult) {
    UNCUDA_API(GraphExecUpdateSuccess),
    UNCUDA_API(GraphExecUpdateError),
    UNCUDA_API(GraphExecUpdateErrorTopologyChanged),
    UNCUDA_API(GraphExecUpdateErrorNodeTypeChanged)
};
constexpr unsigned UNCUDA_API(GraphInstantiateFlagAutoFreeOnLaunch) = 1, UNCUDA_API(GraphInstantiateFlagUseNodePriority) = 8;

#if UNCUDA_AMD // has the same members in alphabetical order
struct hipKernelNodeParams {
    dim3 blockDim;
    void **extra, *func;
    dim3 gridDim;
    void **kernelParams;
    unsigned sharedMemBytes;
};
struct hipMemsetParams {
    void *dst;
    unsigned elementSize;
    size_t height, pitch;
    unsigned value;
    size_t width;
};
#else
struct cudaKernelNodeParams {
    void *func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
};
struct cudaMemsetParams {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
};
#endif
struct UNCUDA_API(HostNodeParams) {
    UNCUDA_API(HostFn_t) fn;
    void *userData;
};
struct UNCUDA_API(MemAllocNodeParams) {
    UNCUDA_API(MemPoolProps) poolProps;
    const UNCUDA_API(MemAccessDesc) *accessDescs;
    size_t accessDescCount, bytesize;
    void *dptr;
};

namespace uncuda_sim {
// Captures `call(stream)`, and hands the graph of that to `use`.
template <class Call, class Use> UNCUDA_API(Error_t) with_work(Call call, Use use) {
    Stream *stream;
    Graph *work;
    create_stream(&stream, 1, 0), begin_capture(stream);
    const Status refused = Status(call(stream));
    end_capture(stream, &work), destroy_stream(stream);
    const Status status = refused ? refused : use(work);
    return destroy_graph(work), report(status);
}

inline Status fill_node(const UNCUDA_API(MemsetParams) &it, Stream *stream) {
    if (it.elementSize != 1 && it.elementSize != 2 && it.elementSize != 4) return invalid_value;
    return fill({it.dst, it.pitch}, it.value, it.elementSize, {it.width * it.elementSize, it.height, 1}, on_stream(stream));
}

inline Status allocation_node(UNCUDA_API(MemAllocNodeParams) &it, Stream *stream) {
    const int device = it.poolProps.location.id;
    return is_device(device) ? allocate_in_order(&it.dptr, it.bytesize, graph_pool(device), stream) : invalid_value;
}
} // namespace uncuda_sim

#define UNCUDA_GRAPH UNCUDA_API(Graph_t) graph
#define UNCUDA_NODE UNCUDA_API(GraphNode_t)
#define UNCUDA_ADDS_NODE(name, which, call, ...)                                                                       \
    UNCUDA_CALL(GraphAdd##name)(UNCUDA_NODE *node, UNCUDA_GRAPH, const UNCUDA_NODE *after, size_t count, ##__VA_ARGS__) { \
        using namespace uncuda_sim;                                                                                    \
        return with_work([&](Stream *stream) { return call; },                                                         \
                         [&](Graph *work) { return add_node(node, graph, after, count, NodeKind::which, work); });     \
    }
#define UNCUDA_SETS_NODE(name, which, call, found, ...)                                                                \
    UNCUDA_CALL(name)(__VA_ARGS__) {                                                                                   \
        using namespace uncuda_sim;                                                                                    \
        return with_work([&](Stream *stream) { return call; },                                                         \
                         [&](Graph *work) { return replace_work(found, NodeKind::which, work); });                     \
    }
#define UNCUDA_NODE_CALLS(name, end, which, call, ...)                                                                 \
    UNCUDA_ADDS_NODE(name##Node##end, which, (call), __VA_ARGS__)                                                      \
    UNCUDA_SETS_NODE(Graph##name##NodeSetParams##end, which, (call), node, UNCUDA_NODE node, __VA_ARGS__)              \
    UNCUDA_SETS_NODE(GraphExec##name##NodeSetParams##end, which, (call), clone_of(node, graph), UNCUDA_GRAPH,          \
                     UNCUDA_NODE node, __VA_ARGS__)

UNCUDA_NODE_CALLS(Kernel, , kernel,
                  UNCUDA_API(LaunchKernel)(it->func, it->gridDim, it->blockDim, it->kernelParams, it->sharedMemBytes, stream),
                  const UNCUDA_API(KernelNodeParams) *it)
UNCUDA_NODE_CALLS(Memcpy, , copy, UNCUDA_API(Memcpy3DAsync)(it, stream), const UNCUDA_API(Memcpy3DParms) *it)
UNCUDA_NODE_CALLS(Memcpy, 1D, copy, UNCUDA_API(MemcpyAsync)(to, from, bytes, kind, stream), void *to, const void *from,
                  size_t bytes, UNCUDA_KIND)
UNCUDA_NODE_CALLS(Memset, , fill, fill_node(*it, stream), const UNCUDA_API(MemsetParams) *it)
UNCUDA_NODE_CALLS(Host, , host, call_on_host(stream, it->fn, it->userData), const UNCUDA_API(HostNodeParams) *it)
UNCUDA_ADDS_NODE(EmptyNode, empty, success)
UNCUDA_ADDS_NODE(ChildGraphNode, child, launch_graph(child, stream), UNCUDA_API(Graph_t) child)
UNCUDA_ADDS_NODE(EventRecordNode, record, record_event_later(event, stream), UNCUDA_EVENT)
UNCUDA_ADDS_NODE(EventWaitNode, wait, wait_for_event_later(event, stream), UNCUDA_EVENT)
UNCUDA_ADDS_NODE(MemAllocNode, allocate, allocation_node(*it, stream), UNCUDA_API(MemAllocNodeParams) *it)
UNCUDA_ADDS_NODE(MemFreeNode, free, free_in_order(pointer, stream), void *pointer)

UNCUDA_CALL(GraphCreate)(UNCUDA_API(Graph_t) *graph, unsigned flags) {
    return uncuda_sim::report(flags ? uncuda_sim::invalid_value : uncuda_sim::create_graph(graph));
}
UNCUDA_CALL(GraphUpload)(UNCUDA_API(GraphExec_t), UNCUDA_API(Stream_t)) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(GraphAddDependencies)(UNCUDA_GRAPH, const UNCUDA_NODE *from, const UNCUDA_NODE *to, size_t count) {
    return uncuda_sim::report(uncuda_sim::add_edges(graph, from, to, count));
}
UNCUDA_CALL(GraphGetNodes)(UNCUDA_GRAPH, UNCUDA_NODE *nodes, size_t *count) {
    return uncuda_sim::report(uncuda_sim::list_nodes(graph, false, nodes, count));
}
UNCUDA_CALL(GraphGetRootNodes)(UNCUDA_GRAPH, UNCUDA_NODE *nodes, size_t *count) {
    return uncuda_sim::report(uncuda_sim::list_nodes(graph, true, nodes, count));
}
UNCUDA_CALL(GraphNodeGetType)(UNCUDA_NODE node, UNCUDA_API(GraphNodeType) *type) {
    using namespace uncuda_sim;
    return node ? answer(type, UNCUDA_API(GraphNodeType)(uncuda_sim::kind_of(node))) : report(invalid_value);
}
UNCUDA_CALL(GraphNodeFindInClone)(UNCUDA_NODE *found, UNCUDA_NODE node, UNCUDA_GRAPH) {
    using namespace uncuda_sim;
    return clone_of(node, graph) ? answer(found, clone_of(node, graph)) : report(invalid_value);
}
UNCUDA_CALL(GraphExecUpdate)(UNCUDA_API(GraphExec_t) executable, UNCUDA_GRAPH, UNCUDA_NODE *node,
                             UNCUDA_API(GraphExecUpdateResult) *result) {
    const auto mismatch = UNCUDA_API(GraphExecUpdateResult)(uncuda_sim::update_graph(executable, graph));
    if (node) *node = nullptr;
    if (result) *result = mismatch;
    return uncuda_sim::report(mismatch ? uncuda_sim::update_failure : uncuda_sim::success);
}
