// Wide arithmetic in which the carry passes from one macro's asm statement to the next.
#include "check.h"

#define ADD_CC(d, a, b) asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b))
#define ADDC_CC(d, a, b) asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b))
#define ADDC(d, a, b) asm volatile("addc.u32 %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b))
#define INCREMENT(words) ADD_CC(words[0], words[0], 1u); ADDC_CC(words[1], words[1], 0u)

__global__ void increment() {
    unsigned words[3] = {~0u, ~0u - threadIdx.x, 7};
    INCREMENT(words);
    ADDC(words[2], words[2], 0u);
    EXPECT(words[0] == 0 && words[1] == 0 - threadIdx.x && words[2] == (threadIdx.x == 0 ? 8 : 7));
}

int main() {
    increment<<<1, 2>>>();
    return verdict();
}
