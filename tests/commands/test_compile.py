"""`--compile`, with the real compilers."""

import json

import pytest

import translator
from tests.toolchains import missing, require
from tests.translating import make_tree
from translator.compiling import checking
from translator.targets import PROGRAM_TARGETS, target_named
from translator.tree import cache

GOOD = "__global__ void k(int *p) { *p = __popc(*p); }\n\nvoid f(int *p) {\n\tk<<<1, 1>>>(p);\n}\n"
BAD = GOOD.replace(">>>(p);", ">>>(p); helper(p);")


def needs(target):
    try:
        target_named(target).toolchain().compiler_versions()
    except translator.ToolchainError:
        missing(f"the toolchain of {target}")


def errors(result):
    return [(found.code, found.path, found.line) for found in result.diagnostics if found.severity == "error"]


@pytest.mark.parametrize("target", PROGRAM_TARGETS)
def test_an_error_is_at_the_line_and_column_of_the_source(cli, here, target):
    needs(target)
    make_tree(here, {"src/bad.cu": BAD, "src/good.cu": GOOD})
    done = cli(f"translate src --to {target} -o port --compile")
    error, summary = done.err.splitlines()
    assert error.startswith("src/bad.cu:4:18: error[UC115]: ") and "'helper'" in error
    assert summary.endswith(f"1 error, 0 warnings, 0 notes; {4 if target == 'opencl' else 2} files compiled")
    assert done.status == 1 and (here / "port/uncuda").is_dir()


@pytest.mark.parametrize(
    ("target", "text", "header"),
    [
        ("hip", "// Read-only.\n__global__ void k(const int *p) {\n  __stcs(p, 1);\n}\n", "(at uncuda/"),
        ("opencl", "#include <algorithm>\nstruct S {} s[2];\nvoid f() { std::sort(s, s + 2); }\n", "(at /"),
    ],
)
def test_an_error_in_a_header_of_ours_or_the_systems_is_at_the_line_that_led_to_it(target, text, header):
    needs(target)
    result = translator.translate(text, target, compile=True)
    assert set(errors(result)) == {("UC115", "input.cu", 3)}
    assert all(header in found.message for found in result.diagnostics)


def test_the_driver_builds_the_kernels(monkeypatch):
    needs("opencl")
    write = checking._write

    def with_a_fault(tree, outputs, folder):
        write(tree, outputs, folder)
        (folder / "input.cl").write_text((folder / "input.cl").read_text().replace("*p =", "*nothing ="))

    monkeypatch.setattr(checking, "_write", with_a_fault)
    result = translator.translate(f"// A comment.\n{GOOD}", "opencl", kernels_only=True, compile=True)
    assert (errors(result), result.compiled) == ([("UC115", "input.cu", 2)], ("input.cl",))
    assert "'nothing'" in result.diagnostics[0].message


@pytest.mark.parametrize("command", ["translate a.cu -o a.cpp", "check a.cu"])
def test_a_missing_compiler_is_exit_3(cli, here, monkeypatch, command):
    monkeypatch.setenv("UNCUDA_SYCL_CXX", "no-such-compiler")
    make_tree(here, {"a.cu": GOOD, "uncuda.toml": "[sycl]\ncompile = true\n"})
    done = cli(f"{command} --to sycl")
    assert (done.status, "no SYCL compiler was found" in done.err) == (3, True)
    assert not (here / "a.cpp").exists()
    done = cli(f"{command} --to sycl --no-compile")
    assert (done.status, done.err.endswith("; nothing was compiled\n")) == (0, True)


def test_a_compiler_that_fails_with_no_line_is_no_pass(monkeypatch):
    monkeypatch.setenv("UNCUDA_SYCL_CXX", require("false"))
    [found] = translator.translate(GOOD, "sycl", compile=True).diagnostics
    assert str(found) == "input.cu:1:1: error[UC115]: false failed on input.cpp: it gave no reason"


