"""Code that translates with a warning, and the look-alikes that must raise nothing."""

import subprocess

import pytest

import translator
from tests.toolchains import hipcc, require
from tests.translating import found, make_tree, to_hip

PROPERTIES = "void f() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); %s }"
BLAS = "#include <cublas_v2.h>\nvoid f(int n, void *p) { %s }"
LANE = "__device__ void f(int n, int x) { const int lane = threadIdx.x & 31; %s }"
CHECK = (
    "#define CHECK() if (cudaGetLastError()) abort()\n__global__ void k();\nvoid f() { k<<<1, 1>>>(); %s }"
)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (PROPERTIES % "if (p.major >= 7) g();", ["UC202"]),
        (PROPERTIES % 'std::cout << p.major << "." << p.minor;', []),
        ("struct Body { int id; double4 place; };", ["UC201"]),
        ("struct Pair { double4 a, b; }; struct View { int count; double4 *all; };", []),
        (LANE % "use(0xffffffff >> (32 - lane));", []),
        (LANE % "use(0xffffffff >> (32 - n), x >> (32 - lane));", []),
        (LANE % "int i = blockDim.x * blockIdx.x + threadIdx.x; use(1 << i);", []),
        (LANE % "int i = blockDim.x * blockIdx.x + threadIdx.x; use(1 << i * 2);", ["UC201"]),
        (LANE % "use(1u << (threadIdx.x + (blockIdx.x * blockDim.x)));", []),
        (LANE % "int i = blockDim.x * blockIdx.x + threadIdx.x; use(1 << i % 32, 1 << (i & 31), 1 << lane);", []),
        (LANE % "if (n) x = __shfl_sync(~0u, x, 0); else x = __shfl_sync(~0u, x, 1);", []),
        (CHECK % "cudaDeviceSynchronize(); CHECK();", ["UC205"]),
        (CHECK % "CHECK(); cudaDeviceSynchronize(); CHECK();", []),
        (CHECK % "cudaDeviceSynchronize();" + "void g() { f(); cudaGetLastError(); }", ["UC205"]),
        (CHECK % "" + "void g() { f(); cudaGetLastError(); }", []),
        ("#ifdef __HIPCC__\n#define W 64\n#endif\n__device__ int f() { return warpSize; }", ["UC206"]),
        (BLAS % "g((cublasOperation_t)n, cublasFillMode_t(0), static_cast<cublasSideMode_t>(n));", ["UC301", *["UC201"] * 3]),
        (BLAS % "void g(cublasOperation_t); h(sizeof(cublasOperation_t), cublasOperation_t(), (cublasOperation_t *)p);", ["UC301"]),
        ("#include <curand.h>\n#include <curand_kernel.h>\ncurandStateMRG32k3a s;", ["UC201"]),
        ("texture<float> t; void f() { cudaBindTexture(0, t, p, 4); }\n__device__ float g() { return tex1Dfetch(t, 0); }", ["UC201"]),
    ],
)  # fmt: skip
def test_warnings(text, codes):
    result = to_hip(text)
    assert [diagnostic.code for diagnostic in result.diagnostics] == codes
    assert result.ok


def test_device_code_across_files_asks_for_the_flag_that_links_it(tmp_path):
    files = {
        "a.cu": "__device__ int twice(int);\n__global__ void k(int *p) { *p = twice(*p); }\nint main() {}",
        "b.cu": "__device__ int twice(int v) { return 2 * v; }",
    }
    result = translator.translate_tree(make_tree(tmp_path / "src", files), "hip", tmp_path / "out")
    assert found(result) == [("UC203", 1)]
    hipcc(*result.build_flags, *result.units, cwd=tmp_path / "out")


ADDRESSES = "#include <cuda.h>\nstruct Pool { CUdeviceptr base; };\nlong f(CUdeviceptr a, Pool *pool) { %s }"


def test_offsets_of_a_device_address_are_in_bytes(tmp_path):
    body = "CUdeviceptr b = pool->base + 8; b += 4; --b; return (b - a) * 100 + ((int *)a + 2 - (int *)a);"
    main = """
    struct Pair { CUdeviceptr both[2]; };
    bool steps_by_whole_addresses(CUdeviceptr *a, Pair *pairs) {
        CUdeviceptr b[2] = {*a + 1, pairs[0].both[1] + 2};
        void *second[] = {b + 1, pairs->both + 1};
        a++;
        return second[0] == &b[1] && second[1] == a && *b - a[-1] == 1 && b[1] - *a == 2;
    }
    int main() {
        char c[16];
        Pool pool{(CUdeviceptr)(c + 1)};
        Pair pair{{(CUdeviceptr)c, (CUdeviceptr)(c + 4)}};
        return f((CUdeviceptr)c, &pool) != 1202 || !steps_by_whole_addresses(pair.both, &pair);
    }"""
    source = make_tree(tmp_path / "src", {"a.cu": ADDRESSES % body + main})
    assert translator.translate_tree(source, "hip", tmp_path / "out").diagnostics == ()
    hipcc("-I.", "a.hip", "-o", "program", cwd=tmp_path / "out")
    assert subprocess.run([tmp_path / "out" / "program"]).returncode == 0


