// Thrust's execution policies and errors.
#pragma once
#include <cuda_runtime.h>

#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

namespace thrust {

namespace detail {
// On the device, in a stream; or else one item after another, in the calling thread.
template <bool IsParallel>
struct policy {
  template <class Allocator>
  constexpr policy operator()(Allocator &&) const { return *this; }
};
template <>
struct policy<true> {
  cudaStream_t stream = nullptr;
  constexpr policy on(cudaStream_t chosen) const { return policy{chosen}; }
  template <class Allocator>
  constexpr policy operator()(Allocator &&) const { return *this; }
};

template <class Value> constexpr bool is_policy = false;
template <bool IsParallel> constexpr bool is_policy<policy<IsParallel>> = true;
}  // namespace detail

typedef detail::policy<false> host_system_tag;
typedef detail::policy<true> device_system_tag;
struct any_system_tag {};

constexpr host_system_tag seq{}, host{};
constexpr device_system_tag device{};

namespace system {
namespace cuda {
constexpr device_system_tag par{}, par_nosync{};
typedef device_system_tag tag;
}  // namespace cuda

using std::error_category, std::error_code, std::system_error;

inline const error_category &cuda_category() {
  static const struct : error_category {
    const char *name() const noexcept override { return "cuda"; }
    std::string message(int code) const override {
      return std::string(cudaGetErrorName(cudaError_t(code))) + ": " + cudaGetErrorString(cudaError_t(code));
    }
  } category;
  return category;
}
}  // namespace system

using system::cuda_category, system::error_category, system::error_code, system::system_error;
namespace cuda {
using system::cuda::par, system::cuda::par_nosync, system::cuda::tag;
}

namespace detail {
inline void require_success(cudaError_t outcome, const char *what) {
  if (outcome == cudaSuccess) return;
  cudaGetLastError();
  if (outcome == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw system_error(int(outcome), cuda_category(), what);
}

// Copies between any two memories, after the stream's work, and waits.
inline void copy_bytes(void *to, const void *from, size_t bytes, cudaStream_t stream = nullptr) {
  if (bytes == 0) return;
  require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "a copy failed");
  require_success(cudaStreamSynchronize(stream), "a copy failed");
}
}  // namespace detail

}  // namespace thrust
