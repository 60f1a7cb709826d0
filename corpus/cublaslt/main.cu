// A layer of a network with cuBLASLt, forward and backward: bias, GELU and their gradients, in float and bfloat16.
#include <cublasLt.h>
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <functional>
#include <vector>

constexpr int M = 16, N = 8, K = 24;
int failures = 0;
cublasLtHandle_t handle;

void expect(const char *what, bool holds) {
    printf("%s: %s\n", what, holds ? "right" : "WRONG");
    failures += !holds;
}
#define CHECK(call) do { if ((call) != CUBLAS_STATUS_SUCCESS) expect(#call, false); } while (0)

float entry(int i, int seed) { return ((i * (2 * seed + 5) + i / 7) % 9 - 4) / 8.0f; }
double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }
double product(int at) {
    double sum = 0;
    for (int k = 0; k < K; ++k) sum += entry(at % M + k * M, 1) * entry(k + at / M * K, 2);
    return sum;
}

template <class T> struct Array {
    T *start;
    int count;
    Array(int length, int seed) : count(length) {
        std::vector<T> values;
        for (int i = 0; i < count; ++i) values.push_back(T(entry(i, seed)));
        cudaMalloc(&start, count * sizeof(T));
        cudaMemcpy(start, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    }
    ~Array() { cudaFree(start); }
    bool holds(const std::function<double(int)> &wanted) const {
        std::vector<T> found(count);
        cudaMemcpy(found.data(), start, count * sizeof(T), cudaMemcpyDeviceToHost);
        for (int i = 0; i < count; ++i)
            if (!(fabs(float(found[i]) - wanted(i)) <= (sizeof(T) == 2 ? 2e-2 : 1e-4) * (1 + fabs(wanted(i))))) return false;
        return true;
    }
};

template <class Value> void set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t attribute, Value value) {
    CHECK(cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value));
}

template <class T> void layer(cudaDataType type) {
    Array<T> a(M * K, 1), b(K * N, 2), c(M * N, 3), d(M * N, 4), bias(M, 5), aux(M * N, 6), gradient(N, 7);
    cublasLtMatrixLayout_t a_layout, b_layout, d_layout;
    CHECK(cublasLtMatrixLayoutCreate(&a_layout, type, M, K, M));
    CHECK(cublasLtMatrixLayoutCreate(&b_layout, type, K, N, K));
    CHECK(cublasLtMatrixLayoutCreate(&d_layout, type, M, N, M));
    const auto multiply = [&](cublasLtEpilogue_t epilogue, float beta, T *vector) {
        cublasLtMatmulDesc_t operation;
        cublasLtMatmulPreference_t preference;
        cublasLtMatmulHeuristicResult_t best;
        int found = 0;
        const float alpha = 1;
        CHECK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, vector);
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.start);
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(M));
        CHECK(cublasLtMatmulPreferenceCreate(&preference));
        CHECK(cublasLtMatmulAlgoGetHeuristic(handle, operation, a_layout, b_layout, d_layout, d_layout, preference, 1, &best, &found));
        if (found != 1) expect("an algorithm", false);
        CHECK(cublasLtMatmul(handle, operation, &alpha, a.start, a_layout, b.start, b_layout, &beta, c.start, d_layout, d.start, d_layout, &best.algo, nullptr, 0, 0));
        CHECK(cublasLtMatmulPreferenceDestroy(preference));
        CHECK(cublasLtMatmulDescDestroy(operation));
    };
    const auto biased = [](int at) { return product(at) + entry(at % M, 5); };
    const auto backward = [&](int at) { return product(at) * (gelu(biased(at) + 1e-5) - gelu(biased(at) - 1e-5)) / 2e-5; };
    const auto sum = [](int count, auto term) { double total = 0; while (count--) total += term(count); return total; };

    multiply(CUBLASLT_EPILOGUE_DEFAULT, 2, nullptr);
    expect("plain", d.holds([](int at) { return product(at) + 2 * entry(at, 3); }));
    multiply(CUBLASLT_EPILOGUE_RELU_BIAS, 1, bias.start);
    expect("bias and ReLU", d.holds([&](int at) { return fmax(0.0, biased(at) + entry(at, 3)); }));
    multiply(CUBLASLT_EPILOGUE_GELU_AUX_BIAS, 0, bias.start);
    expect("bias and GELU", d.holds([&](int at) { return gelu(biased(at)); }) && aux.holds(biased));
    multiply(CUBLASLT_EPILOGUE_DGELU_BGRAD, 0, bias.start);
    expect("their gradients", d.holds(backward) && bias.holds([&](int i) { return sum(N, [&](int j) { return backward(i + j * M); }); }));
    multiply(CUBLASLT_EPILOGUE_BGRADB, 0, gradient.start);
    expect("the sums of B", d.holds(product) && gradient.holds([&](int j) { return sum(K, [&](int k) { return entry(k + j * K, 2); }); }));
    for (cublasLtMatrixLayout_t layout : {a_layout, b_layout, d_layout}) CHECK(cublasLtMatrixLayoutDestroy(layout));
}

int main() {
    CHECK(cublasLtCreate(&handle));
    layer<float>(CUDA_R_32F);
    layer<__nv_bfloat16>(CUDA_R_16BF);
    CHECK(cublasLtDestroy(handle));
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
