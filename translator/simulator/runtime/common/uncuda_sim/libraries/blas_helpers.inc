// The calls of BLAS that have no form with 64-bit sizes: handles, modes, copies and batched factorizations.

UNCUDA_BLAS_FUNCTION(UNCUDA_BLAS_NAME(Create), (Handle * handle),
                     handle ? (*handle = Handle(new Context{}), done) : bad_value)
UNCUDA_CALL(Destroy, (), handle ? (delete UNCUDA_CONTEXT, done) : no_handle)
UNCUDA_CALL(SetStream, (Stream * stream), set_mode(UNCUDA_CONTEXT, &Context::stream, stream))
UNCUDA_CALL(GetStream, (Stream * *stream), get_mode(UNCUDA_CONTEXT, &Context::stream, stream))
UNCUDA_CALL(SetPointerMode, (UNCUDA_BLAS(PointerMode_t) mode), set_mode(UNCUDA_CONTEXT, &Context::device_mode, mode))
UNCUDA_CALL(GetPointerMode, (UNCUDA_BLAS(PointerMode_t) * mode), get_mode(UNCUDA_CONTEXT, &Context::device_mode, mode))
UNCUDA_CALL(SetAtomicsMode, (UNCUDA_BLAS(AtomicsMode_t) mode), set_mode(UNCUDA_CONTEXT, &Context::atomics_mode, mode))
UNCUDA_CALL(GetAtomicsMode, (UNCUDA_BLAS(AtomicsMode_t) * mode), get_mode(UNCUDA_CONTEXT, &Context::atomics_mode, mode))
UNCUDA_CALL(SetMathMode, (UNCUDA_BLAS(Math_t) mode),
            UNCUDA_AMD &&mode > 1 ? unsupported : set_mode(UNCUDA_CONTEXT, &Context::math_mode, mode))
UNCUDA_CALL(GetMathMode, (UNCUDA_BLAS(Math_t) * mode), get_mode(UNCUDA_CONTEXT, &Context::math_mode, mode))
#if !UNCUDA_AMD
UNCUDA_CALL(SetWorkspace, (void *, size_t), handle ? done : no_handle)
UNCUDA_CALL(GetVersion, (int *version), version ? (*version = CUBLAS_VERSION, done) : bad_value)
#endif

#define UNCUDA_TRANSFERS(Verb, kind, suffix, ordering, ...)                                                  \
    UNCUDA_BLAS_FUNCTION(UNCUDA_BLAS_NAME(Verb##Vector##suffix),                                             \
                         (int n, int bytes, const void *x, int incx, void *y, int incy, ##__VA_ARGS__),      \
                         transfer(1, n, bytes, x, incx, y, incy, kind, ordering))                            \
    UNCUDA_BLAS_FUNCTION(UNCUDA_BLAS_NAME(Verb##Matrix##suffix),                                             \
                         (int m, int n, int bytes, const void *a, int lda, void *b, int ldb, ##__VA_ARGS__), \
                         transfer(m, n, bytes, a, lda, b, ldb, kind, ordering))
UNCUDA_TRANSFERS(Set, 1, , blocking)
UNCUDA_TRANSFERS(Get, 2, , blocking)
UNCUDA_TRANSFERS(Set, 1, Async, on_stream(stream), Stream *stream)
UNCUDA_TRANSFERS(Get, 2, Async, on_stream(stream), Stream *stream)

#define UNCUDA_BATCH(a, rows, columns) matrix(typed(a), rows, columns, ld##a).pointers(count)
#define UNCUDA_FACTORIZATIONS(letter, Value)                                                                           \
    UNCUDA_CALL(letter##getrfBatched, (int n, Value *const *a, int lda, int *pivots, int *info, int count),            \
                factorize(UNCUDA_CONTEXT, UNCUDA_BATCH(a, n, n), pivots, info))                                        \
    UNCUDA_CALL(                                                                                                       \
        letter##getrsBatched,                                                                                          \
        (Operation op, int n, int k, UNCUDA_BLAS_INPUT Value *const *a, int lda, const int *pivots, Value *const *b,   \
         int ldb, int *info, int count),                                                                               \
        solve_factorized(UNCUDA_CONTEXT, applied(op, UNCUDA_BATCH(a, n, n)), pivots, UNCUDA_BATCH(b, n, k), info))     \
    UNCUDA_CALL(letter##getriBatched,                                                                                  \
                (int n, UNCUDA_BLAS_INPUT Value *const *a, int lda, UNCUDA_BLAS_INPUT int *pivots, Value *const *c,    \
                 int ldc, int *info, int count),                                                                       \
                invert(UNCUDA_CONTEXT, UNCUDA_BATCH(a, n, n), true, pivots, UNCUDA_BATCH(c, n, n), info))              \
    UNCUDA_CALL(letter##gelsBatched,                                                                                   \
                (Operation op, int m, int n, int k, Value *const *a, int lda, Value *const *c, int ldc, int *info,     \
                 int *infos, int count),                                                                               \
                least_squares(UNCUDA_CONTEXT, applied(op, UNCUDA_BATCH(a, m, n)), UNCUDA_BATCH(c, m, k), info, infos)) \
    UNCUDA_CUBLAS_ONLY(UNCUDA_CALL(                                                                                    \
        letter##matinvBatched,                                                                                         \
        (int n, const Value *const *a, int lda, Value *const *c, int ldc, int *info, int count),                       \
        invert(UNCUDA_CONTEXT, UNCUDA_BATCH(a, n, n).require(n <= 32), false, nullptr, UNCUDA_BATCH(c, n, n), info)))
UNCUDA_FACTORIZATIONS(S, float)
UNCUDA_FACTORIZATIONS(D, double)
UNCUDA_FACTORIZATIONS(C, float2)
UNCUDA_FACTORIZATIONS(Z, double2)
