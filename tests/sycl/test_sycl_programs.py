"""Self-checking programs, built by DPC++ and run on the CPU device."""

import re
import subprocess
from pathlib import Path

import pytest

import translator
from tests.sycl.divergent_kernels import program
from tests.sycl.running import compile_sycl, run_sycl
from tests.toolchains import require
from tests.translating import SHARED_PROGRAMS, make_tree, with_check_header
from translator import simulator
from translator.rewrite.support import support_files
from translator.targets import target_named
from translator.toolchains.linking import include_flags

OWN = sorted(Path(__file__).with_name("programs").glob("*.cu"))


@pytest.mark.parametrize("source", OWN + SHARED_PROGRAMS, ids=lambda path: path.stem)
def test_program(source, tmp_path):
    result = translator.translate_tree(with_check_header(source, tmp_path / "src"), "sycl", tmp_path / "out")
    assert result.ok, [str(found) for found in result.diagnostics]
    done = run_sycl(tmp_path / "out", result.units)
    assert (done.stdout, done.stderr) == ("PASS\n", "")


@pytest.mark.parametrize("source", OWN, ids=lambda path: path.stem)
def test_the_expectations_hold_for_the_cuda(source, tmp_path):
    require("g++")
    assert (
        subprocess.check_output([simulator.build([with_check_header(source, tmp_path)])], timeout=120)
        == b"PASS\n"
    )


def test_random_kernels_whose_threads_leave_between_barriers(tmp_path):
    require("g++")
    source = make_tree(tmp_path / "src", {"main.cu": program(seed=1, kernels=24)})
    expected = subprocess.check_output([simulator.build([source])], text=True, timeout=120)
    result = translator.translate_tree(source, "sycl", tmp_path / "out")
    assert result.diagnostics == ()
    assert result.files["main.cpp"].count("bool active = true;") >= 12  # Half of them need the flag.
    assert run_sycl(tmp_path / "out", result.units).stdout == expected


def test_the_arms_of_a_branch_wait_for_each_other(tmp_path):
    source = """
    __global__ void paired_arms(int *out, int count) {
        __shared__ int ping, pong;
        if (threadIdx.x >= count) return;
        for (int round = 1; round <= 2; ++round) {
            if (threadIdx.x % 2) {
                __syncthreads();
                if (threadIdx.x == 1) pong = ping + 1;
                __syncthreads();
                const int mine = 1000;
                out[threadIdx.x] += mine;
            } else {
                if (threadIdx.x == 0) ping = 10 * round;  // The odd threads read this.
                __syncthreads();
                __syncthreads();
                out[threadIdx.x] += pong;
            }
        }
    }
    template <int Parts> __global__ void idle_arm(int *out) {
        __shared__ int tile[3];
        if (threadIdx.x >= 5) {
            const int own = threadIdx.x - 5;
            tile[own] = own + 1;
            __syncthreads();
            out[threadIdx.x] = tile[2 - own];
        } else if (Parts > 1) {
            __syncthreads();
        }
    }
    int main() {
        int *out;
        cudaMallocManaged(&out, 8 * sizeof(int));
        cudaMemset(out, 0, 8 * sizeof(int));
        paired_arms<<<1, 8>>>(out, 5);
        idle_arm<2><<<1, 8>>>(out);
        cudaDeviceSynchronize();
        for (int t = 0; t < 8; ++t) printf("%d ", out[t]);
    }
    """
    result = translator.translate_tree(
        make_tree(tmp_path / "src", {"main.cu": source}), "sycl", tmp_path / "out"
    )
    assert run_sycl(tmp_path / "out", result.units).stdout == "32 2000 32 2000 32 3 2 1 "


def test_every_name_that_a_rule_writes_is_declared_by_the_header_that_it_asks_for(tmp_path):
    # PyTorch's need its headers, and have a test of their own.
    rules = [rule for rule in target_named("sycl").rules if "uncuda/torch" not in " ".join(rule.needs)]
    files = support_files(
        "sycl", {header for rule in rules for header in rule.needs if "uncuda/" in header}, 800
    )
    named = [
        (name, rule)
        for rule in rules
        for name in re.findall(r"uncuda::((?:[a-z_]+::)?\w+)", " ".join(map(str, rule.replacement)))
        if rule.needs or rule.library.is_implicit  # The others are in bundled headers.
    ]
    named = [(name, rule) for name, rule in named if not rule.is_namespace]
    for name, rule in named:
        text = "".join(
            support_files("sycl", [header for header in rule.needs if header in files] or files, 800).values()
        )
        assert re.search(rf"\b{name.rpartition('::')[2]}\b", text), rule.subject
    lines = [f'#include "{header}"' for header in files] + [
        f"namespace check{at} {{ using uncuda::{name}; }}" for at, (name, _) in enumerate(named)
    ]
    make_tree(tmp_path, files | {"all.cpp": "\n".join(lines)})
    compile_sycl("-fsycl-device-only", "-fsyntax-only", *include_flags("sycl"), "all.cpp", cwd=tmp_path)


def test_a_class_is_made_and_destroyed_by_members_in_another_file(tmp_path):
    files = {
        "mark.cuh": """
            struct Mark {
                int *at;
                __device__ Mark(int *p, int n);
                __device__ ~Mark();
                __device__ void operator+=(int n) const;
            };
        """,
        "mark.cu": """
            #include "mark.cuh"
            __device__ Mark::Mark(int *p, int n) : at(p) { *at = n; }
            __device__ Mark::~Mark() { *at *= 10; }
            __device__ void Mark::operator+=(int n) const { *at += n; }
        """,
        "main.cu": """
            #include <cstdio>
            #include "mark.cuh"
            __global__ void show() { int n; { Mark mark(&n, 3); mark += 4; } printf("%d\\n", n); }
            int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
        """,
    }
    result = translator.translate_tree(make_tree(tmp_path / "src", files), "sycl", tmp_path / "out")
    assert run_sycl(tmp_path / "out", result.units).stdout == "70\n"


def test_a_host_that_expects_an_assertion_to_fail_gets_the_status_until_it_resets(tmp_path):
    source = """
    #include <cassert>
    #include <cstdio>
    __device__ void below(unsigned bits, unsigned limit) { assert(bits % 1000 < limit); }
    __global__ void check(unsigned limit) { below(1u << (blockIdx.x * blockDim.x + threadIdx.x) == 0, limit); }
    int main() {
        check<<<1, 32>>>(1);
        printf("%d\\n", cudaDeviceSynchronize());
        fflush(stdout);
        check<<<1, 33>>>(1);  // The last thread shifts its bit out.
        const bool failed = cudaDeviceSynchronize() == cudaErrorAssert;
        printf("%d %d", failed, cudaDeviceSynchronize());
        cudaDeviceReset();
        check<<<1, 33>>>(2);
        printf(" %d", cudaDeviceSynchronize());
    }
    """
    result = translator.translate_tree(
        make_tree(tmp_path / "src", {"a.cu": source}), "sycl", tmp_path / "out"
    )
    printed = run_sycl(tmp_path / "out", result.units).stdout
    assert printed == "0\nAssertion `bits % 1000 < limit` failed.\n1 710 0"
