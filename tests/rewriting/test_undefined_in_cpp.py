"""What NVIDIA defines and other targets do not: waiting in loops, traps, wide shifts and a missing return."""

import subprocess

import pytest

import translator
from tests.opencl.running import build, run
from tests.toolchains import require
from tests.translating import found, hip_code, make_tree, to_hip
from translator import simulator

HELPERS = """
#define TRY(l) (atomicCAS(l, 0, 1) == 0)
typedef volatile int flag_t;
__device__ volatile int ready;
struct Gate { volatile int open; int *lock; __device__ bool is_open() { return open; } };
__device__ bool try_lock(int *l) { return atomicExch(l, 1) == 0; }
__device__ int peek(int *p) { return atomicAdd(p, 0); }
__device__ int fresh(int *p) { return *(volatile int *)p; }
__device__ int draw(volatile int *state) { return state[0] = state[0] * 5 + 1; }
__device__ int plain(int *p) { return *p; }
"""
WAITS = [
    "while (atomicCAS(p, 0, 1) != 0);",
    "while (0 != (atomicCAS(&p[n], 0, 1))) { __nanosleep(9); }",
    "do {} while (atomicExch(p, 1));",
    "int was; do { was = atomicCAS(p, 0, 1); } while (was);",
    "bool done = false; while (!done) if (atomicCAS(p, 0, 1) == 0) { *v += 1; atomicExch(p, 0); done = true; }",
    "for (;;) { if (atomicOr(p, 1) == 0) break; }",
    "while (true) { const int old = atomicExch(p, 1); if (old) continue; return; }",
    "for (bool held = false; !held;) held = try_lock(p);",
    "int tries = 0; while (atomicCAS(p, 0, 1)) ++tries;",
    "again: if (atomicCAS(p, 0, 1)) goto again;",
    "while (!TRY(p)) {}",
    "while (!try_lock(g.lock));",
    "const int ticket = atomicAdd(p, 1); while (atomicAdd(p + 1, 0) != ticket);",
    "while (peek(p) < n);",
    "while (fresh(p) < n);",
    "while (v[n - 1] == 0) {}",
    "while (!ready);",
    "while (!g.open);",
    "while (!g.is_open());",
    "flag_t *f = p; int seen = 0; while (seen != n) seen = *f;",
    "while (*(volatile int *)p != n);",
    "while (((volatile int *)p)[n] == 0);",
    "while (*reinterpret_cast<volatile int *>(p + n) == 0);",
    "__shared__ volatile int turn; while (turn != n);",
    "while (__ldcg(p) == 0);",
    "while (p[0] == 0) __threadfence();",
    'int x; do asm volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(x) : "l"(p)); while (!x);',
    "for (int i = 0; i < n; ++i) while (v[i] == 0);",
]
DO_NOT_WAIT = [
    "int old = *p, seen; do { seen = old; old = atomicCAS(p, seen, 2 * seen); } while (old != seen);",
    "int old; do { old = *v; } while (atomicCAS(p, old, 2 * old) != old);",
    "while (atomicCAS(&p[n], 0, 7) != 0) n = (n + 1) % 64;",
    "while (true) { const int was = atomicCAS(p + n, 0, 7); if (was == 0) break; ++n; }",
    "int job; while ((job = atomicAdd(p, 1)) < n) v[job] = 1;",
    "for (int i = 0; i < *v; ++i) p[i] = 0;",
    "for (int i = 0; i < n; ++i) if (*v) break;",
    "while (v[n] != n) n = v[n];",
    "__shared__ volatile int again; do { again = 0; __syncthreads(); if (p[n]--) again = 1; } while (again);",
    "volatile int i = 0; while (i < n) i = i + 1;",
    "while (plain(p) < n) ++*p;",
    "while (draw(v) % 4);",
    "do { atomicExch(p, 1); } while (0);",
]


def codes_for(body):
    kernel = f"__global__ void k(int *p, volatile int *v, int n, Gate g) {{\n{body}\n}}"
    return [code for code, _ in found(to_hip(HELPERS + kernel))]


@pytest.mark.parametrize("body", WAITS)
def test_a_loop_that_waits_for_another_thread_is_reported_once(body):
    assert codes_for(body) == ["UC204"]


@pytest.mark.parametrize("body", DO_NOT_WAIT)
def test_a_loop_that_ends_by_itself_is_not(body):
    assert codes_for(body) == []


ASSERTS = (
    "__global__ void k(int n) { assert(n); }\n#define OK(c) if (c) exit(1)\nint main() { k<<<1, 1>>>(0); %s }"
)


