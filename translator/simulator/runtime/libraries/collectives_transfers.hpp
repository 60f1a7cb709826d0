// What NCCL's operations do to memory, once every rank that takes part has made its call.
#pragma once
#include "library.hpp"
#include "uncuda_sim/libraries/collectives.hpp"

namespace uncuda_sim::collectives {

enum class Kind { all_reduce, reduce, reduce_scatter, all_gather, broadcast, send, receive };

struct Call {
    Kind kind;
    const void *from;
    void *to;
    size_t count;
    ncclDataType_t type;
    ncclRedOp_t op;
    int peer; // or the root
    ncclComm_t communicator;
    Stream *stream;

    int element_type() const {
        constexpr int types[] = {real_8I,  real_8U,  real_32I, real_32U, real_64I,
                                 real_64U, real_16F, real_32F, real_64F, real_16BF};
        return types[type];
    }
    size_t bytes() const { return count * format_of(element_type()).bytes; }
};
using Calls = std::vector<Call>; // by rank, or a send and its receive

template <class Value, class Read> Value combined(const Calls &calls, Read read) {
    const ncclRedOp_t op = calls[0].op;
    Value total = read(calls[0].from);
    for (size_t rank = 1; rank < calls.size(); ++rank) {
        const Value value = read(calls[rank].from);
        total = op == ncclProd  ? total * value
                : op == ncclMax ? std::max(total, value)
                : op == ncclMin ? std::min(total, value)
                                : total + value;
    }
    return op == ncclAvg ? total / Value(calls.size()) : total;
}

inline void reduce(const Calls &calls, char *result, size_t count) {
    const int type = calls[0].element_type();
    for (size_t at = 0; at < count; ++at)
        if (calls[0].type >= ncclFloat16)
            store_real(result, type, at,
                       combined<double>(calls, [&](const void *from) { return load_real(from, type, at); }));
        else
            with_plain_type(type, [&](auto zero) {
                using Value = decltype(zero);
                reinterpret_cast<Value *>(result)[at] =
                    combined<Value>(calls, [&](const void *from) { return static_cast<const Value *>(from)[at]; });
            });
}

inline void transfer(const Calls &calls) {
    const Call &first = calls[0];
    const size_t bytes = first.bytes(), ranks = calls.size();
    const bool scatters = first.kind == Kind::reduce_scatter, gathers = first.kind == Kind::all_gather;
    std::vector<char> result(scatters || gathers ? ranks * bytes : bytes); // apart, since a call may work in place
    auto source = [&](size_t rank) {
        check_buffer(calls[rank].from, scatters ? result.size() : bytes);
        return note_access(calls[rank].from, scatters ? result.size() : bytes, false), calls[rank].from;
    };
    if (first.kind >= Kind::broadcast) memcpy(result.data(), source(first.kind == Kind::send ? 0 : first.peer), bytes);
    else
        for (size_t rank = 0; rank < ranks; ++rank)
            if (const void *from = source(rank); gathers) memcpy(result.data() + rank * bytes, from, bytes);
    if (first.kind <= Kind::reduce_scatter) reduce(calls, result.data(), scatters ? ranks * first.count : first.count);
    for (size_t rank = 0; rank < ranks; ++rank) {
        if (calls[rank].kind == Kind::send || (first.kind == Kind::reduce && int(rank) != first.peer)) continue;
        check_buffer(calls[rank].to, gathers ? result.size() : bytes);
        note_access(calls[rank].to, gathers ? result.size() : bytes, true);
        memcpy(calls[rank].to, result.data() + scatters * rank * bytes, gathers ? result.size() : bytes);
    }
}

} // namespace uncuda_sim::collectives
