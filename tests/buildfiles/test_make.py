"""Makefiles, judged by the commands that make runs."""

import pytest

from tests.buildfiles.sources import ACROSS_FILES, GPU, PLAIN, USES_RUNTIME, A, command_with

AB = {name: GPU[name] for name in ("a.cu", "b.cu")}


def flags_after(port, flags, target="hip"):
    """What the compiler is given in place of these flags."""
    built = port({**A, "Makefile": f"FLAGS = {flags}\napp: a.cu\n\tnvcc -DFIRST $(FLAGS) $< -o $@\n"}, target)
    (command,) = built.make()
    return " ".join(command[command.index("-DFIRST") + 1 : command.index("-o") - 1]), built.findings


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-arch=sm_70 -O2 -arch sm_$(SM) --gpu-architecture=native", "-O2"),
        ("-gencode arch=compute_70,code=sm_70 --generate-code=arch=compute_80,code=[sm_80] -g", "-g"),
        (
            "-Xcompiler -Wall,-fPIC -Xcompiler='-O2 -pg' --compiler-options \"-pipe\"",
            "-Wall -fPIC -O2 -pg -pipe",
        ),
        ("$(addprefix -Xcompiler ,-Wall -pg)", "-Wall -pg"),
        ("-Xlinker -rpath,/opt/lib -Xlinker --as-needed", "-Wl,-rpath,/opt/lib -Xlinker --as-needed"),
        ("-Xptxas -v -maxrregcount 64 -lineinfo --expt-relaxed-constexpr -t0 -ccbin g++ -w", "-w"),
        ("-g -G", "-g"),
        (
            "--std c++14 --optimize 2 --define-macro X=1 -DY,Z=2 -I=inc",
            "-std=c++14 -O2 -DX=1 -DY -DZ=2 -Iinc",
        ),
        ("-Werror all-warnings --Werror=reorder -Wall", "-Wall"),
        ("--fmad=false", "-ffp-contract=off"),
        ("--use_fast_math", "-fgpu-flush-denormals-to-zero -fno-hip-fp32-correctly-rounded-divide-sqrt"),
        (
            "-ftz=false --use_fast_math",
            "-fno-gpu-flush-denormals-to-zero -fno-hip-fp32-correctly-rounded-divide-sqrt",
        ),
        (
            "--use_fast_math -prec-div=true",
            "-fgpu-flush-denormals-to-zero -fhip-fp32-correctly-rounded-divide-sqrt",
        ),
        ("-L/usr/local/cuda-12.1/lib64 -I $(CUDA_HOME)/include -Icuda/include", "-Icuda/include"),
        ("-lcudart -lcublas_static,m /opt/cuda/lib64/libcurand.so -lcuda", "-lhipblas -lm -lhiprand"),
        ("-O1 \\\n  -arch=sm_70 \\\n  -pg \\\n  -lineinfo", "-O1 -pg"),
        ("$(if $(DEBUG),-G,-lineinfo -O3)", "-O3"),
    ],
)
def test_flags(port, flags, expected):
    assert flags_after(port, flags) == (expected, [])


@pytest.mark.parametrize(
    ("flags", "line", "code"),
    [
        ("--frobnicate", 1, "UC114"),
        ("-ptx", 1, "UC114"),
        ("--options-file more.txt", 1, "UC114"),
        ("$(addprefix -l,cudart m)", 3, "UC114"),
        ("-lnppi", 1, "UC211"),
        ("--default-stream per-thread", 1, "UC211"),
        ("-Xcompiler -ffast-math", 1, "UC211"),
        ("-Xcompiler -O2,-funsafe-math-optimizations", 1, "UC211"),
        ("-ffinite-math-only", 1, "UC211"),
    ],
)
def test_flags_that_are_reported(port, flags, line, code):
    assert flags_after(port, flags)[1] == [("Makefile", line, code)]


def test_sycl_gets_the_flags_that_it_needs_and_no_older_standard(port):
    (command,) = port(
        {**A, "Makefile": "app: a.cu\n\tnvcc -std=c++11 --use_fast_math $< -o $@\n"}, "sycl"
    ).make()
    assert {
        "icpx",
        "-fsycl",
        "-DUNCUDA_FAST_MATH",
        "-fp-model=precise",
        "-foffload-fp32-prec-div",
        "-fno-strict-aliasing",
        "a.cpp",
    } <= set(command)
    assert {word for word in command if "std=" in word or "fast" in word} == {"-std=c++17"}