@pytest.mark.parametrize(
    ("text", "is_reported"),
    [
        ("__global__ void k() { __trap(); }", True),
        ('__global__ void k() { asm volatile("trap;"); }', True),
        ("#define DIE() __trap()", True),
        (ASSERTS % "return cudaDeviceSynchronize() != cudaSuccess;", True),
        (ASSERTS % "cudaError_t e = cudaStreamSynchronize(0); puts(cudaGetErrorName(e));", True),
        (ASSERTS % "OK(cudaDeviceSynchronize());", False),
        (ASSERTS % 'cudaError_t e = cudaDeviceSynchronize(); if (e) { puts("no"); exit(1); }', False),
        (ASSERTS % "cudaDeviceSynchronize();", False),
        ("int main() { assert(cudaDeviceSynchronize() != cudaErrorAssert); }", False),
    ],
)
def test_traps_and_the_assertions_that_the_host_outlives(text, is_reported):
    assert found(to_hip(text)) == [("UC213", 1)] * is_reported


def test_an_assertion_in_another_file_than_the_host_code(tmp_path):
    files = {
        "k.cuh": "__global__ void k(int n) { assert(n); }",
        "main.cu": '#include "k.cuh"\nint main() { k<<<1, 1>>>(0); return cudaDeviceSynchronize() != cudaSuccess; }',
    }
    assert found(translator.translate_tree(make_tree(tmp_path, files), "hip")) == [("UC213", 1)]


@pytest.mark.parametrize("target", ["sycl", "opencl"])
def test_the_other_targets_do_the_same(target):
    text = "__global__ void k(volatile int *v) {\n while (!*v);\n __trap(); }\nint note(int *p) { *p = 1; }\n"
    result = translator.translate(text, target, "a.cu")
    assert found(result) == [("UC204", 2), ("UC213", 3)]
    assert "\nint note(int *p) { *p = 1; return {}; }\n" in result.files["a.cpp"]


@pytest.mark.parametrize(
    "text",
    [
        "__device__ int f(int *p) { *p = 1;@ }",
        "typedef float real; static real f() {@}",
        "auto f(int n) -> char * { for (;;) if (n--) break;@ }",
        "template <class T> struct A { int f(); }; template <class T> int A<T>::f() { g();@ }",
        "bool f(int n) { if (n) return false; g();@ } void h() { f(0); }",
        "int f(int n) { switch (n) { case 1: return 2; }@ } void h() { (void)f(0); }",
        "int f(int n) { if (n) return 1; else if (!n) return 2; } int h() { return f(0); }",
        "int f(int n) { if (n) return 1; else return 2; } void h() { f(0); }",
        "int f(int n) { switch (n) { case 1: return 2; break; default: return 3; } } void h() { f(0); }",
        "int f() { while (true) g(); } int h() { exit(1); } int main() { f(); }",
        "#define DONE return 1\ntypedef void nothing; nothing f() {} int g() { DONE; } auto h() {}",
        "template <int N = sizeof(int)> __global__ void __launch_bounds__(N) k() {}",
        "template <class T> struct A { void f(); }; template <class T> void A<T>::f() {}",
    ],
)
def test_a_missing_return_is_added_at_the_mark(text):
    assert hip_code(text.replace("@", "")) == text.replace("@", " return {};")


@pytest.mark.parametrize(
    "text",
    [
        "struct A { A(int); }; A f() {}",
        "int &f() {}",
        'long f() { asm("rdtsc"); }',
        "template <class T> T f(T) {}",
    ],
)
def test_a_missing_return_whose_value_cannot_be_made_up_is_reported(text):
    assert found(to_hip(text)) == [("UC201", 1)]


SHIFTS = """
#include <cstdio>
__global__ void shift(unsigned *out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    atomicXor(out, 1 << i);
    if (lane < 3) atomicAdd(out + 1, ~0u >> (32 - lane));
    if (i >= 62) atomicAdd(out + 2, 2 + 1ull << (threadIdx.x + blockDim.x * blockIdx.x) >> 60);
    if (i == 0) out[3] = -1 >> (warpSize - lane);
}
int main() {
    unsigned *out;
    cudaMallocManaged(&out, 16);
    cudaMemset(out, 0, 16);
    shift<<<2, 64>>>(out);
    cudaDeviceSynchronize();
    printf("%x %u %u %x", out[0], out[1], out[2], out[3]);
}
"""


def test_wide_shifts_move_every_bit_out_on_hip(tmp_path):
    require("g++")
    result = translator.translate_tree(make_tree(tmp_path / "a", {"a.cu": SHIFTS}), "hip", tmp_path / "b")
    assert found(result) == []
    program = simulator.build([tmp_path / "b" / "a.hip"])
    assert subprocess.check_output([program], text=True, timeout=60) == "ffffffff 16 20 ffffffff"


def test_wide_shifts_move_every_bit_out_on_opencl(tmp_path):
    program = build(make_tree(tmp_path / "a", {"a.cu": SHIFTS}), tmp_path / "b")
    assert run(program).stdout == "ffffffff 16 20 ffffffff"
