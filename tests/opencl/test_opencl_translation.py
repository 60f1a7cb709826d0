"""What the OpenCL target writes, and what it refuses."""

import sys

import pytest

import translator
from tests.opencl.running import to_opencl
from tests.translating import found, make_tree
from translator.errors import UsageError
from translator.rewrite.settings import Settings
from translator.targets.opencl.device_names import describe
from translator.targets.opencl.headers import HEADERS
from translator.typed.front import cuda_headers
from translator.typed.front.parse import parse


def test_what_cannot_be_lowered_is_a_located_error_and_other_kernels_still_come_out():
    result = to_opencl("""
        #include <cooperative_groups.h>
        struct Shape { __device__ virtual int sides() { return 0; } };
        __device__ int depth(int n) { return n ? 1 + depth(n / 2) : 0; }
        struct Guard { int *n; __device__ ~Guard() { ++*n; } };
        __global__ void fine(int *n) { *n = 1; }
        __global__ void dispatches(Shape *shape, int *n) { *n = shape->sides(); }
        __global__ void recurses(int *n) { *n = depth(*n); }
        __global__ void allocates(int **n) { *n = new int; }
        __global__ void points(int (*f)(int), int *n) { *n = f(1); }
        __global__ void destroys(int *n) { Guard guards[1] = {{n}}; }
        __global__ void waits() { cooperative_groups::this_grid().sync(); }
        __global__ void launches(int *n) { fine<<<1, 1>>>(n); }
        __global__ void assembles(int *n) { asm("mov.u32 %0, %%smid;" : "=r"(*n)); }
        __global__ void misspells(int *n) { *n = undeclared; }
        __global__ void splits() { if (threadIdx.x) __syncthreads(); else __syncthreads(); }
        __global__ void jumps(int *n) { if (threadIdx.x) goto end; __syncthreads(); end:; }
        __global__ void counts(int *n) { static int calls; *n = ++calls; }
    """)
    assert found(result) == [
        *(("UC112", line) for line in (3, 6, 8, 9, 10, 11)),
        *(("UC107", 12), ("UC106", 13), ("UC113", 14), ("UC111", 15), ("UC111", 16), ("UC112", 17)),
    ]
    assert result.files["input.cl"].count("__kernel void") == 1


def test_the_kernels_keep_names_constants_comments_and_pragmas():
    result = to_opencl("""
        #define TILE 16
        const int ROUNDS = 3;
        // Sums a row.
        __device__ float row_sum(const float *row) {
            float sum = 0.0f;  // So far.
            #pragma unroll
            for (int at = 0; at < TILE; ++at) sum += row[at];
            return sum;
        }
        __global__ void step(float *global) {
            __shared__ float tile[TILE];

            /* Near, then far. */
            *global = ROUNDS * row_sum(tile) + row_sum(global);
        }
    """)
    assert result.diagnostics == ()
    for text in (
        "// Optional features that they need: none.",
        "#define TILE 16\nenum { ROUNDS = 3 };",
        "// Sums a row.\nfloat row_sum(__local const float *row) {\n  float sum = 0.0f;  // So far.\n  #pragma unroll\n",
        "float row_sum_global(__global const float *row)",
        "__kernel void step_(__global float *global_",
        "__local float tile[TILE];",
        "\n\n  /* Near, then far. */\n  *global_ = ROUNDS * row_sum(tile) + row_sum_global(global_);",
    ):
        assert text in result.files["input.cl"]
    assert "row_sum" not in result.files["input.cpp"]


def test_features_arms_and_templates_without_an_instance_are_reported():
    result = to_opencl("""
        __global__ void widen(double *wide, unsigned long long *count, int **rows) {
        #ifdef TWICE
            *wide *= 2;
        #else
            *wide += atomicAdd(count, 1) + rows[0][0];
        #endif
        }
        template <class T> __global__ void clear(T *values) { *values = 0; }
    """)
    assert result.ok
    assert found(result) == [("UC208", 1), ("UC302", 1), ("UC302", 1), ("UC209", 2), ("UC210", 8)]
    needs = "need: cl_khr_fp64, cl_khr_int64_base_atomics, shared virtual memory."
    assert needs in result.files["input.cl"]


def test_a_host_error_that_may_hide_an_instance_is_an_error():
    result = to_opencl("""
        template <class T> __global__ void clear(T *values) { *values = 0; }
        void run() { Unknown *values; clear<<<1, 1>>>(values); }
    """)
    assert ("UC113", 2) in found(result)


def test_an_instance_that_does_not_exist_is_refused():
    text = "template <class T> __global__ void clear(T *values) { *values = 0; }"
    with pytest.raises(UsageError, match="clear<Missing>"):
        to_opencl(text, instances=["clear<Missing>"])


def test_a_comment_cannot_end_the_embedded_string():
    result = to_opencl(
        '__global__ void k(int *n) {\n  // )cl" ends a raw string \\\n  still a comment\n  *n = 1;\n}'
    )
    assert 'R"cl1(' in result.files["input.cl"]
    assert '// )cl" ends a raw string\n  //still a comment\n  *n = 1;' in result.files["input.cl"]


def test_the_users_own_cl_file_keeps_its_name(tmp_path):
    files = {"main.cu": "__global__ void k() {}\n", "main.cl": "// Theirs.\n"}
    result = translator.translate_tree(make_tree(tmp_path, files), "opencl")
    assert "main.cl" not in result.files
    assert '#include "main.cu.cl"' in result.files["main.cpp"]


def test_the_headers_have_no_error():
    headers = (
        "cuda_fp16.h",
        "cuda_bf16.h",
        "cooperative_groups.h",
        "cuComplex.h",
        "math_constants.h",
        "cuda.h",
    )
    texts = cuda_headers.rendered(HEADERS, {"__vadd4"}, set(headers), {"uncuda/ptx.hpp"}, 800)
    parsed = parse(
        HEADERS,
        "/main.cu",
        texts | {"/main.cu": "".join(f"#include <{name}>\n" for name in headers)},
        Settings(),
    )
    parsed.close()
    assert parsed.errors == []


def test_device_names_can_be_looked_up():
    assert "popcount" in describe("__popc")
    assert "get_local_id" in describe("threadIdx")
    assert "uc_shfl_down_sync" in describe("__shfl_down_sync")
    assert describe("not_a_name_of_cuda") is None


@pytest.mark.filterwarnings("error")
def test_an_interruption_while_libclang_calls_back_is_not_lost():
    """ctypes would only print it, and go on with a tree that lacks nodes."""

    def interrupt(frame, event, argument):
        if frame.f_code.co_name == "_add_child":
            raise KeyboardInterrupt

    earlier = sys.gettrace()
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            to_opencl("__global__ void k(int *n) { *n = 1; }")
    finally:
        sys.settrace(earlier)
