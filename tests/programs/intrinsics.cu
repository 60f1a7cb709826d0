// Intrinsics that support headers supply, against values worked out from their definitions.
#include "check.h"

__global__ void scalar(const int4 *four, int *cell, long long *wide) {
    EXPECT(__vadd4(0x01ff7f80u, 0x01020304u) == 0x02018284u && __vaddus4(0x01ff7f80u, 0x01020304u) == 0x02ff8284u);
    EXPECT(__vaddss4(0x7f80ff01u, 0x01ff0101u) == 0x7f800002u && __vsub2(0x00010002u, 0x00020001u) == 0xffff0001u);
    EXPECT(__vcmpgts4(0x80017f00u, 0x00000000u) == 0x00ffff00u && __vsetltu2(0x00018000u, 0x00027fffu) == 0x00010000u);
    EXPECT(__vsadu4(0x0a0000ffu, 0x01050000u) == 269 && __vmaxs2(0x8000ffffu, 0x7fff0001u) == 0x7fff0001u);
    EXPECT(__dp4a(0x01ff0203, 0x02030405, 10) == 32 && __dp4a(0x01ff0203u, 0x02030405u, 10u) == 800);
    EXPECT(__dp2a_lo(make_short2(2, -3), make_char4(5, 7, 0, 0), 1) == -10 && __dp2a_hi(make_ushort2(2, 3), make_uchar4(0, 0, 200, 1), 1u) == 404);
    EXPECT(__hadd(0x7fffffff, 0x7ffffffd) == 0x7ffffffe && __rhadd(-3, 0) == -1 && __uhadd(~0u, ~0u) == ~0u);
    EXPECT(__fns(0b10110u, 0, 2) == 2 && __fns(0b10110u, 3, -2) == 1 && __fns(0b10110u, 0, 4) == ~0u);

    EXPECT(__int2float_rd(16777219) == 16777218.0f && __int2float_ru(16777217) == 16777218.0f);
    EXPECT(__int2float_rz(-16777219) == -16777218.0f && __ull2float_rz(~0ull) == 18446742974197923840.0f);
    EXPECT(__ll2double_ru((1ll << 53) + 1) == 9007199254740994.0 && __double2float_rd(0.1) < 0.1 && __double2float_ru(0.7) > 0.7);
    EXPECT(__fadd_rn(__fmul_rn(4097.0f, 4097.0f), -16785408.0f) == 0 && __saturatef(__int_as_float(0x7fc00000)) == 0);

    __stcg(cell, __ldcv(four).z + __ldcs(&four->w));
    EXPECT(*cell == 7 && atomicAdd_block(cell, 1) == 7);
    EXPECT(atomicMin(wide, -5ll) == 0 && atomicMax(wide, -9ll) == -5 && *wide == -5);
    __nanosleep(100);
}

__global__ void lanes() {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    EXPECT(__reduce_add_sync(~0u, threadIdx.x) == 496 + 1024 * warp);
    EXPECT(__match_any_sync(~0u, (lane + warp) % 2) == 0x55555555u << lane % 2);
    int same;
    EXPECT(__match_all_sync(~0u, warp, &same) == ~0u && same);
    EXPECT(__shfl_sync(~0u, 1.5 * threadIdx.x, 33) == 1.5 * (32 * warp + 1));
    volatile int fresh = lane;
    EXPECT(__shfl_xor_sync(~0u, fresh, 1) == int(lane ^ 1));
    if (lane < 3 + warp) {
        const unsigned mask = (8u << warp) - 1;
        EXPECT(__reduce_max_sync(mask, -int(lane)) == 0 && __reduce_or_sync(mask, 1u << lane) == mask);
    }
}

int main() {
    struct Data { int4 four; long long wide; int cell; } data = {{1, 2, 3, 4}, 0, 0}, *d;
    cudaMalloc(&d, sizeof data);
    cudaMemcpy(d, &data, sizeof data, cudaMemcpyHostToDevice);
    scalar<<<1, 1>>>(&d->four, &d->cell, &d->wide);
    lanes<<<1, 96>>>();
    return verdict();
}
