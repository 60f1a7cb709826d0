"""Host code that is C stays C, on every target and on the simulator."""

import subprocess
from pathlib import Path

import pytest

import translator
from tests.buildfiles.test_real_builds import cmake, toolchain
from tests.libraries.test_library_programs import shell
from tests.toolchains import require, require_libraries
from tests.translating import found, make_tree, read_tree, uncuda
from translator import simulator
from translator.rewrite.c_interface.declarations import declarations
from translator.rewrite.c_interface.names import host_rules
from translator.targets import target_named

PROGRAM = Path(__file__).with_name("c_host")
# The number is Philox's published answer for a key and a counter of zero.
EXPECTED = "100 105, warps of 32, a character of 4\n6627e8d5 refused\n"


def test_the_simulator_runs_the_cuda_and_the_hip(tmp_path):
    require("g++")
    assert translator.translate_tree(PROGRAM, "hip", tmp_path).ok
    for folder in (PROGRAM, tmp_path):
        sources = [folder, *folder.glob("uncuda/*.hip")]
        assert subprocess.check_output([simulator.build(sources)], text=True, timeout=120) == EXPECTED


@pytest.mark.parametrize("target", ["hip", "sycl", "opencl"])
def test_its_makefile_builds_it(port, target):
    toolchain(target)
    built = port(read_tree(PROGRAM), target, out="it's out")
    assert built.result.ok and not built.findings, built.result.diagnostics
    built.run(require("make"))
    if target == "hip":
        assert b"amdgcn-amd-amdhsa--gfx" in (built.out / "program").read_bytes()
    else:
        assert built.run("./program") == EXPECTED


def test_cmake_builds_a_project_that_has_only_c(port):
    toolchain("opencl")
    files = {
        "main.c": "#include <cuda_runtime.h>\nint main(void) { void *new; return cudaMalloc(&new, 4) || !new; }",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(only C)\nfind_package(CUDAToolkit)\n"
        "add_executable(only main.c)\ntarget_link_libraries(only CUDA::cudart)\n",
    }
    built = port(files, "opencl")
    cmake(built)
    assert built.run("build/only") == ""


def test_a_vector_in_a_struct_lies_alike_for_hips_c_and_cxx(tmp_path):
    require("hipcc")
    source = '#include <cuda_runtime.h>\nstruct __align__(8) S { char c; struct float4 v; };\n_Static_assert(sizeof(struct S) == 32, "");'
    assert translator.translate_tree(make_tree(tmp_path / "src", {"a.c": source}), "hip", tmp_path / "out").ok
    subprocess.run(["cc", "-D__HIP_PLATFORM_AMD__", "-fsyntax-only", "a.c"], cwd=tmp_path / "out", check=True)


