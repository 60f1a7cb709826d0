"""Small inputs beside their whole output, for what depends on declarations, lambdas and intrinsics."""

import pytest

import translator
from tests.translating import found, hip_code


def to_sycl(text):
    result = translator.translate(text, "sycl", "a.cu")
    assert result.ok, result.diagnostics
    return "\n".join(line for line in result.files["a.cpp"].splitlines() if not line.startswith("#include"))


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("__global__ void __launch_bounds__(64, 2) k() {}", "__global__ void __launch_bounds__(64) k() {}"),
        ("template <int warpSize> __device__ int f() { return warpSize; }", ...),
        ("__device__ int f(S s) { auto [warpSize, n] = s; return n * warpSize; }", ...),
        (
            "__global__ void k() { auto i = 0u, j = threadIdx.x; }",
            "__global__ void k() { auto i = 0u, j = unsigned(threadIdx.x); }",
        ),
    ],
)
def test_hip(cuda, hip):
    """`...` means that the text stays as it is."""
    assert hip_code(cuda) == (cuda if hip is ... else hip)


@pytest.mark.parametrize(
    ("cuda", "sycl"),
    [
        ("float a = 1, b = 2; *p = sqrtf(b);", "float a = 1, b = 2; *p = sycl::sqrt(b);"),
        ("[[maybe_unused]] __shared__ int s[4];", "auto &s = UNCUDA_LOCAL(int[4]);"),
        ("[[gnu::aligned(16)]] __shared__ int s[4];", "auto &s = UNCUDA_LOCAL(int[4], 16);"),
        (
            "volatile float *a = p, *b = p; b[n] = 1; *a = b[n + 1];",
            "volatile float *a = p, *b = p; b[n] = 1; *a = uncuda::in_step(b[n + 1]);",
        ),
        (
            "int t = threadIdx.x; if (n && t) n = n; if (t) return; __syncthreads();",
            "int t = uncuda::local_id().x; if (n && t) n = n; bool active = true; if (active && t) active = false; "
            "sycl::group_barrier(uncuda::work_group());",
        ),
        (
            "auto [i, j] = where(threadIdx.x); if (j) return; __syncthreads();",
            "auto [i, j] = where(uncuda::local_id().x); bool active = true; if (active && j) active = false; "
            "sycl::group_barrier(uncuda::work_group());",
        ),
    ],
)
def test_sycl(cuda, sycl):
    assert (
        to_sycl(f"__global__ void k(float *p, int n) {{ {cuda} }}") == f"void k(float *p, int n) {{ {sycl} }}"
    )


def test_an_attribute_before_a_kernel_is_no_lambda():
    result = translator.translate(
        "[[maybe_unused]] __global__ void k(int *p) { *p = 1; }\n", "opencl", "a.cu"
    )
    assert (result.diagnostics, result.files["a.cl"].count("__kernel void k(")) == ((), 1)


@pytest.mark.parametrize(
    ("ptx", "sycl"),
    [
        ('"membar.gl;"', "uncuda::fence()"),
        ('"trap;"', "uncuda::trap()"),
        ('"mov.u32 %0, %%tid.y;" : "=r"(n)', "n = unsigned(uncuda::flat_local_id().y)"),
        ('"mov.u32 %0, %%ctaid.x;" : "=r"(n)', "n = unsigned(uncuda::group_id().x)"),
    ],
)
def test_lowered_ptx_is_spelled_as_the_rules_say(ptx, sycl):
    assert to_sycl(f"__device__ void f(int n) {{ asm({ptx}); }}") == f"void f(int n) {{ {sycl}; }}"


@pytest.mark.parametrize(
    "declaration",
    [
        "__shared__ DECLARE(s);",
        "__shared__ T s(1);",
        "__shared__ ALIGN(16) int s[4];",
        "__shared__ int s[4] ALIGN(16);",
    ],
)
def test_shared_memory_that_sycl_cannot_rewrite_is_reported(declaration):
    text = f"#define ALIGN(n) __align__(n)\n__global__ void k() {{\n{declaration} }}\n"
    assert found(translator.translate(text, "sycl", "a.cu")) == [("UC104", 3)]


@pytest.mark.parametrize("body", ["__shfl_##kind##_sync(~0u, v, 1)", "__hfma2(v, v, v)"])
def test_a_macro_that_only_a_device_can_run_leaves_the_opencl_host(body):
    result = translator.translate(f"#define M(kind, v) {body}\n__global__ void k() {{}}\n", "opencl", "a.cu")
    assert "#define M(kind, v) /* in the .cl file */" in result.files["a.cpp"].splitlines()


def test_forceinline_stays_inline_on_the_opencl_host_though_another_arm_defines_the_macro():
    text = "#ifdef A\n#define F __host__ __forceinline__\n#else\n#define F inline\n#endif\n"
    lines = translator.translate(text, "opencl", "a.cu").files["a.cpp"].splitlines()
    assert [line for line in lines if line.startswith("#define F")] == ["#define F inline"] * 2
