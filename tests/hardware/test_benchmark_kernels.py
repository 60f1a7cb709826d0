"""scripts/benchmark_kernels.py, on a pair of HIP programs and on stand-ins that print times."""

import subprocess
import sys

import pytest

import translator
from tests.test_corpus import CORPUS
from tests.toolchains import hipcc, missing
from tests.translating import make_tree
from translator.targets.sycl.toolchain import find_compiler

TIMED = """
run = "sh main"
times = 'took (\\S+) ms'
failure = "FAIL"
sycl = { translated = "sycl/{name}", by_hand = "ports/{name}" }
opencl = { translated = "opencl/{name}", by_hand = "ports/{name}" }
programs = { scan = {}, sort = { run = "sh main 8" } }
"""
PROGRAMS = {
    # Each of its two times is at its least in another turn.
    "ports/scan/main": "if [ -e ran ]; then echo took 1 ms, took 9 ms; else echo took 7 ms, took 3 ms >ran; cat ran; fi",
    "sycl/scan/main": "echo took 1 ms, took 1 ms",
    "opencl/scan/main": "echo took 6 ms, took 6 ms",
    "ports/sort/main": "echo took 1 ms",
    "sycl/sort/main": "echo took $1 ms",
    "opencl/sort/main": "echo took 3 ms",
}


def benchmark(folder, settings, *arguments):
    (folder / "pairs.toml").write_text(settings)
    command = [sys.executable, CORPUS.parent / "scripts" / "benchmark_kernels.py", folder / "pairs.toml"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def test_ratios_of_the_least_times(tmp_path):
    make_tree(tmp_path, PROGRAMS)
    assert benchmark(tmp_path, TIMED, "--turns", "2").stdout.splitlines()[3:] == [
        "| scan | 0.50 | 3.00 |",
        "| sort | 8.00 | 3.00 |",
        "| Geometric mean | 2.00 | 3.00 |",
        "| Worst | 8.00 | 3.00 |",
    ]


def test_empty_launches_are_built_and_compared(tmp_path):
    find_compiler() or missing("icpx")
    make_tree(tmp_path, PROGRAMS)
    done = benchmark(tmp_path, TIMED, "sort", "--to", "opencl", "--turns", "1", "--launches")
    assert done.returncode == 0, done.stderr
    by_hand, translated = (line.strip("| ").split(" | ") for line in done.stdout.splitlines()[-2:])
    assert (by_hand[0], by_hand[2], translated[0]) == ("SYCL by hand", "1.00", "opencl")
    ratio = float(translated[1]) / float(by_hand[1])
    assert ratio > 0 and float(translated[2]) == pytest.approx(ratio, rel=0.02, abs=0.01)


@pytest.mark.parametrize(
    ("program", "settings", "complaint"),
    [
        ("echo took 1 ms; echo FAIL", TIMED, "printed 'FAIL'"),
        ("echo took 1 ms; exit 3", TIMED, "exit status 3"),
        ("echo done", TIMED, "printed no time"),
        ("echo took 1 ms, took 1 ms", TIMED, "do not all print as many times"),
        ("", TIMED.replace("by_hand", "hand"), "has no 'by_hand'"),
        ("", "programs = 3", "error: "),
    ],
)
def test_a_run_that_proves_nothing_gives_no_ratio(program, settings, complaint, tmp_path):
    make_tree(tmp_path, PROGRAMS | {"sycl/sort/main": program})
    done = benchmark(tmp_path, settings, "sort")
    assert done.returncode == 1 and complaint in done.stderr and "Traceback" not in done.stderr
    assert "| sort" not in done.stdout


def test_instructions_registers_and_scratch_memory_of_hip(tmp_path):
    kernel = "__global__ void k(int *v) { %s int own[64]; own[v[0]] = 1; v[1] = own[v[2]]; }\n"
    source = make_tree(tmp_path / "src", {"a.cu": kernel % "volatile"})
    assert translator.translate_tree(source, "hip", tmp_path / "out").ok
    make_tree(tmp_path / "port", {"a.hip": "#include <hip/hip_runtime.h>\n__global__ void k() {}\n"})
    for folder in ("out", "port"):
        hipcc("--cuda-device-only", "-O2", "-S", "a.hip", "-o", "a.s", cwd=tmp_path / folder)
    settings = 'programs.k = {}\nhip = { translated = "out", by_hand = "port", gpu = "%s" }'
    row = benchmark(tmp_path, settings % "gfx90a").stdout.splitlines()[3]
    instructions, _, registers, scratch = (cell.split(" / ") for cell in row.strip("| ").split(" | ")[1:])
    assert (instructions[1], registers[1], scratch[1]) == ("1", "0", "0")  # It is only s_endpgm.
    assert 5 < int(instructions[0]) < 40 and 0 < int(registers[0]) < 10 and 256 <= int(scratch[0]) < 300
    assert "no .s file with a kernel for gfx942" in benchmark(tmp_path, settings % "gfx942").stderr
