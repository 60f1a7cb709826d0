import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import translator
from tests.translating import make_tree, read_tree
from translator.targets import TARGET_NAMES

CORPUS = Path(__file__).parents[2] / "corpus"


def test_threads_get_what_one_thread_does(here):
    """Each call has a rule of its own, so that nothing is warm and a leak between calls would show."""
    names = ("ptx-bits", "warp-size", "library-layout")
    make_tree(here, {f"{name}.rules": f"printf -> print_{number}" for number, name in enumerate(names)})

    def work(job):
        return translator.translate_tree(CORPUS / job[0], job[1], rules=[f"{job[0]}.rules"])

    jobs, interval = [(name, target) for target in TARGET_NAMES for name in names], sys.getswitchinterval()
    recursion_limit = sys.getrecursionlimit()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            together = list(pool.map(work, jobs))
    finally:
        sys.setswitchinterval(interval)
    assert sys.getrecursionlimit() == recursion_limit
    assert together == list(map(work, jobs))
    assert "print_1(" in together[1].files["main.hip"]


def test_it_prints_nothing_writes_nothing_and_reads_no_configuration(here, capfd):
    before = read_tree(make_tree(here, {"a.cu": "#include <npp.h>\n", "uncuda.toml": 'exclude = ["a.cu"]'}))
    assert not translator.translate_tree(".", "hip").ok
    assert (capfd.readouterr(), read_tree(here), list(here.parent.iterdir())) == (("", ""), before, [here])


def test_an_exception_of_the_callback_stops_it_before_anything_is_written(here):
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        translator.translate_tree(CORPUS / "saxpy", "hip", "port", progress=cancel)
    assert not Path("port").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        {"src": None},
        {"src": "gone"},
        {"src": "a\0b"},
        {"target": None},
        {"out": 3},
        {"arch": "sm_80"},
        {"defines": [1]},
        {"rules": "gone.rules"},
        {"compile_commands": "gone"},
        {"kernels_only": True},
        {"out": "port", "in_place": True},
    ],
    ids=str,
)
def test_bad_arguments_raise_our_exception(here, arguments):
    make_tree(here, {"a.cu": "int a;"})
    with pytest.raises(translator.UsageError):
        translator.translate_tree(**{"src": "a.cu", "target": "hip"} | arguments)


def test_every_public_name_is_there_and_documented():
    page = (CORPUS.parent / "docs" / "api.md").read_text()
    assert [
        name for name in translator.__all__ if not (getattr(translator, name) and f"`{name}" in page)
    ] == []


def test_opencl_kernels_alone_and_inline(cli, here):
    kernel = "template <class T> __global__ void clear(T *values) { values[threadIdx.x] = N; }\n"
    make_tree(here, {"k.cu": kernel})
    flags = "k.cu --to opencl -D N=7 --instance clear<float>"
    alone = translator.translate_tree(
        "k.cu", "opencl", defines="N=7", instances="clear<float>", kernels_only=True
    )
    assert alone.ok and "float" in alone.files["k.cl"] and "k.cpp" not in alone.files
    assert cli(f"translate {flags} --kernels-only").out == alone.files["k.cl"]
    assert cli(f"translate {flags} --kernels-only -o port").status == 0
    assert read_tree(here / "port").keys() == alone.files.keys()
    whole = cli(f"translate {flags}").out
    assert "kernel void" in whole and '#include "' not in whole
