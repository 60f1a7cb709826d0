"""The declarations that libclang reads: true to CUDA, precompiled, and independent of the simulator."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import translator
from tests.opencl.running import build, driver, run
from tests.toolchains import require
from tests.translating import make_tree, read_tree
from translator.rewrite.settings import Settings
from translator.targets import TARGET_NAMES, portable
from translator.targets.opencl.headers import HEADERS
from translator.typed.front import cuda_headers, precompiling
from translator.typed.front import parse as parsing

CHECKOUT = Path(__file__).parents[2]
PRODUCT = """
    #include <cuComplex.h>
    #include <stdio.h>
    __global__ void multiply(cuComplex *z) { *z = cuCmulf(*z, make_cuComplex(3, 4)); }
    int main() {
        cuComplex host = {1, 2}, *device;
        cudaMalloc(&device, sizeof host);
        cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
        multiply<<<1, 1>>>(device);
        cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
        printf("%g %g\\n", host.x, host.y);
    }
"""


def errors_in(text, headers=HEADERS):
    texts = cuda_headers.rendered(headers, set(), set(), set(), 800) | {"/main.cu": text}
    parsed = parsing.parse(headers, "/main.cu", texts, Settings())
    parsed.close()
    return [error.message for error in parsed.errors]


def kernel_lines(text, **options):
    """The statements of a file's one kernel, in OpenCL C."""
    result = translator.translate(text, "opencl", kernels_only=True, **options)
    assert [str(found) for found in result.diagnostics if found.severity == "error"] == []
    body = result.files["input.cl"].partition("__kernel")[2]
    return [line.strip() for line in body.splitlines()[1:] if line.startswith(" ")]


@pytest.fixture
def installed(tmp_path):
    """A copy of uncuda that a test may change."""
    for name in ("translator", "templates", "grammars"):
        shutil.copytree(CHECKOUT / name, tmp_path / "copy" / name)
    return tmp_path / "copy"


def python_in(folder, program, *arguments):
    return subprocess.run(
        [sys.executable, "-c", program, *arguments], cwd=folder, capture_output=True, text=True, timeout=300
    )


def test_every_target_is_translated_to_with_the_simulator_gone(installed, tmp_path):
    shutil.rmtree(installed / "translator" / "simulator")
    source = make_tree(tmp_path / "src", {"main.cu": PRODUCT})
    program = "import sys, translator as t; print(t.__file__, t.translate_tree(*sys.argv[1:]).ok)"
    for target in TARGET_NAMES:
        done = python_in(installed, program, source, target, tmp_path / target)
        assert (done.stdout, done.stderr) == (f"{installed}/translator/__init__.py True\n", "")
        translator.translate_tree(source, target, tmp_path / "whole" / target)
        assert read_tree(tmp_path / target) == read_tree(tmp_path / "whole" / target)


def test_a_mistake_in_the_simulator_does_not_reach_the_translation(installed, tmp_path):
    driver("modern")
    header = installed / "translator/simulator/runtime/common/uncuda_sim/complex.hpp"
    header.write_text(header.read_text().replace("p.x * q.x - p.y * q.y", "p.x * q.x + p.y * q.y"))
    source = make_tree(tmp_path / "src", {"main.cu": PRODUCT})
    command = "from translator.cli.app import main; main()"
    done = python_in(installed, command, "verify", source, "--to", "opencl")
    assert done.returncode == 1
    assert re.findall(r"(original|translation): +(.*)", done.stdout + done.stderr) == [
        ("original", "11 10"),
        ("translation", "-5 10"),
        ("original", "11.0"),  # The data that was copied to the host.
        ("translation", "-5.0"),
    ]


def test_complex_floats_need_no_doubles():
    text = """#include <cuComplex.h>
        __global__ void k(cuComplex *z) { z[0] = cuCdivf(z[1], cuCfmaf(z[2], z[3], z[4])); z->x = cuCabsf(z[5]); }"""
    result = translator.translate(text, "opencl")
    assert result.diagnostics == ()
    assert not re.search("double|fp64", result.files["input.cl"])


