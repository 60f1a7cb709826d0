"""Where the #include lines that translation adds end up."""

import subprocess

import pytest

import translator
from tests.toolchains import hipcc, require
from tests.translating import RUNTIME, hip_text, make_tree

WARP = '#include "uncuda/warp.hpp"\n'
LANES = "__device__ int lanes() { return warpSize; }\n"
NEW_LANES = LANES.replace("warpSize", "uncuda::warp_size")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("// Licence\n\n// About a.\nint a;\n", f"// Licence\n\n{RUNTIME}// About a.\nint a;\n"),
        ('#define _GNU_SOURCE\n#include <stdio.h>\n#define N 1\n', f"#define _GNU_SOURCE\n#include <stdio.h>\n{RUNTIME}#define N 1\n"),
        ("#include <cuda.h>\n#include <cuda_runtime.h>\n#include <device_launch_parameters.h>\n", RUNTIME),
        ("#include <cuComplex.h>\n#include <cuda.h>\n" + LANES, f"{RUNTIME}#include <hip/hip_complex.h>\n{WARP}{NEW_LANES}"),
        ('#include "cuda_runtime.h"  // GPU\n' + LANES, f"{RUNTIME[:-1]}  // GPU\n{WARP}{NEW_LANES}"),
        ("#include <stdio.h>\r\nint a;\r\n", "#include <stdio.h>\r\n#include <hip/hip_runtime.h>\r\nint a;\r\n"),
        ("", ""),
    ],
)  # fmt: skip
def test_in_a_compiled_file(before, after):
    assert translator.translate(before, "hip").files["input.hip"] == after


def test_within_a_headers_guard():
    assert (
        hip_text(f"#ifndef A_H\n#define A_H\n{LANES}#endif\n", "a.cuh")
        == f"#ifndef A_H\n#define A_H\n{RUNTIME}{WARP}{NEW_LANES}#endif\n"
    )


def test_plain_cpp_is_not_touched():
    text = "#include <algorithm>\nint f(int gridDim) { using std::min; return min(gridDim, 2); }\n"
    assert translator.translate(text, "hip", "a.cpp").files == {"a.cpp": text}


def test_a_header_shared_with_plain_cpp_still_compiles_there():
    text = hip_text(f"#pragma once\nint shared();\n#ifdef __CUDACC__\n{LANES}#endif\n", "a.h")
    done = subprocess.run(
        [require("g++"), "-fsyntax-only", "-x", "c++", "-"], input=text, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert text == f"#pragma once\nint shared();\n#ifdef __HIPCC__\n{RUNTIME}{WARP}{NEW_LANES}#endif\n"


def test_fragments_and_headers_after_macros_get_their_includes_from_the_compiled_file(tmp_path):
    files = {
        "main.cu": """
            #define width 512
            #include "late.cuh"
            __global__ void k(int *out) {
            #include "body.def"
            }
            int main() {}
        """,
        "late.cuh": "__device__ int next(int v) { return __shfl_down_sync(~0u, v, 1); }",
        "body.def": "out[0] = __popc(next(width));",
    }
    result = translator.translate_tree(make_tree(tmp_path / "src", files), "hip", tmp_path / "out")
    assert result.diagnostics == ()
    hipcc("-fsyntax-only", "-I.", "main.hip", cwd=tmp_path / "out")
