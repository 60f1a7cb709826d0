"""Conditions that vary in ways which their tokens do not show. Each stands before a barrier, and is run."""

import subprocess

import translator
from tests.sycl.running import run_sycl
from tests.toolchains import require
from tests.translating import make_tree
from translator import simulator

THREADS, LIVE = 48, 29
HEADER = """#include <cstdio>
#include <type_traits>
#define JOIN(a, b) a##b
struct Slot { using reference = int &; };
struct Place { int t = threadIdx.x; };
__device__ inline void get(int &n) { n = threadIdx.x; }
__device__ inline void cast_in_c(const int &n) { (int &)n = threadIdx.x; }
__device__ inline void cast_in_cpp(const int &n) { const_cast<int &>(n) = threadIdx.x; }
__device__ inline void relay(const int &n) { cast_in_c(n); }
__device__ inline const int *address_of(const int &n) { return &n; }
template <class T> __device__ void set_member_type(typename T::reference n) { n = threadIdx.x; }
__device__ inline int operator""_per_thread(unsigned long long n) { return n * threadIdx.x; }
__device__ inline int own_index() { return threadIdx.x; }
__device__ inline int from_object() { return Place().t; }
__device__ inline int by_default(int t = threadIdx.x);
__device__ inline int by_default(int t) { return t; }
"""
MIRROR = f"""__shared__ int tile[{THREADS}];
    if (t >= {LIVE}) return;
    tile[t] = t;
    __syncthreads();
    out[t] = tile[{LIVE - 1} - t];"""
WAYS_TO_THE_INDEX = [
    "int t = 0; relay(t);",
    "int t = 0; cast_in_cpp(t);",
    "int n = 0; const int *kept = address_of(n); n = threadIdx.x; const int t = *kept;",
    "int t = 0; set_member_type<Slot>(t);",
    "int t = 0; std::add_lvalue_reference_t<int> same = t; same = threadIdx.x;",
    "int t = 0; decltype(auto) same = (t); same = threadIdx.x;",
    "int t = 0, other = 0; get(blockIdx.x ? other : t);",
    "const int t = 1_per_thread;",
    "const int t = JOIN(own, _index)();",
    "const int t = from_object();",
    "const int t = by_default();",
]


def test_threads_that_leave_on_a_hidden_value_come_along_to_the_barrier(tmp_path):
    require("g++")
    kernels = [
        f"__global__ void k{at}(int *out) {{ {way}\n{MIRROR} }}" for at, way in enumerate(WAYS_TO_THE_INDEX)
    ]
    kernels += [f"__global__ void k{len(kernels)}(int *out) {{ JOIN(mir, ror)(out, threadIdx.x); }}"]
    launches = "".join(f"k{at}<<<1, {THREADS}>>>(out + {at * THREADS});" for at in range(len(kernels)))
    count = len(kernels) * THREADS
    main = f"""int main() {{
        int *out;
        cudaMallocManaged(&out, {count} * sizeof(int));
        cudaMemset(out, 0, {count} * sizeof(int));
        {launches}
        cudaDeviceSynchronize();
        for (int at = 0; at < {count}; ++at) printf("%d ", out[at]);
    }}"""
    files = {
        "ways.cuh": f"{HEADER}__device__ inline void mirror(int *out, int t) {{ {MIRROR} }}\n",
        "main.cu": "\n".join(['#include "ways.cuh"', *kernels, main]),
    }
    source = make_tree(tmp_path / "src", files)
    expected = "".join(f"{max(LIVE - 1 - t, 0)} " for t in range(THREADS)) * len(kernels)
    assert subprocess.check_output([simulator.build([source])], text=True, timeout=120) == expected
    result = translator.translate_tree(source, "sycl", tmp_path / "out")
    assert result.diagnostics == ()
    # A CPU device may forgive a barrier that some work-items miss, so the guards are counted too.
    assert result.files["main.cpp"].count("bool active = true;") == len(WAYS_TO_THE_INDEX)
    assert "active" in result.files["ways.cuh"]
    assert run_sycl(tmp_path / "out", result.units).stdout == expected
