"""Tests of nvcc's macros. The C preprocessor itself says which arm is taken, before and after."""

import subprocess

import pytest

from tests.toolchains import require
from tests.translating import hip_code, to_hip

CONDITIONS = [
    "#ifdef __CUDA_ARCH__",
    "#ifndef __CUDA_ARCH__",
    "#if __CUDA_ARCH__",
    "#if(__CUDA_ARCH__>=700)",
    "#if __CUDA_ARCH__ < 600",
    "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600",
    "#if defined __CUDA_ARCH__ && \\\n    __CUDA_ARCH__ /* volta */ == 700",
    "#if MINE && __CUDA_ARCH__ >= 530",
    "#if __CUDA_ARCH__ / 100 >= LEAST",
    "#if AT_LEAST(__CUDA_ARCH__, 750)",
    "#if __CUDA_ARCH__ >= 800 && CUDART_VERSION >= 11000",
    "#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1102",
    "#if defined(__CUDACC__) && defined(__NVCC__)",
]
USERS = "#define MINE 1\n#define LEAST 7\n#define AT_LEAST(a, b) ((a) >= (b))\n"
NVCC = [
    "-D__CUDACC__",
    "-D__NVCC__",
    "-DCUDART_VERSION=12040",
    "-D__CUDACC_VER_MAJOR__=12",
    "-D__CUDACC_VER_MINOR__=4",
]
HIPCC = ["-D__HIPCC__", "-DHIP_VERSION=60300000"]


def preprocess(text, folder, flags):
    command = [require("g++"), "-E", "-P", "-x", "c++", f"-I{folder}", *flags, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.parametrize("arch", [520, 700, 860])
def test_each_pass_takes_the_arm_that_it_took_under_nvcc(arch, tmp_path):
    text = USERS + "".join(f"{line}\nyes{n}\n#else\nno{n}\n#endif\n" for n, line in enumerate(CONDITIONS))
    result = to_hip(text, arch=arch)
    for name, content in {**result.files, "hip/hip_runtime.h": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    output = result.files["input.hip"]
    assert result.ok
    assert "__CUDA" not in output
    for before, after in [([], []), ([f"-D__CUDA_ARCH__={arch}"], ["-D__HIP_DEVICE_COMPILE__=1"])]:
        assert preprocess(output, tmp_path, HIPCC + after) == preprocess(text, tmp_path, NVCC + before)


def test_a_decided_test_says_what_it_was():
    assert (
        hip_code("#if __CUDA_ARCH__ >= 700\n#endif")
        == "#if defined(__HIP_DEVICE_COMPILE__) /* was: arch >= 700 */\n#endif"
    )


def test_header_guards_follow_their_headers():
    assert (
        hip_code("#include <cublas_v2.h>\n#ifdef CUBLAS_API_H_\n#endif")
        == "#ifndef HIPBLAS_V2\n#define HIPBLAS_V2\n#endif\n"
        "#ifndef HIPBLAS_USE_HIP_HALF\n#define HIPBLAS_USE_HIP_HALF\n#endif\n"
        "#ifdef HIPBLAS_H\n#endif"
    )


def test_so_do_tests_for_headers():
    assert hip_code("#if __has_include(<cufft.h>)\n#endif") == "#if __has_include(<hipfft/hipfft.h>)\n#endif"


def test_code_for_the_driver_api_sleeps_unless_its_header_is_included():
    text = "#ifdef __cuda_cuda_h__\n#endif"
    assert hip_code(text) == text
    assert hip_code(f"#include <cuda.h>\n{text}") == "#ifdef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H\n#endif"
