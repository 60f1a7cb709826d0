"""Four times the code takes about four times the work. Work is counted in lines of Python run, so no clock is read."""

import gc
import sys
from functools import partial

import pytest

import translator
from tests.robustness.test_limits import kernel, numbered
from tests.translating import make_tree
from translator.tree.merge import merge

STRUCT = "struct T@ { int a; __device__ int get() { __syncthreads(); return a; } };\n"
SHAPES = {
    "overloads": lambda count: (
        numbered(STRUCT + "__device__ int f(T@ t) { return t.a; }\n", count)
        + kernel(numbered("*p += f(T@{1}) + T@{1}.get();\n", count))
    ),
    "chain_of_calls": lambda count: (
        "__device__ int f0() { __syncthreads(); return threadIdx.x; }\n"
        + numbered("__device__ int f^() { return f@() + 1; }\n", count)
        + kernel(f"*p = f{count}();")
    ),
    "shift_register": lambda count: kernel(
        numbered("int v@ = 0;\n", count + 1)
        + "for (int i = 0; i < 9; i++) {\n"
        + numbered("v@ = v^;\n", count)
        + f"v{count} = threadIdx.x; }}\nif (v0) __syncthreads();"
    ),
    "guarded_helpers": lambda count: (
        numbered("__device__ void f@(int *v) { __syncthreads(); }\n", count)
        + kernel(numbered("if (threadIdx.x < @) f@(p);\n", count))
    ),
    "steps_of_a_warp": lambda count: kernel(
        "__shared__ int s[64]; volatile int *v = s;\n"
        + "v[threadIdx.x] += v[threadIdx.x + 1]; __syncwarp();\n" * count
    ),
    "long_sum": lambda count: kernel("*p = 0" + numbered(" + sqrtf(p[@])", count) + ";"),
    "nested_loops": lambda count: kernel(
        numbered("for (int i@ = 0; i@ < 2; i@++) { int a@ = 0;\n", count // 20)
        + "__syncthreads();"
        + numbered("a@ += threadIdx.x;", count // 20)
        + "}" * (count // 20)
    ),
    "overloads_that_lend_to_each_other": lambda count: (
        numbered("struct V@ { int a; };\n__device__ int g(const V@ &v) { return v.a; }\n", count)
        + numbered("__device__ int f(const V@ &v) { return g(v); }\n", count)
        + kernel("V0 v{1}; if (f(v)) __syncthreads();")
    ),
    "doubling_calls": lambda count: (
        "__device__ int f0(int x) { return x; }\n"
        + numbered("__device__ int f^(int x) { return f@(x) + f@(x); }\n", count // 16)
        + kernel(f"if (threadIdx.x) return; int v = f{count // 16}(1); __syncthreads(); *p = v;")
    ),
}
DEEPENING = {"nested_loops"}
"""Depth is limited, so its square is allowed; but not two to its power."""


def lines_run(text, target):
    lines, result = counted(lambda: translator.translate(text, target))
    assert result.ok, result.diagnostics[:3]
    return lines


def counted(work):
    lines, earlier = 0, sys.gettrace()

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    sys.settrace(count)
    try:
        result = work()
    finally:
        sys.settrace(earlier)
    return lines, result


@pytest.mark.parametrize("target", ["sycl", "opencl"])
@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_with_the_code(shape, target):
    translator.translate(SHAPES[shape](20), target)
    least, small, large = (lines_run(SHAPES[shape](count), target) for count in (40, 80, 320))
    assert large - least < (49 if shape in DEEPENING else 7.7) * (small - least)


def test_an_umbrella_header_costs_sycl_little_more_than_hip(tmp_path):
    files = {"all.cuh": numbered('#include "h@.cuh"\n', 60)}
    for n in range(60):
        files[f"h{n}.cuh"] = f"#pragma once\n__device__ inline int f{n}() {{ return threadIdx.x; }}\n"
        files[f"u{n}.cu"] = (
            f'#include "all.cuh"\n__global__ void k{n}(int *p) {{ *p = f{n}(); }}\n'
            f"void r{n}(int *p) {{ k{n}<<<1, 1>>>(p); }}\n"
        )
    make_tree(tmp_path, files)
    lines = {}
    for target in ("hip", "sycl"):
        translator.translate(files["u0.cu"], target)
        lines[target], result = counted(partial(translator.translate_tree, tmp_path, target, jobs=1))
        assert result.ok
    assert lines["sycl"] < 2.5 * lines["hip"]


def test_merging_grows_with_the_file():
    def generated(count, type_):
        kernels = (
            f"void k{n}({type_} *p) {{\n  int i = {n % 150};\n  p[i] = {n % 130};\n}}\n" for n in range(count)
        )
        return "".join(kernels).encode()

    def by_hand(text):
        return text.replace(b"p[i] = 7;", b"p[i] = -7;", 2)

    work = []
    for count in (500, 2000):
        base, new = generated(count, "float"), generated(count, "double")
        lines, merged = counted(partial(merge, base, by_hand(base), new))
        assert merged == by_hand(new)
        work.append(lines)
    assert work[1] < 6 * work[0]


@pytest.mark.parametrize("target", ["hip", "sycl"])
def test_a_file_leaves_no_cycles_behind(target):
    """Workers collect no garbage after a file, so memory would grow with the tree."""
    text = SHAPES["guarded_helpers"](2) + "int main() { k<<<1, 32>>>(nullptr); }\n"
    translator.translate(text, target)
    gc.collect()
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        translator.translate(text, target)
        assert gc.collect() == 0
    finally:
        if was_enabled:
            gc.enable()
