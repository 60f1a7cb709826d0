"""Random kernels in Triton's interpreter, against NumPy's answer or the simulator's."""

import ast
import os
import re
import subprocess

import numpy as np
import pytest

from tests.toolchains import require
from tests.triton import random_flow
from tests.triton.running import assert_compiles, interpreted, launch, translated
from tests.verification import random_kernels
from translator import simulator

SEEDS = range(int(os.environ.get("UNCUDA_RANDOM_PROGRAMS", "1")))
KERNELS = 10


@pytest.mark.parametrize("seed", SEEDS)
def test_warp_calls_barriers_and_atomics(seed, tmp_path):
    text, expected = random_kernels.program(seed, KERNELS, is_indirect=True)
    module, printed = interpreted(translated(text, tmp_path)), ""
    for name, shape, count in re.findall(r'(\w+)<<<(.*)>>>\(out\); report\("\w+", out, (\d+)', text):
        grid, block, shared_bytes = ast.literal_eval(shape.replace("dim3", ""))
        out, digest = np.zeros(int(count), np.uint32), 0
        launch(getattr(module, name), grid, block, out, shared_bytes=shared_bytes)
        for word in out.tolist():
            digest = (digest * 31 + word) % 2**32
        printed += f"{name} {digest}\n"
    assert printed == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_branches_loops_and_jumps(seed, tmp_path):
    require("g++")
    text, blocks = random_flow.program(seed, KERNELS)
    module = interpreted(translated(text, tmp_path))
    (tmp_path / "flow.cu").write_text(text)
    expected = np.frombuffer(subprocess.check_output([simulator.build([tmp_path / "flow.cu"])]), np.uint32)
    for number, block in enumerate(blocks):
        out = np.zeros(random_flow.words(block), np.uint32)
        launch(getattr(module, f"kernel{number}"), random_flow.GRID, block, out, random_flow.SCALAR)
        assert out.tolist() == expected[: out.size].tolist(), f"kernel{number}"
        expected = expected[out.size :]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generator", [random_kernels, random_flow])
def test_they_compile_for_both_gpus(generator, seed, tmp_path):
    assert_compiles(translated(generator.program(seed, 2)[0], tmp_path))
