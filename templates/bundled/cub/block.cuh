// What CUB's block-wide primitives share.
#pragma once
#include <uncuda/cub/warp.hpp>

// Takes over the storage, the constructors and the members of a class's base, which is a block_primitive.
#define UNCUDA_BLOCK_PRIMITIVE(name)                                                  \
  typedef typename name::block_primitive primitive;                                   \
  using primitive::shared_, primitive::rank_, primitive::threads_;                    \
                                                                                      \
 public:                                                                              \
  __device__ name(typename primitive::TempStorage &storage) : primitive(storage) {}   \
  __device__ name() : primitive() {}                                                  \
                                                                                      \
 private:

namespace cub {
namespace detail {

// Its storage holds `Count` values.
template <class Value, int Count, int BlockX, int BlockY, int BlockZ>
class block_primitive {
 public:
  struct TempStorage : Uninitialized<Value[Count]> {};
  __device__ block_primitive(TempStorage &storage) : shared_(storage.Alias()), rank_(RowMajorTid(BlockX, BlockY, BlockZ)) {}
  __device__ block_primitive() : block_primitive(own_storage()) {}

 protected:
  static constexpr int threads_ = BlockX * BlockY * BlockZ;
  Value *shared_;
  int rank_;

 private:
  __device__ static TempStorage &own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }
};

template <int Items, class Value, class Operation>
__device__ Value fold_items(const Value (&items)[Items], Operation &operation) {
  Value total = items[0];
  for (int item = 1; item < Items; ++item) total = operation(total, items[item]);
  return total;
}
}  // namespace detail

// One algorithm serves for each choice, here and in the other primitives.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

}  // namespace cub
