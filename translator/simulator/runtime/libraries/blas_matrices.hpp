// Reading and writing the matrices of a BLAS call, whatever their shape and storage.
#pragma once
#include "library.hpp"
#include "uncuda_sim/libraries/blas.hpp"

namespace uncuda_sim::blas {

inline bool is_stored(const Matrix &m, Index row, Index column) {
    return row - column <= m.below && column - row <= m.above;
}

inline Index offset(const Matrix &m, Index row, Index column) {
    if (m.storage == Storage::banded) return m.above + row - column + column * m.column_step;
    if (m.storage == Storage::packed) return row + (m.below ? 2 * m.rows - column - 1 : column + 1) * column / 2;
    return m.first + row * m.row_step + column * m.column_step;
}

// One matrix of a batch, once its memory has been checked.
inline Matrix member(Matrix m, Index index = 0) {
    if (!m.rows || !m.columns) return m;
    const size_t bytes = format_of(m.type).bytes;
    if (m.indirect) {
        check_buffer(m.base, (index + 1) * sizeof(void *));
        m.base = static_cast<const void *const *>(m.base)[index];
    } else m.base = static_cast<const char *>(m.base) + index * m.stride * Index(bytes);
    const Index column = std::min(m.columns - 1, m.rows - 1 + m.above), row = std::min(m.rows - 1, column + m.below);
    check_buffer(m.base, (std::max(m.first, offset(m, row, column)) + 1) * bytes);
    return m;
}

inline Number get(const Matrix &m, Index row, Index column = 0) {
    if (m.transposed) std::swap(row, column);
    if (row == column && m.unit_diagonal) return 1;
    bool conjugated = m.conjugated;
    if (m.shape == Shape::symmetric || m.shape == Shape::hermitian)
        if (!is_stored(m, row, column)) std::swap(row, column), conjugated ^= m.shape == Shape::hermitian;
    if (!is_stored(m, row, column)) return 0;
    const Number value = load(m.base, m.type, offset(m, row, column));
    return row == column && m.shape == Shape::hermitian ? value.real() : conjugated ? conj(value) : value;
}

inline void set(const Matrix &m, Index row, Index column, Number value) {
    if (m.transposed) std::swap(row, column);
    if (row == column && m.shape == Shape::hermitian) value = value.real();
    if (is_stored(m, row, column)) store(m.base, m.type, offset(m, row, column), value);
}

template <class Action> void for_elements(const Matrix &m, Action action) {
    for (Index column = 0; column < m.width(); ++column)
        for (Index row = 0; row < m.height(); ++row) action(row, column);
}

// A copy by columns. Real and imaginary parts lie apart, so that real products need no complex arithmetic.
struct Dense {
    Index rows, columns;
    std::vector<double> real, imaginary;

    Dense(Index rows, Index columns, bool is_complex)
        : rows(rows), columns(columns), real(rows * columns), imaginary(is_complex ? rows * columns : 0) {}
    explicit Dense(const Matrix &m) : Dense(m.height(), m.width(), format_of(m.type).is_complex) {
        for_elements(m, [&](Index row, Index column) { put(row, column, get(m, row, column)); });
    }
    Number operator()(Index row, Index column) const {
        return {real[row + column * rows], imaginary.empty() ? 0 : imaginary[row + column * rows]};
    }
    void put(Index row, Index column, Number value) {
        real[row + column * rows] = value.real();
        if (!imaginary.empty()) imaginary[row + column * rows] = value.imag();
    }
};

__attribute__((optimize("O3"))) inline void accumulate(double *__restrict sum, const double *a, const double *b,
                                                       double sign, Index rows, Index columns, Index depth) {
    for (Index column = 0; column < columns; ++column, sum += rows)
        for (Index inner = 0; inner < depth; ++inner) {
            const double factor = sign * b[inner + column * depth];
            for (Index row = 0; row < rows; ++row) sum[row] += a[row + inner * rows] * factor;
        }
}

inline Dense product(const Dense &a, const Dense &b) {
    Dense sum(a.rows, b.columns, !a.imaginary.empty() || !b.imaginary.empty());
    auto add = [&](auto &to, auto &left, auto &right, double sign) {
        if (!left.empty() && !right.empty())
            accumulate(to.data(), left.data(), right.data(), sign, a.rows, b.columns, a.columns);
    };
    add(sum.real, a.real, b.real, 1), add(sum.real, a.imaginary, b.imaginary, -1);
    add(sum.imaginary, a.real, b.imaginary, 1), add(sum.imaginary, a.imaginary, b.real, 1);
    return sum;
}

// Solves a x = b in place, reading only the triangle of `a` that its view has.
inline void substitute(const Matrix &a, Dense &b) {
    const bool forwards = (a.above == 0) != a.transposed;
    const Index order = a.rows, reach = std::max(a.below, a.above);
    for (Index column = 0; column < b.columns; ++column)
        for (Index step = 0; step < order; ++step) {
            const Index row = forwards ? step : order - 1 - step;
            Number rest = b(row, column);
            for (Index distance = std::min(step, reach); distance > 0; --distance) {
                const Index known = forwards ? row - distance : row + distance;
                rest -= times(get(a, row, known), b(known, column));
            }
            b.put(row, column, over(rest, get(a, row, row)));
        }
}

inline void write(const Matrix &m, const Dense &values) {
    for_elements(m, [&](Index row, Index column) { set(m, row, column, values(row, column)); });
}

inline Outcome check(Context *context, std::initializer_list<Matrix> matrices,
                     std::initializer_list<Scalar> scalars = {}) {
    if (!context) return no_handle;
    for (const Matrix &m : matrices)
        if (!m.valid || m.count < 0) return bad_value;
        else if (!format_of(m.type).bytes) return unsupported;
    for (Scalar scalar : scalars)
        if (scalar.type >= 0 && !scalar.address) return bad_value;
    return done;
}

inline Factor factor(const Context *context, Scalar scalar) {
    return scalar.type < 0 ? Factor(scalar.type == one.type) : Factor(scalar, context->device_mode);
}

// Issues `work` for each member of a batch.
inline Outcome for_batch(const Context *context, Index count, std::function<void(Index)> work) {
    auto all = [=] {
        for (Index index = 0; index < count; ++index) work(index);
    };
    return enqueue(context->stream, all) ? failed : done;
}

} // namespace uncuda_sim::blas