def test_complex_numbers_do_not_overflow_and_the_runtimes_structs_reach_a_kernel(tmp_path):
    text = """
        #include <cuComplex.h>
        #include <math_constants.h>
        #include <stdio.h>
        __global__ void k(float big, cudaDeviceProp device, cudaPitchedPtr rows, cudaExtent extent, float *out) {
            const cuComplex quotient = cuCdivf({-5 * big, 10 * big}, {3 * big, 4 * big});
            out[0] = quotient.x, out[1] = quotient.y, out[2] = cuCabsf({3 * big, -4 * big}) / big;
            out[3] = cuCabsf({0, 0}), out[4] = cuCabsf({CUDART_INF_F, -CUDART_INF_F});
            out[5] = device.warpSize, out[6] = device.memoryPoolsSupported, out[7] = rows.ysize + extent.depth;
        }
        int main() {
            cudaDeviceProp device;
            cudaGetDeviceProperties(&device, 0);
            float *out, host[8];
            cudaMalloc(&out, sizeof host);
            k<<<1, 1>>>(1e30f, device, make_cudaPitchedPtr(nullptr, 1, 2, 3), make_cudaExtent(10, 20, 30), out);
            cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
            for (float value : host) printf("%g ", value);
        }
    """
    done = run(build(make_tree(tmp_path / "src", {"main.cu": text}), tmp_path / "out"))
    assert (done.stdout, done.stderr) == ("1 2 5 0 inf 32 1 33 ", "")


def test_every_name_and_header_that_the_host_runtime_supplies_is_declared():
    libraries = (
        "cublas",
        "cublaslt",
        "cufft",
        "cusparse",
        "data_types",
        "nccl",
        "nvtx",
    )  # See tests/libraries/.
    rules = "".join(path.read_text() for path in portable.RULES.glob("*.rules") if path.stem not in libraries)
    names = re.findall(r"^((?:make_)?(?:cu|CU)\w+)(?:\(.*\))? ->", rules, re.MULTILINE)
    headers = re.findall(r"^(<[\w.]+>) ->", rules, re.MULTILINE)
    assert len(names) > 300 and len(headers) > 20
    text = "".join(f"#include {header}\n" for header in headers)
    text += "".join(f"#ifndef {name}\nnamespace probe {{ using ::{name}; }}\n#endif\n" for name in names)
    assert errors_in(text) == []


@pytest.mark.skipif(not shutil.which("nvcc"), reason="only the CUDA toolkit has NVIDIA's headers")
def test_constants_and_vectors_are_those_of_nvidias_headers(tmp_path):
    """A program prints them, once built with each set of headers."""
    own = Path(cuda_headers.DECLARATIONS)
    constants = (own / "driver_types.h").read_text() + (own / "runtime_graphs.h").read_text()
    whole = re.findall(r"(cuda\w+) = |#define (cuda\w+) \d", constants)
    reals = re.findall(r"#define (CUDART_\w+) \d", (own / "math_constants.h").read_text())
    families = re.findall(r"^UNCUDA_FAMILY\((\w+)", (own / "vector_types.h").read_text(), re.MULTILINE)
    layouts = (f"{ask}({v}{n})" for v in families for n in "1234" for ask in ("sizeof", "alignof"))
    shown = [*map("".join, whole), *reals, *layouts]
    lines = "".join(f'printf("{name} %a\\n", double({name}));\n' for name in shown)
    includes = "".join(f"#include <{name}.h>\n" for name in ("stdio", "cuda_runtime", "math_constants"))
    make_tree(tmp_path, {"main.cpp": f"{includes}int main() {{\n{lines}}}\n"})

    def printed(*compiler):
        subprocess.run([*compiler, "-w", "main.cpp"], cwd=tmp_path, check=True)
        return subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()

    assert len(shown) > 300
    assert printed(require("g++"), "-I", own) == printed(require("nvcc"))


