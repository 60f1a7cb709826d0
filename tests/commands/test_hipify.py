from pathlib import Path

import pytest

from tests.toolchains import hipcc
from tests.translating import make_tree, read_tree

MAIN = '#include "sum.cu"\nint main() { int *p; cudaMalloc(&p, 4); sum<<<1, 32>>>(p); cudaFree(p); return cudaFree(0); }\n'
KERNEL = "#include <cuda_runtime.h>\n__global__ void sum(int *p) { *p = __shfl_sync(~0u, *p, 0); }\n"
FILES = {"main.cu": MAIN, "sum.cu": KERNEL}


@pytest.mark.parametrize(
    "flags", ["-o b.cpp", "-o=b.cpp", "--o=b.cpp", "-experimental --quiet-warnings -o b.cpp"]
)
def test_to_stdout_or_a_file(cli, here, flags):
    make_tree(here, FILES)
    assert cli(f"hipify {flags} sum.cu") == (0, "", "")
    assert Path("b.cpp").read_text() == cli("hipify sum.cu").out == cli("hipify -", stdin=KERNEL).out


def test_one_file_at_a_time_in_place_gives_a_program_that_builds(cli, here):
    make_tree(here, FILES)
    first, second = cli("hipify -inplace main.cu"), cli("hipify -inplace sum.cu")
    assert (first.status, second.status, "sum.cu:1:1: warning[UC005]" in first.err) == (0, 0, True)
    assert sorted(read_tree(here)) == ["main.cu", "main.cu.prehip", "sum.cu", "sum.cu.prehip"]
    assert Path("main.cu.prehip").read_text() == MAIN
    hipcc("-fsyntax-only", "main.cu")


def test_the_order_of_files_does_not_matter(cli, here):
    files = {
        "query.h": "inline void query(cudaDeviceProp *p) { cudaGetDeviceProperties(p, 0); }\n",
        "main.cu": '#include "query.h"\nint f(cudaDeviceProp p) { query(&p); return p.warpSize; }\n',
    }
    for folder, order in {"a": ["query.h", "main.cu"], "b": ["main.cu", "query.h"]}.items():
        make_tree(here / folder, files)
        assert [cli(f"hipify -inplace {folder}/{name}").status for name in order] == [0, 0]
    assert read_tree(here / "a") == read_tree(here / "b")
    assert "uncuda::get_device_properties(p, 0)" in Path("a/query.h").read_text()


def test_a_second_run_starts_from_the_backup_and_loses_no_edit(cli, here):
    make_tree(here, {"sum.cu": KERNEL})
    cli("hipify -inplace sum.cu")
    once = read_tree(here)
    cli("hipify -inplace sum.cu")
    assert read_tree(here) == once
    Path("sum.cu").write_text("// mine\n")
    assert "sum.cu.orig" in cli("hipify -inplace sum.cu").err
    assert read_tree(here) == once | {"sum.cu.orig": b"// mine\n"}


@pytest.mark.parametrize("flags", ["-examine", "-no-output -print-stats -inplace"])
def test_statistics(cli, here, flags):
    before = read_tree(make_tree(here, FILES))
    done = cli(f"hipify {flags} main.cu sum.cu")
    assert (done.status, done.out, read_tree(here)) == (0, "", before)
    assert done.err.partition("file 'GLOBAL' statistics:\n")[2].splitlines() == [
        "  CONVERTED refs count: 5",
        "  TOTAL lines of code: 4",
        "  WARNINGS: 0",
        "[HIPIFY] info: CONVERTED refs by names:",
        "  __shfl_sync => uncuda::shfl_sync: 1",
        "  cudaFree => hipFree: 2",
        "  cudaMalloc => hipMalloc: 1",
        "  cuda_runtime.h => hip/hip_runtime.h: 1",
    ]


def test_quiet_hides_no_error(cli):
    done = cli(
        "hipify -quiet-warnings -",
        stdin="#include <npp.h>\nbool f(cudaDeviceProp p) { return p.major < 7; }\n",
    )
    assert (done.status, "UC103" in done.err, "UC202" in done.err) == (1, True, False)


def test_whitelist_and_exclusions(cli, here):
    make_tree(here, {"a.cu": "int a = cudaOurs();\n", "old/b.cu": KERNEL, "c.cu": KERNEL})
    done = cli("hipify -whitelist=cudaOurs -exclude-dirs=old -exclude-files=c.cu a.cu old/b.cu c.cu")
    assert (done.status, "shfl" in done.out, "UNCUDA" in done.out) == (0, False, False)


@pytest.mark.parametrize(
    "line", ["sum.cu -o sum.cu", "-roc sum.cu", "-o a sum.cu main.cu", "-inplace -", ".", "gone.cu"]
)
def test_bad_usage_loses_nothing(cli, here, line):
    before = read_tree(make_tree(here, FILES))
    assert (cli(f"hipify {line}").status, read_tree(here)) == (2, before)


def test_the_cache_keeps_it_apart_from_translate(cli, here):
    make_tree(here, FILES)
    for _ in range(2):
        cli("translate . --to hip -o ../port")
        assert '#include "sum.hip"' in Path("../port/main.hip").read_text()
        assert '#include "sum.cu"' in cli("hipify main.cu").out
