"""Every corpus program prints its expected.txt as CUDA, and does the same on every target."""

import subprocess
from pathlib import Path

import pytest

from tests.toolchains import hipcc, require, require_libraries
from translator import simulator, translate_tree, verify
from translator.targets import PROGRAM_TARGETS
from translator.toolchains.toolchain import first_line_with

CORPUS = Path(__file__).resolve().parents[1] / "corpus"
PROGRAMS = sorted(path for path in CORPUS.iterdir() if path.is_dir())
# Only HIP's output runs on the simulator. For the others, `verify` looks for the toolchain itself.
EACH_TARGET = [
    pytest.param(name, marks=[pytest.mark.toolchain] * (name != "hip")) for name in PROGRAM_TARGETS
]

each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)


def test_the_corpus_has_forty_programs_that_each_check_themselves():
    assert len(PROGRAMS) >= 40
    assert [p.name for p in PROGRAMS if not (p / "expected.txt").read_text().endswith("\nPASS\n")] == []


@each_program
def test_cuda_prints_the_expected_output(program, tmp_path):
    require("g++")
    done = subprocess.run(
        [simulator.build([program])], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr, done.returncode) == ((program / "expected.txt").read_text(), "", 0)


@each_program
@pytest.mark.parametrize("target", EACH_TARGET)
def test_the_translation_does_exactly_the_same(program, target):
    require("g++")
    verdict = verify(program, target, rtol=0, vendor_compiler=False)
    assert verdict.ok, "\n".join([verdict.outcome, verdict.detail, *map(str, verdict.diagnostics)])
    assert verdict.ignored == ()


@each_program
def test_hip_links_with_one_hipcc_line(program, tmp_path):
    out = tmp_path / "out"
    result = translate_tree(program, "hip", out)
    assert result.ok, "\n".join(map(str, result.diagnostics))
    units = [out / unit for unit in result.units]
    libraries = require_libraries("hip", result)
    newer = [found.message for found in result.diagnostics if found.code == "UC301"]
    if libraries and newer and first_line_with("", [require("hipconfig"), "--version"]).startswith("5."):
        pytest.skip(f"ROCm 5 is installed, and {newer[0]}")
    hipcc("-std=c++17", "-O1", *result.build_flags, "-I", out, *units, *libraries, "-o", tmp_path / "program")
