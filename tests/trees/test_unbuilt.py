"""Only code that the build compiles can fail a run, and one cause is shown once."""

import json

import pytest

import translator
from tests.translating import make_tree, uncuda

MAIN = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n"
BAD = "#include <npp.h>\nvoid bad() { nppiFree(0); }\n"
MAKEFILE = "app: main.cu\n\tnvcc $(FLAGS) $^ -o $@\n"
PROJECT = "project(p CUDA)\nadd_executable(app main.cu)\n"


def under(test):
    return f"{test}\n{BAD}#endif\n{MAIN}"


def judge(tmp_path, files, **options):
    tree = make_tree(tmp_path / "src", {"main.cu": MAIN} | files)
    result = translator.translate_tree(tree, "hip", **options)
    return result, [found.message for found in result.diagnostics if found.code == "UC215"]


OPTIONAL = {
    "main.cu": under("#ifdef NPP"),
    "Makefile": f"IPP ?= 0\nifeq ($(IPP),1)\nFLAGS += -DNPP\nendif\n{MAKEFILE}",
}
GPU_SWITCH = (
    "GPU = 0\nifeq ($(GPU), 1)\nFLAGS = -DGPU\nOBJ = main.o\nendif\napp: $(OBJ)\n%.o: %.cu\n\tnvcc -c $<\n"
)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (OPTIONAL, "under NPP, which the build defines only with IPP=1"),
        ({"unused.h": BAD}, "in headers that no compiled file includes"),
        ({"old.cu": BAD, "Makefile": MAKEFILE}, "in files that no build compiles"),
        (
            {
                "x.cpp": BAD,
                "Makefile": f"ifdef X\nO = x.o\nendif\napp: $(O)\n{MAKEFILE}$(O): x.cpp\n\tnvcc -c $<\n",
            },
            "in files that are built only with X=1",
        ),
        (
            {
                "main.cu": f'#if defined(A) && B\n#define C\n#endif\n#ifndef C\n#else\n#include "x.h"\n#endif\n{MAIN}',
                "x.h": BAD,
                "CMakeLists.txt": f'{PROJECT}option(O "" OFF)\nif(O AND UNIX)\nadd_definitions(-DA)\nendif()\n',
            },
            "under C, which this build does not define",
        ),
        (
            {
                "more/x.cu": BAD,
                "more/CMakeLists.txt": "file(GLOB all *.cu)\nadd_library(x ${all})\n",
                "CMakeLists.txt": f'{PROJECT}option(O "")\nif(NOT O)\nelse()\nadd_subdirectory(more)\nendif()\n',
            },
            "in files that are built only with O=ON",
        ),
        ({"main.cu": under("#if USE_NPP"), "Makefile": MAKEFILE}, "under USE_NPP"),
    ],
)
def test_errors_in_what_is_not_built_are_one_warning(tmp_path, files, cause):
    result, (warning,) = judge(tmp_path, files)
    assert result.ok
    assert warning.startswith(f"2 places are not translated {cause}")
    assert sum(text.count("UNCUDA[UC10") for text in result.files.values()) == 2


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (OPTIONAL, {"defines": ["NPP"]}),
        (OPTIONAL | {"main.cu": f"#define NPP\n{OPTIONAL['main.cu']}"}, {}),
        (OPTIONAL | {"main.cu": under("#if defined(NPP) || defined(OTHER)")}, {}),
        (OPTIONAL | {"Makefile": OPTIONAL["Makefile"].replace("?= 0", "= $(shell ./probe)")}, {}),
        (OPTIONAL | {"build.sh": "nvcc -DNPP main.cu\n"}, {}),
        ({"main.cu": under("#ifdef USE_NPP")}, {}),
        ({"main.cu": under("#ifdef PATH_MAX"), "Makefile": MAKEFILE}, {}),
        ({"main.cu": '#include "config.h"\n' + under("#ifdef USE_NPP"), "Makefile": MAKEFILE}, {}),
        ({"main.cu": under("#ifdef USE_NPP"), "Makefile": f"L = NPP\nFLAGS = -DUSE_$(L)\n{MAKEFILE}"}, {}),
        ({"main.cu": under("#ifdef USE_NPP"), "CMakeLists.txt": PROJECT + "add_definitions(-DUSE_${L})"}, {}),
        ({"main.cu": under("#ifdef GPU"), "Makefile": GPU_SWITCH}, {}),
        ({"x.cu": BAD, "Makefile": MAKEFILE + "test: x.o\n"}, {}),
        ({"x.cu": BAD, "Makefile": MAKEFILE + "%: %.cu\n\tnvcc $<\n"}, {}),
        ({"x.cu": BAD, "Makefile": MAKEFILE + "app: $(shell cat list)\n"}, {}),
        ({"x.cu": BAD, "Makefile": MAKEFILE + "all:\n\tfor f in x; do nvcc $$f.cu; done\n"}, {}),
        ({"x.cu": BAD, "CMakeLists.txt": PROJECT + "add_library(x ${name}.cu)"}, {}),
        ({"x.cu": BAD}, {}),
        ({"x.h": BAD, "Makefile": f"FLAGS = -include x.h\n{MAKEFILE}"}, {}),
        (
            {
                "x.h": BAD,
                "main.cu": f"#include PART\n{MAIN}",
                "Makefile": f"FLAGS = -DPART='<x.h>'\n{MAKEFILE}",
            },
            {},
        ),
    ],
)
def test_what_may_be_built_keeps_its_errors(tmp_path, files, options):
    result, warnings = judge(tmp_path, files, **options)
    assert ([found.code for found in result.diagnostics if found.severity == "error"], warnings) == (
        ["UC103", "UC102"],
        [],
    )


