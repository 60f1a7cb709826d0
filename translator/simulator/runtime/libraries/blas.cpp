// BLAS's three levels, as reference loops. An operand whose factor is zero is not read.
#include "blas_factorizations.hpp"
#include "blas_matmul.hpp"

namespace uncuda_sim::blas {

Outcome reduce(Context *context, Reduction kind, Matrix x, Scalar result) {
    if (Outcome bad = check(context, {x}, {result})) return bad;
    auto work = [=] {
        member(x);
        long double total = 0; // wide enough for the squares of doubles
        Index place = 0;
        for (Index index = 0; index < x.rows; ++index) {
            const Number value = get(x, index);
            const long double real = value.real(), imaginary = value.imag(),
                              size = std::abs(real) + std::abs(imaginary);
            if (kind == Reduction::absolute_sum) total += size;
            else if (kind == Reduction::norm) total += real * real + imaginary * imaginary;
            else if (!index || (kind == Reduction::largest ? size > total : size < total))
                total = size, place = index + 1;
        }
        return Number(kind == Reduction::absolute_sum ? total : kind == Reduction::norm ? std::sqrt(total) : place);
    };
    return enqueue_result(context->stream, result, context->device_mode, work) ? failed : done;
}

Outcome dot(Context *context, Matrix x, Matrix y, Scalar result) {
    if (Outcome bad = check(context, {x, y}, {result})) return bad;
    auto work = [=] {
        member(x), member(y);
        Number total = 0;
        for (Index index = 0; index < x.rows; ++index) total += times(get(x, index), get(y, index));
        return total;
    };
    return enqueue_result(context->stream, result, context->device_mode, work) ? failed : done;
}

template <class Change> static void change_pairs(const Matrix &x, const Matrix &y, Change change) {
    member(x), member(y);
    for (Index index = 0; index < x.rows; ++index) {
        const auto [first, second] = change(get(x, index), get(y, index));
        set(x, index, 0, first), set(y, index, 0, second);
    }
}

Outcome exchange(Context *context, Matrix x, Matrix y) {
    if (Outcome bad = check(context, {x, y})) return bad;
    return for_batch(context, 1,
                     [=](Index) { change_pairs(x, y, [](Number p, Number q) { return std::pair(q, p); }); });
}

Outcome rotate(Context *context, Matrix x, Matrix y, Scalar cosine, Scalar sine) {
    if (Outcome bad = check(context, {x, y}, {cosine, sine})) return bad;
    return for_batch(context, 1, [=, cosine = factor(context, cosine), sine = factor(context, sine)](Index) {
        change_pairs(x, y, [c = (*cosine).real(), s = *sine](Number p, Number q) {
            return std::pair(c * p + times(s, q), c * q - times(conj(s), p));
        });
    });
}

Outcome rotate_modified(Context *context, Matrix x, Matrix y, Scalar parameters) {
    if (Outcome bad = check(context, {x, y}, {parameters})) return bad;
    std::vector<Factor> given;
    for (size_t index = 0, bytes = format_of(parameters.type).bytes; index < 5; ++index)
        given.push_back(
            factor(context, {static_cast<const char *>(parameters.address) + index * bytes, parameters.type}));
    return for_batch(context, 1, [=](Index) {
        const double flag = (*given[0]).real();
        if (flag == -2) return;
        const double h11 = flag == 0 ? 1 : (*given[1]).real(), h21 = flag == 1 ? -1 : (*given[2]).real();
        const double h12 = flag == 1 ? 1 : (*given[3]).real(), h22 = flag == 0 ? 1 : (*given[4]).real();
        change_pairs(x, y, [&](Number p, Number q) { return std::pair(h11 * p + h12 * q, h21 * p + h22 * q); });
    });
}

Outcome make_rotation(Context *context, Scalar a, Scalar b, Scalar cosine, Scalar sine) {
    if (Outcome bad = check(context, {}, {a, b, cosine, sine})) return bad;
    auto work = [=, device_mode = context->device_mode](Index) {
        for (Scalar each : {a, b, cosine, sine})
            device_mode ? check_buffer(each.address, format_of(each.type).bytes) : check_host_buffer(each.address);
        const Number x = load(a.address, a.type), y = load(b.address, b.type);
        const double length = std::hypot(abs(x), abs(y));
        Number r, c, s;
        if (format_of(a.type).is_complex) {
            r = x == 0. ? y : x / abs(x) * length, c = x == 0. ? 0 : abs(x) / length;
            s = x == 0. ? 1 : x / abs(x) * conj(y) / length;
        } else {
            r = std::copysign(length, (abs(x) > abs(y) ? x : y).real());
            c = length ? over(x, r) : 1, s = length ? over(y, r) : 0;
            store(b.address, b.type, 0, !length ? 0 : abs(x) > abs(y) ? s : c != 0. ? over(1, c) : 1);
        }
        store(a.address, a.type, 0, r), store(cosine.address, cosine.type, 0, c), store(sine.address, sine.type, 0, s);
    };
    if (context->device_mode) return for_batch(context, 1, work);
    return work(0), done;
}

Outcome add(Context *context, Scalar alpha, Matrix a, Scalar beta, Matrix b, Matrix c) {
    if (Outcome bad = check(context, {a, b, c}, {alpha, beta})) return bad;
    for (const Matrix &term : {a, b})
        if (c.base && term.base == c.base && (term.transposed || term.column_step != c.column_step)) return bad_value;
    return for_batch(context, c.count, [=, alpha = factor(context, alpha), beta = factor(context, beta)](Index index) {
        const Number p = *alpha, q = *beta;
        const Matrix x = p != 0. ? member(a, index) : a, y = q != 0. ? member(b, index) : b, to = member(c, index);
        for_elements(to, [&](Index row, Index column) {
            const Number first = p != 0. ? times(p, get(x, row, column)) : 0;
            set(to, row, column, q != 0. ? first + times(q, get(y, row, column)) : first);
        });
    });
}

Outcome multiply(Context *context, Scalar alpha, Matrix a, Matrix b, Scalar beta, Matrix c, bool mirrored) {
    if (Outcome bad = check(context, {a, b, c}, {alpha, beta})) return bad;
    if (!c.rows || !c.columns) return done;
    return for_batch(context, c.count, [=, alpha = factor(context, alpha), beta = factor(context, beta)](Index index) {
        const Number p = *alpha, q = *beta;
        const Matrix to = member(c, index);
        const Dense sum =
            p != 0. ? product(Dense(member(a, index)), Dense(member(b, index))) : Dense(c.height(), c.width(), false);
        for_elements(to, [&](Index row, Index column) {
            Number value = times(p, sum(row, column));
            if (mirrored) {
                const Number image = times(p, sum(column, row));
                value += c.shape == Shape::hermitian ? conj(image) : image;
            }
            set(to, row, column, q != 0. ? value + times(q, get(to, row, column)) : value);
        });
    });
}

Outcome multiply_vector(Context *context, Scalar alpha, Matrix a, Matrix x, Scalar beta, Matrix y) {
    if (Outcome bad = check(context, {a, x, y}, {alpha, beta})) return bad;
    return x.rows ? multiply(context, alpha, a, x, beta, y) : done;
}

Outcome scale_rows(Context *context, Matrix x, Matrix a, Matrix c) {
    if (Outcome bad = check(context, {x, a, c})) return bad;
    return for_batch(context, 1, [=](Index) {
        member(x), member(a), member(c);
        for_elements(c, [&](Index row, Index column) { set(c, row, column, times(get(x, row), get(a, row, column))); });
    });
}

Outcome solve(Context *context, Scalar alpha, Matrix a, Matrix b) {
    if (Outcome bad = check(context, {a, b}, {alpha})) return bad;
    return for_batch(context, b.count, [=, alpha = factor(context, alpha)](Index index) {
        const Number p = *alpha;
        const Matrix to = member(b, index);
        Dense x(to);
        if (p != 0.) substitute(member(a, index), x);
        for_elements(to,
                     [&](Index row, Index column) { set(to, row, column, p != 0. ? times(p, x(row, column)) : 0); });
    });
}

} // namespace uncuda_sim::blas
