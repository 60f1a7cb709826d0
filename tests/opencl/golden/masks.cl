// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

uint uc_thread_rank(void) {
  return (uint)get_local_id(0) + (uint)get_local_size(0) * ((uint)get_local_id(1) + (uint)get_local_size(1) * (uint)get_local_id(2));
}

int uc_count_votes(bool vote, __local int *uc_votes) {
  if (uc_thread_rank() == 0) *uc_votes = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (true && vote) atomic_add(uc_votes, 1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  int count = *uc_votes;
  barrier(CLK_LOCAL_MEM_FENCE);
  return count;
}

bool uc_any_thread(bool vote, __local int *uc_votes) {
  return uc_count_votes(vote, uc_votes) != 0;
}

uint uc_lane_id(void) {
  return uc_thread_rank() % 32;
}

uint uc_lane_at(int lane, int width) {
  return uc_lane_id() / width * width + (lane & (width - 1));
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

int uc_read_thread_int(int value, uint source, bool active, __local uint *uc_lanes) {
  uint value_2 = uc_read_word(value, source, active, uc_lanes);
  return (int)value_2;
}

int uc_read_lane_int(int value, uint lane, bool active, __local uint *uc_lanes) {
  int value_2 = uc_read_thread_int(value, uc_thread_rank() / 32 * 32 + lane % 32, active, uc_lanes);
  return value_2;
}

int uc_shfl_sync(uint unused, int value, int argument, int width, bool active, __local uint *uc_lanes) {
  uint argument_2 = 0u;
  if (active) argument_2 = uc_lane_at(argument, width);
  int value_2 = uc_read_lane_int(value, argument_2, active, uc_lanes);
  return value_2;
}

__kernel void k(__global int *out, int n) {
  __local int uc_votes;
  __local uint uc_lanes[1024];
  bool active = true;
  if ((uint)get_local_id(0) >= n) active = false;
  {
    int i = (uint)get_local_id(0);
    bool running = active;
    for (;;) {
      running = running && i < n;
      if (!uc_any_thread(running, &uc_votes)) break;
      int argument = 0;
      if (running) argument = out[i];
      int value = uc_shfl_sync(~0u, argument, 0, 32, running, uc_lanes);
      if (running) out[i] = value;
      if (running) i += 32;
    }
  }
}
