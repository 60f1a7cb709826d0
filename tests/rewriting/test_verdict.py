"""Whatever is not translated is an error, marked in the output."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.translating import found, hip_code, make_tree, to_hip, uncuda
from translator.source.codes import Code

KERNEL = "__global__ void k() {}\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("void f() { cudaGraphConditionalHandleCreate(a, b); }", "UC101"),
        ("__device__ float f(float a) { return __pm0() + a; }", "UC101"),
        ("namespace cg = cooperative_groups; auto c = cg::this_cluster();", "UC101"),
        ("#include <npp.h>", "UC103"),
        ("void check(CUresult) {} void check(cudaError_t status) {}", "UC109"),
        ("void f() { CALL(cuda, Free); }\n#define CALL(a, b) check(a##b(p))", "UC105"),
        ("#include <cuda/semaphore>", "UC103"),
        ("#define SET(a, b, c) cudaGraphInstantiate\n", "UC104"),
        ("#define GET(x) query(cudaDevAttr##x)\nint a = GET(WarpSize), b = GET(MaxPitch), c = GET(TccDriver), d = GET(GpuOverlap);", "UC105"),
        ('__device__ void f() { asm("wgmma.fence.sync.aligned;"); }', "UC106"),
        ("__global__ void k() { k<<<1, 1>>>(); }", "UC107"),
        ("__global__ void k() { cudaDeviceSynchronize(); }", "UC107"),
        ("int f(int e) { switch (e) { case cudaErrorMemoryAllocation: case CUDA_ERROR_OUT_OF_MEMORY: ; } }", "UC109"),
        ("void f() { int odd = threadIdx.x & 1; if (odd) a = __shfl_sync(~0u, a, 0); else { b = __shfl_sync(~0u, b, 1); } }", "UC110"),
        ("int f() { return properties()->warpSize; }", "UC110"),
    ],
)  # fmt: skip
def test_each_leftover_is_an_error_with_a_marker(text, code):
    result = to_hip(f"// first\n{text}")
    assert found(result) == [(code, 2)]
    assert not result.ok
    assert f"/* UNCUDA[{code}]: not translated */" in result.files["input.hip"]


def test_a_diagnostic_reads_as_a_compilers():
    [diagnostic] = to_hip("\n\nvoid f() {\n  cudaFrobnicate();\n}", "dir/a.cu").diagnostics
    assert str(diagnostic).startswith("dir/a.cu:2:3: error[UC102]: cudaFrobnicate: ")


def test_a_marker_keeps_a_macro_whole_and_is_not_doubled():
    once = to_hip("#define A cudaFrobnicate(); \\\n  more();\n", "a.h").files["a.h"]
    assert once == "#define A cudaFrobnicate(); /* UNCUDA[UC102]: not translated */ \\\n  more();\n"
    assert to_hip(once, "a.h").files["a.h"] == once


@pytest.mark.parametrize(
    ("text", "line"),
    [(KERNEL + "void f() {\n  g(1,", 2), (KERNEL + "/* cut", 2), ("#if A\n" + KERNEL, 1), (KERNEL + "}", 2)],
)
def test_a_cut_off_file_is_an_error(text, line):
    assert found(to_hip(text)) == [("UC002", line)]


@pytest.mark.parametrize(
    "condition", ["0", "__CUDA_ARCH__ >= 900", "CUDART_VERSION < 9000", "defined(NV_NPPIDEFS_H)"]
)
def test_code_that_is_never_compiled_raises_nothing(condition):
    assert to_hip(f"#if {condition}\nvoid f() {{ cudaFrobnicate(); }}\n#endif\n").diagnostics == ()


def test_an_arm_that_may_be_compiled_counts_until_a_flag_decides_it():
    text = "#ifdef WITH_NPP\n#include <npp.h>\n#endif\n"
    assert found(to_hip(text)) == [("UC103", 2)]
    assert found(to_hip(text, undefines=["WITH_NPP"])) == []


def test_protected_regions():
    text = """
        void f() {
        // uncuda: off
        cudaFree(a); cudaFrobnicate();
        // uncuda: on
        puts("// uncuda: off"); cudaFree(b);
        }"""
    assert re.findall(r"\w+Free\(.\)", hip_code(text)) == ["cudaFree(a)", "hipFree(b)"]


PIECES = "cudaFree cudaMemcpyToSymbol warpSize min __global__ __device__ asm namespace struct template cub k a operator".split()
PIECES += [
    *"(){}[]<>,;:=*&.",
    "::",
    "##",
    "<<<",
    ">>>",
    '"mov.u32 %0, 1;"',
    '"=r"',
    "__CUDA_ARCH__",
    "threadIdx",
    "\n",
]
PIECES += [
    "\n#if ",
    "\n#else\n",
    "\n#endif\n",
    "\n#define M",
    "\n#include <cuda.h>\n",
    "/*",
    "//",
    "\\\n",
    "enum",
    "using",
]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join))
def test_no_input_is_an_internal_error(text):
    assert [str(d) for d in to_hip(text).diagnostics if d.code == "UC008"] == []


def test_the_manual_lists_every_code_with_its_severity():
    manual = (Path(__file__).parents[2] / "docs" / "diagnostics.md").read_text()
    assert re.findall(r"^\| (UC\d+) \| (\w+) \|", manual, re.MULTILINE) == [
        (c.label, c.severity) for c in Code
    ]


def test_c_calls_the_support_code_only_where_its_interface_is_written_too(tmp_path):
    text = "#include <cuda_profiler_api.h>\nvoid f(void) { cudaProfilerStart(); }"
    assert found(to_hip(text, "a.c")) == []
    done = uncuda("translate", make_tree(tmp_path, {"a.c": text}) / "a.c", "--to", "hip")
    assert (done.returncode, b"a.c:1:1: error[UC110]" in done.stderr) == (1, True)


def test_a_hip_file_is_kept_and_checked():
    text = "__global__ void k(int *p) { *p = __shfl(warpSize, 0); }\nvoid f() { cudaFree(0); }\n"
    result = to_hip(text, "a.hip")
    assert (result.files, found(result)) == ({"a.hip": text}, [("UC110", 2)])


def test_a_fault_while_gathering_facts_is_reported(monkeypatch):
    def fail_on_any_code(syntax):
        return iter([1 // 0] if syntax.source.text else [])

    monkeypatch.setattr("translator.analysis.gathering._variables", fail_on_any_code)
    assert found(to_hip(KERNEL)) == [("UC008", 1)]
