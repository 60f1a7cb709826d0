// The enumerations, handles and descriptors of cuSPARSE and hipSPARSE.
#pragma once
#include <stdint.h>

#include "sparse.hpp"

#define UNCUDA_SPARSE(name) UNCUDA_LIBRARY(sparse##name)
#define UNCUDA_SPARSE_CONSTANT(name) UNCUDA_CONSTANT(SPARSE_##name)
#define UNCUDA_ROW UNCUDA_SPARSE_CONSTANT

#define UNCUDA_SPARSE_STATUSES(ROW)       \
    ROW(STATUS_SUCCESS)                   \
    ROW(STATUS_NOT_INITIALIZED)           \
    ROW(STATUS_ALLOC_FAILED)              \
    ROW(STATUS_INVALID_VALUE)             \
    ROW(STATUS_ARCH_MISMATCH)             \
    ROW(STATUS_MAPPING_ERROR)             \
    ROW(STATUS_EXECUTION_FAILED)          \
    ROW(STATUS_INTERNAL_ERROR)            \
    ROW(STATUS_MATRIX_TYPE_NOT_SUPPORTED) \
    ROW(STATUS_ZERO_PIVOT)                \
    ROW(STATUS_NOT_SUPPORTED)             \
    ROW(STATUS_INSUFFICIENT_RESOURCES)
#define UNCUDA_SPARSE_ENUMERATOR(name) UNCUDA_SPARSE_CONSTANT(name),
enum UNCUDA_SPARSE(Status_t) { UNCUDA_SPARSE_STATUSES(UNCUDA_SPARSE_ENUMERATOR) };
enum UNCUDA_SPARSE(PointerMode_t) { UNCUDA_ROW(POINTER_MODE_HOST), UNCUDA_ROW(POINTER_MODE_DEVICE) };
enum UNCUDA_SPARSE(Operation_t) {
    UNCUDA_ROW(OPERATION_NON_TRANSPOSE),
    UNCUDA_ROW(OPERATION_TRANSPOSE),
    UNCUDA_ROW(OPERATION_CONJUGATE_TRANSPOSE)
};
enum UNCUDA_SPARSE(IndexBase_t) { UNCUDA_ROW(INDEX_BASE_ZERO), UNCUDA_ROW(INDEX_BASE_ONE) };
enum UNCUDA_SPARSE(IndexType_t) { UNCUDA_ROW(INDEX_16U) = 1, UNCUDA_ROW(INDEX_32I), UNCUDA_ROW(INDEX_64I) };
enum UNCUDA_SPARSE(Order_t) { UNCUDA_ROW(ORDER_COL) = 1, UNCUDA_ROW(ORDER_ROW) };
enum UNCUDA_SPARSE(FillMode_t) { UNCUDA_ROW(FILL_MODE_LOWER), UNCUDA_ROW(FILL_MODE_UPPER) };
enum UNCUDA_SPARSE(DiagType_t) { UNCUDA_ROW(DIAG_TYPE_NON_UNIT), UNCUDA_ROW(DIAG_TYPE_UNIT) };
enum UNCUDA_SPARSE(MatrixType_t) { UNCUDA_ROW(MATRIX_TYPE_GENERAL) };
enum UNCUDA_SPARSE(Action_t) { UNCUDA_ROW(ACTION_SYMBOLIC), UNCUDA_ROW(ACTION_NUMERIC) };
enum UNCUDA_SPARSE(SolvePolicy_t) { UNCUDA_ROW(SOLVE_POLICY_NO_LEVEL), UNCUDA_ROW(SOLVE_POLICY_USE_LEVEL) };
enum UNCUDA_SPARSE(SpMatAttribute_t) { UNCUDA_ROW(SPMAT_FILL_MODE), UNCUDA_ROW(SPMAT_DIAG_TYPE) };
enum UNCUDA_SPARSE(SpMVAlg_t) {
    UNCUDA_ROW(SPMV_ALG_DEFAULT),
    UNCUDA_ROW(SPMV_COO_ALG1),
    UNCUDA_ROW(SPMV_CSR_ALG1),
    UNCUDA_ROW(SPMV_CSR_ALG2),
    UNCUDA_ROW(SPMV_COO_ALG2)
};
enum UNCUDA_SPARSE(SpMMAlg_t) {
    UNCUDA_ROW(SPMM_ALG_DEFAULT),
    UNCUDA_ROW(SPMM_COO_ALG1),
    UNCUDA_ROW(SPMM_COO_ALG2),
    UNCUDA_ROW(SPMM_COO_ALG3),
    UNCUDA_ROW(SPMM_CSR_ALG1),
    UNCUDA_ROW(SPMM_COO_ALG4),
    UNCUDA_ROW(SPMM_CSR_ALG2),
    UNCUDA_ROW(SPMM_CSR_ALG3) = 12
};
enum UNCUDA_SPARSE(SpGEMMAlg_t) {
    UNCUDA_ROW(SPGEMM_DEFAULT),
    UNCUDA_ROW(SPGEMM_ALG1) = 3,
    UNCUDA_ROW(SPGEMM_ALG2),
    UNCUDA_ROW(SPGEMM_ALG3)
};
enum UNCUDA_SPARSE(Csr2CscAlg_t) { UNCUDA_ROW(CSR2CSC_ALG_DEFAULT) = 1, UNCUDA_ROW(CSR2CSC_ALG1) = 1 };
enum UNCUDA_SPARSE(SpSVAlg_t) { UNCUDA_ROW(SPSV_ALG_DEFAULT) };
enum UNCUDA_SPARSE(SpSMAlg_t) { UNCUDA_ROW(SPSM_ALG_DEFAULT) };
enum UNCUDA_SPARSE(SDDMMAlg_t) { UNCUDA_ROW(SDDMM_ALG_DEFAULT) };
enum UNCUDA_SPARSE(SparseToDenseAlg_t) { UNCUDA_ROW(SPARSETODENSE_ALG_DEFAULT) };
enum UNCUDA_SPARSE(DenseToSparseAlg_t) { UNCUDA_ROW(DENSETOSPARSE_ALG_DEFAULT) };
#undef UNCUDA_ROW

