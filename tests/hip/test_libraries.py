"""Libraries whose AMD headers Debian 12 lacks, so that only the spelling can be tested here."""

import pytest

from tests.translating import found, hip_code, hip_text, to_hip


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cublasSgemm_v2(h, CUBLAS_OP_N)", "hipblasSgemm(h, HIPBLAS_OP_N)"),
        ("cublasGemmEx(h, CUDA_R_16F, CUBLAS_COMPUTE_32F)", "hipblasGemmEx(h, HIP_R_16F, HIPBLAS_COMPUTE_32F)"),
        ("struct cudaGraphicsResource *r; struct cudaExtent e", "hipGraphicsResource *r; struct hipExtent e"),
        ("cublasLtMatmul(h)", "hipblasLtMatmul(h)"),
        ("cufftExecC2C(p, a, b, CUFFT_FORWARD)", "hipfftExecC2C(p, a, b, HIPFFT_FORWARD)"),
        ("cusolverDnDgetrf(h)", "hipsolverDnDgetrf(h)"),
        ("cudnnSoftmaxForward(h, how, mode, a, xd, x, b, yd, y)", "miopenSoftmaxForward_V2(h, a, xd, x, b, yd, y, how, mode)"),
        ("ncclAllReduce(a, (cudaStream_t)s)", "ncclAllReduce(a, (hipStream_t)s)"),
        ('nvtxRangePushA("x")', 'roctxRangePushA("x")'),
        ("cub::BlockReduce<float, 128>(t).Sum(v)", "hipcub::BlockReduce<float, 128>(t).Sum(v)"),
        ("cub::WarpReduce<float>(t).Sum(v)", "hipcub::WarpReduce<float, 32>(t).Sum(v)"),
        ("cub::WarpScan<int, 16>(t)", "hipcub::WarpScan<int, 16>(t)"),
        ("thrust::sort(thrust::cuda::par.on(s), a, b)", "thrust::sort(thrust::hip::par.on(s), a, b)"),
        ("at::cuda::getCurrentCUDAStream(x.is_cuda())", "at::hip::getCurrentHIPStreamMasqueradingAsCUDA(x.is_cuda())"),
        ("C10_CUDA_KERNEL_LAUNCH_CHECK()", "C10_HIP_KERNEL_LAUNCH_CHECK()"),
    ],
)  # fmt: skip
def test_calls(before, after):
    assert hip_code(f"void f() {{ {before}; }}") == f"void f() {{ {after}; }}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cublas_v2.h", "hipblas/hipblas.h"),
        ("cub/block/block_scan.cuh", "hipcub/hipcub.hpp"),
        ("thrust/system/cuda/execution_policy.h", "thrust/system/hip/execution_policy.h"),
        ("thrust/sort.h", "thrust/sort.h"),
        ("ATen/cuda/CUDAContext.h", "ATen/hip/HIPContext.h"),
        ("nccl.h", "rccl/rccl.h"),
    ],
)
def test_headers(before, after):
    assert f"#include <{after}>\n" in hip_text(f"#include <{before}>\n")


def test_hipblas_is_asked_for_the_interface_that_rocm_6_and_7_share():
    text = hip_text("#include <cublas_v2.h>\n")
    assert text.index("#define HIPBLAS_V2\n") < text.index("#include <hipblas/hipblas.h>")


def test_a_pasted_family_of_names_is_translated_in_the_macro():
    assert "hipblas##T##axpy(h)" in hip_code(
        "#define AXPY(T) cublas##T##axpy(h)\nvoid f() { AXPY(S); AXPY(D); }"
    )


def test_wmma_is_renamed_but_is_never_called_done():
    result = to_hip(
        "#include <mma.h>\nusing namespace nvcuda;\nvoid f() { wmma::fragment<wmma::accumulator> c;\nwmma::mma_sync(c); }"
    )
    assert "rocwmma::fragment<rocwmma::accumulator> c" in result.files["input.hip"]
    assert found(result) == [("UC110", 4)]
