__global__ void k(int *n, unsigned long long *wide, float *x, size_t size) {
    n[0] = __popc(*n) + __clz(*n) + __clzll(*wide) + abs(*n) + __mulhi(*n, 3) + __hadd(*n, 1) + min(*n, 2u);
    n[1] = __float2int_rz(*x) + __float_as_int(*x) + isnan(*x) + lrintf(*x) + __ffs(*n);
    x[0] = max(*x, 1.0f) + __expf(*x) + rsqrtf(*x) + __fmaf_rn(*x, 2, 3) + __ll2float_ru(*wide) + frexpf(*x, n);
    x[1] = __int2double_rn(*n) + __double2float_rd(1e300);
    atomicMax(n, -2147483647 - 1);
    atomicCAS(wide, 0, 0xffull);
    __threadfence_block();
    printf("%zu %lf %hhd %s??!\n", size, *x, *n, "text");
}
