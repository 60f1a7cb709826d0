"""Self-checking programs that use the bundled libraries. NVIDIA's own headers, on the simulator, show that they are right."""

import subprocess
from pathlib import Path

import pytest

import translator
from tests.opencl import running as opencl
from tests.sycl.running import run_sycl
from tests.toolchains import hipcc, require
from tests.translating import make_tree
from translator import simulator

FOLDER = Path(__file__).with_name("programs")
NAMES = ["thrust_iterators", "thrust_algorithms", "cub_blocks", "cub_device", "libcudacxx"]


def sources(name, root):
    return make_tree(
        root / "src", {file: (FOLDER / file).read_bytes() for file in (f"{name}.cu", "expect.h")}
    )


def translated(name, target, root):
    result = translator.translate_tree(sources(name, root), target, root / "out")
    assert result.ok, [str(found) for found in result.diagnostics]
    return result


@pytest.mark.parametrize("name", NAMES)
def test_the_expectations_hold_for_nvidias_headers(name, tmp_path):
    require("g++")
    assert subprocess.check_output([simulator.build([sources(name, tmp_path)])], timeout=120) == b"PASS\n"


@pytest.mark.parametrize("name", NAMES)
def test_on_opencl(name, tmp_path):
    done = opencl.run(opencl.build(sources(name, tmp_path), tmp_path / "out"))
    assert (done.stdout, done.returncode) == ("PASS\n", 0)


def test_plain_algorithms_need_no_shared_virtual_memory(tmp_path):
    program = opencl.build(sources("cub_device", tmp_path), tmp_path / "out")
    assert opencl.run(program, UNCUDA_OPENCL_BUFFERS="1").stdout == "PASS\n"


@pytest.mark.parametrize("name", [*NAMES, "other_generators"])
def test_on_sycl(name, tmp_path):
    done = run_sycl(tmp_path / "out", translated(name, "sycl", tmp_path).units)
    assert (done.stdout, done.returncode) == ("PASS\n", 0)


def test_libcudacxx_on_hip(tmp_path):
    out = tmp_path / "out"
    hipcc(
        "-std=c++17",
        "-I",
        out,
        out / translated("libcudacxx", "hip", tmp_path).units[0],
        "-o",
        tmp_path / "program",
    )
    assert subprocess.check_output([simulator.build([out], warp_size=64)], timeout=120) == b"PASS\n"