def test_a_librarys_guard_is_off_if_only_unused_files_include_it(tmp_path):
    helper = "#ifdef NV_NPPIDEFS_H\nvoid bad() { nppiFree(0); }\n#endif\n"
    files = {"helper.h": helper, "images.h": '#include <npp.h>\n#include "helper.h"\n'}
    assert judge(tmp_path, files | {"main.cu": f'#include "helper.h"\n{MAIN}'})[0].ok
    result, warnings = judge(tmp_path, files | {"main.cu": f'#include "images.h"\n{MAIN}'})
    assert (len(result.diagnostics), warnings) == (2, [])


def test_stale_makefiles_and_targets_for_tools_do_not_fail(tmp_path):
    odd = "app: main.cu\n\tnvcc --unheard-of $<\n"
    tools = "ptx: main.cu\n\tnvcc -ptx $<\nsass: app\n\tcuobjdump -sass app\n"
    assert judge(tmp_path, {"Makefile": MAKEFILE + tools, "Makefile.bkp": odd, "Makefile.titan": odd})[0].ok
    assert not judge(tmp_path, {"Makefile": "app: host.c\n\tcc $<\n", "Makefile.titan": odd})[0].ok


def test_a_header_outside_that_only_prints_on_the_host(tmp_path):
    make_tree(tmp_path, {"src/a.cu": '#include "../log.h"\n'})
    for specifier, is_ok in (("inline", True), ("__device__", False)):
        (tmp_path / "log.h").write_text(f'{specifier} void note() {{ printf("x"); }}\n')
        assert translator.translate_tree(tmp_path / "src", "sycl").ok is is_ok


def test_one_cause_is_shown_once_and_json_keeps_each_place(tmp_path):
    make_tree(tmp_path, {"a.cu": BAD + "void f() { cudaUnheardOf(); }\n" * 200})
    said = uncuda("translate", "a.cu", "--to", "hip", "-o", "out", cwd=tmp_path).stderr.decode()
    header, name, summary = said.splitlines()
    assert "UC103" in header and header.endswith("(1 more, at line 2; for nppiFree)")
    assert "cudaUnheardOf" in name and "(199 more, at lines 4, 5," in name
    assert "202 errors" in summary
    assert uncuda("check", "a.cu", "--to", "hip", cwd=tmp_path).stdout.count(b"error[") == 2
    listed = uncuda("check", "a.cu", "--to", "hip", "--format", "json", cwd=tmp_path).stdout
    assert len(json.loads(listed)["diagnostics"]) == 202


def test_a_baseline_of_the_errors_accepts_their_warning(tmp_path):
    make_tree(tmp_path, OPTIONAL)
    check = ("check", ".", "--to", "hip")
    assert uncuda(*check, cwd=tmp_path).returncode == 1
    uncuda(*check, "-DNPP", "--write-baseline", cwd=tmp_path)
    assert uncuda(*check, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cu", "template <class T> struct Abstract { virtual __device__ T &operator*() = 0; };"),
        ("a.cu", "#if CCCL_MAJOR_VERSION >= 3\n#include <cuda/iterator>\n#endif\n"),
        ("a.c", 'void f(void) { __asm__ volatile("fcvt.ps.f16 f15, f15"); }'),
    ],
)
def test_code_that_can_never_run_on_the_device(name, text):
    assert translator.translate(text, "sycl", name).diagnostics == ()


def test_a_warning_about_one_name_is_shown_once_for_all_files(tmp_path):
    make_tree(tmp_path / "src", {f"{n}.cu": f"__global__ void k{n}() {{ __trap(); }}" for n in range(3)})
    warning, _ = (
        uncuda("translate", "src", "--to", "hip", "-o", "out", cwd=tmp_path).stderr.decode().splitlines()
    )
    assert warning.endswith("(2 more, at 1.cu:1, 2.cu:1)")
