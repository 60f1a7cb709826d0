// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: cl_khr_fp64, cl_khr_int64_base_atomics.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__) || defined(__AMDGCN__) || defined(UNCUDA_FAST_MATH)
#define UNCUDA_EXPF(x) native_exp2((x) * M_LOG2E_F)
#else
#define UNCUDA_EXPF(x) exp(x)
#endif

// Defined below the kernels.
int uc_ffs(int x);

__kernel void k(__global int *n, __global ulong *wide, __global float *x, ulong size) {
  n[0] = (int)popcount((uint)*n) + clz(*n) + (int)clz((long)*wide) + (int)abs(*n) + mul_hi(*n, 3) + hadd(*n, 1) + min((uint)*n, 2u);
  n[1] = convert_int_sat_rtz(*x) + as_int(*x) + (isnan(*x) != 0) + convert_long_sat_rtz(rint(*x)) + uc_ffs(*n);
  x[0] = fmax(*x, 1.0f) + UNCUDA_EXPF(*x) + rsqrt(*x) + fma(*x, 2.0f, 3.0f) + convert_float_rtp((long)*wide) + frexp(*x, n);
  x[1] = convert_double(*n) + convert_float_rtn(1e300);
  atomic_max(n, -2147483647 - 1);
  atom_cmpxchg(wide, 0UL, 0xffUL);
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  printf("%lu %f %hhd %s?\?!\n", (long)size, *x, *n, "text");
}

// What uncuda has added.

int uc_ffs(int x) {
  return 32 - clz((int)(x & (0u - x)));
}
