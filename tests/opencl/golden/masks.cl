// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

// Define UNCUDA_SUB_GROUPS where each warp is a full sub-group. Without it, warp calls go through local memory.
#if UNCUDA_SUB_GROUPS
#define UNCUDA_WARPS __attribute__((intel_reqd_sub_group_size(32)))
#else
#define UNCUDA_WARPS
#endif

// Defined below the kernels.
bool uc_any_lane(bool vote, __local int *uc_votes);
int uc_shfl_sync(uint unused, int value, int argument, int width, bool active, __local uint *uc_lanes);

UNCUDA_WARPS __kernel void k(__global int *out, int n) {
  __local int uc_votes;
  __local uint uc_lanes[1024];
  bool active = true;
  if ((uint)get_local_id(0) >= n) active = false;
  {
    int i = (uint)get_local_id(0);
    bool running = active;
    for (;;) {
      running = running && i < n;
      if (!uc_any_lane(running, &uc_votes)) break;
      int argument = 0;
      if (running) argument = out[i];
      int value = uc_shfl_sync(~0u, argument, 0, 32, running, uc_lanes);
      if (running) out[i] = value;
      if (running) i += 32;
    }
  }
}

// What uncuda has added.

uint uc_thread_rank(void) {
  return (uint)get_local_id(0) + (uint)get_local_size(0) * ((uint)get_local_id(1) + (uint)get_local_size(1) * (uint)get_local_id(2));
}

int uc_count_votes(bool vote, __local int *uc_votes) {
  if (uc_thread_rank() == 0) *uc_votes = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (vote) atomic_add(uc_votes, 1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const int count = *uc_votes;
  barrier(CLK_LOCAL_MEM_FENCE);
  return count;
}

bool uc_any_thread(bool vote, __local int *uc_votes) {
  return uc_count_votes(vote, uc_votes) != 0;
}

bool uc_any_lane(bool vote, __local int *uc_votes) {
#if UNCUDA_SUB_GROUPS
  return sub_group_reduce_add((uint)vote) != 0;
#else
  return uc_any_thread(vote, uc_votes);
#endif
}

uint uc_thread_count(void) {
  return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

uint uc_read_word(uint word, uint source, bool active, __local uint *uc_lanes) {
  uc_lanes[uc_thread_rank()] = active ? word : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = source < uc_thread_count() ? uc_lanes[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}

uint uc_shuffle_word(uint word, uint lane, bool active, __local uint *uc_lanes) {
#if UNCUDA_SUB_GROUPS
  const uint given = active ? word : 0;
#if UNCUDA_CPU
  #pragma unroll
  for (uint from = 0; from < 32; ++from) {
    const uint other = sub_group_broadcast(given, from);
    word = from == lane ? other : word;
  }
  return word;
#else
  return intel_sub_group_shuffle(given, lane);
#endif
#else
  return uc_read_word(word, uc_thread_rank() / 32 * 32 + lane, active, uc_lanes);
#endif
}

int uc_read_lane_int(int value, uint lane, bool active, __local uint *uc_lanes) {
  return (int)uc_shuffle_word(value, lane % 32, active, uc_lanes);
}

uint uc_lane_id(void) {
  return uc_thread_rank() % 32;
}

uint uc_own_lane(void) {
#if UNCUDA_SUB_GROUPS
  return get_sub_group_local_id();
#else
  return uc_lane_id();
#endif
}

uint uc_lane_at(int lane, int width) {
  return (uc_own_lane() & ~(width - 1)) + (lane & (width - 1));
}

int uc_shfl_sync(uint unused, int value, int argument, int width, bool active, __local uint *uc_lanes) {
  return uc_read_lane_int(value, uc_lane_at(argument, width), active, uc_lanes);
}
