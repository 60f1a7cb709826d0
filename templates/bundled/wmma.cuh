// WMMA. A fragment's elements lie among the lanes as on NVIDIA's GPUs, but no matrix hardware multiplies them.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include <uncuda/matrix.hpp>
#include <uncuda/ptx.hpp>

namespace uncuda {
namespace tensor_cores {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

__device__ inline float float_to_tf32(float value) { return __uint_as_float(ptx::to_tf32(__float_as_uint(value))); }

namespace detail {

template <class Type> struct element { typedef Type stored; typedef ptx::s8 format; typedef unsigned word; };
template <> struct element<unsigned char> { typedef unsigned char stored; typedef ptx::u8 format; typedef unsigned word; };
template <> struct element<__half> { typedef __half stored; typedef ptx::f16 format; typedef unsigned word; };
template <> struct element<__nv_bfloat16> { typedef __nv_bfloat16 stored; typedef ptx::bf16 format; typedef unsigned word; };
template <> struct element<precision::tf32> { typedef float stored; typedef ptx::tf32 format; typedef unsigned word; };
template <> struct element<double> { typedef double stored; typedef ptx::f64 format; typedef double word; };

struct place {
  int row, column;
};

// The product is made of tiles that have 16 lines (or 8) of the tall operand and 8 of the other. A is the tall one unless
// B has more lines, and then the result is transposed.
template <int Rows, int Columns>
struct tiling {
  enum { is_transposed = Columns > Rows, tall = is_transposed ? Columns : Rows, flat = is_transposed ? Rows : Columns, halves = tall > 8 ? 2 : 1 };
};

// Where a lane's element lies in an operand, with `row` for the line and `column` for the place along K.
template <bool IsTall, int Halves, int Depth, int PerWord>
__device__ place operand_place(int lane, int index) {
  const int halves = IsTall ? Halves : 1, word = index / PerWord, words_along = Depth / (4 * PerWord);
  const int line = word / (halves * words_along) * 8 * halves + word % halves * 8 + lane / 4;
  return place{line, (word / halves % words_along * 4 + lane % 4) * PerWord + index % PerWord};
}

template <int Rows, int Columns>
__device__ place sum_place(int lane, int index) {
  typedef tiling<Rows, Columns> tiles;
  const int tile = index / (2 * tiles::halves), flat_tiles = tiles::flat / 8;
  const int tall = tile / flat_tiles * 16 + index / 2 % tiles::halves * 8 + lane / 4, flat = tile % flat_tiles * 8 + lane % 4 * 2 + index % 2;
  return tiles::is_transposed ? place{flat, tall} : place{tall, flat};
}

template <class Use, int Rows, int Columns, int Depth>
struct extent { enum { count = (std::is_same<Use, matrix_a>::value ? Rows : Columns) * Depth / 32 }; };
template <int Rows, int Columns, int Depth>
struct extent<accumulator, Rows, Columns, Depth> { enum { count = Rows * Columns / 32 }; };

}  // namespace detail

// An operand of halves has 16 elements in each lane, which repeat if its share is smaller.
template <class Use, int Rows, int Columns, int Depth, class Type, class Layout = void>
struct alignas(8) fragment {
  typedef typename detail::element<Type>::stored element_type, storage_element_type;
  enum {
    repeats = std::is_same<Type, __half>::value && !std::is_same<Use, accumulator>::value,
    num_elements = repeats ? 16 : int(detail::extent<Use, Rows, Columns, Depth>::count),
    num_storage_elements = num_elements
  };
  element_type x[num_elements];
};

template <class Fragment>
__device__ void fill_fragment(Fragment &to, const typename Fragment::element_type &value) {
  for (int index = 0; index < Fragment::num_elements; ++index) to.x[index] = value;
}

// Each call waits for the warp before and after it, since code counts on the warp's doing it as one.
template <class Use, int Rows, int Columns, int Depth, class Type, class Layout>
__device__ void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Type, Layout> &to, const typename detail::element<Type>::stored *from, unsigned stride) {
  typedef detail::tiling<Rows, Columns> tiles;
  constexpr bool is_a = std::is_same<Use, matrix_a>::value, lines_are_dense = is_a == std::is_same<Layout, row_major>::value;
  __syncwarp();
  for (int index = 0; index < to.num_elements; ++index) {
    const detail::place at = detail::operand_place<is_a != bool(tiles::is_transposed), tiles::halves, Depth, detail::element<Type>::format::count>(
        lane_id(), index % detail::extent<Use, Rows, Columns, Depth>::count);
    to.x[index] = from[lines_are_dense ? size_t(at.row) * stride + at.column : size_t(at.column) * stride + at.row];
  }
  __syncwarp();
}

template <int Rows, int Columns, int Depth, class Type>
__device__ void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, Type> &to, const typename detail::element<Type>::stored *from,
                                 unsigned stride, layout_t layout) {
  __syncwarp();
  for (int index = 0; index < to.num_elements; ++index) {
    const detail::place at = detail::sum_place<Rows, Columns>(lane_id(), index);
    to.x[index] = from[layout == mem_row_major ? size_t(at.row) * stride + at.column : size_t(at.column) * stride + at.row];
  }
  __syncwarp();
}