inline const char *UNCUDA_SPARSE(GetErrorName)(UNCUDA_SPARSE(Status_t) status) {
#define UNCUDA_ROW(name) UNCUDA_AMD ? "HIPSPARSE_" #name : "CUSPARSE_" #name,
    static const char *const names[] = {UNCUDA_SPARSE_STATUSES(UNCUDA_ROW)};
#undef UNCUDA_ROW
    return size_t(status) < sizeof names / sizeof *names ? names[status] : "unrecognized error code";
}
inline const char *UNCUDA_SPARSE(GetErrorString)(UNCUDA_SPARSE(Status_t) status) {
    return UNCUDA_SPARSE(GetErrorName)(status);
}

// Each kind of handle is a type of its own.
#define UNCUDA_SPARSE_HANDLE(Name, Base) \
    typedef struct UNCUDA_SPARSE(Name) { \
        uncuda_sim::sparse::Base it;     \
    } *UNCUDA_SPARSE(Name##_t);          \
    namespace uncuda_sim::sparse {       \
    using Name = UNCUDA_SPARSE(Name);    \
    }
#define UNCUDA_SPARSE_OPERAND(Name, Base)                                                                        \
    UNCUDA_SPARSE_HANDLE(Name##Descr, Base)                                                                      \
    typedef const UNCUDA_SPARSE(Name##Descr) * UNCUDA_SPARSE(Const##Name##Descr_t);                              \
    UNCUDA_SPARSE_CALL(Destroy##Name, (delete m, done), const Name##Descr *m)                                    \
    UNCUDA_SPARSE_CALL(Name##SetValues, (m->it.values.base = values, done), Name##Descr *m, void *values)        \
    UNCUDA_SPARSE_CALL(Name##GetValues, (*values = const_cast<void *>(m->it.values.base), done), Name##Descr *m, \
                       void **values)
#define UNCUDA_SPARSE_MEMO(Name)                                                     \
    UNCUDA_SPARSE_HANDLE(Name##Descr, Memo)                                          \
    UNCUDA_SPARSE_CALL(Name##_createDescr, create(memo, Memo()), Name##Descr **memo) \
    UNCUDA_SPARSE_CALL(Name##_destroyDescr, (delete memo, done), Name##Descr *memo)

// Defines a call, whose types and body are looked up in uncuda_sim::sparse, and makes its name global.
#define UNCUDA_SPARSE_CALL(name, result, ...)                                                                   \
    namespace uncuda_sim::sparse {                                                                              \
    inline UNCUDA_SPARSE(Status_t) UNCUDA_SPARSE(name)(__VA_ARGS__) { return UNCUDA_SPARSE(Status_t)(result); } \
    }                                                                                                           \
    using uncuda_sim::sparse::UNCUDA_SPARSE(name);

namespace uncuda_sim::sparse {
using Type = UNCUDA_API(DataType);
using Op = UNCUDA_SPARSE(Operation_t);
using Base = UNCUDA_SPARSE(IndexBase_t);
using IndexType = UNCUDA_SPARSE(IndexType_t);
constexpr Array absent{nullptr, -1};

inline Array indices(const void *base, IndexType type) {
    return {base, type == 1 ? real_16U : type == 2 ? real_32I : real_64I};
}
inline bool is_valid(const Sparse &m) { return m.rows >= 0 && m.columns >= 0 && m.count >= 0; }
inline bool is_valid(const Dense &m) {
    return m.rows >= 0 && m.columns >= 0 && m.leading >= (m.by_rows ? m.columns : m.rows);
}
template <class Other> bool is_valid(const Other &) { return true; }
template <class Handle, class Object> Outcome create(Handle **handle, Object object) {
    return handle && is_valid(object) ? (*handle = new Handle{object}, done) : bad_value;
}
} // namespace uncuda_sim::sparse

UNCUDA_SPARSE_HANDLE(Handle, Context)
UNCUDA_SPARSE_CALL(Create, create(handle, Context{}), Handle **handle)
UNCUDA_SPARSE_CALL(Destroy, (delete handle, done), Handle *handle)
UNCUDA_SPARSE_OPERAND(SpMat, Sparse)
UNCUDA_SPARSE_OPERAND(SpVec, Sparse)
UNCUDA_SPARSE_OPERAND(DnMat, Dense)
UNCUDA_SPARSE_OPERAND(DnVec, Dense)
UNCUDA_SPARSE_MEMO(SpSV)
UNCUDA_SPARSE_MEMO(SpSM)
UNCUDA_SPARSE_MEMO(SpGEMM)

#define UNCUDA_SPARSE_SIZES int64_t rows, int64_t columns, int64_t count
#define UNCUDA_SPARSE_CREATORS(Const, constant)                                                                        \
    UNCUDA_SPARSE_CALL(Create##Const##Csr,                                                                             \
                       create(m, Sparse{Storage::rows,                                                                 \
                                        rows,                                                                          \
                                        columns,                                                                       \
                                        count,                                                                         \
                                        indices(offsets, offset_type),                                                 \
                                        indices(places, index_type),                                                   \
                                        {values, type},                                                                \
                                        base}),                                                                        \
                       constant SpMatDescr **m, UNCUDA_SPARSE_SIZES, constant void *offsets, constant void *places,    \
                       constant void *values, IndexType offset_type, IndexType index_type, Base base, Type type)       \
    UNCUDA_SPARSE_CALL(Create##Const##Csc,                                                                             \
                       create(m, Sparse{Storage::columns,                                                              \
                                        rows,                                                                          \
                                        columns,                                                                       \
                                        count,                                                                         \
                                        indices(places, index_type),                                                   \
                                        indices(offsets, offset_type),                                                 \
                                        {values, type},                                                                \
                                        base}),                                                                        \
                       constant SpMatDescr **m, UNCUDA_SPARSE_SIZES, constant void *offsets, constant void *places,    \
                       constant void *values, IndexType offset_type, IndexType index_type, Base base, Type type)       \
    UNCUDA_SPARSE_CALL(Create##Const##Coo,                                                                             \
                       create(m, Sparse{Storage::coordinates,                                                          \
                                        rows,                                                                          \
                                        columns,                                                                       \
                                        count,                                                                         \
                                        indices(lines, index_type),                                                    \
                                        indices(places, index_type),                                                   \
                                        {values, type},                                                                \
                                        base}),                                                                        \
                       constant SpMatDescr **m, UNCUDA_SPARSE_SIZES, constant void *lines, constant void *places,      \
                       constant void *values, IndexType index_type, Base base, Type type)                              \
    UNCUDA_SPARSE_CALL(                                                                                                \
        Create##Const##SpVec,                                                                                          \
        create(                                                                                                        \
            x,                                                                                                         \
            Sparse{Storage::coordinates, size, 1, count, indices(places, index_type), absent, {values, type}, base}),  \
        constant SpVecDescr **x, int64_t size, int64_t count, constant void *places, constant void *values,            \
        IndexType index_type, Base base, Type type)                                                                    \
    UNCUDA_SPARSE_CALL(Create##Const##DnMat, create(m, Dense{rows, columns, leading, {values, type}, order == 2}),     \
                       constant DnMatDescr **m, int64_t rows, int64_t columns, int64_t leading, constant void *values, \
                       Type type, UNCUDA_SPARSE(Order_t) order)                                                        \
    UNCUDA_SPARSE_CALL(Create##Const##DnVec, create(x, Dense{size, 1, size, {values, type}}), constant DnVecDescr **x, \
                       int64_t size, constant void *values, Type type)
UNCUDA_SPARSE_CREATORS(, )
UNCUDA_SPARSE_CREATORS(Const, const)

#define UNCUDA_SPARSE_POINTERS(Name, first, second)                                                           \
    UNCUDA_SPARSE_CALL(Name##SetPointers,                                                                     \
                       (m->it.first.base = one, m->it.second.base = other, m->it.values.base = values, done), \
                       SpMatDescr *m, void *one, void *other, void *values)
UNCUDA_SPARSE_POINTERS(Csr, row_data, column_data)
UNCUDA_SPARSE_POINTERS(Coo, row_data, column_data)
UNCUDA_SPARSE_POINTERS(Csc, column_data, row_data)
UNCUDA_SPARSE_CALL(SpMatGetSize, (*rows = m->it.rows, *columns = m->it.columns, *count = m->it.count, done),
                   const SpMatDescr *m, int64_t *rows, int64_t *columns, int64_t *count)
UNCUDA_SPARSE_CALL(SpMatSetAttribute,
                   bytes == sizeof(int)
                       ? ((which ? m->it.unit_diagonal : m->it.upper) = *static_cast<const int *>(value), done)
                       : bad_value,
                   SpMatDescr *m, UNCUDA_SPARSE(SpMatAttribute_t) which, const void *value, size_t bytes)
UNCUDA_SPARSE_CALL(DnMatSetStridedBatch, (m->it.batch = batch, m->it.stride = stride, done), DnMatDescr *m, int batch,
                   int64_t stride)
UNCUDA_SPARSE_CALL(CooSetStridedBatch, (m->it.batch = batch, m->it.values_stride = stride, done), SpMatDescr *m,
                   int batch, int64_t stride)
UNCUDA_SPARSE_CALL(CsrSetStridedBatch,
                   (m->it.batch = batch, m->it.offsets_stride = offsets, m->it.values_stride = stride, done),
                   SpMatDescr *m, int batch, int64_t offsets, int64_t stride)
