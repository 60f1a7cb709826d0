// BLAS's three levels, each call as the operation that it is. Included once for each spelling of the names.
#define UNCUDA_ANY(x) any_vector(typed(x), n, inc##x)
#define UNCUDA_FORWARD(x) forward_vector(typed(x), n, inc##x)
#define UNCUDA_VECTOR(x, length) vector(typed(x), length, inc##x)
#define UNCUDA_MATRIX(a, rows, columns) matrix(typed(a), rows, columns, ld##a)
#define UNCUDA_OPERAND(op, a, rows, columns) operand(op, typed(a), rows, columns, ld##a)
#define UNCUDA_SQUARE(shape, a, order) square(Shape::shape, fill, typed(a), order, ld##a)
#define UNCUDA_PACKED(shape, a) packed(Shape::shape, fill, typed(a), n)
#define UNCUDA_SIDED(a) from(side, triangle(op, diagonal, UNCUDA_SQUARE(triangular, a, is_left(side) ? m : n)))

#define UNCUDA_SCAL(name, Value, Factor)                                              \
    UNCUDA_CALL(name, (UNCUDA_INT n, const Factor *alpha, Value *x, UNCUDA_INT incx), \
                add(UNCUDA_CONTEXT, typed(alpha), UNCUDA_FORWARD(x), zero, UNCUDA_FORWARD(x), UNCUDA_FORWARD(x)))
#define UNCUDA_ROT(name, Value, Real, Sine)                                                                           \
    UNCUDA_CALL(                                                                                                      \
        name,                                                                                                         \
        (UNCUDA_INT n, Value * x, UNCUDA_INT incx, Value * y, UNCUDA_INT incy, const Real *cosine, const Sine *sine), \
        rotate(UNCUDA_CONTEXT, UNCUDA_ANY(x), UNCUDA_ANY(y), typed(cosine), typed(sine)))
#define UNCUDA_REDUCTION(name, kind, Value, Answer)                                    \
    UNCUDA_CALL(name, (UNCUDA_INT n, const Value *x, UNCUDA_INT incx, Answer *result), \
                reduce(UNCUDA_CONTEXT, Reduction::kind, UNCUDA_FORWARD(x), typed(result)))

// The calls that have a plain and a conjugating form.
#define UNCUDA_VECTOR_PRODUCTS(letter, suffix, Value, conjugated)                                                     \
    UNCUDA_CALL(letter##dot##suffix,                                                                                  \
                (UNCUDA_INT n, const Value *x, UNCUDA_INT incx, const Value *y, UNCUDA_INT incy, Value *result),      \
                dot(UNCUDA_CONTEXT, UNCUDA_ANY(x).conjugate(conjugated), UNCUDA_ANY(y), typed(result)))               \
    UNCUDA_CALL(letter##ger##suffix,                                                                                  \
                (UNCUDA_INT m, UNCUDA_INT n, const Value *alpha, const Value *x, UNCUDA_INT incx, const Value *y,     \
                 UNCUDA_INT incy, Value *a, UNCUDA_INT lda),                                                          \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_VECTOR(x, m), adjoint(UNCUDA_VECTOR(y, n), conjugated), \
                         one, UNCUDA_MATRIX(a, m, n)))

// `stored` is the matrix that the parameters at the end describe.
#define UNCUDA_SYMMETRIC_MV(name, Value, stored, sizes, ...)                                             \
    UNCUDA_CALL(                                                                                         \
        name,                                                                                            \
        (Fill fill, UNCUDA_LIST sizes, const Value *alpha, __VA_ARGS__, const Value *x, UNCUDA_INT incx, \
         const Value *beta, Value *y, UNCUDA_INT incy),                                                  \
        multiply_vector(UNCUDA_CONTEXT, typed(alpha), stored, UNCUDA_VECTOR(x, n), typed(beta), UNCUDA_VECTOR(y, n)))
