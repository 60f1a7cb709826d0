"""Input far from real code gets a refusal or a result, within a cap on memory and processor time."""

import itertools
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest

import translator
from tests.translating import found, make_tree, to_hip
from translator.pipeline import file_worker
from translator.pipeline.translation import translate_sources
from translator.rewrite.settings import Settings
from translator.rewrite.unit import UnitOutput
from translator.source.file import SourceFile
from translator.targets import target_named
from translator.tree.discovery import read_tree
from translator.tree.writing import write_tree

MANY = 6000
CAPPED = (
    "import resource as r; r.setrlimit(r.RLIMIT_AS, (2**30,) * 2); r.setrlimit(r.RLIMIT_CPU, (60,) * 2);"
    "from translator.cli.app import main; main()"
)


def numbered(line, count=MANY):
    return "".join(line.replace("@", str(n)).replace("^", str(n + 1)) for n in range(count))


def kernel(body):
    return f"__global__ void k(int *p) {{{body}}}\n"


PAST_A_LIMIT = {
    "brackets": ("int a = " + "(" * 100_000, "1,000 brackets"),
    "namespaces": ("namespace a {" * 2000 + "}" * 2000, "1,000 brackets"),
    "groups": ("#if A\n" * 5000 + "#endif\n" * 5000, "256 #if groups"),
    "parentheses": ("#if " + "(" * 900 + "__CUDA_ARCH__" + ")" * 900 + "\n#endif\n", "200 operators"),
    "negations": ("#if " + "!" * 1500 + "__CUDA_ARCH__\n#endif\n", "200 operators"),
    "terms": ("#if " + "__CUDA_ARCH__ || " * 5000 + "0\n#endif\n", "2,000 tokens"),
    "macros": ("#define M0(a) a##b\n" + numbered("#define M^(a) M@(a)\n") + "int M5999(x);", "256 macros"),
    "size": (" " * (33 << 20), "33,554,432 bytes"),
}
# Each was once quadratic, or easily could be.
WITHIN_THE_LIMITS = {
    "one_line": "void f() {" + "cudaUnheardOf();" * MANY + "}",
    "locals": kernel("{ int warpSize = 1; *p = warpSize; }\n" * MANY),
    "angles": "int a = " + "b<" * MANY + "c;",
    "launches": "void f() {" + "k<<<" * MANY + "}",
    "braces": numbered("a@ {},"),
    "declarators": "int " + numbered("a@,") + "z;",
    "qualifiers": "__device__ a " * MANY,
    "usings": numbered("using namespace n@;\n") + kernel("*p = min(1, 2);"),
    "includes": "#include <cuda_fp16.h>\n" * MANY + kernel(""),
    "switches": numbered("#define A@\n// uncuda: off\nint a;\n// uncuda: on\n") + kernel("*p = warpSize;"),
    "redefinitions": "#define cudaFree(p) p\n" * MANY + "void f() {" + "cudaFree(0);\n" * MANY + "}",
    "quotes": '"' + '\\"' * 200_000,
    "nested_calls": kernel("*p = " + "__shfl_sync(1, " * 900 + "0" + ", 0)" * 900 + ";"),
    "long_condition": "#if " + "defined(A) || " * 150 + "__CUDA_ARCH__ > 1\n#endif\n",
}


def run_capped(tmp_path, jobs="-j1", first=""):
    arguments = "translate", "src", "--to", "hip", "-o", "out", "--no-cache", jobs
    command = [sys.executable, "-c", first + CAPPED, *arguments]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)


def capped(tmp_path, files):
    """What is said of each file."""
    make_tree(tmp_path / "src", {f"{name}.cu": text.encode() for name, text in files.items()})
    done = run_capped(tmp_path)
    assert (done.returncode, "Traceback" in done.stderr, "UC008" in done.stderr) == (1, False, False), (
        done.stderr[-999:]
    )
    return {
        name: [line for line in done.stderr.splitlines() if line.startswith(f"src/{name}.cu:")]
        for name in files
    }


