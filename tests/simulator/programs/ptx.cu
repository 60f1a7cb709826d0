// Inline PTX, against values worked out from the instruction set's manual.
#include "check.h"

typedef unsigned long long u64;
#define RESULT(Type, out, text, ...) [&] { Type result; asm volatile(text : out(result) : __VA_ARGS__); return result; }()
#define WORD(text, ...) RESULT(unsigned, "=r", text, __VA_ARGS__)
#define WIDE(text, ...) RESULT(u64, "=l", text, __VA_ARGS__)
#define REAL(text, ...) RESULT(float, "=f", text, __VA_ARGS__)

// Names that the simulator's own code for PTX also uses.
typedef int u32;
__device__ int load(int) { return 0; }

__global__ void arithmetic(unsigned top, int minus_two) {
    int a = 3, T = 4, as = 5;
    DEVICE_CHECK(WORD("mad.lo.s32 %0, %1, %2, %3;", "r"(a), "r"(T), "r"(as)) == 17);
    DEVICE_CHECK(WORD("mul.hi.s32 %0, %1, 3;", "r"(minus_two)) == ~0u && WORD("mul.hi.u32 %0, %1, 3;", "r"(minus_two)) == 2);
    DEVICE_CHECK(WIDE("mul.wide.s32 %0, %1, 3;", "r"(minus_two)) == u64(-6) && WIDE("mul.hi.u64 %0, %1, %1;", "l"(~0ull)) == ~1ull);
    DEVICE_CHECK(WORD("add.sat.s32 %0, %1, -1;", "r"(top)) == top && WORD("min.u32 %0, %1, 7;", "r"(minus_two)) == 7);
    DEVICE_CHECK(WORD("shr.s32 %0, %1, 40;", "r"(top)) == ~0u && WORD("shl.b32 %0, %1, 32;", "r"(1)) == 0);
    DEVICE_CHECK(WORD("bfe.s32 %0, %1, 4, 4;", "r"(0xa5)) == -6u && WORD("bfe.u32 %0, %1, 28, 8;", "r"(top)) == 8);
    DEVICE_CHECK(WORD("bfi.b32 %0, %1, %2, 8, 4;", "r"(0xabc), "r"(0x1111)) == 0x1c11 && WORD("brev.b32 %0, %1;", "r"(6)) == 0x60000000);
    DEVICE_CHECK(WORD("bfind.u32 %0, %1;", "r"(0)) == ~0u && WORD("bfind.s32 %0, %1;", "r"(-5)) == 2 && WORD("bfind.shiftamt.u32 %0, %1;", "r"(1)) == 31);
    DEVICE_CHECK(WORD("clz.b32 %0, %1;", "r"(0)) == 32 && WORD("clz.b64 %0, %1;", "l"(2ull)) == 62 && WORD("popc.b32 %0, %1;", "r"(minus_two)) == 31);
    DEVICE_CHECK(WORD("prmt.b32 %0, %1, %2, 0x4b03;", "r"(0x80112233), "r"(0x44)) == 0x44ff3380);
    DEVICE_CHECK(WORD("lop3.b32 %0, %1, %2, %3, %4;", "r"(0xf0), "r"(0xcc), "r"(0xaa), "n"(0x1e)) == 0x1e);
    DEVICE_CHECK(WORD("shf.l.wrap.b32 %0, %1, %1, 33;", "r"(top + 1)) == 3 && WORD("shf.r.clamp.b32 %0, 1, %1, 99;", "r"(9)) == 9);
    DEVICE_CHECK(WORD("dp4a.s32.u32 %0, %1, %1, 1;", "r"(0x00ff0002)) == -250u && WORD("mul24.hi.u32 %0, %1, %1;", "r"(0x1800000)) == 1u << 30);
    DEVICE_CHECK(WORD("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", "r"(0xff0001), "r"(0x0203), "r"(1)) == 260);
    DEVICE_CHECK(WIDE("mov.b64 %0, {%1, %2};", "r"(minus_two), "r"(1)) == 0x1fffffffe);
    DEVICE_CHECK(WORD("{ .reg .b32 low; mov.b64 {low, %0}, %1; }", "l"(0x500000007ull)) == 5);
    DEVICE_CHECK(WORD("cvt.rni.s32.f32 %0, %1;", "f"(-2.5f)) == -2u && WORD("cvt.rpi.u32.f32 %0, %1;", "f"(-7.0f)) == 0);
    DEVICE_CHECK(WORD("cvt.sat.u8.s32 %0, %1;", "r"(300)) == 255 && WORD("cvt.s32.s8 %0, %1;", "r"(0x180)) == -128u);
    DEVICE_CHECK(REAL("cvt.rp.f32.s32 %0, %1;", "r"(16777217)) == 16777218 && REAL("cvt.rmi.f32.f32 %0, %1;", "f"(-0.5f)) == -1);
    DEVICE_CHECK(REAL("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; cvt.f32.f16 %0, h; }", "f"(2049.0f)) == 2048);
    DEVICE_CHECK(REAL("ex2.approx.ftz.f32 %0, %1;", "f"(3.0f)) == 8 && REAL("rsqrt.approx.f32 %0, %1;", "f"(0.25f)) == 2);
    DEVICE_CHECK(REAL("fma.rn.sat.f32 %0, %1, 0f40000000, 0.5;", "f"(3.0f)) == 1 && REAL("add.rp.f32 %0, %1, 1e-10;", "f"(1.0f)) > 1);
    DEVICE_CHECK(REAL("mul.ftz.f32 %0, %1, 1.0;", "f"(1e-40f)) == 0 && REAL("abs.f32 %0, %1;", "f"(-2.0f)) == 2);
}

