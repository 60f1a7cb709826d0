"""OpenCL output on the GPU's terms: compiled for AMD and NVIDIA, and run on drivers with a GPU's limits."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import translator
from tests.hardware.demands import DEMANDS, EXPECTED, PROGRAMS, strict_driver
from tests.opencl.running import build, compile_host, run, to_opencl
from tests.test_corpus import CORPUS
from tests.toolchains import AMD_GPUS, missing, require, require_clang, rocm_7
from tests.translating import SHARED_PROGRAMS, with_check_header
from translator.toolchains.installed import driver_environment, installed_prefix


@pytest.fixture(scope="module")
def demands(tmp_path_factory):
    return build(DEMANDS, tmp_path_factory.mktemp("demands"))


def compile_kernels(path, *flags):
    language = "CL2.0" if "OpenCL C 2.0" in path.read_text()[:200] else "CL1.2"
    command = [require_clang(), "-x", "cl", f"-cl-std={language}", "-D__OPENCL_VERSION__=200", "-w", "-O2"]
    done = subprocess.run([*command, *flags, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def as_ptx(path):
    # NVIDIA's driver has these extensions, and Clang does not know that.
    atomics = "-cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"
    return compile_kernels(
        path, "--target=nvptx64-nvidia-nvcl", "-march=sm_70", "-Xclang", atomics, "-S", "-o-"
    )


def for_amd(gpu):
    return "--target=amdgcn-amd-amdhsa", f"-mcpu={gpu}"


def test_fences_reach_the_device_and_fresh_loads_stay_in_gpu_code(demands):
    kernels = demands.with_name("demands.cl")
    ptx = as_ptx(kernels)
    assert re.findall(r"membar\.\w+", ptx) == ["membar.gl", "membar.sys"] * (ptx.count("membar") // 2)
    assert {"membar.gl", "ld.volatile.global", "st.volatile.global"} <= set(
        re.findall(r"membar\.gl|\w+\.volatile\.global", ptx)
    )
    amd = compile_kernels(kernels, *for_amd("gfx90a"), "-nogpulib", "-S", "-emit-llvm", "-o-")
    assert set(re.findall(r"^ *fence (.*)", amd, re.M)) == {'syncscope("agent") seq_cst', "seq_cst"}
    spirv = compile_kernels(kernels, "--target=spir64", "-cl-std=CL3.0", "-S", "-emit-llvm", "-o-")
    assert "atomic_work_item_fence" in spirv and "mem_fence" not in spirv


VECTORS = """
#include <cuda_fp16.h>
struct alignas(16) Packed {
    half halves[8];
    __device__ explicit Packed(int4 bits) { memcpy(halves, &bits, sizeof bits); }
    __device__ half &operator[](int at) { return halves[at]; }
};
__global__ void vectors(const float *__restrict__ reals, const int4 *words, const half *halves, float4 *out) {
    const float4 a = reinterpret_cast<const float4 *>(reals)[threadIdx.x];
    const int4 b = __ldg(words + threadIdx.x);
    Packed c(__ldcs(reinterpret_cast<const int4 *>(halves) + threadIdx.x));
    float sum = 0;
    for (int at = 0; at < 8; ++at) sum += float(c[at]);
    out[threadIdx.x] = make_float4(a.x * a.y + b.x, a.z * a.w + b.y, b.z * b.w, sum);
}
"""


def test_a_vector_is_one_load_in_gpu_code(tmp_path):
    kernels = tmp_path / "input.cl"
    kernels.write_text(to_opencl(VECTORS, kernels_only=True).files["input.cl"])
    assert set(re.findall(r"(?:ld|st)\.global(?:\.nc)?\.(\w+)", as_ptx(kernels))) == {"v4"}
    amd = compile_kernels(kernels, *for_amd("gfx942"), f"--rocm-path={rocm_7().root}", "-S", "-o-")
    accesses = re.findall(
        r"global_(?:load|store)\w+", amd.partition("\nvectors:")[2].partition("s_endpgm")[0]
    )
    assert accesses == ["global_load_dwordx4"] * 3 + ["global_store_dwordx4"]


def test_tables_that_overflow_constant_memory_become_global(demands):
    assert "__constant" not in demands.with_name("demands.cl").read_text()


def test_blocks_of_any_shape_run_on_a_driver_like_amds(demands, tmp_path):
    done = run(demands, LIKE_AMD="1", **strict_driver(tmp_path))
    assert (done.stdout, done.stderr) == (EXPECTED, "")


def test_halves_are_native_only_where_they_are_exact(demands, tmp_path):
    shutil.copytree(demands.parent / "uncuda", tmp_path / "uncuda")
    done = compile_host(tmp_path, [PROGRAMS / "half_devices.cpp"])
    assert done.returncode == 0, done.stderr
    assert subprocess.check_output([tmp_path / "program"], text=True) == "GPU with all\n"


def test_all_the_shared_memory_that_is_offered_fits_beside_warp_calls(demands):
    done = run(demands, wrapper=[require("oclgrind"), "--local-mem-size", "49152"])
    assert (done.stdout, done.stderr) == (EXPECTED, "")


def test_a_driver_with_no_shared_virtual_memory(tmp_path):
    vendors = driver_environment(installed_prefix("rusticl"))["OCL_ICD_VENDORS"]
    if not Path(vendors).is_dir():
        missing("rusticl")
    program = build(CORPUS / "stream-pipeline", tmp_path)
    done = run(
        program, OCL_ICD_VENDORS=vendors, RUSTICL_ENABLE="llvmpipe", LP_CL="1", UNCUDA_OPENCL_DEVICE="rusticl"
    )
    assert (done.stdout, done.stderr) == ((CORPUS / "stream-pipeline" / "expected.txt").read_text(), "")


@pytest.mark.parametrize("source", SHARED_PROGRAMS, ids=lambda path: path.stem)
def test_kernels_compile_for_nvidia_and_link_for_amd(source, tmp_path):
    assert translator.translate_tree(
        with_check_header(source, tmp_path / "src"), "opencl", tmp_path / "out"
    ).ok
    kernels = tmp_path / "out" / f"{source.stem}.cl"
    assert ".entry" in as_ptx(kernels)
    gpu = AMD_GPUS[SHARED_PROGRAMS.index(source) % len(AMD_GPUS)]
    libraries = f"--rocm-path={rocm_7().root}", "-Xclang", "-mlink-builtin-bitcode-postopt"  # For printf.
    compile_kernels(kernels, *for_amd(gpu), *libraries, "-o", tmp_path / "code.hsaco")