@pytest.mark.parametrize(
    "definition",
    [
        "NVCC = nvcc",
        "NVCC ?= $(CUDA_HOME)/bin/nvcc -ccbin g++",
        'NVCC := ccache "/opt/cuda 12/bin/nvcc"'.replace("ccache", "env"),
        "NVCC := $(shell which nvcc 2>/dev/null)\nifeq ($(NVCC),)\n$(error no nvcc)\nendif",
        "NVCC != command -v nvcc",
        "NVCC = $(if $(DEBUG),nvcc -G,nvcc)",
        "TOOL = nvcc\nifeq ($(TOOL),nvcc)\nNVCC = $(TOOL)\nelse\nNVCC = false\nendif",
        "",
    ],
)
def test_ways_to_name_nvcc(port, definition):
    built = port({**A, "Makefile": f"{definition}\napp: a.cu\n\t$(QUIET) $(NVCC) -arch=sm_70 $< -o $@\n"})
    (command,) = built.make()
    assert (command[:2], command[-3:]) == (["hipcc", "--offload-arch=gfx942"], ["a.hip", "-o", "app"])
    assert not built.findings


def test_what_is_not_for_nvcc_stays(port):
    makefile = """
        # Needs nvcc; see a.cu.
        ARGUMENTS = --threads 4 -G -arch sm
        HOST = -arch x86_64
        app: a.cu
        \tnvcc $(addprefix -Xcompiler ,$(HOST)) $< -o $@
        run:
        \t./app $(ARGUMENTS) --use_fast_math data.cub
    """
    text = port({**A, "Makefile": makefile}).text("Makefile")
    for line in (makefile.splitlines()[index].strip() for index in (1, 2, 3, 7)):
        assert line in text


def test_a_makefile_for_something_else_is_left_alone(port):
    makefile = "F = -Xsycl-target-backend --cuda-gpu-arch=sm_70 -std=c++11\napp: c.cpp\n\tclang++ $(F) $<\n"
    assert (
        port({**A, "other/c.cpp": PLAIN, "other/Makefile": makefile}, "sycl").text("other/Makefile")
        == makefile
    )


def test_a_makefile_keeps_its_form_and_loses_what_is_stale(port):
    makefile = "\ufeff# caf\udce9\n\nARCH = sm_70\nF = -O2 \\\n -arch=$(ARCH)\nF += -lineinfo\na: a.cu\n\tnvcc $(F) $<"
    expected = (
        "\ufeff# caf\udce9\n\ninclude $(dir $(lastword $(MAKEFILE_LIST)))uncuda/hip.mk\n\n"
        "F = -O2\na: a.hip\n\t$(HIP_CXX) $(F) $<"
    )

    def saved(text):
        return text.replace("\n", "\r\n").encode(errors="surrogateescape")

    assert (port({**A, "Makefile": saved(makefile)}).out / "Makefile").read_bytes() == saved(expected)


RULES = {
    "suffix rules": ".SUFFIXES: .cu\n.cu.o:\n\tnvcc -DGPU -c $<\n.cpp.o:\n\tg++ -DHOST -c $<\napp: a.o b.o c.o\n\tnvcc $^ -o $@",
    "pattern rules": "%.o: %.cu\n\tnvcc -DGPU -c $<\n%.o: %.cpp\n\tg++ -DHOST -c $<\napp: a.o b.o c.o\n\tnvcc $^ -o $@",
    "make's own rule": "CXXFLAGS = -DHOST\napp: a.o b.o c.o\n\tnvcc $^ -o $@\n%.o: %.cu\n\tnvcc -DGPU -c $<",
    "wildcards": "G = $(wildcard *.cu)\nH = $(wildcard *.cpp)\napp:\n\tnvcc -DGPU -c $(G)\n\tg++ -DHOST -c $(H)",
    "the shell": "app:\n\tnvcc -DGPU -c *.cu\n\tg++ -DHOST -c $(shell find . -name '*.cpp' -type f)",
    "filters": "S = a.cu b.cu c.cpp\napp:\n\tnvcc -DGPU -c $(filter %.cu,$(S))\n\tg++ -DHOST -c $(filter-out %.cu,$(S))",
    "derived names": "S = a.cu b.cu c.cpp\napp: $(S:%=o/%.o)\n"
    "o/%.cu.o: %.cu\n\tmkdir -p o; nvcc -DGPU -c $< -o $@\no/%.cpp.o: %.cpp\n\tmkdir -p o; g++ -DHOST -c $< -o $@",
}


@pytest.mark.parametrize("target", ["hip", "sycl"])
@pytest.mark.parametrize("style", RULES)
def test_each_file_keeps_its_own_flags(port, style, target):
    built = port({**AB, "c.cpp": PLAIN, "Makefile": RULES[style]}, target)
    compiled = [
        (word.removeprefix("./")[0], "-DGPU" in command, "-DHOST" in command)
        for command in built.make()
        for word in command
        if word.endswith((".cpp", ".hip"))
    ]
    assert sorted(compiled) == [("a", True, False), ("b", True, False), ("c", False, True)]
    assert not built.findings


