"""Random kernels, three ways: NumPy's answer, the CUDA on the simulator, and each translation."""

import os
import subprocess

import pytest

from tests.toolchains import require
from tests.verification.random_kernels import program
from translator import simulator, verify
from translator.targets import PROGRAM_TARGETS

SEEDS = range(int(os.environ.get("UNCUDA_RANDOM_PROGRAMS", "3")))


def test_a_seed_decides_the_program():
    assert program(7, kernels=2) == program(7, kernels=2) != program(8, kernels=2)


@pytest.mark.toolchain
@pytest.mark.parametrize("seed", SEEDS)
def test_numpy_the_simulator_and_the_translations_agree(seed, tmp_path):
    require("g++")
    text, expected = program(seed)
    source = tmp_path / "random.cu"
    source.write_text(text)
    done = subprocess.run([simulator.build([source])], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == (expected, "")
    for target in PROGRAM_TARGETS:
        verdict = verify(source, target, vendor_compiler=seed == 0)
        assert verdict.ok, "\n".join([verdict.detail, *map(str, verdict.diagnostics)])


@pytest.mark.toolchain
@pytest.mark.parametrize("target", ["hip", "sycl", "opencl"])
def test_kernels_with_macros_references_functors_and_early_returns(target, tmp_path):
    require("g++")
    text, expected = program(0, is_indirect=True)
    source = tmp_path / "random.cu"
    source.write_text(text)
    assert subprocess.check_output([simulator.build([source])], text=True, timeout=120) == expected
    verdict = verify(source, target, vendor_compiler=False)
    assert verdict.ok, "\n".join([verdict.detail, *map(str, verdict.diagnostics)])
