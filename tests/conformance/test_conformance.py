"""Every intrinsic and PTX instruction gives NVIDIA's results, on the simulator and under each target's compiler.

Where the record has no result, as for atomics and warp calls, the targets are held to the simulator's.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

import translator
from tests.conformance import programs
from tests.conformance.cases import GROUPS, THREAD_LOCAL
from tests.conformance.judging import differences
from tests.conformance.operands import THREADS
from tests.conformance.record import recorded
from tests.opencl import running as opencl
from tests.sycl.running import build_sycl
from tests.toolchains import hipcc, require, rocm_7
from tests.translating import make_tree
from translator import simulator

# hipcc does not fold the library functions that these call.
NOT_FOLDED = re.compile(r"__[fd](add|sub|mul|div|rcp|sqrt|ma\w*)_r[zud]")


def results_of(program, cases, environment=None):
    done = subprocess.run(
        [program],
        input=programs.INPUT,
        capture_output=True,
        env=os.environ | (environment or {}),
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return programs.results(cases, done.stdout)


def simulated(group, folder):
    require("g++")
    source = make_tree(folder / "cuda", {"main.cu": programs.source(GROUPS[group])})
    return results_of(simulator.build([source]), GROUPS[group])


def assert_right(group, cases, results, folder):
    expected = simulated(group, folder)
    for name, row in recorded().get(group, {}).items():
        expected[name] = [
            ours if theirs is None else theirs for ours, theirs in zip(expected[name], row, strict=True)
        ]
    assert differences(cases, results, expected) == []


def translated(text, target, folder):
    result = translator.translate_tree(make_tree(folder / "src", {"main.cu": text}), target, folder / "out")
    assert result.ok, "\n".join(map(str, result.diagnostics))
    return folder / "out"


def foldable(group):
    return [case for case in GROUPS[group] if not NOT_FOLDED.match(case.name)]


@pytest.mark.parametrize("group", THREAD_LOCAL)
def test_the_simulator(group, tmp_path):
    assert differences(GROUPS[group], simulated(group, tmp_path), recorded()[group]) == []


@pytest.mark.parametrize("group", GROUPS)
def test_hip_on_the_simulator(group, tmp_path):
    require("g++")
    program = simulator.build([translated(programs.source(GROUPS[group]), "hip", tmp_path)], warp_size=64)
    assert_right(group, GROUPS[group], results_of(program, GROUPS[group]), tmp_path)


@pytest.mark.parametrize("group", THREAD_LOCAL)
@pytest.mark.parametrize("version", ["oldest", "newest"])
def test_hip_as_hipcc_folds_it(version, group, tmp_path):
    """The simulator has headers of its own, so only this sees ROCm's."""
    cases, threads = foldable(group), range(0, THREADS, 7)
    out = translated(programs.with_constants(cases, threads), "hip", tmp_path)
    hipcc(
        "--cuda-device-only",
        "-std=c++17",
        "-O2",
        "-w",
        "-S",
        "-emit-llvm",
        "-I.",
        "-include",
        Path(__file__).with_name("amd_instructions.h"),
        "main.hip",
        "-o",
        "ir",
        cwd=out,
        rocm=rocm_7() if version == "newest" else None,
    )
    results = {case.name: [None] * THREADS for case in cases}
    for number, body in re.findall(
        r"^define [^\n]*@fold_(\d+)\((.*?)^}", (out / "ir").read_text(), re.S | re.M
    ):
        stored = re.findall(r"store volatile i64 (?:(-?\d+)|\S+),", body)
        for thread, value in zip(threads, stored, strict=True) if len(stored) == len(threads) else ():
            results[cases[int(number)].name][thread] = int(value) % 2**64 if value else None
    assert sum(value is not None for row in results.values() for value in row) > 0.8 * len(cases) * len(
        threads
    )
    assert_right(group, cases, results, tmp_path)


@pytest.mark.parametrize("group", GROUPS)
def test_sycl(group, tmp_path):
    program, environment = build_sycl(
        translated(programs.source(GROUPS[group]), "sycl", tmp_path), ["main.cpp"]
    )
    assert_right(group, GROUPS[group], results_of(program, GROUPS[group], environment), tmp_path)


@pytest.mark.parametrize("group", GROUPS)
def test_opencl(group, tmp_path):
    source = make_tree(tmp_path / "src", {"main.cu": programs.source(GROUPS[group])})
    program = opencl.build(source, tmp_path / "out")
    assert_right(group, GROUPS[group], results_of(program, GROUPS[group], opencl.driver("modern")), tmp_path)
    if group == "half":  # Of the drivers, only Intel's has cl_khr_fp16.
        environment = opencl.driver("intel") | {"UNCUDA_OPENCL_NO_CACHE": "1"}
        assert_right(group, GROUPS[group], results_of(program, GROUPS[group], environment), tmp_path)