def test_a_name_that_was_taken(port):
    built = port({**A, "a.cpp": PLAIN, "Makefile": "app: a.cu a.cpp\n\tnvcc $^ -o $@\n"}, "sycl")
    assert built.make()[0][-4:] == ["a.cu.cpp", "a.cpp", "-o", "app"]


def test_a_file_name_never_becomes_make_code(port):
    files = {**A, "$(shell touch hit).cu": GPU["b.cu"], "c.cpp": PLAIN}
    built = port({**files, "Makefile": "S = $(wildcard *.cu)\napp:\n\tnvcc $(S)\n"}, "sycl")
    assert built.findings == [("Makefile", 1, "UC114")]
    assert "touch" not in built.text("Makefile")


def test_host_code_that_calls_the_runtime_gets_the_targets_compiler(port):
    makefile = """
        CXX = g++ -DOWN
        app: host.o plain.o a.o
        host.o: host.cpp
        \t$(CXX) -c host.cpp
        a.o: a.cu
        \tnvcc -c a.cu
        app: app.o
    """
    files = {**A, "host.cpp": USES_RUNTIME, "plain.cpp": PLAIN, "app.cpp": USES_RUNTIME, "Makefile": makefile}
    commands = port(files, "sycl").make()
    drivers = {word: command_with(commands, word)[0] for word in ("host.cpp", "plain.cpp", "app.cpp", "app")}
    assert drivers == {"host.cpp": "icpx", "plain.cpp": "g++", "app.cpp": "icpx", "app": "icpx"}
    assert all("-DOWN" in command_with(commands, name) for name in ("host.cpp", "app.cpp"))


def test_objects_after_a_source_are_not_taken_for_source(port):
    makefile = "app: a.cu c.o\n\tnvcc $^ -o $@\n\tnvcc a.cu c.o -o other\n"
    commands = port({**A, "c.cpp": PLAIN, "Makefile": makefile}).make()
    assert [command[-6:-2] for command in commands[1:]] == [["a.hip", "-x", "none", "c.o"]] * 2


def test_shared_fragments_and_makefiles_below(port):
    files = {
        "common.mk": "HERE := $(dir $(lastword $(MAKEFILE_LIST)))\nNVCC = nvcc\nF = -G -I$(HERE)inc\n"
        "%.o: %.cu\n\t$(NVCC) $(F) -c $<\n",
        "Makefile": "all:\n\t$(MAKE) -C src\n\t$(MAKE) -C two\n",
        "src/Makefile": "include ../common.mk\nall: a.o\n",
        "two/Makefile": "TOP = ..\nall: main.o twice.o\ninclude $(TOP)/common.mk\nF += -rdc=true\n",
        "src/a.cu": GPU["a.cu"],
    }
    built = port(files | {f"two/{name}": text for name, text in ACROSS_FILES.items()})
    commands = built.make()
    assert ["-fgpu-rdc" in command for command in commands] == [False, True, True]
    assert commands[0][-5:] == [f"-iquote{built.out}", "-g", "-I../inc", "-c", "a.hip"]
    assert not built.findings


def test_a_compiler_that_is_handed_to_another_make(port):
    makefile = "CC = nvcc\nall:\n\tcd lib; $(MAKE) CC=$(CC)\n\t$(MAKE) -C src CC=$(CC)\n"
    below = {"lib/Makefile": "all: c.o\n", "src/Makefile": "all:\n\t$(CC) -c a.cu\n"}
    commands = port({"lib/c.c": "", "src/a.cu": GPU["a.cu"], "Makefile": makefile, **below}).make()
    assert [(command[0], command[-1]) for command in commands] == [("cc", "c.c"), ("hipcc", "a.hip")]


def test_rules_made_by_eval(port):
    makefile = """
        all: a b
        define PROGRAM
        $(1): $(1).cu
        \tnvcc $$(FLAGS) $$< -o $$@
        endef
        $(foreach sm,70 80,$(eval FLAGS += -gencode arch=compute_$(sm),code=sm_$(sm)))
        $(foreach name,a b,$(eval $(call PROGRAM,$(name))))
    """
    commands = port({**AB, "Makefile": makefile}).make()
    assert [command[-3:] for command in commands] == [["a.hip", "-o", "a"], ["b.hip", "-o", "b"]]


def test_a_header_of_the_root_hides_no_namesake(port):
    files = {
        **A,
        "config.h": "",
        "inc/config.h": "",
        "Makefile": "app:\n\tnvcc -Iinc a.cu\n\t@echo $$CPATH >path\n",
    }
    built = port(files)
    assert not any("iquote" in word for word in built.make()[0])
    assert built.text("path").strip() == str(built.out)


