// CUB's device-wide histograms of one channel. Each sample is one atomic addition.
#pragma once
#include <uncuda/cub/device.hpp>

namespace cub {
namespace detail {

struct even_bin_step {
  template <class Input, class Counter, class Level>
  __device__ static void at_index(ptrdiff_t index, Input &input, Counter *bins, int count, Level low, Level high) {
    const Level sample = value_of<Input>(input[index]);
    if (!(sample >= low && sample < high)) return;
    typedef unsigned long long wide;
    int bin;
    if constexpr (std::is_integral_v<Level>) bin = int((wide(sample) - wide(low)) * wide(count) / (wide(high) - wide(low)));
    else bin = int((sample - low) * (Level(count) / (high - low)));
    atomicAdd(bins + (bin < count ? bin : count - 1), Counter(1));
  }
};

struct range_bin_step {
  template <class Input, class Counter, class Level>
  __device__ static void at_index(ptrdiff_t index, Input &input, Counter *bins, int levels, const Level *bounds) {
    const Level sample = Level(value_of<Input>(input[index]));
    int above = 0;
    for (int end = levels; above < end;) {
      const int middle = (above + end) / 2;
      if (sample < bounds[middle]) end = middle;
      else above = middle + 1;
    }
    if (above > 0 && above < levels) atomicAdd(bins + above - 1, Counter(1));
  }
};

}  // namespace detail

struct DeviceHistogram {
  template <class Input, class Counter, class Level>
  static cudaError_t HistogramEven(void *storage, size_t &bytes, Input input, Counter *bins, int levels, Level low, Level high,
                                   ptrdiff_t count, cudaStream_t stream = 0) {
    typedef std::common_type_t<Level, detail::value_of<Input>> Common;
    return detail::run(storage, bytes, stream, [&](thrust::device_system_tag on) {
      thrust::fill_n(on, bins, levels - 1, Counter(0));
      thrust::detail::run_each<detail::even_bin_step>(on, count, input, bins, levels - 1, Common(low), Common(high));
    });
  }

  template <class Input, class Counter, class Level>
  static cudaError_t HistogramRange(void *storage, size_t &bytes, Input input, Counter *bins, int levels, const Level *bounds,
                                    ptrdiff_t count, cudaStream_t stream = 0) {
    return detail::run(storage, bytes, stream, [&](thrust::device_system_tag on) {
      thrust::fill_n(on, bins, levels - 1, Counter(0));
      thrust::detail::run_each<detail::range_bin_step>(on, count, input, bins, levels, bounds);
    });
  }
};

}  // namespace cub
