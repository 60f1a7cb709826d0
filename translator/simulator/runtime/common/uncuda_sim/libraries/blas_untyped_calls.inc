// The Ex calls of BLAS, which are told their operands' types at run time. Included by blas_calls.inc.
#define UNCUDA_GEMM_EX(name, form, Pointer, Precision)                                                                \
    UNCUDA_CALL(name##Ex,                                                                                             \
                (Operation opa, Operation opb, UNCUDA_INT m, UNCUDA_INT n, UNCUDA_INT k, const void *alpha,           \
                 const void Pointer a, Type atype, UNCUDA_INT lda form##_STRIDE(a), const void Pointer b, Type btype, \
                 UNCUDA_INT ldb form##_STRIDE(b), const void *beta, void Pointer c, Type ctype,                       \
                 UNCUDA_INT ldc form##_STRIDE(c) form##_COUNT, Precision compute, Algorithm),                         \
                multiply_as(compute, UNCUDA_CONTEXT, alpha, operand(opa, {a, atype}, m, k, lda) form##_VIEW(a),       \
                            operand(opb, {b, btype}, k, n, ldb) form##_VIEW(b), beta,                                 \
                            matrix({c, ctype}, m, n, ldc) form##_VIEW(c)))
#define UNCUDA_GEMMS_EX(Precision)                                               \
    UNCUDA_GEMM_EX(Gemm, UNCUDA_SINGLE, *, Precision)                            \
    UNCUDA_GEMM_EX(GemmBatched, UNCUDA_BATCHED, *UNCUDA_BLAS_INPUT *, Precision) \
    UNCUDA_GEMM_EX(GemmStridedBatched, UNCUDA_STRIDED, *, Precision)

UNCUDA_GEMMS_EX(Compute)

#define UNCUDA_UNTYPED(x) any_vector({x, x##type}, n, inc##x)
#define UNCUDA_UNTYPED_FORWARD(x) forward_vector({x, x##type}, n, inc##x)
#define UNCUDA_DOT_EX(name, conjugated)                                                                                \
    UNCUDA_CALL(name,                                                                                                  \
                (UNCUDA_INT n, const void *x, Type xtype, UNCUDA_INT incx, const void *y, Type ytype, UNCUDA_INT incy, \
                 void *result, Type type, Type),                                                                       \
                xtype != ytype || xtype != type                                                                        \
                    ? unsupported                                                                                      \
                    : dot(UNCUDA_CONTEXT, UNCUDA_UNTYPED(x).conjugate(conjugated), UNCUDA_UNTYPED(y), {result, type}))
UNCUDA_DOT_EX(DotEx, false)
UNCUDA_DOT_EX(DotcEx, true)
UNCUDA_CALL(Nrm2Ex, (UNCUDA_INT n, const void *x, Type xtype, UNCUDA_INT incx, void *result, Type type, Type),
            reduce(UNCUDA_CONTEXT, Reduction::norm, UNCUDA_UNTYPED_FORWARD(x), {result, type}))
UNCUDA_CALL(AxpyEx,
            (UNCUDA_INT n, const void *alpha, Type type, const void *x, Type xtype, UNCUDA_INT incx, void *y,
             Type ytype, UNCUDA_INT incy, Type),
            xtype != ytype
                ? unsupported
                : add(UNCUDA_CONTEXT, one, UNCUDA_UNTYPED(y), {alpha, type}, UNCUDA_UNTYPED(x), UNCUDA_UNTYPED(y)))
UNCUDA_CALL(ScalEx, (UNCUDA_INT n, const void *alpha, Type type, void *x, Type xtype, UNCUDA_INT incx, Type),
            add(UNCUDA_CONTEXT, {alpha, type}, UNCUDA_UNTYPED_FORWARD(x), zero, UNCUDA_UNTYPED_FORWARD(x),
                UNCUDA_UNTYPED_FORWARD(x)))
UNCUDA_CALL(RotEx,
            (UNCUDA_INT n, void *x, Type xtype, UNCUDA_INT incx, void *y, Type ytype, UNCUDA_INT incy,
             const void *cosine, const void *sine, Type type, Type),
            rotate(UNCUDA_CONTEXT, UNCUDA_UNTYPED(x), UNCUDA_UNTYPED(y), {cosine, type}, {sine, type}))

#if !UNCUDA_AMD
UNCUDA_GEMMS_EX(Type)
#define UNCUDA_TYPED_GEMM_EX(name, Value)                                                                    \
    UNCUDA_CALL(name,                                                                                        \
                (Operation opa, Operation opb, UNCUDA_INT m, UNCUDA_INT n, UNCUDA_INT k, const Value *alpha, \
                 const void *a, Type atype, UNCUDA_INT lda, const void *b, Type btype, UNCUDA_INT ldb,       \
                 const Value *beta, void *c, Type ctype, UNCUDA_INT ldc),                                    \
                multiply_as(CUBLAS_COMPUTE_32F, UNCUDA_CONTEXT, alpha, operand(opa, {a, atype}, m, k, lda),  \
                            operand(opb, {b, btype}, k, n, ldb), beta, matrix({c, ctype}, m, n, ldc)))
UNCUDA_TYPED_GEMM_EX(SgemmEx, float)
UNCUDA_TYPED_GEMM_EX(CgemmEx, float2)
#endif
