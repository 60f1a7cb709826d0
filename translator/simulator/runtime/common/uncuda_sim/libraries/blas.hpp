// What cuBLAS and hipBLAS ask of the reference loops. A call is a description of its operands and one operation.
#pragma once
#include "../data_types.hpp"
#include "../host.hpp"

namespace uncuda_sim::blas {

using Index = long long;
enum Outcome { done, no_handle, bad_value, unsupported, failed };

struct Context {
    Stream *stream;
    bool device_mode;
    int math_mode, atomics_mode;
};

enum class Shape { general, symmetric, hermitian, triangular };
enum class Storage { full, banded, packed };

// A matrix as a call sees it, or a batch of them. A vector is a matrix of one column.
struct Matrix {
    const void *base;
    int type;
    Index rows, columns; // as stored
    Index row_step, column_step;
    bool valid;
    Index first = 0;                             // of a vector that runs backwards
    Index below = Index(1) << 60, above = below; // the diagonals that are stored
    Shape shape = Shape::general;
    Storage storage = Storage::full;
    bool unit_diagonal = false, transposed = false, conjugated = false;
    Index count = 1, stride = 0;
    bool indirect = false; // `base` is an array of pointers

    Index height() const { return transposed ? columns : rows; }
    Index width() const { return transposed ? rows : columns; }
#define UNCUDA_VIEW(signature, ...) \
    Matrix signature const {        \
        Matrix view = *this;        \
        return __VA_ARGS__, view;   \
    }
    UNCUDA_VIEW(transpose(bool apply = true), view.transposed ^= apply)
    UNCUDA_VIEW(conjugate(bool apply = true), view.conjugated ^= apply)
    UNCUDA_VIEW(require(bool condition), view.valid &= condition)
    UNCUDA_VIEW(strided(Index step, Index members), view.stride = step, view.count = members)
    UNCUDA_VIEW(pointers(Index members), view.indirect = true, view.count = members)
    UNCUDA_VIEW(half(Shape whole, bool upper), view.shape = whole, (upper ? view.below : view.above) = 0)
    UNCUDA_VIEW(unit(bool apply), view.unit_diagonal = apply)
    UNCUDA_VIEW(band(Index lower, Index upper), view.storage = Storage::banded, view.below = below ? lower : 0,
                view.above = above ? upper : 0,
                view.valid = rows >= 0 && columns >= 0 && lower >= 0 && upper >= 0 &&
                             column_step > view.below + view.above)
    UNCUDA_VIEW(pack(), view.storage = Storage::packed)
#undef UNCUDA_VIEW
};

inline Matrix matrix(Scalar data, Index rows, Index columns, Index leading) {
    return {data.address,
            data.type,
            rows,
            columns,
            1,
            leading,
            rows >= 0 && columns >= 0 && leading >= rows && leading > 0};
}
// Level 1 takes any length and step; level 2 wants what `vector` checks.
inline Matrix any_vector(Scalar data, Index length, Index step) {
    return {data.address, data.type, length > 0 ? length : 0, 1, step, 0, true, step < 0 ? (1 - length) * step : 0};
}
inline Matrix vector(Scalar data, Index length, Index step) {
    return any_vector(data, length, step).require(length >= 0 && step);
}
inline Matrix forward_vector(Scalar data, Index length, Index step) {
    return any_vector(data, step > 0 ? length : 0, step);
}

// Factors that are no argument of the call.
constexpr Scalar zero{nullptr, -1}, one{nullptr, -2};

enum class Reduction { absolute_sum, norm, largest, smallest };
Outcome reduce(Context *, Reduction, Matrix x, Scalar result);
Outcome dot(Context *, Matrix x, Matrix y, Scalar result);
Outcome exchange(Context *, Matrix x, Matrix y);
Outcome rotate(Context *, Matrix x, Matrix y, Scalar cosine, Scalar sine);
Outcome rotate_modified(Context *, Matrix x, Matrix y, Scalar parameters);
Outcome make_rotation(Context *, Scalar a, Scalar b, Scalar cosine, Scalar sine);

// c = alpha a + beta b
Outcome add(Context *, Scalar alpha, Matrix a, Scalar beta, Matrix b, Matrix c);
// c = alpha a b + beta c, where `mirrored` adds the transpose of the product, or its adjoint if c is Hermitian
Outcome multiply(Context *, Scalar alpha, Matrix a, Matrix b, Scalar beta, Matrix c, bool mirrored = false);
// The same for one vector, which BLAS leaves alone if the matrix is empty
Outcome multiply_vector(Context *, Scalar alpha, Matrix a, Matrix x, Scalar beta, Matrix y);
// c = diag(x) a
Outcome scale_rows(Context *, Matrix x, Matrix a, Matrix c);
// b = alpha inverse(a) b, for a triangular a
Outcome solve(Context *, Scalar alpha, Matrix a, Matrix b);

Outcome factorize(Context *, Matrix a, int *pivots, int *info);
Outcome solve_factorized(Context *, Matrix a, const int *pivots, Matrix b, int *host_info);
Outcome invert(Context *, Matrix a, bool factorized, const int *pivots, Matrix c, int *info);
Outcome least_squares(Context *, Matrix a, Matrix c, int *host_info, int *info);

// cuBLASLt's matmul: d = epilogue(alpha a b + beta c).
enum Epilogue : unsigned {
    relu = 2,
    bias = 4,
    backward_relu = 8,
    bias_gradient = 16,
    gelu = 32,
    backward_gelu = 64,
    auxiliary = 128,
    gradient_of_a = 256,
    gradient_of_b = 512
};
struct Matmul {
    Matrix a, b, c, d, bias, auxiliary;
    Scalar alpha, beta;
    int pointer_mode;
    unsigned epilogue;
    const float *a_scale, *b_scale, *c_scale, *d_scale;
    float *largest;
};
Outcome matmul(Stream *, const Matmul &);

} // namespace uncuda_sim::blas