__global__ void control(int count) {
    DEVICE_CHECK(WORD("{\n\t.reg .pred %%p<2>;\n\t"
                      "setp.lt.s32 %%p0|%%p1, %1, 0; // a comment\n\t"
                      "selp.u32 %0, 1, 2, %%p1;\n\t"
                      "@!%%p0 add.u32 %0, %0, 10;\n\t}", "r"(count)) == 11);
    unsigned sum = 0;
    for (int copy = 0; copy < 2; ++copy) {
        int left = count;
        asm("{ .reg .pred more; again: add.u32 %0, %0, %1; sub.s32 %1, %1, 1; setp.gt.s32 more, %1, 0; @more bra again; }" : "+r"(sum), "+r"(left));
    }
    DEVICE_CHECK(sum == 20);
    asm volatile(".reg .b32 kept;");
    asm volatile("mov.b32 kept, %0;" ::"r"(count));
    asm volatile("add.u32 %0, kept, 1;" : "=r"(sum));
    DEVICE_CHECK(sum == 5);
}

__global__ void threads(unsigned *global) {
    __shared__ unsigned cells[64];
    unsigned self = threadIdx.x, lane = self % 32, low, high;
    asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(~0u), "r"(self % 2));
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(unsigned(__cvta_generic_to_shared(cells + self))), "r"(self) : "memory");
    asm volatile("bar.sync 0;");
    asm volatile("addc.u32 %0, 0, 0;" : "=r"(high));
    DEVICE_CHECK(high == self % 2 && cells[63 - self] == 63 - self);
    asm("sub.cc.u32 %0, 0, %2; subc.u32 %1, 9, 0;" : "=r"(low), "=r"(high) : "r"(self));
    DEVICE_CHECK(low == -self && high == (self ? 8 : 9));
    DEVICE_CHECK(WORD("mov.u32 %0, %%lanemask_ge;") == ~0u << lane && WORD("mov.u32 %0, %tid.x;") == self && WORD("mov.u32 %0, %%warpid;") == self / 32);
    DEVICE_CHECK(WORD("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 2, 0, -1; @!p mov.u32 %0, 99; }", "r"(self)) == (lane < 2 ? 99 : self - 2));
    DEVICE_CHECK(WORD("shfl.sync.idx.b32 %0, %1, 1, 0x181f, 0xffffffff;", "r"(self)) == self / 8 * 8 + 1);
    DEVICE_CHECK(WORD("{ .reg .pred p; setp.eq.u32 p, %1, 3; vote.sync.ballot.b32 %0, !p, -1; }", "r"(lane)) == ~8u);
    asm volatile("red.global.add.u32 [%0+4], 1; membar.gl;" ::"l"(global) : "memory");
    asm volatile("bar.sync %0, 32;" ::"r"(1 + self / 32));
    __syncthreads();
    asm volatile("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(low), "=r"(high) : "l"(global));
    DEVICE_CHECK(low == 0 && high == 64);
    if (self >= 10) asm volatile("exit;");
    DEVICE_CHECK(__syncthreads_count(1) == 10);
}

// Nothing may shadow a template's parameter.
template <class T, int S, int W, int mode> __global__ void generic(T value) {
    DEVICE_CHECK(WORD("mad.lo.u32 %0, %1, %2, %3;", "r"(value), "n"(S), "n"(W + mode)) == 17);
}

int main() {
    generic<unsigned, 4, 2, 3><<<1, 1>>>(3);
    unsigned *global;
    cudaMalloc(&global, 8);
    cudaMemset(global, 0, 8);
    arithmetic<<<1, 1>>>(0x80000000, -2);
    control<<<1, 1>>>(4);
    threads<<<1, 64>>>(global);
    return finish();
}
