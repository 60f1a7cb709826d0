"""What the OpenCL target writes, and what it refuses."""

import sys
import textwrap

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


def code_of(result):
    """The lines of the .cl file between its macros and the end of its string."""
    return result.files["input.cl"].split("#endif\n\n")[-1].partition("\n#ifndef")[0].splitlines()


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
        __global__ void waits() { __barrier_sync(1); }
        __global__ void launches(int *n) { fine<<<1, 1>>>(n); }
        __global__ void assembles(int *n) { asm("mov.u32 %0, %%smid;" : "=r"(*n)); }
        __global__ void misspells(int *n) { *n = undeclared; }
        __global__ void splits() { if (threadIdx.x) __syncthreads(); else __syncthreads_or(1); }
        __global__ void jumps(int *n) { if (threadIdx.x) goto end; __syncthreads(); end:; }
        __global__ void counts(int *n) { static int calls; *n = ++calls; }
    """)
    assert found(result) == [
        *(("UC112", line) for line in (3, 6, 8, 9, 10, 11)),
        *(("UC107", 12), ("UC106", 13), ("UC113", 14), ("UC111", 15), ("UC111", 16), ("UC112", 17)),
    ]
    assert code_of(result) == [
        "__kernel void fine(__global int *n UNCUDA_OFFSET(n)) {",
        "  UNCUDA_MOVE(n, __global int *);",
        "  *n = 1;",
        "}",
    ]


def test_the_host_file_keeps_a_stub_and_no_device_function():
    result = to_opencl("""
        __device__ int one() { return 1; }
        __global__ void set(int *n) { *n = one(); }
    """)
    assert result.diagnostics == ()
    assert result.files["input.cpp"] == textwrap.dedent("""\
        #include "uncuda/runtime.hpp"
        #include "uncuda/kernels.hpp"
        void set(int *n) { uncuda::enqueue(uncuda_program(), __func__, n); }

        static uncuda::program &uncuda_program() {
          static auto *const uncuda_kernels = new uncuda::program{"input.cl",
        #include "input.cl"
            , {}, {
            {"set", 2, "set"},
          }};
          return *uncuda_kernels;
        }
    """)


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
    assert result.files["input.cl"].splitlines()[1] == (
        "// Optional features that they need: cl_khr_fp64, cl_khr_int64_base_atomics, shared virtual memory."
    )


def test_a_host_error_that_may_hide_an_instance_is_an_error():
    result = to_opencl("""
        template <class T> __global__ void clear(T *values) { *values = 0; }
        void run() { Unknown *values; clear<<<1, 1>>>(values); }
    """)
    assert found(result) == [("UC210", 1), ("UC113", 2)]


def test_an_instance_that_does_not_exist_is_refused():
    text = "template <class T> __global__ void clear(T *values) { *values = 0; }"
    with pytest.raises(UsageError, match="clear<Missing>"):
        to_opencl(text, instances=["clear<Missing>"])


def test_a_comment_cannot_end_the_embedded_string():
    result = to_opencl(
        '__global__ void k(int *n) {\n  // )cl" ends a raw string \\\n  still a comment\n  *n = 1;\n}'
    )
    lines = result.files["input.cl"].splitlines()
    assert (lines[3], lines[-2]) == ('R"cl1(', ')cl1"')
    assert code_of(result)[2:] == ['  // )cl" ends a raw string', "  //still a comment", "  *n = 1;", "}"]


def test_the_users_own_cl_file_keeps_its_name(tmp_path):
    files = {"main.cu": "__global__ void k() {}\n", "main.cl": "// Theirs.\n"}
    result = translator.translate_tree(make_tree(tmp_path, files), "opencl")
    assert sorted(name for name in result.files if "/" not in name) == ["main.cpp", "main.cu.cl"]
    includes = [line for line in result.files["main.cpp"].splitlines() if line.startswith("#include")]
    assert includes == [
        '#include "uncuda/runtime.hpp"',
        '#include "uncuda/kernels.hpp"',
        '#include "main.cu.cl"',
    ]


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
    expected = {
        "__popc": "popcount",
        "threadIdx": "get_local_id",
        "nearbyintf": "rint",
        "atomicAdd": "atomic_add",
        "__float2int_rz": "convert_int_sat_rtz",
        "__shfl_down_sync": "uc_shfl_down_sync, a function written into the .cl file",
        "not_a_name_of_cuda": None,
    }
    assert {name: describe(name) for name in expected} == expected


@pytest.mark.filterwarnings("error")
def test_an_interruption_while_libclang_calls_back_is_not_lost():
    """Within libclang, ctypes would only print it, and go on with a tree that lacks nodes."""
    within = []

    def interrupt(frame, event, argument):
        if frame.f_back and frame.f_back.f_code.co_name == "collect":
            within.append(frame.f_code.co_name)
        if frame.f_code.co_name == "collect" and not next(walks_before, False):
            raise KeyboardInterrupt

    walks_before = iter([True] * 3)
    earlier = sys.gettrace()
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            to_opencl("__global__ void k(int *n) { *n = 1; }")
    finally:
        sys.settrace(earlier)
    assert within == []


def test_a_default_value_that_reads_an_index_stays_out_of_the_host_code():
    text = "struct Place { unsigned t = threadIdx.x, n = 2; };\n__global__ void k(int *p) { p[Place().t] = 1; }\n"
    result = translator.translate(text, "opencl", "input.cu")
    assert "struct Place { unsigned t = {}, n = 2; };" in result.files["input.cpp"]
    assert "get_local_id(0)" in result.files["input.cl"]


def test_an_instance_within_braces_is_refused():
    result = to_opencl("""
        template <class T> __device__ T twice(T x) { return 2 * x; }
        __global__ void k(int *n) { int (*table[])(int) = {&twice<int>}; *n = table[0](*n); }
    """)
    assert found(result) == [("UC112", 2)]
    assert "Store it in a variable first" in result.diagnostics[0].message


def test_a_header_whose_name_macros_put_together_is_reported_at_its_line(tmp_path):
    files = {
        "a.cu": "#define QUOTE(x) #x\n#include QUOTE(b.cuh)\n__global__ void k(int *n) { *n = one(); }\n",
        "b.cuh": "__device__ int one() { return 1; }\n",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "opencl")
    assert found(result) == [("UC003", 2), ("UC113", 3)]


def test_a_cast_of_this_is_a_cast_of_a_pointer():
    text = """
        template <class Derived> struct Stage { int by; __device__ int run() { return static_cast<Derived *>(this)->n; } };
        struct Counted { int n; };
        struct Adder : %s {};
        __global__ void k(Adder *adder) { adder->by = adder->run(); }
    """
    assert found(to_opencl(text % "Stage<Adder>, Counted")) == []
    assert found(to_opencl(text % "Counted, Stage<Adder>")) == [("UC112", 1)]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ("unsigned a : 4;\nchar tag;", "`tag` of S lies within the 4-byte word of the bit-fields before it"),
        ("unsigned a : 4;\nbool on : 1;", "`on` of S is a bit-field of type `bool`"),
        ("char tag;\nunsigned a : 4;", "`a` of S is a bit-field whose word also holds `tag`"),
    ],
)
def test_a_shared_word_of_bit_fields_is_refused_at_the_member(members, cause):
    result = to_opencl(f"struct S {{ {members} }};\n__global__ void k(S *s) {{ s->a += 3; }}")
    assert found(result) == [("UC112", 2)]
    assert result.diagnostics[0].message.startswith(cause)


@pytest.mark.parametrize(("member", "words"), [("count", "declare a double"), ("scale", "compute in double")])
def test_the_need_for_fp64_names_its_cause(member, words):
    text = (
        f"struct S {{ int count; double scale; }};\n__global__ void k(int *n, S s) {{ *n = s.{member} * 2; }}"
    )
    [warning] = to_opencl(text).diagnostics
    assert warning.code == "UC208" and words in warning.message


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("*n = __LINE__;", [("UC201", 3)]),
        ("*n = HERE;", [("UC201", 3)]),
        ('printf("%d", int(HERE)); assert(*n != __LINE__);', []),
    ],
)
def test_a_kernel_that_computes_with_its_line_number_is_reported(code, expected):
    text = (
        f"#include <cassert>\n#define HERE __LINE__\n__global__ void k(int *n) {{ {code} }}\nint host = HERE;"
    )
    assert found(to_opencl(text)) == expected
