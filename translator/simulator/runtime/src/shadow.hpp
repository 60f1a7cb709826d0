// --sanitize: the latest accesses to each part of global memory, and which bytes have been written.
#pragma once
#include <bitset>
#include <unordered_map>

#include "internal.hpp"

namespace uncuda_sim::shadow {

struct __attribute__((packed, aligned(4))) Access {
    Bits time : 52, rank : 10, atomic : 1;
    Bits idle : 1; // a write of the value that was there
    unsigned work; // 0 for no access
    unsigned block;
    unsigned caller; // the executable is at a low address
};

struct Cell {
    Access write, reads[2];
};

constexpr unsigned page_shift = 12, page_bytes = 1 << page_shift;

// A cell covers as many bytes as have always been accessed together.
struct Page {
    unsigned cell_shift = page_shift;
    std::vector<Cell> cells{1};
    std::bitset<page_bytes> written;

    void split_cells(unsigned shift) {
        std::vector<Cell> finer(page_bytes >> shift);
        for (size_t at = 0; at < finer.size(); ++at) finer[at] = cells[at >> (cell_shift - shift)];
        cells.swap(finer), cell_shift = shift;
    }
};
using Pages = std::unordered_map<uintptr_t, Page>;

inline Page &page_of(const char *address) { return immortal<Pages>()[uintptr_t(address) >> page_shift]; }
inline auto is_written(const char *address) { return page_of(address).written[uintptr_t(address) % page_bytes]; }

// Calls `visit(page, first, end)` with the offsets of the range within each page.
template <class Visit> void for_each_page(const char *address, size_t bytes, Visit visit) {
    while (bytes) {
        size_t first = uintptr_t(address) % page_bytes, count = std::min(bytes, page_bytes - first);
        visit(page_of(address), first, first + count);
        address += count, bytes -= count;
    }
}

template <class Visit> void for_each_cell(const char *address, size_t bytes, Visit visit) {
    for_each_page(address, bytes, [&](Page &page, size_t first, size_t end) {
        if (unsigned shift = __builtin_ctzl(first | end); shift < page.cell_shift) page.split_cells(shift);
        for (size_t at = first >> page.cell_shift; at < end >> page.cell_shift; ++at) visit(page.cells[at]);
    });
}

inline void mark_written(const char *address, size_t bytes) {
    for_each_page(address, bytes, [](Page &page, size_t first, size_t end) {
        if (end - first == page_bytes) page.written.set();
        else
            while (first < end) page.written[first++] = true;
    });
}

// Code that is not instrumented, such as the C library, leaves no mark. What it writes shows by its value.
inline bool is_unwritten(const char *address, size_t bytes) {
    for (const char *byte = address; byte < address + bytes; ++byte)
        if (*byte != poison || is_written(byte)) return false;
    return in_device_arena(address);
}

} // namespace uncuda_sim::shadow
