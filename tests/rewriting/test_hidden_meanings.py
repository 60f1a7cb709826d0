"""Declarations, returns and unset values in spellings that hide what they are."""

import pytest

import translator
from tests.translating import found, hip_code


def last_line(text, target="sycl"):
    result = translator.translate(text, target)
    assert found(result) == []
    return result.files["input.cpp"].splitlines()[-1]


@pytest.mark.parametrize(
    "declaration",
    [
        "Row<(wide ? 2 : 4)> table",
        "Row<wide && tall> table",
        "std::conditional<wide || tall, int, float>::type table[2]",
        "int table(7)",
    ],
)
def test_a_device_variable_gets_its_copy_on_the_device(declaration):
    assert last_line(f"__device__ {declaration};\n") == f"{declaration}; UNCUDA_DEVICE_GLOBAL(table);"


@pytest.mark.parametrize("declaration", ["real scale WIDE", "int N WIDE = 2", "int (pair)[2]"])
def test_one_whose_name_cannot_be_told_is_an_error(declaration):
    text = f"#define WIDE __attribute__((aligned(16)))\ntypedef float real;\n__device__ {declaration};\n"
    assert found(translator.translate(text, "sycl")) == [("UC104", 3)]


@pytest.mark.parametrize(
    ("body", "added"),
    [
        ("GUARD(p); *p = 1;", " return {};"),
        ("auto one = [] { return 1; }; *p = one();", " return {};"),
        ("EITHER(p);", ""),
    ],
)
def test_a_return_that_may_not_leave_the_function_does_not_end_it(body, added):
    text = (
        "#define GUARD(x) do { if (!(x)) return -1; } while (0)\n"
        "#define EITHER(x) if (x) return 1; else return 2\n"
        "__device__ int f(int *p) { %s }\n__global__ void k(int *p) { f(p); }"
    )
    assert hip_code(text % body) == text % (body + added)


def test_an_unset_argument_is_zeroed_only_for_a_function_that_shuffles():
    helpers = (
        "__device__ int spread(int v) { return __shfl_sync(~0u, v, 0); }\n__device__ void set(int &v);\n"
    )
    kernel = "__global__ void k(int *p) { int t%s, u; set(u); if (*p) t = u; *p = spread(t); }"
    assert hip_code(helpers + kernel % "").splitlines()[-1] == kernel % "{}"
    assert last_line(helpers + kernel % "") == (kernel % "{}").removeprefix("__global__ ")


@pytest.mark.parametrize(
    ("statement", "printed"),
    [
        ("*p = isgreater(x, 0.1);", "*p = isgreater((double)x, 0.1) != 0;"),
        ("*p = (1 << *p) - 1u;", "*p = UNCUDA_SHL_INT(1, *p) - 1u;"),
        ("for (int i = 3; i >= 0; --i) { const int by = 8 * i; *p ^= *p >> by; }", "*p ^= *p >> by;"),
        ("for (int i = 4; i >= 0; --i) *p >>= 8 * i;", "*p = UNCUDA_SHR_INT(*p, 8 * i);"),
        ("int t; if (x) t = 1; int u = t; *p = __shfl_sync(~0u, u, 0);", "int t = 0;"),
    ],
)
def test_opencl_keeps_their_meaning(statement, printed):
    text = f"__global__ void k(int *p, float x) {{ {statement} }}"
    code = translator.translate(text, "opencl", kernels_only=True).files["input.cl"]
    assert printed in map(str.strip, code.splitlines()), code


@pytest.mark.parametrize(
    ("test", "findings"), [("NEWER(700)", [("UC201", 6)]), ("defined(__CUDA_ARCH__)", [])]
)
def test_opencl_says_when_the_host_may_call_what_it_loses(test, findings):
    text = (
        "#ifdef __CUDA_ARCH__\n#define NEWER(than) (__CUDA_ARCH__ > than)\n#endif\n"
        f"__host__ __device__ int ones(int x) {{\n#if {test}\nreturn __popc(x);\n#endif\nreturn x & 1; }}\n"
        "__global__ void k(int *p) { *p = ones(*p); }\nint main() { return ones(1); }\n"
    )
    assert [one for one in found(translator.translate(text, "opencl")) if one[0] != "UC209"] == findings