#define UNCUDA_RANK_UPDATES(name, Value, Factor, conjugated, stored, ...)                                             \
    UNCUDA_CALL(name, (Fill fill, UNCUDA_INT n, const Factor *alpha, const Value *x, UNCUDA_INT incx, __VA_ARGS__),   \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_VECTOR(x, n), adjoint(UNCUDA_VECTOR(x, n), conjugated), \
                         one, stored))                                                                                \
    UNCUDA_CALL(name##2,                                                                                              \
                (Fill fill, UNCUDA_INT n, const Value *alpha, const Value *x, UNCUDA_INT incx, const Value *y,        \
                 UNCUDA_INT incy, __VA_ARGS__),                                                                       \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_VECTOR(x, n), adjoint(UNCUDA_VECTOR(y, n), conjugated), \
                         one, stored, true))
#define UNCUDA_TRIANGULAR(prefix, Value, stored, ...)                                                                  \
    UNCUDA_CALL(                                                                                                       \
        prefix##mv,                                                                                                    \
        (Fill fill, Operation op, Diagonal diagonal, UNCUDA_INT n, __VA_ARGS__, Value * x, UNCUDA_INT incx),           \
        multiply(UNCUDA_CONTEXT, one, triangle(op, diagonal, stored), UNCUDA_VECTOR(x, n), zero, UNCUDA_VECTOR(x, n))) \
    UNCUDA_CALL(prefix##sv,                                                                                            \
                (Fill fill, Operation op, Diagonal diagonal, UNCUDA_INT n, __VA_ARGS__, Value * x, UNCUDA_INT incx),   \
                solve(UNCUDA_CONTEXT, one, triangle(op, diagonal, stored), UNCUDA_VECTOR(x, n)))
#define UNCUDA_RANK_K(name, Value, Factor, shape, conjugated, mirrored)                                             \
    UNCUDA_CALL(name,                                                                                               \
                (Fill fill, Operation op, UNCUDA_INT n, UNCUDA_INT k, const Value *alpha, const Value *a,           \
                 UNCUDA_INT lda, const Value *b, UNCUDA_INT ldb, const Factor *beta, Value *c, UNCUDA_INT ldc),     \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_OPERAND(op, a, n, k),                                 \
                         adjoint(UNCUDA_OPERAND(op, b, n, k), conjugated), typed(beta), UNCUDA_SQUARE(shape, c, n), \
                         mirrored))

