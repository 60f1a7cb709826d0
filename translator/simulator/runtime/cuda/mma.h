// WMMA. A fragment has NVIDIA's number of elements, laid out as for mma.sync.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#include "cuda_bf16.h"
#ifdef __CUDACC__

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

inline float __float_to_tf32(float value) { return __uint_as_float(uncuda_sim::ptx::round_to_tf32(value)); }

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void> struct fragment {
    using Role = uncuda_sim::matrices::Role;
    static constexpr bool is_tf32 = std::is_same<Element, precision::tf32>::value;
    static constexpr Role role = std::is_same<Use, matrix_a>::value   ? Role::left
                                 : std::is_same<Use, matrix_b>::value ? Role::right
                                                                      : Role::sum;
    static constexpr int height = role == Role::right ? Depth : Rows, width = role == Role::left ? Depth : Columns;
    static constexpr int distinct = height * width / 32;
    using element_type = Element;
    using storage_element_type = std::conditional_t<is_tf32, float, Element>;
    using Factor = std::conditional_t<is_tf32, uncuda_sim::ptx::tf32, Element>;
    // A factor of halves always has 16, by repeating them.
    static constexpr int num_elements = role != Role::sum && std::is_same<Element, __half>::value ? 16 : distinct;
    static constexpr int num_storage_elements = num_elements;
    alignas(4) alignas(storage_element_type) storage_element_type x[num_elements];

    static size_t offset(int element, unsigned leading, bool by_columns) {
        const auto at = uncuda_sim::matrices::cell<role, height, storage_element_type>(element % distinct);
        return by_columns ? at.row + size_t(at.column) * leading : size_t(at.row) * leading + at.column;
    }
    const Factor *factors() const { return reinterpret_cast<const Factor *>(x); }
};

template <class Fragment> void fill_fragment(Fragment &fragment, const typename Fragment::storage_element_type &value) {
    for (auto &element : fragment.x) element = value;
}

template <class Fragment>
void load_matrix_sync(Fragment &fragment, const typename Fragment::storage_element_type *memory, unsigned leading,
                      layout_t layout, UNCUDA_SITE) {
    __syncwarp(~0u, site);
    for (int element = 0; element < Fragment::num_elements; ++element)
        fragment.x[element] = memory[Fragment::offset(element, leading, layout)];
    __syncwarp(~0u, site);
}
template <class Use, int Rows, int Columns, int Depth, class Element, class Layout, class Stored>
void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout> &fragment, const Stored *memory,
                      unsigned leading, UNCUDA_SITE) {
    static_assert(!std::is_void<Layout>::value, "an accumulator is loaded with a layout");
    load_matrix_sync(fragment, memory, leading, layout_t(std::is_same<Layout, col_major>::value), site);
}

template <class Fragment>
void store_matrix_sync(typename Fragment::storage_element_type *memory, const Fragment &fragment, unsigned leading,
                       layout_t layout, UNCUDA_SITE) {
    __syncwarp(~0u, site);
    for (int element = 0; element < Fragment::num_elements; ++element)
        memory[Fragment::offset(element, leading, layout)] = fragment.x[element];
    __syncwarp(~0u, site);
}

template <int Rows, int Columns, int Depth, class Result, class Factor, class LeftLayout, class RightLayout,
          class Addend>
void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result> &result,
              const fragment<matrix_a, Rows, Columns, Depth, Factor, LeftLayout> &left,
              const fragment<matrix_b, Rows, Columns, Depth, Factor, RightLayout> &right,
              const fragment<accumulator, Rows, Columns, Depth, Addend> &addend, bool saturating = false, UNCUDA_SITE) {
    constexpr int count = Rows * Columns / 32;
    double sums[count];
    for (int at = 0; at < count; ++at) sums[at] = addend.x[at];
    uncuda_sim::matrices::multiply<Rows, Columns, Depth>(left.factors(), right.factors(), sums, site);
    for (int at = 0; at < count; ++at) result.x[at] = uncuda_sim::matrices::narrowed<Result>(sums[at], saturating);
}

} // namespace nvcuda::wmma
#endif
#endif