@pytest.mark.parametrize(
    ("text", "options", "lines"),
    [
        ("__global__ void k(int *n) { *n = __CUDA_ARCH__; }", {}, ["*n = 800;"]),
        ("__global__ void k(int *n) { *n = __CUDA_ARCH__; }", {"arch": 610}, ["*n = 610;"]),
        ("__global__ void k(int *n) { *n = x + T; }", {"defines": ["x=2", "T=3"]}, ["*n = 2 + 3;"]),
        ("__global__ void k(int *n) { assert(*n); *n = 1; }", {"defines": ["NDEBUG"]}, ["*n = 1;"]),
        ("__global__ void k(long *n) { *n = __cplusplus; }", {}, ["*n = 201703L;"]),
        ("#include <bit>\n__global__ void k(long *n) { *n = __cplusplus; }", {}, ["*n = 202002L;"]),
    ],
)
def test_options_keep_their_effect(text, options, lines):
    assert kernel_lines(text, **options) == lines


def test_a_header_that_changed_since_it_was_precompiled_is_read_again(tmp_path, capfd):
    headers = cuda_headers.TargetHeaders("opencl", str(tmp_path), "own.hpp")
    for value in (1, 22):
        make_tree(tmp_path, {"own.hpp": f"constexpr int value = {value};\n"})
        assert errors_in(f"static_assert(value == {value});", headers) == []
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def parses(monkeypatch):
    """Whether each parse had the standard headers precompiled, as if they had long been worth it."""
    monkeypatch.setattr(precompiling, "_PARSES_TO_REPAY", 0)
    standard, runs = [], []
    ask, run = parsing.with_standard_headers, parsing.translation_unit
    monkeypatch.setattr(
        parsing, "with_standard_headers", lambda flags: standard.append(ask(flags)) or ask(flags)
    )

    def record(index, main, texts, flags, options):
        runs.append(any(headers.path in flags for headers in standard))
        return run(index, main, texts, flags, options)

    monkeypatch.setattr(parsing, "translation_unit", record)
    return runs


def test_the_c_interface_has_no_file_of_the_users_to_keep_the_standard_headers_out(parses, tmp_path):
    host = "#include <cublas_v2.h>\n#include <cuComplex.h>\n#include <cufft.h>\n#include <curand.h>\n"
    host += "void f(cublasHandle_t *h, cufftHandle p, curandGenerator_t g) {\n"
    host += "  cublasCreate(h); cufftDestroy(p); curandDestroyGenerator(g); cudaFree(0);\n}\n"
    result = translator.translate_tree(
        make_tree(tmp_path / "src", {"host.c": host}), "opencl", tmp_path / "out"
    )
    assert result.ok, result.diagnostics
    assert parses == [True]


STORE = "__global__ void k(long *n) {{ *n = {}; }}"


@pytest.mark.parametrize(
    ("start", "value", "stored", "expected"),
    [
        ("int count;\n#include <chrono>", "std::chrono::milliseconds::period::den", "1000L", [True]),
        ("#include <vector>\nusing namespace std;\nvector<int> all;", "1", "1", [True]),
        ("#include <stdio.h>", "1", "1", [False]),
        ("#include <array>\n#ifdef EIO\n#error\n#endif", "1", "1", [False]),
        ("#define EIO 1\n#include <array>", "EIO", "EIO", [False]),
        ("#pragma pack(1)\n#include <array>", "1", "1", [False]),
        # With <numeric>, `std::gcd` would be the better match.
        ("#include <array>\nusing namespace std;\nconstexpr long gcd(long, long) { return 7; }\n"
         "constexpr int seven = gcd(4, 6);", "seven", "seven", [False]),
        ("#include <array>\nint pthread_self;", "1", "1", [False]),
        ("#include <array>\n_Pragma(\"pack(1)\")", "1", "1", [False]),
        ("#include <array>\n#ifdef TIMED\n#include <cerrno>\n#endif\nint ETIME;", "1", "1", [False]),
        ("#ifndef EIO\nconst int five = 5;\n#endif\n#include <iostream>", "five", "five", [False]),
        # The alias hides that its argument brings in `std::accumulate`.
        ("#include <array>\nusing Row = std::array<int, 1>;\nconst Row *none;\n"
         "long accumulate(const Row *, const Row *, long);", "sizeof accumulate(none, none, 0)", "8UL", [False]),
        # Only the error shows the clash with a name that a macro pastes together.
        ("#include <array>\n#define NAME(x) E##x\nint NAME(TIME);", "1", "1", [True, False]),
    ],
)  # fmt: skip
def test_standard_headers_are_precompiled_only_where_that_changes_nothing(
    start, value, stored, expected, parses
):
    assert kernel_lines(f"{start}\n{STORE.format(value)}") == [f"*n = {stored};"]
    assert parses == expected