def test_c_and_cxx_agree_on_every_size_and_constant_and_each_function_links(tmp_path):
    rules, lines = target_named("opencl").rules, []
    for name, one in declarations().items():
        if not host_rules(name, rules, frozenset()):
            continue
        if one.is_prototype:
            lines.append(f"#ifndef __cplusplus\nkept = (void (*)(void)){name};\n#endif")
        elif name != one.name or one.text.startswith("#"):
            lines.append(f'printf("{name} %ld\\n", (long){name});')
        elif not one.text.startswith("static"):
            lines.append(f'printf("{name} %zu %zu\\n", sizeof({name}), __alignof__({name}));')
    headers = "".join(
        f"#include <{name}>\n" for name in sorted({one.header for one in declarations().values()})
    )
    text = (
        headers
        + "#include <stdio.h>\nvoid (*volatile kept)(void);\nint main(void) {\n"
        + "\n".join(lines)
        + "\n}"
    )
    makefile = "all: c cxx\nc: c.c\n\tnvcc -o c c.c\ncxx: cxx.cu\n\tnvcc -o cxx cxx.cu\n"
    source = make_tree(tmp_path / "src", {"c.c": text, "cxx.cu": text, "Makefile": makefile})
    result = translator.translate_tree(source, "opencl", tmp_path / "out")
    assert result.ok, "\n".join(map(str, result.diagnostics))
    require_libraries("opencl", result)
    shell("make c && make cxx UNCUDA_C_INTERFACE=", tmp_path / "out")
    in_c, in_cxx = (shell(f"./{name}", tmp_path / "out").stdout.splitlines() for name in ("c", "cxx"))
    assert in_c == in_cxx
    assert "cudaErrorNotReady 600" in in_c


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("cudaArray_t image(void);", [("UC110", 2)]),
        ("#define USED() cudaFreeArray(0)", [("UC110", 2)]),
        ("#define UNUSED() cudaFreeArray(0)", []),
        ("#define USED() max(1, 2)", []),
        ("#ifdef __cplusplus\ncudaArray_t image();\n#endif", []),
        ("#if !defined(__CUDACC__)\n#else\ncudaArray_t image();\n#endif", []),
    ],
)
def test_what_the_interface_lacks_is_an_error_only_where_c_reads_it(header, expected, tmp_path):
    files = {
        "both.h": f"#include <cuda_runtime.h>\n{header}\n",
        "a.c": '#include "both.h"\nvoid f(void) { USED(); }',
        "b.cu": '#include "both.h"',
    }
    assert found(translator.translate_tree(make_tree(tmp_path, files), "sycl")) == expected


def test_a_rerun_follows_what_the_c_files_name(tmp_path):
    out, interface = tmp_path / "out", tmp_path / "out/uncuda/c_interface.cpp"
    for call, name in [
        ("cudaFree(0)", "uncuda_free"),
        ("cudaSetDevice(0)", "uncuda_set_device"),
        ("0", None),
    ]:
        source = make_tree(
            tmp_path / "src", {"a.c": f"#include <cuda_runtime.h>\nint f(void) {{ return {call}; }}"}
        )
        assert translator.translate_tree(source, "sycl", out).ok
        assert f" {name}(" in interface.read_text() if name else not interface.exists()


def test_a_second_run_takes_nothing_from_the_first(tmp_path):
    calls = {"a.c": "cudaFree(0)", "b.c": "cudaSetDevice(0)"}
    files = {
        name: f"#include <cuda_runtime.h>\nint f(void) {{ return {call}; }}" for name, call in calls.items()
    }
    make_tree(tmp_path, files)
    assert uncuda("translate", "a.c", "--to", "sycl", "-o", "out", cwd=tmp_path).returncode == 0
    assert (
        b"Translate them together"
        in uncuda("translate", "b.c", "--to", "sycl", "-o", "out", cwd=tmp_path).stderr
    )
    (tmp_path / "out/b.c").write_text(files["b.c"])
    again = translator.translate_tree(tmp_path / "out", "sycl").files["uncuda/c_interface.cpp"]
    assert " uncuda_free(" in again and " uncuda_set_device(" in again


def test_makes_own_rule_builds_a_program_from_c(port):
    toolchain("opencl")
    text = (
        "#include <cuda_runtime.h>\nint main(void) { void *new; return cudaMalloc(&new, 4) || INT_MAX < 0; }"
    )
    built = port({"m.c": text, "Makefile": "LDLIBS = -lcudart\nall: m\n"}, "opencl")
    built.run(require("make"))
    assert built.run("./m") == ""


def test_the_interface_is_ansi_c(tmp_path):
    source = (
        "#include <cuda_runtime.h>\nint main(void) { dim3 d; void *p; d.x = 4; return cudaMalloc(&p, d.x); }"
    )
    assert translator.translate_tree(
        make_tree(tmp_path / "src", {"a.c": source}), "sycl", tmp_path / "out"
    ).ok
    subprocess.run([require("g++"), "-xc", "-ansi", "-fsyntax-only", "a.c"], cwd=tmp_path / "out", check=True)
