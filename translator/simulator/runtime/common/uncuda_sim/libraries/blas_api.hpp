// cuBLAS and hipBLAS: handles, modes and operands. The front's header has defined the enumerations.
#pragma once
#include <stdint.h>

#include "blas.hpp"

#define UNCUDA_BLAS(name) UNCUDA_LIBRARY(blas##name)
#define UNCUDA_BLAS_CONSTANT(name) UNCUDA_CONSTANT(BLAS_##name)

namespace uncuda_sim::blas {

using Handle = UNCUDA_BLAS(Handle_t);
using Result = UNCUDA_BLAS(Status_t);
using Operation = UNCUDA_BLAS(Operation_t);
using Fill = UNCUDA_BLAS(FillMode_t);
using Diagonal = UNCUDA_BLAS(DiagType_t);
using Side = UNCUDA_BLAS(SideMode_t);
using Compute = UNCUDA_BLAS(ComputeType_t);
using Algorithm = UNCUDA_BLAS(GemmAlgo_t);
using Type = UNCUDA_API(DataType);

inline Result result_of(int outcome) {
    constexpr Result results[] = {UNCUDA_BLAS_CONSTANT(STATUS_SUCCESS), UNCUDA_BLAS_CONSTANT(STATUS_NOT_INITIALIZED),
                                  UNCUDA_BLAS_CONSTANT(STATUS_INVALID_VALUE),
                                  UNCUDA_BLAS_CONSTANT(STATUS_NOT_SUPPORTED),
                                  UNCUDA_BLAS_CONSTANT(STATUS_EXECUTION_FAILED)};
    return results[outcome];
}
inline Context *context_of(Handle handle) { return reinterpret_cast<Context *>(handle); }

#define UNCUDA_ROW(Element, type)                                     \
    inline Scalar typed(const Element *data) { return {data, type}; } \
    inline Scalar typed(const Element *const *data) { return {data, type}; }
UNCUDA_ROW(float, real_32F)
UNCUDA_ROW(double, real_64F)
UNCUDA_ROW(float2, complex_32F)
UNCUDA_ROW(double2, complex_64F)
UNCUDA_ROW(Half, real_16F)
UNCUDA_ROW(int, real_32I)
UNCUDA_ROW(int64_t, real_64I)
#undef UNCUDA_ROW

inline bool is_plain(Operation op) { return op == UNCUDA_BLAS_CONSTANT(OP_N); }
inline bool is_left(Side side) { return side == UNCUDA_BLAS_CONSTANT(SIDE_LEFT); }
inline Matrix applied(Operation op, Matrix stored) {
    const bool adjoint = op == UNCUDA_BLAS_CONSTANT(OP_C);
    return stored.transpose(!is_plain(op))
        .conjugate(adjoint)
        .require(is_plain(op) || adjoint || op == UNCUDA_BLAS_CONSTANT(OP_T));
}
// The matrix that has these dimensions once `op` has been applied to it.
inline Matrix operand(Operation op, Scalar data, Index rows, Index columns, Index leading) {
    return applied(op, is_plain(op) ? matrix(data, rows, columns, leading) : matrix(data, columns, rows, leading));
}
inline Matrix adjoint(Matrix m, bool conjugated = true) { return m.transpose().conjugate(conjugated); }
inline Matrix square(Shape shape, Fill fill, Scalar data, Index order, Index leading) {
    const bool upper = fill == UNCUDA_BLAS_CONSTANT(FILL_MODE_UPPER);
    return matrix(data, order, order, leading)
        .half(shape, upper)
        .require(upper || fill == UNCUDA_BLAS_CONSTANT(FILL_MODE_LOWER));
}
inline Matrix packed(Shape shape, Fill fill, Scalar data, Index order) {
    return square(shape, fill, data, order, order + 1).pack();
}
inline Matrix triangle(Operation op, Diagonal diagonal, Matrix stored) {
    const bool unit = diagonal == UNCUDA_BLAS_CONSTANT(DIAG_UNIT);
    return applied(op, stored).unit(unit).require(unit || diagonal == UNCUDA_BLAS_CONSTANT(DIAG_NON_UNIT));
}
// A product from the right is the product from the left of the transposes.
inline Matrix from(Side side, Matrix m) {
    return m.transpose(!is_left(side)).require(is_left(side) || side == UNCUDA_BLAS_CONSTANT(SIDE_RIGHT));
}

// The type of alpha and beta in a product of these types, or -1 if the library has no such product.
inline int scale_type(Compute compute, int a, int b, int c) {
    if (a != b) return -1;
    switch (compute) {
#if !UNCUDA_AMD
    case CUBLAS_COMPUTE_16F_PEDANTIC: return scale_type(CUBLAS_COMPUTE_16F, a, b, c);
    case CUBLAS_COMPUTE_32I_PEDANTIC: return scale_type(CUBLAS_COMPUTE_32I, a, b, c);
    case CUBLAS_COMPUTE_64F_PEDANTIC: return scale_type(CUBLAS_COMPUTE_64F, a, b, c);
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return scale_type(CUBLAS_COMPUTE_32F, a, b, c);
#endif
    case UNCUDA_BLAS_CONSTANT(COMPUTE_16F): return a == real_16F && c == a ? a : -1;
    case UNCUDA_BLAS_CONSTANT(COMPUTE_32I): return a == real_8I && c == real_32I ? c : -1;
    case UNCUDA_BLAS_CONSTANT(COMPUTE_64F): return (a == real_64F || a == complex_64F) && c == a ? a : -1;
    case UNCUDA_BLAS_CONSTANT(COMPUTE_32F):
        if (c == complex_32F) return a == c || (a == complex_8I && !UNCUDA_AMD) ? c : -1;
        if (a == real_16F || a == real_16BF) return c == a || c == real_32F ? real_32F : -1;
        return c == real_32F && (a == c || (a == real_8I && !UNCUDA_AMD)) ? c : -1;
    default: return -1;
    }
}

inline Outcome multiply_as(Compute compute, Context *context, const void *alpha, Matrix a, Matrix b, const void *beta,
                           Matrix c) {
    const int type = scale_type(compute, a.type, b.type, c.type);
    return type < 0 ? unsupported : multiply(context, {alpha, type}, a, b, {beta, type}, c);
}

#if !UNCUDA_AMD // CUDA 10 gave the compute type as a data type.
inline Outcome multiply_as(Type type, Context *context, const void *alpha, Matrix a, Matrix b, const void *beta,
                           Matrix c) {
    const Compute compute = type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
                            : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                            : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                            : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
                                                                       : Compute();
    return multiply_as(compute, context, alpha, a, b, beta, c);
}
#endif

// Copies columns that lie `to_step` and `from_step` elements apart. The elements of a vector count as columns.
inline Outcome transfer(Index rows, Index columns, Index bytes, const void *from, Index from_step, void *to,
                        Index to_step, int kind, Ordering ordering) {
    if (rows < 0 || columns < 0 || bytes <= 0 || from_step <= 0 || to_step <= 0) return bad_value;
    const Box box{size_t(rows * bytes), size_t(columns), 1};
    return copy({to, size_t(to_step * bytes)}, {from, size_t(from_step * bytes)}, box, kind, ordering) ? bad_value
                                                                                                       : done;
}

template <class Field, class Value> Outcome set_mode(Context *context, Field Context::*field, Value value) {
    return context ? (context->*field = value, done) : no_handle;
}
template <class Field, class Value> Outcome get_mode(Context *context, Field Context::*field, Value *value) {
    return !context ? no_handle : value ? (*value = Value(context->*field), done) : bad_value;
}

} // namespace uncuda_sim::blas

