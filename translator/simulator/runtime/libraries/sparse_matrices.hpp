// Reading and writing sparse matrices, whatever their storage, as lists of entries.
#pragma once
#include <algorithm>

#include "library.hpp"
#include "uncuda_sim/libraries/sparse.hpp"

namespace uncuda_sim::sparse {

struct Entry {
    Index row, column;
    Number value;
};
using Entries = std::vector<Entry>;

inline Array checked(Array array, Index skipped, Index count) {
    const size_t bytes = format_of(array.type).bytes;
    if (array.base) array.base = static_cast<const char *>(array.base) + skipped * bytes;
    check_buffer(array.base, count * bytes);
    return array;
}
inline Index index_at(Array array, Index at) { return Index(load_real(array.base, array.type, at)); }

[[noreturn]] inline void malformed(const char *what, Index value, Index bound) {
    fault("%s: a sparse matrix has the %s %lld, which should be from 0 to %lld, not counting its base",
          calling_source_line().c_str(), what, value, bound);
}

// In the order in which they are stored. Without values, they are all 0.
inline Entries entries_of(const Sparse &m, Index member = 0, int op = plain) {
    const Index skipped = member * m.values_stride;
    Entries entries(m.count);
    auto read = [&](Array data, Index Entry::*field, Index size, bool compressed) {
        if (compressed) {
            data = checked(data, member * m.offsets_stride, size + 1);
            for (Index line = 0, at = 0; line <= size; ++line) {
                const Index end = index_at(data, line) - m.base;
                if (end < at || end > m.count || (!line && end)) malformed("offset", end, m.count);
                for (; at < end; ++at) entries[at].*field = line - 1;
                if (line == size) entries.resize(at);
            }
        } else {
            data = checked(data, skipped, entries.size());
            for (size_t at = 0; at < entries.size(); ++at)
                if (const Index index = entries[at].*field = index_at(data, at) - m.base; index < 0 || index >= size)
                    malformed("index", index, size - 1);
        }
    };
    if (m.storage == Storage::columns) read(m.column_data, &Entry::column, m.columns, true);
    if (m.row_data.type >= 0) read(m.row_data, &Entry::row, m.rows, m.storage == Storage::rows);
    if (m.column_data.type >= 0 && m.storage != Storage::columns) read(m.column_data, &Entry::column, m.columns, false);
    const Array values = m.values.type >= 0 ? checked(m.values, skipped, entries.size()) : Array{};
    for (size_t at = 0; at < entries.size(); ++at) {
        Entry &entry = entries[at];
        if (values.base) entry.value = load(values.base, values.type, at);
        if (op != plain) entry = {entry.column, entry.row, op == adjoint ? conj(entry.value) : entry.value};
    }
    return entries;
}

inline void write_values(const Sparse &m, const Entries &entries, Index member = 0) {
    const Array values = checked(m.values, member * m.values_stride, entries.size());
    for (size_t at = 0; at < entries.size(); ++at) store(values.base, values.type, at, entries[at].value);
}

// Writes the arrays that `m` has, or only its offsets.
inline void write(const Sparse &m, Entries entries, bool only_offsets = false) {
    std::stable_sort(entries.begin(), entries.end(), [&](const Entry &x, const Entry &y) {
        return m.storage == Storage::columns ? x.column < y.column : x.row < y.row;
    });
    auto put = [&](Array data, Index Entry::*field, Index size, bool compressed) {
        if (data.type < 0 || (only_offsets && !(compressed && data.base))) return;
        checked(data, 0, compressed ? size + 1 : entries.size());
        for (size_t at = 0; !compressed && at < entries.size(); ++at)
            store(data.base, data.type, at, entries[at].*field + m.base);
        for (Index line = 0, at = 0; compressed && line <= size; ++line) {
            while (at < Index(entries.size()) && entries[at].*field < line) ++at;
            store(data.base, data.type, line, at + m.base);
        }
    };
    put(m.row_data, &Entry::row, m.rows, m.storage == Storage::rows);
    put(m.column_data, &Entry::column, m.columns, m.storage == Storage::columns);
    if (!only_offsets && m.values.type >= 0) write_values(m, entries);
}

template <class Matrix> Index height(const Matrix &m, int op) { return op == plain ? m.rows : m.columns; }
template <class Matrix> Index width(const Matrix &m, int op) { return op == plain ? m.columns : m.rows; }

// One dense matrix of a batch, once its memory has been checked.
struct View {
    Dense m;
    int op;
    explicit View(const Dense &whole, Index member = 0, int op = plain) : m(whole), op(op) {
        m.values = checked(m.values, member * m.stride,
                           m.rows && m.columns ? offset(height(m, op) - 1, width(m, op) - 1) + 1 : 0);
    }
    Index offset(Index row, Index column) const {
        return m.by_rows != (op != plain) ? row * m.leading + column : row + column * m.leading;
    }
    Number operator()(Index row, Index column = 0) const {
        const Number value = load(m.values.base, m.values.type, offset(row, column));
        return op == adjoint ? conj(value) : value;
    }
    void set(Index row, Index column, Number value) const {
        store(m.values.base, m.values.type, offset(row, column), value);
    }
};

} // namespace uncuda_sim::sparse