template <int Rows, int Columns, int Depth, class Type>
__device__ void store_matrix_sync(typename detail::element<Type>::stored *to, const fragment<accumulator, Rows, Columns, Depth, Type> &from,
                                  unsigned stride, layout_t layout) {
  __syncwarp();
  for (int index = 0; index < from.num_elements; ++index) {
    const detail::place at = detail::sum_place<Rows, Columns>(lane_id(), index);
    to[layout == mem_row_major ? size_t(at.row) * stride + at.column : size_t(at.column) * stride + at.row] = from.x[index];
  }
  __syncwarp();
}

namespace detail {

template <class Type> struct summed { typedef Type type; };
template <> struct summed<__half> { typedef float type; };

template <class Total> __device__ Total clamped(Total sum) { return sum; }
__device__ inline float clamped(float sum) { return sum != sum ? 0.0f : fminf(fmaxf(sum, -3.40282347e+38f), 3.40282347e+38f); }

template <class Type, int Rows, int Columns, int Depth, class Stored, class Total>
__device__ void add_tile_products(const Stored *tall, const Stored *flat, Total *sums, bool saturates) {
  typedef tiling<Rows, Columns> tiles;
  typedef typename element<Type>::format format;
  constexpr int words = Depth / (4 * format::count), flat_tiles = tiles::flat / 8, each = 2 * tiles::halves;
#pragma unroll
  for (int tile = 0; tile < Rows * Columns / 32 / each; ++tile) {
    typename element<Type>::word a[words * tiles::halves], b[words];
    Total own[each];
    __builtin_memcpy(a, (const void *)(tall + tile / flat_tiles * words * tiles::halves * format::count), sizeof a);
    __builtin_memcpy(b, (const void *)(flat + tile % flat_tiles * words * format::count), sizeof b);
    for (int at = 0; at < each; ++at) own[at] = sums[tile * each + at];
    ptx::mma<format, format>(a, b, own, saturates);
    for (int at = 0; at < each; ++at) sums[tile * each + at] = saturates ? detail::clamped(own[at]) : own[at];
  }
}

}  // namespace detail

template <int Rows, int Columns, int Depth, class Result, class Type, class LayoutA, class LayoutB, class Addend>
__device__ void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result> &d, const fragment<matrix_a, Rows, Columns, Depth, Type, LayoutA> &a,
                         const fragment<matrix_b, Rows, Columns, Depth, Type, LayoutB> &b,
                         const fragment<accumulator, Rows, Columns, Depth, Addend> &c, bool saturates = false) {
  typedef typename detail::summed<Result>::type Total;
  constexpr bool is_transposed = detail::tiling<Rows, Columns>::is_transposed;
  Total sums[Rows * Columns / 32];
  __syncwarp();
  for (int index = 0; index < c.num_elements; ++index) sums[index] = Total(c.x[index]);
  detail::add_tile_products<Type, Rows, Columns, Depth>(is_transposed ? &b.x[0] : &a.x[0], is_transposed ? &a.x[0] : &b.x[0], sums, saturates);
  for (int index = 0; index < d.num_elements; ++index) d.x[index] = Result(sums[index]);
}

}  // namespace wmma
}  // namespace tensor_cores
}  // namespace uncuda
