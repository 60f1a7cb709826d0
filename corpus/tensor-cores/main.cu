// Matrix products by WMMA and by PTX's cp.async, ldmatrix and mma.sync, and fp8. All values are small integers, so sums are exact.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

#include <cstdio>
#include <vector>

using namespace nvcuda;

constexpr int side = 32;

__host__ __device__ inline int left(int row, int column) { return (row * 3 + column * 5) % 7 - 3; }
__host__ __device__ inline int right(int row, int column) { return (row * 5 + column * column) % 5 - 2; }

// One warp computes 2 * A * B + 1 for one tile. A is stored by rows and B by columns.
template <int M, int N, int K, class Element, class Stored, class Sum>
__global__ void by_wmma(float *out) {
    __shared__ __align__(32) Stored a[side * side], b[side * side];
    __shared__ __align__(32) Sum c[side * side];
    for (int at = threadIdx.x; at < side * side; at += 32) a[at] = Stored(float(left(at / side, at % side))), b[at] = Stored(float(right(at % side, at / side)));
    __syncthreads();
    wmma::fragment<wmma::matrix_a, M, N, K, Element, wmma::row_major> tile_a;
    wmma::fragment<wmma::matrix_b, M, N, K, Element, wmma::col_major> tile_b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
    wmma::fill_fragment(sums, Sum(0.0f));
    for (int k = 0; k < side; k += K) {
        wmma::load_matrix_sync(tile_a, a + k, side);
        wmma::load_matrix_sync(tile_b, b + k, side);
        wmma::mma_sync(sums, tile_a, tile_b, sums);
    }
    for (int at = 0; at < sums.num_elements; ++at) sums.x[at] = Sum(2 * float(sums.x[at]) + 1);
    wmma::store_matrix_sync(c, sums, side, wmma::mem_col_major);
    __syncthreads();
    for (int at = threadIdx.x; at < M * N; at += 32) out[at / N * side + at % N] = (float(c[at % N * side + at / N]) - 1) / 2;
}

__global__ void fill(half *a, half *b) {
    a[threadIdx.x] = __int2half_rn(left(threadIdx.x / side, threadIdx.x % side));
    b[threadIdx.x] = __int2half_rn(right(threadIdx.x / side, threadIdx.x % side));
}

__device__ void copy_async(half *to, const half *from) {
    const unsigned address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from));
}

// A 16 by 8 tile. Both operands are stored by rows: A in static shared memory, and B in dynamic.
__global__ void by_ptx(const half *a, const half *b, float *out) {
    __shared__ __align__(16) half tile_a[side * side];
    extern __shared__ __align__(16) half tile_b[];
    const int lane = threadIdx.x;
    for (int at = 8 * lane; at < side * side; at += 256) copy_async(tile_a + at, a + at), copy_async(tile_b + at, b + at);
    asm volatile("cp.async.commit_group;\n cp.async.wait_group %0;" ::"n"(0));
    __syncthreads();
    float sums[4] = {};
    for (int k = 0; k < side; k += 16) {
        unsigned x[4], y[2], row_b;
        const unsigned row_a = __cvta_generic_to_shared(tile_a + lane % 16 * side + k + lane / 16 * 8);
        asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(row_b) : "l"(tile_b + (k + lane % 16) * side));
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row_a));
        asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];" : "=r"(y[0]), "=r"(y[1]) : "r"(row_b));
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    }
    for (int at = 0; at < 4; ++at) out[(lane / 4 + at / 2 * 8) * side + lane % 4 * 2 + at % 2] = sums[at];
}

__global__ void to_fp8(float *out) {
    const float4 four = float4(__nv_fp8x4_e4m3(make_float4(0.3f, -17.0f, 1000.0f, 0.001f)));
    out[0] = four.x, out[1] = four.y, out[2] = four.z, out[3] = four.w;
    out[4] = float(__nv_fp8_e5m2(__float2half(0.3f)));
    out[5] = __nv_cvt_float_to_fp8(-1e6f, __NV_NOSAT, __NV_E5M2);
}

static int wrong;

static void check(const char *name, const float *out, int rows, int columns) {
    std::vector<float> seen(side * side);
    cudaMemcpy(seen.data(), out, seen.size() * sizeof(float), cudaMemcpyDeviceToHost);
    int differing = 0;
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column) {
            int sum = 0;
            for (int k = 0; k < side; ++k) sum += left(row, k) * right(k, column);
            differing += seen[row * side + column] != sum;
        }
    printf("%s: %d wrong\n", name, differing);
    wrong += differing;
    cudaMemset((void *)out, 0x7f, seen.size() * sizeof(float));
}

int main() {
    float *out, small[6];
    half *a, *b;
    cudaMalloc(&out, side * side * sizeof(float));
    cudaMalloc(&a, side * side * sizeof(half));
    cudaMalloc(&b, side * side * sizeof(half));
    by_wmma<16, 16, 16, half, half, float><<<1, 32>>>(out);
    check("half 16x16", out, 16, 16);
    by_wmma<8, 32, 16, half, half, half><<<1, 32>>>(out);
    check("half 8x32", out, 8, 32);
    by_wmma<32, 8, 16, __nv_bfloat16, __nv_bfloat16, float><<<1, 32>>>(out);
    check("bfloat16 32x8", out, 32, 8);
    by_wmma<16, 16, 8, wmma::precision::tf32, float, float><<<1, 32>>>(out);
    check("tf32", out, 16, 16);
    by_wmma<16, 16, 16, signed char, signed char, int><<<1, 32>>>(out);
    check("int8", out, 16, 16);
    by_wmma<8, 8, 4, double, double, double><<<1, 32>>>(out);
    check("double", out, 8, 8);
    fill<<<1, side * side>>>(a, b);
    by_ptx<<<1, 32, side * side * sizeof(half)>>>(a, b, out);
    check("PTX", out, 16, 8);

    to_fp8<<<1, 1>>>(out);
    cudaMemcpy(small, out, sizeof small, cudaMemcpyDeviceToHost);
    printf("fp8: %g %g %g %g %g %g\n", small[0], small[1], small[2], small[3], small[4], small[5]);
    puts(wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