def test_past_a_limit_comes_a_refusal_that_names_it(tmp_path):
    said = capped(tmp_path, {name: text for name, (text, _) in PAST_A_LIMIT.items()} | {"good": kernel("")})
    for name, (_, limit) in PAST_A_LIMIT.items():
        assert [f"error[UC009]: more than {limit}" in line for line in said[name]] == [True], name
    assert (said["good"], (tmp_path / "out/good.hip").exists()) == ([], True)


def test_repetition_alone_is_no_reason_to_refuse(tmp_path):
    said = capped(tmp_path, WITHIN_THE_LIMITS)
    assert [name for name, lines in said.items() if any("UC009" in line for line in lines)] == []


def test_copied_files_are_not_held_in_memory(tmp_path):
    make_tree(tmp_path / "src", {"a.cu": kernel("")} | {f"{n}.csv": "1.5,2.5\n" * 100_000 for n in range(20)})
    tree = read_tree([tmp_path / "src"])
    result = translate_sources(tree.sources, target_named("hip"), Settings())
    tracemalloc.start()
    try:
        write_tree(tree, result, tmp_path / "out")
        assert tracemalloc.get_traced_memory()[1] < 6_000_000
    finally:
        tracemalloc.stop()
    assert (tmp_path / "out/19.csv").stat().st_size == 800_000


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
@pytest.mark.parametrize("step", ["gather_facts", "rewrite_file"])
def test_lack_of_memory_is_status_2(step, jobs, tmp_path):
    make_tree(tmp_path / "src", {f"{n}.cu": "//" + " " * 300_000 for n in range(2)})
    greedy = f"from translator.pipeline import file_worker as w; w.{step} = lambda *_, **__: bytes(2**31);"
    done = run_capped(tmp_path, jobs, first=greedy)
    assert (done.returncode, done.stderr.partition(": try")[0]) == (2, "uncuda: error: out of memory")


def test_a_refusal_is_located():
    assert found(to_hip("int a;\n" + "#if A\n" * 300)) == [("UC009", 258)]


def spin(context):
    while context.source.path == "slow.cu":
        pass
    return ()


def recurse(context):
    return recurse(context) if context.source.path == "slow.cu" else ()


@pytest.mark.parametrize("endless", [spin, recurse])
def test_work_that_never_ends_is_given_up(endless, monkeypatch):
    target = replace(target_named("hip"), passes=(endless,))
    monkeypatch.setattr(file_worker, "seconds_allowed", lambda *sizes: 0.5)
    result = translate_sources([SourceFile("slow.cu", "")], target, Settings())
    assert found(result) == [("UC009", 1)]


def test_so_is_a_unit_step_that_never_ends(monkeypatch):
    target = replace(target_named("hip"), passes=(), unit_step=lambda *_: sum(1 for _ in itertools.count()))
    monkeypatch.setattr(file_worker, "seconds_allowed", lambda *sizes: 0.5)
    monkeypatch.setattr(file_worker, "_SLOWNESS_OF_LIBCLANG", 1)
    assert found(translate_sources([SourceFile("slow.cu", "")], target, Settings())) == [("UC009", 1)]


DOUBLING = "#define M0 x\n" + numbered("#define M^ M@ M@\n", 40)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (DOUBLING + "int M20;\n", None),
        (DOUBLING + "#if 0\nint M40;\n#endif\n#define DROP(a)\nDROP(M40)\n", None),
        ("#define A A B\n#define B A B\nint A;\n", None),
        (DOUBLING + "int M40;\n", 42),
        ("#define D(a) a a\nint " + "D(" * 40 + "x" + ")" * 40 + ";\n", 2),
        ("#define D(...) __VA_ARGS__ __VA_ARGS__\nint " + "D(1, " * 40 + "x" + ")" * 40 + ";\n", 2),
    ],
    ids=["large", "unused", "circular", "doubling", "nested", "variadic"],
)
def test_a_step_that_preprocesses_is_spared_macros_that_explode(text, line):
    target = replace(target_named("hip"), passes=(), unit_step=lambda *_: UnitOutput({"ran": ""}))
    result = translate_sources([SourceFile("a.cu", text)], target, Settings())
    assert (found(result), "ran" in result.files) == (([("UC009", line)], False) if line else ([], True))


def test_macros_that_explode_are_never_expanded_for_hip():
    assert translator.translate(DOUBLING + "int M40;\n", "hip").ok
