"""Inline PTX. The simulator executes the original instructions with no help from the translator."""

import re

import pytest

import translator
from tests.toolchains import require
from tests.translating import found, hip_code, make_tree, to_hip

# In each, %0 is the result and %1, %2 and %3 are the inputs.
WORDS = """
add.s32 %0, %1, %2; | sub.u32 %0, %1, 7; | neg.s32 %0, %1; | abs.s32 %0, %1; | min.s32 %0, %1, %2; | max.u32 %0, %1, %2;
mul.lo.s32 %0, %1, %2; | mul.hi.s32 %0, %1, %2; | mad.hi.u32 %0, %1, %2, %3; | mul24.lo.s32 %0, %1, %2;
sad.s32 %0, %1, %2, %3; | rem.s32 %0, %1, 7; | dp4a.s32.u32 %0, %1, %2, %3; | lop3.b32 %0, %1, %2, %3, 0xe2;
shl.b32 %0, %1, %3; | shr.s32 %0, %1, %3; | shr.u32 %0, %1, %3; | cnot.b32 %0, %3;
shf.l.wrap.b32 %0, %1, %2, %3; | shf.r.clamp.b32 %0, %1, %2, %3; | prmt.b32 %0, %1, %2, %2;
popc.b32 %0, %1; | clz.b32 %0, %3; | brev.b32 %0, %1; | bfind.s32 %0, %1; | bfind.shiftamt.u32 %0, %3;
bfe.u32 %0, %1, %3, 9; | bfe.s32 %0, %1, %3, 9; | bfe.s32 %0, %1, 3, %3; | bfi.b32 %0, %1, %2, %3, 11; | bfi.b32 %0, %1, %2, 2, %3;
add.cc.u32 %0, %1, %2; addc.u32 %0, %0, %3; | sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %2, %1; subc.u32 %0, %0, 0;
mad.lo.cc.u32 %0, %1, %2, %1; madc.hi.u32 %0, %1, %2, %0;
{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %1, %3, p; @!p add.u32 %0, %0, 1; }
{ .reg .b16 a, b; mov.b32 {a, b}, %1; mov.b32 %0, {b, a}; } | cvt.s32.s8 %0, %1;
{ .reg .f32 f; cvt.rn.f32.s32 f, %1; mul.rn.f32 f, f, 0f40400000; cvt.rni.s32.f32 %0, f; }
mov.u32 %0, %%lanemask_gt; | mov.u32 %0, %%tid.x;
shfl.sync.bfly.b32 %0, %1, 5, 0x1f, 0xffffffff; | shfl.sync.idx.b32 %0, %1, %3, 0x181f, 0xffffffff;
{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0, 0xffffffff; @p add.u32 %0, %0, 1; }
{ .reg .pred p; setp.gt.u32 p, %1, %2; vote.sync.ballot.b32 %0, p, 0xffffffff; }
"""
DOUBLE_WORDS = """
mul.hi.u64 %0, %1, %2; | mul.hi.s64 %0, %1, %2; | brev.b64 %0, %1; | { .reg .b32 a, b; mov.b64 {a, b}, %1; mul.wide.s32 %0, a, b; }
{ .reg .b32 n; cvt.u32.u64 n, %3; bfe.s64 %0, %1, n, 20; } | add.cc.u64 %0, %1, %2; addc.u64 %0, %3, 0;
"""
WORD_STATEMENT = (
    'asm volatile("%s" : "=r"(word) : "r"(unsigned(a)), "r"(unsigned(b)), "r"(unsigned(c))); *out++ = word;'
)
DOUBLE_WORD_STATEMENT = 'asm volatile("%s" : "=l"(wide) : "l"(a), "l"(b), "l"(c)); *out++ = wide;'
PROGRAM = """
#include <cstdio>
const int ROWS = %d, THREADS = 64;
__global__ void run(unsigned long long *out, const uint4 *in) {
    const unsigned long long a = (threadIdx.x + 1) * 0x9e3779b97f4a7c15ull, b = a * a >> 3 | a << 61, c = threadIdx.x;
    unsigned long long wide; unsigned word, x, y, z, w;
    out += threadIdx.x * ROWS;
%s
    asm("ld.global.nc.v4.u32 {%%0, %%1, %%2, %%3}, [%%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(in));
    asm volatile("add.cc.u32 %%0, %%0, %%1;" : "+r"(x) : "r"(unsigned(a)));
    asm volatile("addc.u32 %%0, %%0, %%1;" : "+r"(y) : "r"(z++ + w));
    asm volatile("st.global.v2.u32 [%%0], {%%1, %%2};" :: "l"(out), "r"(x + z), "r"(y) : "memory");
}
int main() {
    unsigned long long *out; uint4 *in;
    cudaMallocManaged(&out, 8 * ROWS * THREADS);
    cudaMallocManaged(&in, 16);
    *in = make_uint4(0xc0000000u, 2, 3, 4);
    run<<<1, THREADS>>>(out, in);
    cudaDeviceSynchronize();
    for (int at = 0; at < ROWS * THREADS; ++at) printf("row %%d: x%%llx\\n", at %% ROWS, out[at]);
}
"""