// Defines a call, whose types and body are looked up in uncuda_sim::blas, and makes its name global.
#define UNCUDA_BLAS_FUNCTION(name, parameters, ...)                  \
    namespace uncuda_sim::blas {                                     \
    inline Result name parameters { return result_of(__VA_ARGS__); } \
    }                                                                \
    using uncuda_sim::blas::name;
#define UNCUDA_WITH_HANDLE(...) (Handle handle, ##__VA_ARGS__)
#define UNCUDA_CONTEXT context_of(handle)
#define UNCUDA_LIST(...) __VA_ARGS__
#define UNCUDA_CALL(name, parameters, ...) \
    UNCUDA_BLAS_FUNCTION(UNCUDA_BLAS_NAME(name), UNCUDA_WITH_HANDLE parameters, __VA_ARGS__)

#define UNCUDA_INT int
#define UNCUDA_BLAS_NAME(name) UNCUDA_BLAS(name)
#include "blas_calls.inc"
#include "blas_helpers.inc"
#if !UNCUDA_AMD
#undef UNCUDA_BLAS_NAME
#define UNCUDA_BLAS_NAME(name) UNCUDA_BLAS(name##_v2)
#include "blas_calls.inc"
#include "blas_helpers.inc"
#endif
#undef UNCUDA_INT
#undef UNCUDA_BLAS_NAME
#define UNCUDA_INT int64_t
#define UNCUDA_BLAS_NAME(name) UNCUDA_BLAS(name##_64)
#include "blas_calls.inc"
#undef UNCUDA_BLAS_NAME
#define UNCUDA_BLAS_NAME(name) UNCUDA_BLAS(name)
