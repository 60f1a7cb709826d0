// cuSPARSE's generic API against loops over a dense matrix: a conversion, SpMV, SpMM and a triangular solve.
#include <cuda_runtime.h>
#include <cusparse.h>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int N = 9, WIDTH = 3;
int failures = 0;

void expect(const char *what, bool holds) {
    printf("%s: %s\n", what, holds ? "right" : "WRONG");
    failures += !holds;
}
#define CHECK(call) do { if ((call) != CUSPARSE_STATUS_SUCCESS) expect(#call, false); } while (0)

__host__ __device__ inline float a(int i, int j) { return i == j ? 4 : (i * 5 + j * 3) % 4 ? 0 : (i + 2 * j) % 5 - 2; }
float b(int at) { return at % 7 - 3; }
__global__ void fill(float *dense) { dense[threadIdx.y * N + threadIdx.x] = a(threadIdx.y, threadIdx.x); }

std::vector<void *> taken;
template <class T> T *take(size_t count) {
    taken.emplace_back();
    cudaMalloc(&taken.back(), count * sizeof(T));
    return (T *)taken.back();
}
template <class Entry> float *upload(int count, Entry entry) {
    std::vector<float> host;
    for (int at = 0; at < count; ++at) host.push_back(entry(at));
    float *device = take<float>(count);
    cudaMemcpy(device, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    return device;
}
template <class Entry> bool holds(const float *device, int count, Entry wanted) {
    std::vector<float> host(count);
    cudaMemcpy(host.data(), device, count * sizeof(float), cudaMemcpyDeviceToHost);
    while (count && fabs(host[count - 1] - wanted(count - 1)) < 1e-4) --count;
    return count == 0;
}
template <class Term> float sum(int count, Term term) { return count ? term(count - 1) + sum(count - 1, term) : 0; }

int main() {
    cusparseHandle_t handle;
    cusparseDnMatDescr_t dense, right, result;
    cusparseSpMatDescr_t sparse;
    cusparseDnVecDescr_t x, y;
    size_t bytes = 0;
    int64_t rows, columns, nnz;
    const float one = 1, two = 2, zero = 0;
    const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    CHECK(cusparseCreate(&handle));

    float *entries = take<float>(N * N);
    int *offsets = take<int>(N + 1);
    fill<<<1, dim3(N, N)>>>(entries);
    CHECK(cusparseCreateDnMat(&dense, N, N, N, entries, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    CHECK(cusparseCreateCsr(&sparse, N, N, 0, offsets, nullptr, nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
    CHECK(cusparseDenseToSparse_bufferSize(handle, dense, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
    char *buffer = take<char>(bytes);
    CHECK(cusparseDenseToSparse_analysis(handle, dense, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
    CHECK(cusparseSpMatGetSize(sparse, &rows, &columns, &nnz));
    CHECK(cusparseCsrSetPointers(sparse, offsets, take<int>(nnz), take<float>(nnz)));
    CHECK(cusparseDenseToSparse_convert(handle, dense, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
    expect("the count of entries", nnz == sum(N * N, [](int at) { return a(at / N, at % N) != 0; }));

    float *xs = upload(N, b), *ys = upload(N, [](int) { return NAN; });
    CHECK(cusparseCreateDnVec(&x, N, xs, CUDA_R_32F));
    CHECK(cusparseCreateDnVec(&y, N, ys, CUDA_R_32F));
    for (const cusparseOperation_t operation : {plain, CUSPARSE_OPERATION_TRANSPOSE}) {
        CHECK(cusparseSpMV_bufferSize(handle, operation, &two, sparse, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
        CHECK(cusparseSpMV(handle, operation, &two, sparse, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, take<char>(bytes)));
        expect("SpMV", holds(ys, N, [&](int i) { return 2 * sum(N, [&](int k) { return (operation == plain ? a(i, k) : a(k, i)) * b(k); }); }));
    }

    float *results = upload(N * WIDTH, b);
    CHECK(cusparseCreateDnMat(&right, N, WIDTH, N, upload(N * WIDTH, b), CUDA_R_32F, CUSPARSE_ORDER_COL));
    CHECK(cusparseCreateDnMat(&result, N, WIDTH, N, results, CUDA_R_32F, CUSPARSE_ORDER_COL));
    CHECK(cusparseSpMM_bufferSize(handle, plain, plain, &one, sparse, right, &two, result, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
    CHECK(cusparseSpMM(handle, plain, plain, &one, sparse, right, &two, result, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, take<char>(bytes)));
    expect("SpMM", holds(results, N * WIDTH, [](int at) { return 2 * b(at) + sum(N, [&](int k) { return a(at % N, k) * b(at / N * N + k); }); }));

    cusparseSpSVDescr_t solver;
    cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
    CHECK(cusparseDnVecSetValues(x, upload(N, [](int i) { return sum(i + 1, [&](int k) { return a(i, k) * b(k); }); })));
    CHECK(cusparseSpMatSetAttribute(sparse, CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof lower));
    CHECK(cusparseSpSV_createDescr(&solver));
    CHECK(cusparseSpSV_bufferSize(handle, plain, &two, sparse, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solver, &bytes));
    CHECK(cusparseSpSV_analysis(handle, plain, &two, sparse, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solver, take<char>(bytes)));
    CHECK(cusparseSpSV_solve(handle, plain, &two, sparse, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solver));
    expect("SpSV", holds(ys, N, [](int i) { return 2 * b(i); }));

    CHECK(cusparseSpSV_destroyDescr(solver));
    for (cusparseDnMatDescr_t matrix : {dense, right, result}) CHECK(cusparseDestroyDnMat(matrix));
    for (cusparseDnVecDescr_t vector : {x, y}) CHECK(cusparseDestroyDnVec(vector));
    CHECK(cusparseDestroySpMat(sparse));
    CHECK(cusparseDestroy(handle));
    for (void *memory : taken) cudaFree(memory);
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
