"""Kernels with no main, under a generated driver."""

from functools import partial

import numpy as np
import pytest

from tests.toolchains import require
from tests.translating import make_tree
from translator import UncudaError, run_kernel, translate_tree, verify
from translator.errors import UsageError

AXPY = "axpy<float, 2>"


@pytest.fixture
def library(programs):
    return programs / "library"


@pytest.fixture
def verify_axpy(library):
    return partial(verify, library, "hip", kernel=AXPY, grid=2, block=64, vendor_compiler=False)


def test_run_kernel_returns_new_arrays_and_can_verify_too(library):
    x, y = np.arange(100, dtype=np.float32).reshape(10, 10), np.ones((10, 10), np.float32)
    run = run_kernel(library / "kernels.cu", f"ops::{AXPY}", 100, 1.5, x, y, grid=2, block=64, target="hip")
    np.testing.assert_array_equal(run.buffers["y"], 3 * x + 1)
    np.testing.assert_array_equal(run.buffers["x"], x)
    assert (y == 1).all()
    assert run.verdict.ok, run.verdict.detail


def test_typedefs_halves_vectors_arrays_and_structs_are_passed(library):
    line = np.array((3, 0.5), dtype=[("slope", "i4"), ("intercept", "f4")])
    weights, zeros = np.arange(4, dtype=np.float16), np.zeros((4, 2), np.float32)
    run = run_kernel(
        library, "mixed", weights, zeros, zeros, line, True, grid=1, block=(4, 1), shared_bytes=16
    )
    expected = [[0, -9.5], [0, -6.5], [0, -3.5], [0, -0.5]]
    assert run.buffers["points"].tolist() == run.buffers["table"].tolist() == expected
    assert (run.output, run.verdict) == ("first 0.5\n", None)


def test_generated_inputs_verify(verify_axpy):
    verdict = verify_axpy(args=["100", "a=2", "100", "100"])
    assert verdict.ok, verdict.detail


def test_a_wrong_kernel_is_caught_by_buffer_and_element(verify_axpy, library, tmp_path, altered):
    translate_tree(library, "hip", tmp_path / "out")
    port = altered(tmp_path / "out" / "kernels.hip", "i < n;", "i < n - 1;")
    verdict = verify_axpy(args=["100", "2", "100:iota", "100:zeros"], translated=port)
    assert verdict.outcome == "different"
    assert (
        "buffer y[99]:\n  original:    396.0\n  translation: 0.0\n1 of 100 elements differ." in verdict.detail
    )


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"args": ["0", "2", "100", "100"]}, "depends on its kernels"),
        ({"args": ["100", "2", "50", "100"]}, "stopped by the simulator"),
        ({"args": ["100", "2", "100", "100"], "block": 2048}, "the launch failed"),
    ],
)
def test_a_launch_that_computes_nothing_or_overruns_a_buffer_is_not_a_pass(verify_axpy, options, reason):
    verdict = verify_axpy(**options)
    assert verdict.outcome == "nothing to compare"
    assert reason in verdict.detail


def test_run_kernel_raises_when_the_kernel_overruns_a_buffer(library):
    short = np.zeros(3, np.float32)
    with pytest.raises(UncudaError, match=r"kernels\.cu:7"):
        run_kernel(library, AXPY, 64, 1.0, short, short, grid=1, block=64)


def test_a_file_with_its_own_main_can_be_driven(programs):
    image, bright = np.arange(64, dtype=np.int32), np.zeros(2, np.int32)
    run = run_kernel(programs / "rows" / "main.cu", "flip", image, bright, grid=1, block=(16, 4))
    assert run.buffers["bright"].tolist() == [32, 11]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "absent"}, "there is no kernel absent; found: axpy, indirect, mixed"),
        ({"kernel": "other::mixed"}, "there is no kernel other::mixed"),
        ({"kernel": "axpy"}, "axpy is a template"),
        ({"kernel": "indirect"}, "rows points to pointers"),
        ({"kernel": "mixed); system("}, "write a name such as"),
        ({"args": ["1"]}, r"takes 4 arguments \(int n, float a, float \*x, float \*y\), not 1"),
        ({"grid": 0}, "the grid is one to three positive"),
        ({"block": (1, 1, 1, 1)}, "the block is one to three positive"),
        ({"block": 1.5}, "the block is one to three positive"),
    ],
)
def test_bad_requests_are_usage_errors(verify_axpy, options, message):
    with pytest.raises(UsageError, match=message):
        verify_axpy(**options)