def test_a_device_address_is_an_integer_wherever_it_stands(tmp_path):
    program = """
    #include <cuda.h>
    #include <map>
    #define ALIGNED(a) (((a) + 255) & ~255ull)
    CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_MAX_REGISTERS};
    struct Peers { int srcDevice; };
    template <int A, int B> CUdeviceptr sum() { return A + B; }
    int main() {
        std::map<int, CUdeviceptr> blocks{{0, 300}};
        size_t end = blocks[0] + 4;
        CUdeviceptr a = static_cast<CUdeviceptr>(end);
        a <<= 1;
        CUDA_MEMCPY2D copies[1] = {};
        const CUdeviceptr two = copies[0].srcDevice = copies[0].dstDevice = sum<1, 1>();
        copies[0].dstDevice = a + two;
        typedef CUDA_MEMCPY2D Copy;
        using Same = Copy;
        Copy first = {.srcDevice = a};
        Same second;
        auto &third = copies[0];
        std::map<int, decltype(first)> named;
        second.srcDevice = first.srcDevice + 1, named[0].dstDevice = third.dstDevice;
        if (second.srcDevice % 2 != 1 || named[0].dstDevice % 256 != 98) return 1;
        Peers peers;
        peers.srcDevice = 1;
        if (!a) cuMemAlloc(&blocks[1], 4), cuMemsetD8(blocks[1] + a % 4, 0, 1), cuMemFree(blocks[1]);
        if (!a) cuMemcpyHtoD(a, &two, 8), cuMemcpyHtoDAsync(a, &two, 8, 0);
        printf("%llu %llu %llu", ALIGNED(blocks[0]), a % 256, copies[0].dstDevice / 2 + peers.srcDevice);
    }"""
    in_c = "#include <cuda.h>\nCUdeviceptr upper_half(void) { CUdeviceptr a; cuMemAlloc(&a, 8); return a | 4; }\n"
    source, out = make_tree(tmp_path / "src", {"a.cu": program, "b.c": in_c}), tmp_path / "out"
    assert translator.translate_tree(source, "hip", out).diagnostics == ()
    hipcc("-I.", "a.hip", "-o", "program", cwd=out)
    assert subprocess.check_output([out / "program"], text=True) == "512 96 306"
    subprocess.run(
        [require("gcc"), "-fsyntax-only", "-Werror", "-D__HIP_PLATFORM_AMD__", "b.c"], cwd=out, check=True
    )


def test_a_step_of_an_address_in_the_drivers_struct_is_an_error():
    assert found(to_hip(ADDRESSES % "CUDA_MEMCPY2D copy; copy.srcDevice += 4;")) == [("UC104", 3)]


@pytest.mark.parametrize(
    "body", ["auto release = cuMemFree;", "CALL(cuMemFree, a);", "decltype(&cuMemAlloc) allocate;"]
)
def test_a_driver_function_that_takes_an_address_is_an_error_unless_it_is_called(body):
    assert found(to_hip(ADDRESSES % body)) == [("UC104", 3)]


def test_a_query_of_unfinished_work_is_not_kept_as_an_error(tmp_path):
    """The simulator finishes all work at once, so a stub stands for ROCm 5, which records each call's status."""
    stub = """enum hipError_t { hipSuccess, hipErrorNotReady };
    static hipError_t last;
    inline hipError_t hipStreamQuery(int) { return last = hipErrorNotReady; }
    inline hipError_t hipDeviceSynchronize() { return last = hipSuccess; }
    inline hipError_t hipPeekAtLastError() { return last; }
    inline hipError_t hipGetLastError() { return last; }"""
    result = to_hip("int main() { cudaStreamQuery(0); cudaDeviceSynchronize(); return cudaGetLastError(); }")
    make_tree(tmp_path, {**result.files, "hip/hip_runtime.h": "#pragma once\n" + stub})
    subprocess.run([require("g++"), "-I.", "-xc++", "input.hip"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"]).returncode == 0
