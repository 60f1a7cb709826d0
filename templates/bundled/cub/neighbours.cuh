// CUB's block-wide primitives that compare each item with the one beside it.
#pragma once
#include <limits.h>

#include <uncuda/cub/block.hpp>

namespace cub {
namespace detail {

// Returns the last item of the thread before, or with a `Step` of 1 the first of the next. At the tile's edge it is
// `beyond` if that is given. `shared` has room for a value of each thread.
template <int Step, int Threads, class Value, int Items, class... Beyond>
__device__ Value item_beside(Value *shared, int rank, const Value (&items)[Items], Beyond... beyond) {
  shared[rank] = items[Step < 0 ? Items - 1 : 0];
  __syncthreads();
  if (rank + Step >= 0 && rank + Step < Threads) return shared[rank + Step];
  if constexpr (sizeof...(Beyond) > 0) return Value(beyond...);
  else return items[0];
}

template <class Operation, class Value>
__device__ bool is_boundary(Operation &operation, const Value &left, const Value &right, int right_index) {
  if constexpr (std::is_invocable_v<Operation &, const Value &, const Value &, int>) return operation(left, right, right_index);
  else return operation(left, right);
}

}  // namespace detail

template <class Value, int BlockX, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockAdjacentDifference : public detail::block_primitive<Value, BlockX * BlockY * BlockZ, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockAdjacentDifference)

  // Items whose neighbour lies outside `first` to `end` are copied.
  template <int Step, int Items, class Output, class Operation>
  __device__ void subtract(const Value (&input)[Items], Output (&output)[Items], Operation &operation, Value beside, int first, int end) {
    for (int turn = 0; turn < Items; ++turn) {
      const int item = Step < 0 ? Items - 1 - turn : turn, index = rank_ * Items + item;
      const Value other = turn == Items - 1 ? beside : input[item + Step];
      if (index + Step >= first && index + Step < end && index < end) output[item] = operation(input[item], other);
      else output[item] = input[item];
    }
  }

 public:
  template <int Items, class Output, class Operation, class... Beyond>
  __device__ void SubtractLeftPartialTile(Value (&input)[Items], Output (&output)[Items], Operation operation, int valid, Beyond... beyond) {
    subtract<-1>(input, output, operation, detail::item_beside<-1, threads_>(shared_, rank_, input, beyond...), -int(sizeof...(Beyond)), valid);
  }
  template <int Items, class Output, class Operation, class... Beyond>
  __device__ void SubtractLeft(Value (&input)[Items], Output (&output)[Items], Operation operation, Beyond... beyond) {
    SubtractLeftPartialTile(input, output, operation, INT_MAX, beyond...);
  }
  template <int Items, class Output, class Operation>
  __device__ void SubtractRightPartialTile(Value (&input)[Items], Output (&output)[Items], Operation operation, int valid) {
    subtract<1>(input, output, operation, detail::item_beside<1, threads_>(shared_, rank_, input), 0, valid < threads_ * Items ? valid : threads_ * Items);
  }
  template <int Items, class Output, class Operation, class... Beyond>
  __device__ void SubtractRight(Value (&input)[Items], Output (&output)[Items], Operation operation, Beyond... beyond) {
    subtract<1>(input, output, operation, detail::item_beside<1, threads_>(shared_, rank_, input, beyond...), 0, threads_ * Items + sizeof...(Beyond));
  }
};

template <class Value, int BlockX, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockDiscontinuity : public detail::block_primitive<Value, 2 * BlockX * BlockY * BlockZ, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockDiscontinuity)

 public:
  template <int Items, class Flag, class Operation, class... Beyond>
  __device__ void FlagHeads(Flag (&heads)[Items], Value (&input)[Items], Operation operation, Beyond... beyond) {
    const Value beside = detail::item_beside<-1, threads_>(shared_, rank_, input, beyond...);
    for (int item = 0, index = rank_ * Items; item < Items; ++item, ++index)
      heads[item] = (index == 0 && sizeof...(Beyond) == 0) || detail::is_boundary<Operation, Value>(operation, item ? input[item - 1] : beside, input[item], index);
  }
  template <int Items, class Flag, class Operation, class... Beyond>
  __device__ void FlagTails(Flag (&tails)[Items], Value (&input)[Items], Operation operation, Beyond... beyond) {
    const Value beside = detail::item_beside<1, threads_>(shared_ + threads_, rank_, input, beyond...);
    for (int item = 0, index = rank_ * Items + 1; item < Items; ++item, ++index)
      tails[item] = (index == threads_ * Items && sizeof...(Beyond) == 0) ||
                    detail::is_boundary<Operation, Value>(operation, input[item], item + 1 < Items ? input[item + 1] : beside, index);
  }
  template <int Items, class Flag, class Operation>
  __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], Value (&input)[Items], Operation operation) {
    FlagHeads(heads, input, operation);
    FlagTails(tails, input, operation);
  }
  template <int Items, class Flag, class Operation>
  __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], Value after, Value (&input)[Items], Operation operation) {
    FlagHeads(heads, input, operation);
    FlagTails(tails, input, operation, after);
  }
  template <int Items, class Flag, class Operation>
  __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Value before, Flag (&tails)[Items], Value (&input)[Items], Operation operation) {
    FlagHeads(heads, input, operation, before);
    FlagTails(tails, input, operation);
  }
  template <int Items, class Flag, class Operation>
  __device__ void FlagHeadsAndTails(Flag (&heads)[Items], Value before, Flag (&tails)[Items], Value after, Value (&input)[Items], Operation operation) {
    FlagHeads(heads, input, operation, before);
    FlagTails(tails, input, operation, after);
  }
};

}  // namespace cub
