"""SYCL output on the GPU's terms: its device code for each vendor, and a run on a driver like Level Zero."""

import re
import subprocess

import translator
from tests.conformance import programs
from tests.conformance.cases import GROUPS
from tests.hardware.demands import DEMANDS, EXPECTED, strict_driver
from tests.sycl.running import build_sycl, compile_sycl
from tests.toolchains import rocm_7
from tests.translating import make_tree

MORE_KERNELS = """
__global__ void rounded(float *f, double *d) {
    f[0] = __fadd_ru(f[1], f[2]) + __fsqrt_rn(f[3]) + j0f(f[4]) + jnf(3, f[5]);
    d[0] = __ddiv_rz(d[1], d[2]) + yn(2, d[3]);
}
__device__ int &cell(int at) {
    __shared__ int tile[1000];
    return tile[at];
}
__global__ void tiled(int *v) {
    cell(v[0]) = 1;
    __syncthreads();
    v[1] = cell(v[2]);
}
__global__ void packed(unsigned *v) {
    v += threadIdx.x;
    v[0] = __dp4a(v[0], v[32], v[64]) ^ __dp2a_hi(v[0], v[32], v[64]) ^ __byte_perm(v[0], v[32], v[64]) ^ __vsadu4(v[0], v[32]);
    v[1] = __expf(v[96]);
}
void launch_more() { rounded<<<1, 1>>>(nullptr, nullptr), tiled<<<1, 1>>>(nullptr), packed<<<1, 1>>>(nullptr); }
"""


def device_code(text, target, folder, *flags):
    """Return the assembly, or with -emit-llvm the IR. Without a vendor's plug-in, DPC++ stops at bitcode."""
    assert translator.translate_tree(make_tree(folder / "src", {"a.cu": text}), "sycl", folder / "out").ok
    only_device = ["-fsycl-device-only", "-fsycl-device-obj=llvmir", "-nogpulib", "-fno-sycl-libspirv"]
    compile_sycl(f"-fsycl-targets={target}", *only_device, "a.cpp", "-o", "a.bc", cwd=folder / "out")
    clang = rocm_7().root / "bin" / "amdclang++"  # Older ones cannot read that bitcode.
    command = [clang, "-w", "-nogpulib", "-S", *flags, "a.bc", "-o-"]
    return subprocess.check_output(command, cwd=folder / "out", text=True)


def test_device_code_for_nvidia_has_warp_calls_for_the_active_lanes(tmp_path):
    flags = "--target=nvptx64-nvidia-cuda", "-march=sm_80", "-O1"
    code = device_code(DEMANDS.read_text() + MORE_KERNELS, "nvidia_gpu_sm_80", tmp_path, *flags)
    assert [
        word
        for word in ("activemask.b32", "shfl.sync.idx", "vote.sync.ballot", "__nv_jn")
        if word not in code
    ] == []
    assert [word for word in ("dp4a.u32.u32", "dp2a.lo", "prmt.b32", "native_exp2") if word not in code] == []
    assert re.findall("__imf_|NonUniform", code) == []


def test_device_code_for_amd_takes_wavefronts_of_64_and_one_copy_of_each_shared_variable(tmp_path):
    flags = "--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-O1"
    code = device_code(DEMANDS.read_text() + MORE_KERNELS, "amd_gpu_gfx90a", tmp_path, *flags)
    assert [word for word in ("ds_bpermute", "v_mbcnt_hi", "__ocml_j0_f64") if word not in code] == []
    assert [
        word for word in ("v_dot4_u32_u8", "v_perm_b32", "v_sad_u8", "native_exp2") if word not in code
    ] == []
    assert re.findall("__imf_|NonUniform", code) == []
    # Each kernel has the address of dynamic local memory, and `tiled` its 4000 bytes too.
    sizes = set(map(int, re.findall(r"\.amdhsa_group_segment_fixed_size (\d+)", code)))
    assert min(sizes) == 4 and 4004 <= max(sizes) <= 4020


def test_no_intrinsic_on_floats_needs_fp64(tmp_path):
    cases = [case for group in GROUPS.values() for case in group]
    narrow = [
        case
        for case in cases
        if not re.search(r"f64|double", " ".join([case.result, *case.operands, case.code]))
    ]
    floats = [case for case in narrow if any("f" in kind for kind in (case.result, *case.operands))]
    assert len(floats) > 300
    code = device_code(programs.source(floats), "spir64", tmp_path, "--target=spir64", "-emit-llvm")
    assert re.findall(r"^ .*\bdouble\b.*", code, re.M) == []


def test_launches_do_not_count_on_the_driver_to_forget_an_offset(tmp_path):
    assert translator.translate_tree(DEMANDS, "sycl", tmp_path).ok
    program, environment = build_sycl(tmp_path, ["demands.cpp"])
    environment |= strict_driver(tmp_path)
    done = subprocess.run([program], env=environment, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == (EXPECTED, "")


def test_a_fence_is_sequentially_consistent_and_a_kernel_is_inlined_with_the_gpus_shuffle(tmp_path):
    text = """
    __global__ void fenced(volatile int *v) { v[0] = 1; __threadfence(); v[2] = v[1]; }
    template <class T> __global__ void shuffling(volatile T *v) { v[0] = __shfl_xor_sync(~0u, v[1], 1); %s }
    void f(int *v) { fenced<<<1, 1>>>(v); shuffling<<<1, 32>>>(v); shuffling<<<2, 32>>>(v); }
    """ % ("v[2] += v[3];" * 200)
    code = device_code(text, "spir64", tmp_path, "--target=spir64", "-emit-llvm")
    assert "GroupNonUniformShuffle" in code and not re.search(r"call .*@_Z9shuffling", code)
    device, orderings, sequentially_consistent = 1, 0x1E, 0x10  # As SPIR-V numbers them.
    [semantics] = re.findall(rf"__spirv_MemoryBarrier\w*\(i32 noundef {device}, i32 noundef (\d+)\)", code)
    assert int(semantics) & orderings == sequentially_consistent
