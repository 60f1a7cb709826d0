// CUB's block-wide reduction and scan.
#pragma once
#include <uncuda/cub/collectives.hpp>

namespace cub {

template <class Value, int BlockX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockReduce : public detail::block_primitive<Value, (BlockX * BlockY * BlockZ + 31) / 32, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockReduce)
  static constexpr int warps_ = (threads_ + 31) / 32;

 public:
  // Only the first thread gets the result.
  template <class Operation>
  __device__ Value Reduce(Value value, Operation operation, int valid = threads_) {
    const int end = valid < threads_ ? valid : threads_, warp_end = (rank_ | 31) + 1;
    value = detail::fold_lanes_up<32>(value, (end < warp_end ? end : warp_end) - rank_, operation);
    if (rank_ % 32 == 0) shared_[rank_ / 32] = value;
    __syncthreads();
    if (rank_ == 0)
      for (int warp = 1; warp * 32 < end; ++warp) value = operation(value, shared_[warp]);
    return value;
  }
  template <int Items, class Operation>
  __device__ Value Reduce(Value (&items)[Items], Operation operation) { return Reduce(detail::fold_items(items, operation), operation); }
  __device__ Value Sum(Value value, int valid = threads_) { return Reduce(value, cub::Sum(), valid); }
  template <int Items>
  __device__ Value Sum(Value (&items)[Items]) { return Reduce(items, cub::Sum()); }
};

// A scan's last argument, if it has one more, either receives the block's total, or is called with that by the first
// warp and returns what goes before the block. A value or an array of them may be scanned.
template <class Value, int BlockX, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockScan : public detail::block_primitive<Value, (BlockX * BlockY * BlockZ + 31) / 32 + 1, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockScan)
  static constexpr int warps_ = (threads_ + 31) / 32;

  template <class Items> static constexpr int count_of = std::is_array_v<Items> ? std::extent_v<Items> : 1;
  template <class Items> using input = std::conditional_t<std::is_array_v<Items>, const Items &, Value>;
  template <class Operation> using if_operation = std::enable_if_t<!std::is_convertible_v<Operation, Value>, int>;

 public:
  template <class Items, class Operation, class... Last>
  __device__ void InclusiveScan(input<Items> from, Items &to, Operation operation, Last &...last) {
    scan_tile<true, count_of<Items>>((const Value *)&from, (Value *)&to, operation, false, *(const Value *)&from, last...);
  }
  template <class Items, class Operation, if_operation<Operation> = 0, class... Last>
  __device__ void ExclusiveScan(input<Items> from, Items &to, Operation operation, Last &...last) {
    scan_tile<false, count_of<Items>>((const Value *)&from, (Value *)&to, operation, false, *(const Value *)&from, last...);
  }
  template <class Items, class Operation, if_operation<Operation> = 0, class... Last>
  __device__ void ExclusiveScan(input<Items> from, Items &to, Value initial, Operation operation, Last &...last) {
    scan_tile<false, count_of<Items>>((const Value *)&from, (Value *)&to, operation, true, initial, last...);
  }
  template <class Items, class... Last>
  __device__ void InclusiveSum(input<Items> from, Items &to, Last &...last) { InclusiveScan(from, to, cub::Sum(), last...); }
  template <class Items, class... Last>
  __device__ void ExclusiveSum(input<Items> from, Items &to, Last &...last) { ExclusiveScan(from, to, Value(), cub::Sum(), last...); }

 private:
  template <bool IsInclusive, int Count, class Operation, class... Last>
  __device__ void scan_tile(const Value *from, Value *to, Operation &operation, bool has_prefix, Value prefix, Last &...last) {
    Value own = from[0];
    for (int item = 1; item < Count; ++item) own = operation(own, from[item]);
    own = detail::scan_lanes<32>(own, rank_ % 32, operation);
    const Value before_in_warp = detail::value_of_neighbour(own, rank_ % 32 ? -1 : 0);
    if (rank_ % 32 == 31 || rank_ == threads_ - 1) shared_[rank_ / 32] = own;
    __syncthreads();
    Value total = shared_[0], before_warp = total;
    for (int warp = 1; warp < warps_; ++warp) {
      if (warp == rank_ / 32) before_warp = total;
      total = operation(total, shared_[warp]);
    }
    (hand_over(total, last, has_prefix, prefix), ...);
    if (rank_ >= 32) extend(has_prefix, prefix, before_warp, operation);
    if (rank_ % 32) extend(has_prefix, prefix, before_in_warp, operation);
    for (int item = 0; item < Count; ++item) {
      const Value value = from[item];
      if (!IsInclusive) to[item] = prefix;
      extend(has_prefix, prefix, value, operation);
      if (IsInclusive) to[item] = prefix;
    }
  }
  template <class Operation>
  __device__ static void extend(bool &has_prefix, Value &prefix, Value value, Operation &operation) {
    if (has_prefix) prefix = operation(prefix, value);
    else prefix = value;
    has_prefix = true;
  }
  __device__ void hand_over(Value total, Value &wanted, bool &, Value &) { wanted = total; }
  template <class Callback>
  __device__ void hand_over(Value total, Callback &callback, bool &has_prefix, Value &prefix) {
    if (rank_ < 32) prefix = callback(total);
    if (rank_ == 0) shared_[warps_] = prefix;
    __syncthreads();
    prefix = shared_[warps_];
    has_prefix = true;
  }
};

}  // namespace cub