@pytest.mark.parametrize("declaration", ["std::chrono::seconds wait;", "std::ifstream input;"])
def test_precompiled_headers_do_not_hide_a_missing_include(declaration, parses):
    result = translator.translate(f"#include <iostream>\n{declaration}\n{STORE.format(1)}", "opencl")
    assert [(found.code, found.line) for found in result.diagnostics] == [("UC113", 2)]


HOST_CODE = """
    {} int twice(int x) {{
    #pragma unroll
        for (int i = 0; i < 1; ++i) x *= 2;
    #define ONE 1
        return x;
    }}
    __global__ void k(int *n) {{ *n = {}; }}
"""


@pytest.mark.parametrize(
    ("specifier", "value", "count"), [("", "ONE", 1), ("", "twice(*n)", 2), ("constexpr", "twice(*n)", 1)]
)
def test_host_bodies_are_left_out_unless_a_kernel_calls_them(specifier, value, count, parses):
    code = translator.translate(HOST_CODE.format(specifier, value), "opencl").files["input.cl"]
    assert (f"*n = {value};" in code, "x *= 2" in code, len(parses)) == (True, "twice" in value, count)


@pytest.mark.parametrize(
    ("body", "value", "stored"),
    [("#define unroll 4", "sizeof(char[unroll])", "4UL"), ('_Pragma("pack(1)")', "sizeof(Pair)", "5UL")],
)
def test_what_a_host_body_does_to_later_code_stays(body, value, stored, parses):
    text = (
        f'void first() {{\n{body}\n}}\nextern "C" void second() {{\n}}\nstruct Pair {{ char a; int b; }};\n'
    )
    assert (kernel_lines(text + STORE.format(value)), len(parses)) == ([f"*n = {stored};"], 1)


def test_a_kernel_that_a_class_defines_as_its_friend_is_reported():
    text = "template <class T> struct S {\nfriend __global__ void k(S, T *n) { *n = 1; }\n};"
    result = translator.translate(text, "opencl")
    assert [(found.code, found.line) for found in result.diagnostics] == [("UC113", 2)]


def test_a_template_kernel_from_a_macro_is_found_in_host_bodies():
    text = """
        #define DEFINE(name) template <class T> __global__ void name(T *n) { *n = 1; }
        DEFINE(k)
        void launch(short *n) {
            k<<<1, 1>>>(n);
        }
    """
    assert "__global short *n" in translator.translate(text, "opencl", kernels_only=True).files["input.cl"]


def test_an_error_in_the_prelude_is_shown(tmp_path):
    headers = cuda_headers.TargetHeaders("opencl", str(make_tree(tmp_path, {"own.hpp": "odd x;"})), "own.hpp")
    assert errors_in("", headers) == ["unknown type name 'odd'"]


@pytest.mark.parametrize("exists", [True, False])
def test_no_temporary_file_is_left_or_needed(exists, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path if exists else tmp_path / "absent"))
    assert kernel_lines("__global__ void k(int *n) { *n = 1; }", arch=520 + exists) == ["*n = 1;"]
    assert list(tmp_path.iterdir()) == []


def test_the_cache_keeps_the_precompiled_headers_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("UNCUDA_CACHE", str(tmp_path / "cache"))
    program = """if True:
        import sys, translator
        from translator.typed.front.library import clang
        save = clang.saveTranslationUnit
        clang.saveTranslationUnit = lambda *arguments: print("precompiled") or save(*arguments)
        print(translator.translate_tree(sys.argv[1], "opencl", cache=True).ok)
    """

    def said(project):
        source = make_tree(tmp_path / project, {"main.cu": f"__global__ void {project}() {{}}"})
        done = python_in(CHECKOUT, program, source)
        return (done.stdout + done.stderr).split()

    assert said("first") == ["precompiled", "True"]
    assert said("second") == ["True"]
    largest = max((tmp_path / "cache").rglob("*"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-1000] + bytes(1000))
    assert said("third") == ["precompiled", "True"]
