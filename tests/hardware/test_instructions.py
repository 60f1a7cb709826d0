"""Intrinsics become the GPU's own instructions. What those compute is for tests/conformance."""

import os
import re
import subprocess

import pytest

import translator
from tests.hardware.test_opencl_for_gpus import as_ptx, compile_kernels, for_amd
from tests.opencl.running import driver
from tests.toolchains import hipcc, require, rocm_7
from tests.translating import make_tree

INTEGERS = {
    "__dp4a(int(a), int(b), int(c))": r"v_dot4c?_i32_iu?8",
    "__dp4a(*(char4 *)&a, *(char4 *)&b, int(c))": r"v_dot4c?_i32_iu?8",
    "__dp4a(a, b, c)": "v_dot4_u32_u8",
    "__byte_perm(a, b, c)": "v_perm_b32",
    "__funnelshift_r(a, b, c)": "v_alignbit_b32",
    "__vaddss2(a, b)": "v_pk_add_i16 .* clamp",
    "__vsubss4(a, b)": "v_pk_sub_i16 .* clamp",
    "__vcmpne4(a, b)": "v_lerp_u8",
    "__vsadu4(a, b)": "v_sad_u8",
}
HALVES = {
    "__hmax2(a, b)": "v_pk_max_f16",
    "__hfma2_sat(a, b, c)": "v_pk_fma_f16 .* clamp",
}
PACKED_ATOMICS = {"atomicAdd(v + 1, a)": "atomic_pk_add_f16"}


def kernels(words, halves=()):
    calls = [*(("unsigned", call) for call in words), *(("half2", call) for call in halves)]
    return "#include <cuda_fp16.h>\n" * bool(halves) + "".join(
        f'extern "C" __global__ void k{number}({kind} *v) {{ v += threadIdx.x; '
        f"{kind} a = v[0], b = v[64], c = v[128]; v[0] = {call}; }}\n"
        for number, (kind, call) in enumerate(calls)
    )


def translated(text, target, folder):
    assert translator.translate_tree(make_tree(folder / "src", {"a.cu": text}), target, folder / "out").ok
    return folder / "out"


@pytest.mark.parametrize(
    ("is_newest", "gpu", "halves"),
    [(False, "gfx90a", {}), (True, "gfx942", HALVES | PACKED_ATOMICS), (True, "gfx1100", HALVES)],
)
def test_hip(is_newest, gpu, halves, tmp_path):
    out = translated(kernels(INTEGERS, halves), "hip", tmp_path)
    flags = "--cuda-device-only", "-std=c++11", "-O2", "-S", "-I.", "a.hip", "-o", "a.s"
    hipcc(*flags, cwd=out, rocm=rocm_7() if is_newest else None, gpu=gpu)
    bodies = re.findall(r"^k\d+:(.*?)s_endpgm", (out / "a.s").read_text(), re.S | re.M)
    expected = zip((INTEGERS | halves).items(), bodies, strict=True)
    assert [call for (call, instruction), body in expected if not re.search(instruction, body)] == []


def test_opencl(tmp_path):
    calls = [*INTEGERS, "__expf(a)"]
    path = translated(kernels(calls), "opencl", tmp_path) / "a.cl"
    amd = compile_kernels(path, *for_amd("gfx90a"), "-nogpulib", "-S", "-emit-llvm", "-o-")
    wanted = "amdgcn.sdot4", "amdgcn.udot4", "amdgcn.perm", "sub_satDv4_c", "native_exp2"
    assert [name for name in wanted if name not in amd] == []
    assert "prmt.b32" in as_ptx(path)
    plain, fast = (
        compile_kernels(path, "--target=spir64", "-cl-std=CL3.0", *asked, "-S", "-emit-llvm", "-o-")
        for asked in ((), ("-DUNCUDA_FAST_MATH",))
    )
    assert "dot_4x8packed_ss_int" in plain and "native_" not in plain and "native_exp2" in fast


def test_a_build_that_asks_for_fast_math_passes_that_on_to_the_opencl_driver(tmp_path):
    main = """
        #include <cstdio>
        __global__ void k(int word, float x) { printf("%d %.3f\\n", __dp4a(word, word, 1), __expf(x)); }
        int main() { k<<<1, 1>>>(0x0302ff80, 0); return cudaDeviceSynchronize(); }
    """
    files = {"a.cu": main, "Makefile": "program: a.cu\n\tnvcc --use_fast_math a.cu -o program\n"}
    assert translator.translate_tree(make_tree(tmp_path / "src", files), "opencl", tmp_path / "out").ok
    # Intel's driver has the extension for dot products. The macro shows which function was called.
    environment = os.environ | driver("intel") | {"UNCUDA_OPENCL_OPTIONS": "-Dnative_exp2=acos"}
    subprocess.run([require("make"), "-s"], cwd=tmp_path / "out", check=True)
    printed = subprocess.check_output([tmp_path / "out" / "program"], env=environment, text=True, timeout=120)
    assert printed == f"{128 * 128 + 1 + 4 + 9 + 1} 1.571\n"
