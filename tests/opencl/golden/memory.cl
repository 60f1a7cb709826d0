// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

typedef uint __attribute__((may_alias)) aliasing_uint;

void add(int value, __global int *total) {
  *total += value;
}

__kernel void in_lock_step(__global int *total) {
  __local volatile int tile[64];
  {
    int value = tile[(uint)get_local_id(0) + 32];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[(uint)get_local_id(0)] += value;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  add(tile[0], total);
}

__kernel void between_blocks(__global volatile int *flag) {
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  atomic_xchg((__global volatile int *)&flag[0], (int)as_int(atomic_or((__global volatile aliasing_uint *)&flag[1], 0u)));
}
