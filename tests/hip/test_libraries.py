"""How the libraries' names are spelled. The corpus and the audit of the rules hold them to ROCm's headers."""

import pytest

import translator
from tests.toolchains import hipcc, rocm_7
from tests.translating import RUNTIME, found, hip_code, hip_text, make_tree, to_hip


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
        ("CubDebugExit(g()) h()", "if (HipcubDebug(g())) { exit(1); } h()"),
        ("thrust::sort(thrust::cuda::par.on(s), a, b)", "thrust::sort(thrust::hip::par.on(s), a, b)"),
        ("at::cuda::getCurrentCUDAStream(x.is_cuda())", "at::cuda::getCurrentCUDAStream(x.is_cuda())"),
        ("C10_CUDA_KERNEL_LAUNCH_CHECK()", "C10_CUDA_KERNEL_LAUNCH_CHECK()"),
    ],
)  # fmt: skip
def test_calls(before, after):
    assert hip_code(f"void f() {{ {before}; }}") == f"void f() {{ {after}; }}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cub/block/block_scan.cuh", "hipcub/hipcub.hpp"),
        ("thrust/system/cuda/execution_policy.h", "thrust/system/hip/execution_policy.h"),
        ("thrust/sort.h", "thrust/sort.h"),
        ("ATen/cuda/CUDAContext.h", "ATen/hip/HIPContext.h"),
        ("nccl.h", "rccl/rccl.h"),
    ],
)
def test_headers(before, after):
    assert hip_text(f"#include <{before}>\n") == f"{RUNTIME}#include <{after}>\n"


def test_hipblas_is_asked_for_the_interface_that_rocm_6_and_7_share():
    text = hip_text("#include <cublas_v2.h>\n")
    defines = "".join(
        f"#ifndef {name}\n#define {name}\n#endif\n" for name in ("HIPBLAS_V2", "HIPBLAS_USE_HIP_HALF")
    )
    assert text == f"{RUNTIME}{defines}#include <hipblas/hipblas.h>\n"


def test_a_pasted_family_of_names_is_translated_in_the_macro():
    uses = "void f() { AXPY(S); AXPY(D); }"
    assert (
        hip_code(f"#define AXPY(T) cublas##T##axpy(h)\n{uses}")
        == f"#define AXPY(T) hipblas##T##axpy(h)\n{uses}"
    )


def test_a_warp_transpose_compiles_in_a_block_of_half_a_wavefront(tmp_path):
    source = """
    #include <cub/cub.cuh>
    using namespace cub;
    __global__ void load(int *values) {
        int items[2];
        BlockLoad<int, 32, 2, BLOCK_LOAD_WARP_TRANSPOSE>().Load(values, items);
        cub::BlockStore<int, 48, 2, cub::BLOCK_STORE_WARP_TRANSPOSE, 2>().Store(values, items);
    }
    """
    assert translator.translate_tree(
        make_tree(tmp_path / "src", {"a.cu": source}), "hip", tmp_path / "out"
    ).ok
    hipcc(
        "-std=c++17",
        "-I.",
        "--cuda-device-only",
        "-fsyntax-only",
        "a.hip",
        cwd=tmp_path / "out",
        rocm=rocm_7(),
    )


def test_a_layout_that_follows_the_wavefront_is_reported():
    text = "#include <cub/cub.cuh>\n__device__ void f(int *p, int (&own)[2]) { cub::LoadDirectWarpStriped(0, p, own); }"
    assert found(to_hip(text)) == [("UC201", 2)]
