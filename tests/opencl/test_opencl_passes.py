"""The passes: exact output for golden/NAME.cu in golden/NAME.cl, valid IR after each, and what legalizing refuses."""

from pathlib import Path

import pytest

from tests.opencl import warp_kernels
from tests.opencl.running import to_opencl
from tests.typed.lowering import sources_of
from translator.cuda.intrinsics import INTRINSICS
from translator.targets.opencl.device_names import describe
from translator.targets.opencl.headers import HEADERS
from translator.targets.opencl.step import run_passes
from translator.typed.module import lower_file
from translator.typed.validate import problems

HERE = Path(__file__).parent
GOLDEN = sorted((HERE / "golden").glob("*.cu"))
PROGRAMS = [*GOLDEN, *sorted((HERE / "programs").glob("*.cu")), *sorted(HERE.parent.glob("programs/*.cu"))]
TEXTS = {path.stem: path.read_text() for path in PROGRAMS} | {
    "random": warp_kernels.program(seed=2, kernels=8)
}


@pytest.mark.parametrize("source", GOLDEN, ids=lambda path: path.stem)
def test_the_output(source):
    result = to_opencl(source.read_text(), kernels_only=True)
    assert result.ok
    assert result.files["input.cl"] == source.with_suffix(".cl").read_text()


@pytest.mark.parametrize("name", TEXTS)
def test_the_ir_is_valid_after_lowering_and_after_each_pass(name):
    files = {"main.cu": TEXTS[name], "check.h": (HERE.parent / "programs" / "check.h").read_text()}
    with lower_file(sources_of(files, HEADERS), largest_table=1024) as module:
        found = [problems(module.kernels)]
        kernels = run_passes(module, after_each=lambda left: found.append(problems(left)))
    assert kernels and module.refusals == []
    assert len(found) > 2 and found == [[]] * len(found)


NO_ALLOCATION = "OpenCL C cannot allocate on the device. Allocate on the host, and pass the memory in."


@pytest.mark.parametrize(
    ("code", "column", "message"),
    [
        ("*n = clock64();", 6, "clock64: OpenCL C has no clock. Time the kernel with events."),
        ("*n = clock();", 6, "clock: OpenCL C has no clock. Time the kernel with events."),
        ("n = (int *)malloc(4);", 12, f"malloc: {NO_ALLOCATION}"),
        ("n = new int;", 5, NO_ALLOCATION),
        ("++*(__fp16 *)n;", 4, "OpenCL C has no type like `__fp16`. Use another type in device code."),
        ("*n = rand();", 6, "rand has no OpenCL C form. Do without it in device code."),
        ("__barrier_sync(1);", 1, "__barrier_sync has no OpenCL C form. Do without it in device code."),
        ("printf((char *)n);", 1, "OpenCL's printf needs its format written in the call. Put the string there."),
        ('printf("%9s", (char *)n);', 1, "OpenCL's printf gives a width only to a string literal. Print this with a plain %s."),
        ('printf("%*d", 2, *n);', 1, "OpenCL's printf has no `*`, and needs an argument for each `%`. Change the format."),
        ("cooperative_groups::sync(cooperative_groups::this_grid());", 1, "sync: OpenCL cannot make work-groups wait for each other. Split the kernel in two here."),
    ],
)  # fmt: skip
def test_a_refusal_points_at_the_users_call_once_for_all_kernels(code, column, message):
    text = f"#include <cooperative_groups.h>\n__device__ void f(int *n) {{\n{code}\n}}\n"
    text += "__global__ void first(int *n) { f(n); }\n__global__ void second(int *n) { f(n); }\n"
    result = to_opencl(text, kernels_only=True)
    assert [(found.line, found.column, found.message) for found in result.diagnostics] == [
        (3, column, message)
    ]
    assert result.files == {}


@pytest.mark.parametrize(
    ("code", "waits"),
    [
        ("int i = threadIdx.x; s[i] = 1; *n = s[threadIdx.x];", False),
        ("fill(rows[threadIdx.x]); *n = rows[threadIdx.x][*n];", False),
        ("s[threadIdx.x] = 1; *n = s[0];", True),
        ("s[threadIdx.x] = 1; *n = next(s[threadIdx.x]);", True),
        ("s[threadIdx.x] = 1; *n = relay(s[threadIdx.x]);", True),
        ("bump(s[threadIdx.x]); *n = s[threadIdx.x];", False),
        ("int i = threadIdx.x; s[i] = 1; i ^= 1; *n = s[i];", True),
        ("s[threadIdx.x] = 1; *n = (&s[threadIdx.x])[1];", True),
        ("int *row = rows[threadIdx.x]; row[0] = 1; *n = row[4];", True),
        ("if (threadIdx.y == 0) s[threadIdx.x] = 1; *n = s[threadIdx.x];", True),
    ],
)
def test_a_store_waits_for_the_warp_unless_each_thread_keeps_to_its_own_slot(code, waits):
    text = "__device__ void fill(int (&row)[4]) { row[0] = 1; *(row + 1) = 2; }\n"
    text += "__device__ int next(int &x) { return (&x)[1]; } __device__ int relay(int &x) { return next(x); }"
    text += "__device__ void bump(int &x) { ++x; }"
    text += f"__global__ void k(int *n) {{ __shared__ int s[64], rows[64][4]; {code} }}"
    assert ("uc_sync_warp" in to_opencl(text, kernels_only=True).files["input.cl"]) == waits


def test_braces_whose_bit_fields_depend_on_their_order_are_refused():
    text = "struct S { int a : 4, b : 4; };\n__global__ void k(int *n, int i) { S s = {i++, i}; *n = s.b; }"
    assert [(found.code, found.line) for found in to_opencl(text).diagnostics] == [("UC112", 2)]


def test_declarations_share_one_test_of_the_mask():
    text = "__global__ void k(int *n) { if (n[threadIdx.x]) return; int a = n[1], b = n[2]; __syncthreads(); *n = a + b; }"
    code = " ".join(to_opencl(text, kernels_only=True).files["input.cl"].split())
    assert "int a = 0; int b = 0; if (active) { a = n[1]; b = n[2]; }" in code


def test_each_intrinsic_has_a_builtin_or_a_body_but_for_these():
    expected = {"__barrier_sync", "__barrier_sync_count"}
    assert {name for name in INTRINSICS if describe(name) is None} == expected
