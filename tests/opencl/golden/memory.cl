// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

// mem_fence orders one work-group, so it is the last resort.
#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define UNCUDA_DEVICE_FENCE() __asm__ volatile("membar.gl;" ::: "memory")
#define UNCUDA_SYSTEM_FENCE() __asm__ volatile("membar.sys;" ::: "memory")
#elif defined(__AMDGCN__)
#define UNCUDA_DEVICE_FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define UNCUDA_SYSTEM_FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "")
#elif __OPENCL_C_VERSION__ == 200 || (defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_seq_cst))
#define UNCUDA_FENCE(scope) atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, scope)
#define UNCUDA_DEVICE_FENCE() UNCUDA_FENCE(memory_scope_device)
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_all_devices)
#define UNCUDA_SYSTEM_FENCE() UNCUDA_FENCE(memory_scope_all_svm_devices)
#else
#define UNCUDA_SYSTEM_FENCE() UNCUDA_DEVICE_FENCE()
#endif
#else
#define UNCUDA_DEVICE_FENCE() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNCUDA_SYSTEM_FENCE() UNCUDA_DEVICE_FENCE()
#endif

// Define UNCUDA_SUB_GROUPS where each warp is a full sub-group. Without it, warp calls go through local memory.
#if UNCUDA_SUB_GROUPS
#define UNCUDA_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define UNCUDA_WARPS
#endif

typedef uint __attribute__((may_alias)) aliasing_uint;

// Defined below the kernels.
void uc_sync_warp(void);

void add(int value, __global int *total) {
  *total += value;
}

UNCUDA_WARPS __kernel void in_lock_step(__global int *total) {
  __local volatile int tile[64];
  {
    int value = tile[(uint)get_local_id(0) + 32];
    uc_sync_warp();
    tile[(uint)get_local_id(0)] += value;
    uc_sync_warp();
  }
  add(tile[0], total);
}

__kernel void between_blocks(__global volatile int *flag) {
  UNCUDA_DEVICE_FENCE();
  atomic_xchg((__global volatile int *)&flag[0], (int)as_int(atomic_or((__global volatile aliasing_uint *)&flag[1], 0u)));
}

// What uncuda has added.

void uc_sync_warp(void) {
#if UNCUDA_SUB_GROUPS
  sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#else
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
