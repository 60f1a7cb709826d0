#include <cooperative_groups.h>

__global__ void read(cudaTextureObject_t texture, unsigned *words, float *out) {
    *out = tex2D<float>(texture, 0.5f, 1.5f);
    tex1Dfetch(out, texture, 1);
    surf1Dread(out, texture, 4);
    *words = __vadd4(words[1], words[2]);
    memset(words, 0, *words);
    *out = cooperative_groups::thread_block_tile<16>::shfl(*out, 3);
    cooperative_groups::this_grid().sync();
}