NEEDS_FLAGS = (
    '#include "far.h"\n#include <near.h>\nstatic_assert(N == FAR + NEAR && __cplusplus > 201703L);\n'
)
COMMAND = "nvcc -std=c++20 -DN=3 -I../../far -c a.cu"
BUILDS = {
    "make": {"app/Makefile": f"all: a.o b.o\na.o: a.cu\n\t{COMMAND}\nb.o: b.cu\n\tnvcc -DN=4 -c b.cu\n"},
    "cmake": {
        "CMakeLists.txt": "project(p CUDA)\nset(CMAKE_CUDA_STANDARD 20)\nadd_subdirectory(app)\n",
        "app/CMakeLists.txt": "add_definitions(-DN=3)\ninclude_directories(../../far)\nadd_library(a a.cu)\n",
    },
    "database": {
        "compile_commands.json": json.dumps([{"directory": "app", "file": "a.cu", "command": COMMAND}])
    },
}


@pytest.mark.parametrize("build", BUILDS)
def test_a_file_gets_the_flags_of_its_build(tmp_path, build):
    needs("hip")
    files = {"app/a.cu": NEEDS_FLAGS, "app/b.cu": "", "inc/near.h": "#define NEAR 2\n", **BUILDS[build]}
    root = make_tree(tmp_path / "a $(tree)", files)
    make_tree(tmp_path, {"far/far.h": "#define FAR 1\n"})
    options = {"compile_commands": root if build == "database" else None, "compile": True, "jobs": 2}
    assert errors(translator.translate_tree(root, "hip", **options)) == []
    assert errors(translator.translate_tree(root, "hip", defines=["N=5"], **options)) == [
        ("UC115", "app/a.cu", 3)
    ]


def test_c_stays_c_unless_the_build_says_that_it_is_cuda(tmp_path):
    needs("hip")
    files = {
        "plain.c": "#include <cuda_runtime.h>\nint class(void *p) { return cudaFree(p); }\n",
        "kernels.c": GOOD,
        "Makefile": "all:\n\tnvcc -c plain.c\n\tnvcc -x cu -c kernels.c\n",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "hip", compile=True)
    assert (errors(result), result.compiled) == ([], ("kernels.c", "plain.c"))


def test_a_line_that_is_not_translated_is_reported_once():
    needs("hip")
    result = translator.translate("#include <npp.h>\n", "hip", compile=True)
    assert errors(result) == [("UC103", "input.cu", 1)]


def test_check_compiles_what_includes_the_named_file(cli, here):
    needs("hip")
    files = {"a.cu": '#include "a.h"\n', "a.h": "int x = y;\n", "other.cu": BAD, "uncuda.toml": ""}
    make_tree(here, files)
    done = cli("check a.h --compile")
    assert done.out.startswith("a.h:1:9: error[UC115]: hipcc: use of undeclared identifier 'y' (at a.h:1)\n")
    assert done.err == "uncuda: checked 1 file for hip: 1 error, 0 warnings, 0 notes; 1 file compiled\n"


def test_a_file_that_passed_is_compiled_again_only_if_something_that_it_read_changed(here, monkeypatch):
    needs("hip")
    runs, run = [], checking._run
    monkeypatch.setattr(checking, "_run", lambda *given: runs.append(given[1].output) or run(*given))
    monkeypatch.setattr(cache, "_code_version", lambda: b"fixed")
    monkeypatch.setenv("CPATH", str(make_tree(here, {"system/s.h": "int s;\n"}) / "system"))
    files = {"a.cu": '#define H "h.h"\n#include H\nint a = h;\n', "b.cu": "#include <s.h>\nint b = s;\n"}
    make_tree(here / "src", {**files, "h.h": "int h;\n"})

    def after(edits):
        runs.clear()
        make_tree(here, edits)
        result = translator.translate_tree("src", "hip", compile=True, cache=True)
        return sorted(runs), [path for _, path, _ in errors(result)]

    assert after({}) == (["a.hip", "b.hip"], [])
    assert after({}) == ([], [])
    assert after({"src/h.h": "int other;\n"}) == (["a.hip"], ["a.cu"])
    assert after({"src/h.h": "int h;\n", "system/s.h": "int t;\n"}) == (["b.hip"], ["b.cu"])


def test_verify_places_a_build_failure_at_the_source(tmp_path):
    require("g++")
    text = "int main() {\n  int *p;\n  cudaMalloc(&p, 4);\n}\n"
    make_tree(tmp_path, {"src/a.cu": text, "my.rules": "cudaMalloc -> pool_malloc\n"})
    verdict = translator.verify(tmp_path / "src", "hip", rules=[tmp_path / "my.rules"])
    assert (verdict.outcome, errors(verdict)) == ("did not build", [("UC115", "a.cu", 3)])