// For symmetric and for Hermitian matrices, stored in full.
#define UNCUDA_MIRRORED(prefix, Value, Factor, shape, conjugated)                                                      \
    UNCUDA_SYMMETRIC_MV(prefix##mv, Value, UNCUDA_SQUARE(shape, a, n), (UNCUDA_INT n), const Value *a, UNCUDA_INT lda) \
    UNCUDA_RANK_UPDATES(prefix##r, Value, Factor, conjugated, UNCUDA_SQUARE(shape, a, n), Value *a, UNCUDA_INT lda)    \
    UNCUDA_CALL(prefix##mm,                                                                                            \
                (Side side, Fill fill, UNCUDA_INT m, UNCUDA_INT n, const Value *alpha, const Value *a, UNCUDA_INT lda, \
                 const Value *b, UNCUDA_INT ldb, const Value *beta, Value *c, UNCUDA_INT ldc),                         \
                multiply(UNCUDA_CONTEXT, typed(alpha), from(side, UNCUDA_SQUARE(shape, a, is_left(side) ? m : n)),     \
                         from(side, UNCUDA_MATRIX(b, m, n)), typed(beta), from(side, UNCUDA_MATRIX(c, m, n))))         \
    UNCUDA_CALL(prefix##rk,                                                                                            \
                (Fill fill, Operation op, UNCUDA_INT n, UNCUDA_INT k, const Factor *alpha, const Value *a,             \
                 UNCUDA_INT lda, const Factor *beta, Value *c, UNCUDA_INT ldc),                                        \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_OPERAND(op, a, n, k),                                    \
                         adjoint(UNCUDA_OPERAND(op, a, n, k), conjugated), typed(beta), UNCUDA_SQUARE(shape, c, n)))   \
    UNCUDA_RANK_K(prefix##r2k, Value, Factor, shape, conjugated, true)                                                 \
    UNCUDA_RANK_K(prefix##rkx, Value, Factor, shape, conjugated, false)
// The same, stored as a band or packed.
#define UNCUDA_COMPACT(prefix, Value, Factor, shape, conjugated)                                                 \
    UNCUDA_SYMMETRIC_MV(prefix##bmv, Value, UNCUDA_SQUARE(shape, a, n).band(k, k), (UNCUDA_INT n, UNCUDA_INT k), \
                        const Value *a, UNCUDA_INT lda)                                                          \
    UNCUDA_SYMMETRIC_MV(prefix##pmv, Value, UNCUDA_PACKED(shape, a), (UNCUDA_INT n), const Value *a)             \
    UNCUDA_RANK_UPDATES(prefix##pr, Value, Factor, conjugated, UNCUDA_PACKED(shape, a), Value *a)

// The three forms of a call differ in what an operand is (a pointer, or an array of them), what follows it, and its
// view.
#define UNCUDA_SINGLE_POINTER *
#define UNCUDA_SINGLE_STRIDE(a)
#define UNCUDA_SINGLE_COUNT
#define UNCUDA_SINGLE_VIEW(a)
#define UNCUDA_BATCHED_POINTER *const *
#define UNCUDA_BATCHED_STRIDE(a)
#define UNCUDA_BATCHED_COUNT , UNCUDA_INT count
#define UNCUDA_BATCHED_VIEW(a) .pointers(count)
#define UNCUDA_STRIDED_POINTER *
#define UNCUDA_STRIDED_STRIDE(a) , long long stride##a
#define UNCUDA_STRIDED_COUNT , UNCUDA_INT count
#define UNCUDA_STRIDED_VIEW(a) .strided(stride##a, count)
#define UNCUDA_FORMS(ROW, name, ...)                \
    ROW(name, UNCUDA_SINGLE, __VA_ARGS__)           \
    ROW(name##Batched, UNCUDA_BATCHED, __VA_ARGS__) \
    ROW(name##StridedBatched, UNCUDA_STRIDED, __VA_ARGS__)

#define UNCUDA_GEMV(name, form, Value)                                                                            \
    UNCUDA_CALL(name,                                                                                             \
                (Operation op, UNCUDA_INT m, UNCUDA_INT n, const Value *alpha, const Value form##_POINTER a,      \
                 UNCUDA_INT lda form##_STRIDE(a), const Value form##_POINTER x, UNCUDA_INT incx form##_STRIDE(x), \
                 const Value *beta, Value form##_POINTER y, UNCUDA_INT incy form##_STRIDE(y) form##_COUNT),       \
                multiply_vector(UNCUDA_CONTEXT, typed(alpha), applied(op, UNCUDA_MATRIX(a, m, n)) form##_VIEW(a), \
                                UNCUDA_VECTOR(x, is_plain(op) ? n : m) form##_VIEW(x), typed(beta),               \
                                UNCUDA_VECTOR(y, is_plain(op) ? m : n) form##_VIEW(y)))
#define UNCUDA_GEMM(name, form, Value)                                                                        \
    UNCUDA_CALL(name,                                                                                         \
                (Operation opa, Operation opb, UNCUDA_INT m, UNCUDA_INT n, UNCUDA_INT k, const Value *alpha,  \
                 const Value form##_POINTER a, UNCUDA_INT lda form##_STRIDE(a), const Value form##_POINTER b, \
                 UNCUDA_INT ldb form##_STRIDE(b), const Value *beta, Value form##_POINTER c,                  \
                 UNCUDA_INT ldc form##_STRIDE(c) form##_COUNT),                                               \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_OPERAND(opa, a, m, k) form##_VIEW(a),           \
                         UNCUDA_OPERAND(opb, b, k, n) form##_VIEW(b), typed(beta),                            \
                         UNCUDA_MATRIX(c, m, n) form##_VIEW(c)))
#define UNCUDA_TRSM(name, form, Value)                                                                     \
    UNCUDA_CALL(name,                                                                                      \
                (Side side, Fill fill, Operation op, Diagonal diagonal, UNCUDA_INT m, UNCUDA_INT n,        \
                 const Value *alpha, const Value form##_POINTER a, UNCUDA_INT lda, Value form##_POINTER b, \
                 UNCUDA_INT ldb form##_COUNT),                                                             \
                solve(UNCUDA_CONTEXT, typed(alpha), UNCUDA_SIDED(a) form##_VIEW(a),                        \
                      from(side, UNCUDA_MATRIX(b, m, n)) form##_VIEW(b)))
#define UNCUDA_EVERY_TYPE(letter, small, norm_prefix, Value, Real)                                                    \
    UNCUDA_REDUCTION(I##small##amax, largest, Value, UNCUDA_INT)                                                      \
    UNCUDA_REDUCTION(I##small##amin, smallest, Value, UNCUDA_INT)                                                     \
    UNCUDA_REDUCTION(norm_prefix##asum, absolute_sum, Value, Real)                                                    \
    UNCUDA_REDUCTION(norm_prefix##nrm2, norm, Value, Real)                                                            \
    UNCUDA_SCAL(letter##scal, Value, Value)                                                                           \
    UNCUDA_ROT(letter##rot, Value, Real, Value)                                                                       \
    UNCUDA_CALL(letter##rotg, (Value * a, Value * b, Real * cosine, Value * sine),                                    \
                make_rotation(UNCUDA_CONTEXT, typed(a), typed(b), typed(cosine), typed(sine)))                        \
    UNCUDA_CALL(letter##axpy,                                                                                         \
                (UNCUDA_INT n, const Value *alpha, const Value *x, UNCUDA_INT incx, Value *y, UNCUDA_INT incy),       \
                add(UNCUDA_CONTEXT, one, UNCUDA_ANY(y), typed(alpha), UNCUDA_ANY(x), UNCUDA_ANY(y)))                  \
    UNCUDA_CALL(letter##copy, (UNCUDA_INT n, const Value *x, UNCUDA_INT incx, Value *y, UNCUDA_INT incy),             \
                add(UNCUDA_CONTEXT, one, UNCUDA_ANY(x), zero, UNCUDA_ANY(y), UNCUDA_ANY(y)))                          \
    UNCUDA_CALL(letter##swap, (UNCUDA_INT n, Value * x, UNCUDA_INT incx, Value * y, UNCUDA_INT incy),                 \
                exchange(UNCUDA_CONTEXT, UNCUDA_ANY(x), UNCUDA_ANY(y)))                                               \
    UNCUDA_FORMS(UNCUDA_GEMV, letter##gemv, Value)                                                                    \
    UNCUDA_CALL(letter##gbmv,                                                                                         \
                (Operation op, UNCUDA_INT m, UNCUDA_INT n, UNCUDA_INT below, UNCUDA_INT above, const Value *alpha,    \
                 const Value *a, UNCUDA_INT lda, const Value *x, UNCUDA_INT incx, const Value *beta, Value *y,        \
                 UNCUDA_INT incy),                                                                                    \
                multiply_vector(UNCUDA_CONTEXT, typed(alpha), applied(op, UNCUDA_MATRIX(a, m, n).band(below, above)), \
                                UNCUDA_VECTOR(x, is_plain(op) ? n : m), typed(beta),                                  \
                                UNCUDA_VECTOR(y, is_plain(op) ? m : n)))                                              \
    UNCUDA_TRIANGULAR(letter##tr, Value, UNCUDA_SQUARE(triangular, a, n), const Value *a, UNCUDA_INT lda)             \
    UNCUDA_TRIANGULAR(letter##tb, Value, UNCUDA_SQUARE(triangular, a, n).band(k, k), UNCUDA_INT k, const Value *a,    \
                      UNCUDA_INT lda)                                                                                 \
    UNCUDA_TRIANGULAR(letter##tp, Value, UNCUDA_PACKED(triangular, a), const Value *a)                                \
    UNCUDA_MIRRORED(letter##sy, Value, Value, symmetric, false)                                                       \
    UNCUDA_FORMS(UNCUDA_GEMM, letter##gemm, Value)                                                                    \
    UNCUDA_TRSM(letter##trsm, UNCUDA_SINGLE, Value)                                                                   \
    UNCUDA_TRSM(letter##trsmBatched, UNCUDA_BATCHED, Value)                                                           \
    UNCUDA_CALL(letter##trmm,                                                                                         \
                (Side side, Fill fill, Operation op, Diagonal diagonal, UNCUDA_INT m, UNCUDA_INT n,                   \
                 const Value *alpha, const Value *a, UNCUDA_INT lda, const Value *b, UNCUDA_INT ldb, Value *c,        \
                 UNCUDA_INT ldc),                                                                                     \
                multiply(UNCUDA_CONTEXT, typed(alpha), UNCUDA_SIDED(a), from(side, UNCUDA_MATRIX(b, m, n)), zero,     \
                         from(side, UNCUDA_MATRIX(c, m, n))))                                                         \
    UNCUDA_CALL(letter##geam,                                                                                         \
                (Operation opa, Operation opb, UNCUDA_INT m, UNCUDA_INT n, const Value *alpha, const Value *a,        \
                 UNCUDA_INT lda, const Value *beta, const Value *b, UNCUDA_INT ldb, Value *c, UNCUDA_INT ldc),        \
                add(UNCUDA_CONTEXT, typed(alpha), UNCUDA_OPERAND(opa, a, m, n), typed(beta),                          \
                    UNCUDA_OPERAND(opb, b, m, n), UNCUDA_MATRIX(c, m, n)))                                            \
    UNCUDA_CALL(letter##dgmm,                                                                                         \
                (Side side, UNCUDA_INT m, UNCUDA_INT n, const Value *a, UNCUDA_INT lda, const Value *x,               \
                 UNCUDA_INT incx, Value *c, UNCUDA_INT ldc),                                                          \
                scale_rows(UNCUDA_CONTEXT, any_vector(typed(x), is_left(side) ? m : n, incx),                         \
                           from(side, UNCUDA_MATRIX(a, m, n)), from(side, UNCUDA_MATRIX(c, m, n))))

#define UNCUDA_REAL_TYPE(letter, small, Value)                                                                 \
    UNCUDA_EVERY_TYPE(letter, small, letter, Value, Value)                                                     \
    UNCUDA_VECTOR_PRODUCTS(letter, , Value, false)                                                             \
    UNCUDA_COMPACT(letter##s, Value, Value, symmetric, false)                                                  \
    UNCUDA_CALL(letter##rotm,                                                                                  \
                (UNCUDA_INT n, Value * x, UNCUDA_INT incx, Value * y, UNCUDA_INT incy, const Value *rotation), \
                rotate_modified(UNCUDA_CONTEXT, UNCUDA_ANY(x), UNCUDA_ANY(y), typed(rotation)))
#define UNCUDA_COMPLEX_CALLS(letter, small, norm_prefix, real_letter, Value, Real) \
    UNCUDA_EVERY_TYPE(letter, small, norm_prefix, Value, Real)                     \
    UNCUDA_SCAL(letter##real_letter##scal, Value, Real)                            \
    UNCUDA_ROT(letter##real_letter##rot, Value, Real, Real)                        \
    UNCUDA_VECTOR_PRODUCTS(letter, u, Value, false)                                \
    UNCUDA_VECTOR_PRODUCTS(letter, c, Value, true)                                 \
    UNCUDA_MIRRORED(letter##he, Value, Real, hermitian, true)                      \
    UNCUDA_COMPACT(letter##h, Value, Real, hermitian, true)                        \
    UNCUDA_CUBLAS_ONLY(UNCUDA_GEMM(letter##gemm3m, UNCUDA_SINGLE, Value))

UNCUDA_REAL_TYPE(S, s, float)
UNCUDA_REAL_TYPE(D, d, double)
UNCUDA_COMPLEX_CALLS(C, c, Sc, s, float2, float)
UNCUDA_COMPLEX_CALLS(Z, z, Dz, d, double2, double)
UNCUDA_FORMS(UNCUDA_GEMM, Hgemm, Half)

#include "blas_untyped_calls.inc"