def test_lowered_instructions_compute_what_the_originals_do(tmp_path):
    require("g++")
    lines = [
        statement % text.strip()
        for table, statement in [(WORDS, WORD_STATEMENT), (DOUBLE_WORDS, DOUBLE_WORD_STATEMENT)]
        for text in re.split(r" \| |\n", table.strip())
    ]
    make_tree(tmp_path, {"main.cu": PROGRAM % (len(lines) + 1, "\n".join(lines))})
    verdict = translator.verify(tmp_path, "hip")
    assert verdict.ok, verdict


def test_a_simple_instruction_is_one_plain_assignment():
    text = '__device__ void f() { asm("mul.hi.u32 %0, %1, %2;" : "=r"(out[i++]) : "r"(warpSize), "r"(b)); }'
    assert (
        hip_code(text)
        == "__device__ void f() { out[i++] = uncuda::ptx::mul_hi(unsigned(uncuda::warp_size), unsigned(b)); }"
    )


@pytest.mark.parametrize(
    "text",
    [
        'long f() { long t; asm volatile("rdtsc" : "=a"(t)); return t; }',
        '__device__ void f() { asm volatile("" ::: "memory"); }',
        'int renamed() asm("other_name");',
    ],
)
def test_other_assembly_is_left_alone(text):
    assert hip_code(text) == text


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ('"addc.u32 %0, %0, 0;" : "+r"(a)', "a carry that is set outside"),
        ('"ld.local.u32 %0, [%1];" : "=r"(a) : "r"(b)', "ld.local.u32 has no portable form"),
        ('"mov.u32 %0, %%smid;" : "=r"(a)', "%smid has no portable form"),
        ('"bar.sync 1, 64;"', "with 2 operands"),
        ('"again: bra again;"', "branches are not translated"),
        ('"add." TYPE " %0, %0, 1;" : "+r"(a)', "macros or directives"),
        ('"add.u32 %0, %0, %7;" : "+r"(a)', "%7 has no portable form"),
        ('"add.u32 %0 %0;" : "+r"(a)', "cannot read"),
    ],
)
def test_the_rest_is_a_located_error(statement, reason):
    [diagnostic] = to_hip(f"__device__ void f() {{\n  asm({statement});\n}}").diagnostics
    assert (diagnostic.code, diagnostic.line, diagnostic.column) == ("UC106", 2, 3)
    assert reason in diagnostic.message


def test_a_macro_cannot_carry_from_one_function_to_another():
    text = '#define ADDC(d) asm("addc.u32 %0, %0, 0;" : "+r"(d))\n__device__ void f(unsigned &d) { ADDC(d); }'
    assert found(to_hip(text)) == [("UC106", 2)]
