// What the host side asks of the runtime library for graphs that are built node by node, and for memory pools.
#pragma once
#include "host.hpp"

struct CUgraphNode_st;
struct CUmemPoolHandle_st {
    int device;
    uncuda_sim::Bits most_bytes, values[9]; // by the number of the attribute
};

namespace uncuda_sim {

using Node = CUgraphNode_st;
using MemoryPool = CUmemPoolHandle_st;
enum class NodeKind { kernel, copy, fill, host, child, empty, wait, record, allocate = 10, free };
enum class Mismatch { none, topology = 2, kind };

Status create_graph(Graph **graph);
bool is_invalidated(Stream *stream);
Status add_node(Node **added, Graph *graph, Node *const *after, size_t count, NodeKind kind, Graph *work);
Status replace_work(Node *node, NodeKind kind, Graph *work);
Status add_edges(Graph *graph, Node *const *from, Node *const *to, size_t count);
Status list_nodes(Graph *graph, bool only_roots, Node **nodes, size_t *count);
NodeKind kind_of(const Node *node);
Node *clone_of(const Node *node, Graph *clone);
Mismatch update_graph(Graph *executable, Graph *graph);
// As nodes of the graph, and not as edges within it.
Status record_event_later(Event *event, Stream *stream);
Status wait_for_event_later(Event *event, Stream *stream);

enum PoolValue { release_threshold = 4, reserved_now, reserved_peak, used_now, used_peak };
MemoryPool *default_pool(int device);
MemoryPool *&current_pool(int device);
MemoryPool *graph_pool(int device);
Status allocate_in_order(void **pointer, size_t bytes, MemoryPool *pool, Stream *stream);
Status free_in_order(void *pointer, Stream *stream);
Status free_now(void *pointer);

} // namespace uncuda_sim