def test_a_hand_finished_folder_must_hold_the_kernel(verify_axpy, programs):
    with pytest.raises(UsageError, match=r"holds no kernels\.hip"):
        verify_axpy(args=["1", "1", "1", "1"], translated=programs / "rows-by-hand")


@pytest.mark.toolchain
def test_a_kernel_is_taken_from_a_file_whose_host_code_needs_a_library(tmp_path):
    require("g++")
    header = """
        #include <cublas_v2.h>
        #define TWICE(x) (factor * (x))
        cublasHandle_t handle;
        constexpr int factor = 2;
        struct Box { float value; };
        __device__ Box operator+(Box a, float b) { return {a.value + b}; }
        void check(cublasStatus_t status) {
        #pragma unroll
            for (int i = 0; i < status; ++i) cublasDestroy(handle);
        }
    """
    text = """
        #include "lib/common.h"
        __global__ void twice(float *x, const half *y) { x[0] = TWICE((Box{x[0]} + y[0]).value); }
        void twice(float *x) { twice<<<1, 1>>>(x, nullptr); }
        int main() { check(cublasCreate(&handle)); }
    """
    source = make_tree(tmp_path, {"main.cu": text, "lib/common.h": header}) / "main.cu"
    x, y = np.float32([3]), np.float16([1])
    run = run_kernel(source, "twice", x, y, grid=1, block=1, target="hip", vendor_compiler=False)
    assert (run.buffers["x"].tolist(), run.verdict.outcome) == ([8], "same"), run.verdict.detail
    assert "only what it names was taken" in run.verdict.notes[0]
    assert run_kernel(source, "twice", x, y, grid=1, block=1, target="opencl").verdict.ok


def test_a_kernel_is_taken_from_a_project_whose_other_code_nothing_can_build(tmp_path):
    require("g++")
    header = """
        #include <mpi.h>
        #include <cuda_fp16.h>
        using namespace MPI;
        #define TABLE(name) static const __device__ int name[] = {
        #define END };
        #define CHECK(call) cudaMadeUp(call, __CUDA_ARCH_LIST__)
        TABLE(idle) MPI_SUM END
        TABLE(steps) 3, 4 END
        struct World { MPI_Comm all; World(); };
        World::World() { MPI_Comm_dup(MPI_COMM_WORLD, &all); }
        static_assert(sizeof(MPI_Comm) == 8, "");
        typedef MPI_Status Status;
        extern "C" { int at(Status *status) { return MPI_Wait(0, status); } }
        namespace ops { enum Mode { plain, twice }; struct Pair { half a; float b; }; }
    """
    text = """
        #include "common.h"
        __global__ void step(float *x) { const int at = ops::twice; x[0] += ops::Pair{0, 2}.b * steps[at]; }
    """
    refused = f'{text}\n__global__ void other() {{ asm volatile("tcgen05.fence;"); }}'
    plain = "__global__ void step(float *x) { x[0] += 8; }\n" + refused.splitlines()[-1]
    root = make_tree(tmp_path, {"src/ops.cu": refused, "include/common.h": header, "src/plain.cu": plain})
    for name in ("ops.cu", "plain.cu"):
        options = {"grid": 1, "block": 1, "include_dirs": [root / "include"], "vendor_compiler": False}
        run = run_kernel(root / "src" / name, "step", np.float32([1]), target="hip", **options)
        assert (run.buffers["x"].tolist(), run.verdict.outcome) == ([9], "same"), run.verdict.detail
        assert ("without mpi.h" in run.verdict.notes[0]) == (name == "ops.cu")
