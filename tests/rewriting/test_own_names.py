"""The user's names, comments and strings stay as they are, and raise nothing."""

import pytest

from tests.translating import found, hip_code, to_hip


@pytest.mark.parametrize(
    "text",
    [
        '// cudaMalloc\nconst char *s = "cudaFree(p)", *r = R"(cudaFree(")"; /* warpSize */',
        "void cudaCheck(int); void f() { cudaCheck(1); }",
        "#define cudaSafe(call) call\nvoid f() { cudaSafe(g()); }",
        "void f() { int *cudaBuffer, cudaCount = 2; use(cudaBuffer, cudaCount); }",
        "void f(Thing *cudaThing) { use(cudaThing); cudaDone: goto cudaDone; }",
        "struct Plan { int warpSize; int twice() { return 2 * warpSize; } }; int f(Plan p) { return p.warpSize; }",
        "struct A { int warpSize; }; struct B : A { int get(); }; int B::get() { return warpSize; }",
        "__global__ void k(int warpSize) { use(warpSize); }",
        "__global__ void k() { int a, warpSize = 8; use(a * warpSize); }",
        "#define LANES(warpSize) (warpSize / 2)",
        "namespace mine { int cudaFree(int); int f() { return cudaFree(1); } } int g() { return mine::cudaFree(2); }",
        "struct cuComplex { float r, i; }; cuComplex origin;",
        "namespace cub { int answer(); } int f() { return cub::answer(); }",
        "template <class T> T tex2D(const T *image, int x); int f(int *p) { return tex2D<int>(p, 0); }",
        "int f(int cub) { return cub; }",
        "void f(Api *api) { api->cudaMalloc(1); }",
        "#ifdef cudaDebugBuild\n#endif\n#error cudaMalloc is missing\n#pragma mark cudaFree",
    ],
)
def test_left_alone(text):
    assert to_hip(text).diagnostics == ()
    assert hip_code(text) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("void f() { { int warpSize = 1; } use(warpSize); }", "void f() { { int warpSize = 1; } use(uncuda::warp_size); }"),
        ("void f() { dim3 block(rows * warpSize); }", "void f() { dim3 block(rows * uncuda::warp_size); }"),
        ("struct A { int warpSize; }; int f() { return warpSize; }", "struct A { int warpSize; }; int f() { return uncuda::warp_size; }"),
        ("namespace n { int cudaFree(void *p) { return ::cudaFree(p); } }", "namespace n { int cudaFree(void *p) { return ::hipFree(p); } }"),
        ("typedef struct CUstream_st *cudaStream_t;", "typedef struct ihipStream_t *hipStream_t;"),
        ("#define cudaFree(p) (log(), cudaFree(p))", "#define hipFree(p) (log(), hipFree(p))"),
        ("void f() {\nTRACE\ncudaFree(p); }", "void f() {\nTRACE\nhipFree(p); }"),
    ],
)  # fmt: skip
def test_cudas_name_is_still_found_beside_the_users(before, after):
    assert hip_code(before) == after


def test_a_name_in_cudas_style_that_nothing_declares_is_an_error():
    assert found(to_hip("void f() {\n  cudaFrobnicate(1);\n}")) == [("UC102", 2)]


def test_it_is_only_a_warning_if_a_missing_header_may_declare_it():
    assert found(to_hip('#include "mine.h"\nvoid f() { cudaFrobnicate(1); }')) == [("UC003", 1), ("UC207", 2)]
