// What a graph is made of. streams.cpp captures nodes, and graphs.cpp does the rest.
#pragma once
#include <list>

#include "internal.hpp"
#include "uncuda_sim/graphs.hpp"

struct CUgraphNode_st {
    struct Step {
        const char *what;
        std::function<uncuda_sim::Status()> work;
    };
    uncuda_sim::NodeKind kind;
    std::vector<Step> steps;
    std::vector<CUgraphNode_st *> after;
    const CUgraphNode_st *source; // the node that this is a clone of
};

struct CUgraph_st {
    std::list<CUgraphNode_st> nodes;
    CUstream_st *captured_by;
    bool invalidated;
};

namespace uncuda_sim {
using Frontier = std::vector<Node *>; // the nodes that a stream's next one follows
Status capture_step(Graph &graph, Frontier &frontier, Node::Step step);
bool all_nodes_precede(const Graph &graph, Frontier frontier);
bool is_graph(const Graph *graph);
} // namespace uncuda_sim
