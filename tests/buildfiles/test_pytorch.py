"""PyTorch extensions: their setup.py, and their code against the headers of the installed PyTorch."""

import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.buildfiles.sources import A
from tests.toolchains import missing
from tests.translating import found, make_tree
from translator.toolchains.installed import installed_prefix

PROGRAMS = Path(__file__).parent / "programs"
SETUP = '''"""é"""
from __future__ import annotations
from torch.utils import cpp_extension

FLAGS = ["-O3", "-gencode", "arch=compute_80,code=sm_80", "--threads", "4", "--fmad=false", "-DWITH_CUDA"]
FLAGS += ["--expt-relaxed-constexpr", "-Xcompiler", "-Wall,-g", "-arch=sm_80", "-G", "-Werror", "reorder"]
made = ("é", cpp_extension.CUDAExtension("x", ["a.cu", f"{'a'}.cu"], extra_compile_args={"nvcc": FLAGS}, libraries=["cudart"], extra_link_args=["-lcuda"]))[1]
'''
AS_IF_FOR_GPUS = """
import json, runpy, torch
from torch.utils import cpp_extension
torch.version.hip, torch.xpu._is_compiled, cpp_extension.CUDA_HOME = "7.2", lambda: True, "/gpu"
made = runpy.run_path("setup.py")["made"]
print(json.dumps([made.sources, made.extra_compile_args, made.include_dirs, made.libraries + made.extra_link_args], default=str))
"""


def torch_folder():
    spec = find_spec("torch") or missing("PyTorch")
    return Path(spec.origin).parent


@pytest.mark.parametrize(
    ("target", "source", "key", "macro", "library"),
    [
        ("hip", "a.hip", "nvcc", ["-D", "WITH_CUDA"], "c10_hip"),
        ("sycl", "a.cpp", "cxx", ["-DWITH_CUDA"], "c10_xpu"),
    ],
)
def test_setup_py_gives_pytorch_the_translation(port, target, source, key, macro, library):
    torch_folder()
    built = port({**A, "setup.py": SETUP}, target)
    sources, flags, folders, libraries = json.loads(built.run(sys.executable, "-c", AS_IF_FOR_GPUS))
    assert built.result.ok and sources == [source] and str(built.out) in folders
    assert flags[key][: len(macro) + 5] == ["-O3", "-ffp-contract=off", *macro, "-Wall", "-g", "-g"]
    assert not {"-Werror", "reorder", "cuda", "-lcuda"} & {*flags[key], *libraries}
    assert ("-fsycl" in flags[key], library in libraries, "cudart" in libraries) == (
        target == "sycl",
        True,
        False,
    )


@pytest.mark.parametrize(
    ("target", "line", "is_ok"),
    [
        ("hip", "assert cpp_extension.CUDA_HOME", False),
        ("hip", "assert torch.version.hip or cpp_extension.CUDA_HOME", True),
        ("hip", "assert torch.cuda.is_available()", True),
        ("sycl", "assert torch.cuda.is_available()", False),
        ("hip", "more = glob('src/*.c*')", False),
        ("opencl", "", False),
        ("hip", "def (", False),
    ],
)
def test_a_script_that_would_not_build_is_an_error(port, target, line, is_ok):
    assert port({**A, "setup.py": SETUP + line}, target).result.ok is is_ok


def test_the_rocm_headers_that_the_output_names_are_those_of_pytorchs_own_hipify(port, tmp_path):
    names = [f"c10/cuda/{path.name}" for path in (torch_folder() / "include/c10/cuda").glob("*.h")]
    names += [f"ATen/cuda/{path.name}" for path in (torch_folder() / "include/ATen/cuda").glob("*.*")]
    from torch.utils.hipify.hipify_python import get_hip_file_path

    text = port({"a.cu": "".join(f"#include <{name}>\n" for name in names)}).text("a.hip")
    assert names and [name for name in names if f"<{get_hip_file_path(name)}>" not in text] == []


def test_sycl_kernels_run_on_pytorchs_queues(port):
    torch, icpx = torch_folder(), installed_prefix("sycl") / "bin/icpx"
    if not icpx.exists():
        missing("DPC++, with its CPU device,")
    built = port({"extension.cu": (PROGRAMS / "extension.cu").read_text()}, "sycl")
    assert built.result.ok, built.result.diagnostics
    make_tree(built.out, {"c10/xpu/impl/xpu_cmake_macros.h": ""})  # Only an XPU build has this.
    shutil.copy(PROGRAMS / "xpu.cpp", built.out)
    links = [f"-L{torch}/lib", f"-Wl,-rpath,{torch}/lib", "-lc10", "-ltorch_cpu"]
    built.run(
        icpx,
        "-fsycl",
        "-std=c++20",
        "-O0",
        "-I.",
        f"-isystem{torch}/include",
        "extension.cpp",
        "xpu.cpp",
        *links,
    )
    assert built.run(built.out / "a.out") == "12 12 6 6 1 thrown"


def test_such_a_script_is_only_a_warning_beside_a_makefile(port):
    files = {**A, "setup.py": f"{SETUP}assert cpp_extension.CUDA_HOME", "Makefile": "a: a.cu\n\tnvcc $<\n"}
    assert port(files).findings == [("setup.py", 8, "UC211")]


def test_a_script_that_names_no_cuda_file_is_an_error(port):
    script = "from torch.utils.cpp_extension import CUDAExtension\nCUDAExtension('x', os.listdir())\n"
    assert port({**A, "setup.py": script}).findings == [("setup.py", 2, "UC114")]


def test_pytorchs_warp_helpers_keep_32_lanes_on_hip(port):
    source = """#include <ATen/native/cuda/block_reduce.cuh>
    __device__ float first(float v) { return WARP_SHFL(v, 0) + WARP_SHFL_XOR(v, 1, 8, 255); }
    __device__ float sum(float v) { return at::native::cuda_utils::WarpReduceSum(v); }
    """
    built = port({"a.cu": source})
    assert "uncuda::shfl_sync(0xffffffff, v, 0) + uncuda::shfl_xor_sync(255, v, 1, 8)" in built.text("a.hip")
    assert found(built.result) == [("UC101", 3)]
