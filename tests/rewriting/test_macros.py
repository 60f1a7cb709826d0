"""CUDA that macros hide, put together or switch off, and the user's macros beside the headers that are added."""

import pytest

import translator
from tests.translating import found, hip_code, make_tree, to_hip

JOIN = "#define JOIN_NOW(a, b) a##b\n#define JOIN(a, b) JOIN_NOW(a, b)\n"


def translate(tmp_path, files, target="hip", **options):
    return translator.translate_tree(make_tree(tmp_path, files), target, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("void f() { JOIN(cuda, Free)(p); }", "void f() { hipFree(p); }"),
        ("#define RELEASE JOIN(cuda, Free)\nvoid f() { RELEASE(p); }", "#define RELEASE hipFree\nvoid f() { RELEASE(p); }"),
        ("#define GET(x) cudaDevAttr##x\nint a = GET(WarpSize), b = GET(MultiProcessorCount);",
         "#define GET(x) cudaDevAttr##x\nint a = hipDeviceAttributeWarpSize, b = hipDeviceAttributeMultiprocessorCount;"),
        ("#define ON(...) JOIN(cuda, __VA_ARGS__)\nON(Stream_t) s;", "#define ON(...) JOIN(cuda, __VA_ARGS__)\nhipStream_t s;"),
        ("int JOIN(own, Count) = JOIN(1, 0);", "int JOIN(own, Count) = JOIN(1, 0);"),
        ("typedef cudaError_t E; E e = E::cudaSuccess;", "typedef hipError_t E; E e = hipSuccess;"),
        ("enum class Own { cudaSuccess }; Own e = Own::cudaSuccess;", "enum class Own { cudaSuccess }; Own e = Own::cudaSuccess;"),
        ("#define TEXT(x) #x\nauto a = TEXT([), b = TEXT(}); cudaEvent_t e;", "#define TEXT(x) #x\nauto a = TEXT([), b = TEXT(}); hipEvent_t e;"),
        ("struct A { template <int N> int get(); }; template <class T> int f(T a) { return a.get<1>(); } int g(A a) { return a.get<1>(); }",
         "struct A { template <int N> int get(); }; template <class T> int f(T a) { return a.template get<1>(); } int g(A a) { return a.get<1>(); }"),
        ("using namespace std; int size; template <int size> struct A { int a[size]; };", "using namespace std; int size; template <int size> struct A { int a[size]; };"),
        ("using namespace std; int count; int f() { auto [count, b] = g(); return count; } int h() { return count; }",
         "using namespace std; int count; int f() { auto [count, b] = g(); return count; } int h() { return ::count; }"),
        ("#define EACH(i) for (int i = 0;; ++i)\nusing namespace std; int next; void f() { EACH(next) g(next); }",
         "#define EACH(i) for (int i = 0;; ++i)\nusing namespace std; int next; void f() { EACH(next) g(next); }"),
        ("#define LOCAL int next = 1\nusing namespace std; int next; void f() { LOCAL; g(next); }",
         "#define LOCAL int next = 1\nusing namespace std; int next; void f() { LOCAL; g(next); }"),
        ("using namespace std; int size; auto f = [](int size) { return size; };", "using namespace std; int size; auto f = [](int size) { return size; };"),
    ],
)  # fmt: skip
def test_exact_output(before, after):
    assert hip_code(JOIN + before) == JOIN + after


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("#define CALL(f) check(JOIN(cuda, f)())\nvoid f() { CALL(DeviceReset); }", "UC105"),
        ("#ifdef CPU\n#define ON host\n#else\n#define ON cuda\n#endif\nvoid f() { JOIN(ON, Free)(p); }", "UC105"),
        ("void f() { JOIN(cuda, Frobnicate)(p); }", "UC207"),
        ("int e = cudaError_t::cudaErrorUnheardOf;", "UC102"),
        ("void f() { ::cudaFrobnicate(); }", "UC102"),
        ('__device__ void f() { OP(vabsdiff9); }\n#define OP(op) asm(#op ".u32 %0;" : "=r"(x))', "UC106"),
        ('#define ANY(op) OP(op)\n#define OP(op) asm(#op ".u32 %0, 1;" : "=r"(x))', "UC106"),
    ],
)  # fmt: skip
def test_what_cannot_be_followed_is_reported_on_the_last_line(text, code):
    assert found(to_hip(JOIN + text)) == [(code, (JOIN + text).count("\n") + 1)]


def test_ptx_from_another_files_macro_is_an_error_at_its_use(tmp_path):
    files = {
        "op.h": '#define OP(text, x) asm(text : "=r"(x))\n',
        "a.cu": '#include "op.h"\n__device__ void f(int x) { OP("mov.u32 %0, 1;", x); }\n',
    }
    assert [(d.path[-4:], d.code, d.line) for d in translate(tmp_path, files).diagnostics] == [
        ("a.cu", "UC106", 2)
    ]


VENDOR = {
    "other.h": "#define cudaFree hipFree\n#define cudaIpcCloseMemHandle hipIpcCloseMemHandle\n#define __CUDA_ARCH__ 1300\n",
    "pick.h": '#ifdef OTHER\n#include "other.h"\n#endif\n',
}


def test_another_vendors_header_hides_no_name(tmp_path):
    code = (
        '#include "pick.h"\nvoid f() { cudaFree(p);\ncudaIpcCloseMemHandle(p); }\nint arch = __CUDA_ARCH__;\n'
    )
    result = translate(tmp_path, VENDOR | {"a.cu": code}, "sycl")
    assert "uncuda::free(p)" in result.files["a.cpp"]
    assert "arch = UNCUDA_ARCH;" in result.files["a.cpp"]
    assert [d.line for d in result.diagnostics if d.path.endswith("a.cu") and d.severity == "error"] == [3]


@pytest.mark.parametrize(("arch", "errors"), [(800, []), (900, [4, 7, 10])])
def test_feature_macros_are_followed_across_files(tmp_path, arch, errors):
    files = {
        "levels.h": "#define HOPPER 900\n",
        "features.h": """
            #include "levels.h"
            #if __CUDA_ARCH__ < HOPPER
            #define OLD 1
            #elif !defined(OTHER)
            #define CLUSTERS
            #endif
            #ifdef CLUSTERS
            #define FAST_PATH
            #endif
        """,
        "a.cu": """
            #include "features.h"
            __global__ void k() {
            #ifdef FAST_PATH
                asm("barrier.cluster.arrive;");
            #endif
            #if __CUDA_ARCH__ >= HOPPER
                asm("barrier.cluster.arrive;");
            #endif
            #if !OLD
                asm("barrier.cluster.arrive;");
            #endif
            }
        """,
    }
    assert [d.line for d in translate(tmp_path, files, arch=arch).diagnostics] == errors


def test_a_short_macro_is_set_aside_around_an_added_header(tmp_path):
    files = {"a.cpp": '#define T float\n#include "b.h"\n', "b.h": "__device__ T f();\n"}
    assert translate(tmp_path, files).files["b.h"] == (
        '#pragma push_macro("T")\n#undef T\n#include <hip/hip_runtime.h>\n#pragma pop_macro("T")\n__device__ T f();\n'
    )


def test_an_operator_template_that_hips_may_beat_is_reported():
    text = "float2 v;\ntemplate <class V> V operator+(V a, float b);\n"
    assert found(to_hip(text)) == [("UC201", 2)]
    assert found(to_hip(text.replace("float2", "Own"))) == []