def test_only_what_a_plain_make_needs_is_an_error(port):
    makefile = """
        app: a.cu
        \tnvcc $(F) $< -o $@
        ifdef EMULATE
        F = --emulate
        endif
        dump: app
        \tcuobjdump -sass app
        a.ptx:
        \tnvcc -ptx a.cu
    """
    built = port({**A, "Makefile": makefile})
    assert built.findings == [("Makefile", line, "UC211") for line in (4, 7, 9)]


def test_other_compilers_of_cuda(port):
    makefile = "app:\n\tclang++ -x cuda --cuda-gpu-arch=sm_70 a.cu -lcudart\n\t-./wrapper -c a.cu\n"
    built = port({**A, "Makefile": makefile})
    assert [command[-3:] for command in built.make()] == [["-x", "hip", "a.hip"]]
    assert built.findings == [("Makefile", 3, "UC114")]


def test_what_is_left_from_a_cuda_build_is_reported(port):
    built = port({**A, "a.o": "old", "Makefile": "app: a.o\n\tnvcc $< -o $@\n%.o: %.cu\n\tnvcc -c $<\n"})
    assert built.findings == [("Makefile", 4, "UC211")]


def test_files_outside_the_sources(port, tmp_path):
    (tmp_path / "config.mk").write_text("NVCC = nvcc\n")
    (tmp_path / "other.cu").write_text(GPU["b.cu"])
    built = port({**A, "Makefile": "include ../config.mk\napp:\n\t$(NVCC) a.cu ../other.cu\n"})
    assert built.findings == [("Makefile", 1, "UC114"), ("Makefile", 3, "UC114")]
    assert (tmp_path / "config.mk").read_text() == "NVCC = nvcc\n"


def test_translating_runs_nothing(port, tmp_path):
    mark = tmp_path / "ran"
    port({**A, "Makefile": f"X := $(shell touch {mark})\nY != touch {mark}\na: a.cu\n\tnvcc $(X) $(Y) $<\n"})
    assert not mark.exists()


@pytest.mark.parametrize(
    "text",
    [
        "A = $(B)\nB = $(A) $(A)\nx: a.cu\n\tnvcc $(A) $(",
        "include Makefile\nendif\nelse\nendef\nifeq (\n\tnvcc a.cu",
        "A0 = nvcc a.cu\n" + "".join(f"A{n + 1} = $(A{n}) $(A{n})\n" for n in range(80)) + "x:\n\t$(A80)",
        "%: %.o\n\tnvcc $<\n%.x: a.cu %.x.x\n\tnvcc\nall: a.x\n" + "$(" * 2000,
        "F = $(call F,$(1))\n: ;\n=\nx:\n\tnvcc $(F) -Xcompiler \"'\\",
    ],
    ids=["recursion", "stray directives", "doubling", "endless rules", "scraps"],
)
def test_broken_makefiles_neither_crash_nor_hang(port, text):
    assert "UC008" not in [code for _, _, code in port({**A, "Makefile": text}).findings]


def test_dropped_architectures_get_one_note(port):
    makefile = (
        "FLAGS = -O2\nFLAGS += -gencode arch=compute_70,code=sm_70 -arch=sm_80\napp:\n\tnvcc $(FLAGS) a.cu\n"
    )
    [note] = port({**A, "Makefile": makefile}).result.diagnostics
    assert (note.code, note.line, "HIP_ARCH" in note.message) == ("UC303", 2, True)


@pytest.mark.parametrize(
    ("header", "standard"), [("thrust/sort.h", 17), ("cub/cub.cuh", 17), ("cublas_v2.h", 11)]
)
def test_the_standard_is_raised_for_the_libraries_that_need_it(port, header, standard):
    files = {"a.cu": f"#include <{header}>\n", "Makefile": "app: a.cu\n\tnvcc -std=c++11 $< -o $@\n"}
    (command,) = port(files).make()
    assert [word for word in command if "std=" in word][-1] == f"-std=c++{standard}"


@pytest.mark.parametrize(("named", "findings"), [("", [("Makefile", 3, "UC114")]), ("CC = nvcc\n", [])])
def test_a_makefile_that_is_handed_nvcc_and_makes_c_cuda_must_name_it(port, named, findings):
    below = f"{named}CFLAGS = --x cu\nb.o: b.c\n\t$(CC) -c $(CFLAGS) $<\n"
    makefile = "CC = nvcc\nall:\n\t$(MAKE) -C lib CC=$(CC)\n"
    built = port({"lib/b.c": "int b;", "lib/Makefile": below, "Makefile": makefile})
    assert built.findings == findings
    assert findings or [(command[0], "hip" in command) for command in built.make()] == [("hipcc", True)]
