"""The runtime that whole applications use: graphs, pools, the driver API, and the target's own queues."""

import subprocess
from pathlib import Path

import pytest

import translator
from tests.opencl.running import build, compile_host, run
from tests.sycl.running import run_sycl
from tests.toolchains import require
from tests.translating import found, make_tree, to_hip
from translator import simulator

PROGRAMS = Path(__file__).with_name("programs")
PASSED = ("PASS\n", "uncuda: a cooperative launch may have only one block on this device.\n")
NATIVE = (
    "2020204\n1 1\n",
    "uncuda: a stream needs an in-order queue.\n"
    "uncuda: the runtime has already started with another context or device than this queue's.\n",
)


def on_sycl(source, out):
    result = translator.translate_tree(source, "sycl", out)
    assert result.ok, list(map(str, result.diagnostics))
    return run_sycl(out, result.units)


def outcome(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout, done.stderr


def alone(name, root):
    return make_tree(root / "src", {name: (PROGRAMS / name).read_bytes()})


def test_an_application_on_the_simulator(tmp_path):
    require("g++")
    program = simulator.build([alone("application.cu", tmp_path)], sanitize=True)
    assert outcome(subprocess.run([program], capture_output=True, text=True, timeout=60)) == ("PASS\n", "")


def test_an_application_on_sycl(tmp_path):
    assert outcome(on_sycl(alone("application.cu", tmp_path), tmp_path / "out")) == PASSED


def test_an_application_on_opencl(tmp_path):
    program = build(alone("application.cu", tmp_path), tmp_path / "out")
    assert outcome(run(program)) == PASSED
    assert outcome(run(program, UNCUDA_OPENCL_BUFFERS="1")) == PASSED


def test_sycl_of_your_own_shares_a_queue_with_the_runtime(tmp_path):
    assert outcome(on_sycl(alone("native_sycl.cpp", tmp_path), tmp_path / "out")) == NATIVE


def test_opencl_of_your_own_shares_a_queue_with_the_runtime(tmp_path):
    program = build(alone("native_opencl.cpp", tmp_path), tmp_path / "out")
    assert outcome(run(program)) == NATIVE
    assert outcome(run(program, UNCUDA_OPENCL_BUFFERS="1")) == NATIVE


def test_the_blas_with_no_handle_on_hip(tmp_path):
    require("g++")
    text = """
        #include <cstdio>
        #include <cublas.h>
        int main() {
            float host[] = {1, 2, 3, 4}, *a, *c;
            cublasInit();
            cublasAlloc(4, sizeof(float), (void **)&a), cublasAlloc(4, sizeof(float), (void **)&c);
            cublasSetVector(4, sizeof(float), host, 1, a, 1);
            cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
            cublasStrsm('l', 'u', 'n', 'u', 2, 1, 1, a, 2, c, 2);
            cublasGetVector(4, sizeof(float), c, 1, host, 1);
            printf("%g %g %g %g ", host[0], host[1], host[3], cublasSdot(4, a, 1, a, 1));
            printf("%d %d ", cublasIsamax(4, a, 1), cublasGetError() == CUBLAS_STATUS_SUCCESS);
            cublasSgemv('x', 2, 2, 1, a, 2, a, 1, 0, c, 1);
            printf("%d", cublasGetError() != CUBLAS_STATUS_SUCCESS);
            return cublasFree(a) || cublasFree(c) || cublasShutdown();
        }
    """
    source, out = make_tree(tmp_path / "src", {"main.cu": text}), tmp_path / "out"
    assert translator.translate_tree(source, "hip", out).ok
    assert subprocess.check_output([simulator.build([out])], timeout=60) == b"-56 22 50 30 4 1 1"


def test_hip_refuses_members_by_position_where_it_has_another_order():
    text = """void f(void *to) {
        cudaMemsetParams zeroed = {0}, named = {.dst = to, .value = 1};
        cudaMemsetParams fill = {to, 0, 7, 4, 5, 1};
        fill = {to, 0, 8, 4, 5, 1};
    }"""
    assert found(to_hip(text)) == [("UC104", 3), ("UC104", 4)]


@pytest.mark.parametrize("target", ["sycl", "opencl"])
@pytest.mark.parametrize("code", ["cooperative_groups::this_grid().sync();", "*p = clock();"])
def test_a_weaker_stand_in_gets_a_warning(target, code):
    text = f"#include <cooperative_groups.h>\n__global__ void k(int *p) {{\n{code}\n}}\nint t = clock();\n"
    result = translator.translate(text, target)
    assert result.ok and [one for one in found(result) if one[0] == "UC201"] == [("UC201", 3)]


def test_a_cu_file_that_another_includes_also_compiles_alone(tmp_path):
    files = {"main.cu": '#include "part.cu"\nint main() {}\n', "part.cu": "void *none() { return NULL; }\n"}
    assert translator.translate_tree(make_tree(tmp_path / "src", files), "opencl", tmp_path / "out").ok
    assert compile_host(tmp_path / "out", ["part.cpp"], "-fsyntax-only").stderr == ""
