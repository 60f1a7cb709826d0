// CUB's warp-wide primitives. They add in CUB's order, so that sums of floats come out the same.
#pragma once
#include <uncuda/cub/basics.hpp>

namespace cub {

__device__ inline int RowMajorTid(int width, int height, int depth) {
  return (depth == 1 ? 0 : threadIdx.z * width * height) + (height == 1 ? 0 : threadIdx.y * width) + threadIdx.x;
}
__device__ inline unsigned LaneId() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32; }
__device__ inline unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__device__ inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }
__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline void WARP_SYNC(unsigned mask) { __syncwarp(mask); }
__device__ inline int WARP_ANY(int predicate, unsigned mask) { return __any_sync(mask, predicate); }
__device__ inline int WARP_ALL(int predicate, unsigned mask) { return __all_sync(mask, predicate); }
__device__ inline unsigned WARP_BALLOT(int predicate, unsigned mask) { return __ballot_sync(mask, predicate); }

namespace detail {

template <size_t... Word>
__device__ void shuffle_words(unsigned *words, int lane, std::index_sequence<Word...>) {
  ((words[Word] = __shfl_sync(0xffffffffu, words[Word], lane)), ...);
}
// Returns the value of the lane that is `offset` lanes up.
template <class Value>
__device__ Value value_of_neighbour(Value value, int offset) {
  unsigned words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, (const void *)&value, sizeof value);
  detail::shuffle_words(words, int(LaneId()) + offset, std::make_index_sequence<(sizeof(Value) + 3) / 4>());
  __builtin_memcpy((void *)&value, words, sizeof value);
  return value;
}

// Folds each lane's value with those of the next lanes, up to `count` in all.
template <int Width, class Value, class Operation>
__device__ Value fold_lanes_up(Value value, int count, Operation operation) {
#pragma unroll
  for (int offset = 1; offset < Width; offset *= 2) {
    const Value other = detail::value_of_neighbour(value, offset < count ? offset : 0);
    if (offset < count) value = operation(value, other);
  }
  return value;
}

template <int Width, class Value, class Operation>
__device__ Value scan_lanes(Value value, int lane, Operation operation) {
#pragma unroll
  for (int offset = 1; offset < Width; offset *= 2) {
    const Value other = detail::value_of_neighbour(value, offset <= lane ? -offset : 0);
    if (offset <= lane) value = operation(other, value);
  }
  return value;
}

}  // namespace detail

template <int Width, class Value>
__device__ Value ShuffleUp(Value value, int offset, int first_lane, unsigned) {
  return detail::value_of_neighbour(value, int(LaneId() % Width) - offset >= first_lane ? -offset : 0);
}
template <int Width, class Value>
__device__ Value ShuffleDown(Value value, int offset, int last_lane, unsigned) {
  return detail::value_of_neighbour(value, int(LaneId() % Width) + offset <= last_lane ? offset : 0);
}
template <int Width, class Value>
__device__ Value ShuffleIndex(Value value, int lane, unsigned) { return detail::value_of_neighbour(value, lane % Width - int(LaneId() % Width)); }

template <class Value, int Width = 32, int = 0>
class WarpReduce {
 public:
  struct TempStorage {};
  __device__ explicit WarpReduce(TempStorage &) {}

  template <class Operation>
  __device__ Value Reduce(Value value, Operation operation, int valid = Width) {
    return detail::fold_lanes_up<Width>(value, (valid < Width ? valid : Width) - int(LaneId() % Width), operation);
  }
  __device__ Value Sum(Value value, int valid = Width) { return Reduce(value, cub::Sum(), valid); }

  template <class Flag, class Operation>
  __device__ Value HeadSegmentedReduce(Value value, Flag is_head, Operation operation) {
    return up_to_tail(value, __ballot_sync(0xffffffffu, is_head ? 1 : 0) >> 1, operation);
  }
  template <class Flag, class Operation>
  __device__ Value TailSegmentedReduce(Value value, Flag is_tail, Operation operation) {
    return up_to_tail(value, __ballot_sync(0xffffffffu, is_tail ? 1 : 0), operation);
  }
  template <class Flag>
  __device__ Value HeadSegmentedSum(Value value, Flag is_head) { return HeadSegmentedReduce(value, is_head, cub::Sum()); }
  template <class Flag>
  __device__ Value TailSegmentedSum(Value value, Flag is_tail) { return TailSegmentedReduce(value, is_tail, cub::Sum()); }

 private:
  template <class Operation>
  __device__ Value up_to_tail(Value value, unsigned tails, Operation operation) {
    return detail::fold_lanes_up<Width>(value, __ffs(tails >> LaneId() | 1u << (Width - 1 - LaneId() % Width)), operation);
  }
};

template <class Value, int Width = 32, int = 0>
class WarpScan {
 public:
  struct TempStorage {};
  __device__ explicit WarpScan(TempStorage &) : lane_(LaneId() % Width) {}

  __device__ Value Broadcast(Value value, unsigned lane) { return detail::value_of_neighbour(value, int(lane) - lane_); }

  template <class Operation>
  __device__ void InclusiveScan(Value value, Value &inclusive, Operation operation) { inclusive = detail::scan_lanes<Width>(value, lane_, operation); }
  template <class Operation>
  __device__ void InclusiveScan(Value value, Value &inclusive, Operation operation, Value &total) {
    inclusive = detail::scan_lanes<Width>(value, lane_, operation);
    total = Broadcast(inclusive, Width - 1);
  }
  template <class Operation>
  __device__ void Scan(Value value, Value &inclusive, Value &exclusive, Operation operation) {
    inclusive = detail::scan_lanes<Width>(value, lane_, operation);
    exclusive = detail::value_of_neighbour(inclusive, lane_ ? -1 : 0);
  }
  template <class Operation>
  __device__ void Scan(Value value, Value &inclusive, Value &exclusive, Value initial, Operation operation) {
    inclusive = operation(initial, detail::scan_lanes<Width>(value, lane_, operation));
    exclusive = shifted(inclusive, initial);
  }
  template <class Operation>
  __device__ void ExclusiveScan(Value value, Value &exclusive, Operation operation) { Scan(value, value, exclusive, operation); }
  template <class Operation>
  __device__ void ExclusiveScan(Value value, Value &exclusive, Value initial, Operation operation) { Scan(value, value, exclusive, initial, operation); }
  template <class Operation>
  __device__ void ExclusiveScan(Value value, Value &exclusive, Operation operation, Value &total) {
    Scan(value, value, exclusive, operation);
    total = Broadcast(value, Width - 1);
  }
  template <class Operation>
  __device__ void ExclusiveScan(Value value, Value &exclusive, Value initial, Operation operation, Value &total) {
    InclusiveScan(value, value, operation, total);
    exclusive = shifted(operation(initial, value), initial);
  }

  __device__ void InclusiveSum(Value value, Value &inclusive) { InclusiveScan(value, inclusive, cub::Sum()); }
  __device__ void InclusiveSum(Value value, Value &inclusive, Value &total) { InclusiveScan(value, inclusive, cub::Sum(), total); }
  __device__ void ExclusiveSum(Value value, Value &exclusive) { ExclusiveScan(value, exclusive, Value(), cub::Sum()); }
  __device__ void ExclusiveSum(Value value, Value &exclusive, Value &total) { ExclusiveScan(value, exclusive, Value(), cub::Sum(), total); }

 private:
  __device__ Value shifted(Value inclusive, Value initial) {
    const Value previous = detail::value_of_neighbour(inclusive, lane_ ? -1 : 0);
    return lane_ ? previous : initial;
  }
  int lane_;
};

}  // namespace cub
