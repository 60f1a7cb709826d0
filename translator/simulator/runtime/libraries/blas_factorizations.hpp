// The batched LU and QR calls. Pivots count from 1, as LAPACK's do.
#pragma once
#include "blas_matrices.hpp"

namespace uncuda_sim::blas {
namespace {

void swap_rows(Dense &m, Index first, Index second) {
    for (Index column = 0; column < m.columns; ++column) {
        const Number kept = m(first, column);
        m.put(first, column, m(second, column)), m.put(second, column, kept);
    }
}

void eliminate(Dense &m, int *pivots) {
    auto size = [](Number value) { return std::abs(value.real()) + std::abs(value.imag()); };
    for (Index step = 0; step < m.rows; ++step) {
        if (pivots) {
            Index best = step;
            for (Index row = step; row < m.rows; ++row)
                if (size(m(row, step)) > size(m(best, step))) best = row;
            swap_rows(m, step, best);
            pivots[step] = best + 1;
        }
        if (m(step, step) == 0.) continue;
        for (Index row = step + 1; row < m.rows; ++row) m.put(row, step, over(m(row, step), m(step, step)));
        for (Index column = step + 1; column < m.rows; ++column)
            for (Index row = step + 1; row < m.rows; ++row)
                m.put(row, column, m(row, column) - times(m(row, step), m(step, column)));
    }
}

void solve_with_factors(const Matrix &factors, const int *pivots, Dense &x) {
    const Matrix lower = factors.half(Shape::triangular, false).unit(true),
                 upper = factors.half(Shape::triangular, true);
    auto permute = [&](Index row) {
        if (pivots[row] < 1 || pivots[row] > x.rows)
            fault("%s: a library call is given the pivot %d, for %lld rows", calling_source_line().c_str(), pivots[row],
                  x.rows);
        swap_rows(x, row, pivots[row] - 1);
    };
    if (factors.transposed) {
        substitute(upper, x), substitute(lower, x);
        for (Index row = x.rows; pivots && row--;) permute(row);
    } else {
        for (Index row = 0; pivots && row < x.rows; ++row) permute(row);
        substitute(lower, x), substitute(upper, x);
    }
}

// The integers of one member of a batch, if the caller gave any.
template <class Integer> Integer *part(Integer *all, Index index, Index length) {
    if (all) check_buffer(all, (index + 1) * length * sizeof(int));
    return all ? all + index * length : nullptr;
}

void report_singular(const Matrix &factors, int *info) {
    if (!info) return;
    *info = 0;
    for (Index index = factors.columns; index--;)
        if (get(factors, index, index) == 0.) *info = index + 1;
}

// Applies the Householder reflection whose vector lies below the diagonal of a column of `qr`.
void reflect(const Dense &qr, Index step, Number tau, Dense &m, Index first_column) {
    for (Index column = first_column; column < m.columns; ++column) {
        Number sum = m(step, column);
        for (Index row = step + 1; row < m.rows; ++row) sum += conj(qr(row, step)) * m(row, column);
        sum *= conj(tau);
        m.put(step, column, m(step, column) - sum);
        for (Index row = step + 1; row < m.rows; ++row) m.put(row, column, m(row, column) - sum * qr(row, step));
    }
}

} // namespace

Outcome factorize(Context *context, Matrix a, int *pivots, int *info) {
    if (Outcome bad = check(context, {a})) return bad;
    return for_batch(context, a.count, [=](Index index) {
        const Matrix factors = member(a, index);
        Dense values(factors);
        eliminate(values, part(pivots, index, a.rows));
        write(factors, values);
        report_singular(factors, part(info, index, 1));
    });
}

Outcome solve_factorized(Context *context, Matrix a, const int *pivots, Matrix b, int *host_info) {
    if (Outcome bad = check(context, {a, b}, {{host_info, real_32I}})) return bad;
    check_host_buffer(host_info), *host_info = 0;
    return for_batch(context, a.count, [=](Index index) {
        Dense x(member(b, index));
        solve_with_factors(member(a, index), part(pivots, index, a.rows), x);
        write(member(b, index), x);
    });
}

Outcome invert(Context *context, Matrix a, bool factorized, const int *pivots, Matrix c, int *info) {
    if (Outcome bad = check(context, {a, c})) return bad;
    return for_batch(context, a.count, [=](Index index) {
        Matrix factors = member(a, index);
        std::vector<int> own_pivots(a.rows);
        if (!factorized) {
            Dense values(factors);
            eliminate(values, own_pivots.data());
            write(factors = member(c, index), values);
        }
        report_singular(factors, part(info, index, 1));
        Dense x(a.rows, a.rows, format_of(a.type).is_complex);
        for (Index row = 0; row < a.rows; ++row) x.put(row, row, 1);
        solve_with_factors(factors, factorized ? part(pivots, index, a.rows) : own_pivots.data(), x);
        write(member(c, index), x);
    });
}

Outcome least_squares(Context *context, Matrix a, Matrix c, int *host_info, int *info) {
    if (Outcome bad = check(context, {a, c}, {{host_info, real_32I}})) return bad;
    if (a.transposed || a.rows < a.columns) return unsupported;
    check_host_buffer(host_info), *host_info = 0;
    return for_batch(context, a.count, [=](Index index) {
        Matrix factors = member(a, index), to = member(c, index);
        Dense qr(factors), x(to);
        for (Index step = 0; step < a.columns; ++step) {
            double rest = 0;
            for (Index row = step + 1; row < a.rows; ++row) rest += norm(qr(row, step));
            const Number head = qr(step, step);
            if (!rest && !head.imag()) continue;
            const double diagonal = -std::copysign(std::sqrt(rest + norm(head)), head.real());
            for (Index row = step + 1; row < a.rows; ++row) qr.put(row, step, qr(row, step) / (head - diagonal));
            qr.put(step, step, diagonal);
            const Number tau = (diagonal - head) / diagonal;
            reflect(qr, step, tau, qr, step + 1), reflect(qr, step, tau, x, 0);
        }
        write(factors, qr);
        report_singular(factors, part(info, index, 1));
        factors.rows = a.columns;
        substitute(factors.half(Shape::triangular, true), x);
        write(to, x);
    });
}

} // namespace uncuda_sim::blas
