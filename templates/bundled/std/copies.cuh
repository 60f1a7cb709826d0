// libcu++'s asynchronous copies, and the barriers and pipelines that wait for them. Each copy is made at once, so
// a wait is a barrier of the whole block, or nothing for one thread's own copies.
#pragma once
#include <assert.h>

#include <uncuda/std/scopes.hpp>

namespace cuda {

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  __host__ __device__ explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
};

namespace detail {
__device__ inline void require_whole_block([[maybe_unused]] size_t threads) { assert(threads == blockDim.x * blockDim.y * blockDim.z); }

template <class Size> struct unit_of { typedef char type; };
template <size_t Alignment> struct unit_of<aligned_size_t<Alignment>> { typedef ::std::conditional_t<Alignment % 4 == 0, int, char> type; };

template <class Size>
__device__ void copy_units(void *to, const void *from, Size bytes, size_t first, size_t stride) {
  typedef typename unit_of<Size>::type Unit;
  for (size_t at = first; at < size_t(bytes) / sizeof(Unit); at += stride) static_cast<Unit *>(to)[at] = static_cast<const Unit *>(from)[at];
}
}  // namespace detail

template <thread_scope Scope>
class barrier {
  static_assert(Scope == thread_scope_block, "only a block can wait at a barrier");

 public:
  struct arrival_token {};
  __device__ friend void init(barrier *, ptrdiff_t expected) { detail::require_whole_block(expected); }
  __device__ arrival_token arrive() { return arrival_token(); }
  __device__ void wait(arrival_token &&) const { __syncthreads(); }
  __device__ void arrive_and_wait() { __syncthreads(); }

 private:
  unsigned long long unused_;
};

template <thread_scope Scope, unsigned char Stages>
class pipeline_shared_state {};

template <thread_scope Scope>
class pipeline {
  static_assert(Scope == thread_scope_block || Scope == thread_scope_thread, "a pipeline is a block's or a thread's");

 public:
  __device__ void producer_acquire() {}
  __device__ void producer_commit() {}
  __device__ void consumer_wait() {
    if constexpr (Scope == thread_scope_block) __syncthreads();
  }
  __device__ void consumer_release() { consumer_wait(); }
  __device__ bool quit() { return true; }
};

__device__ inline pipeline<thread_scope_thread> make_pipeline() { return pipeline<thread_scope_thread>(); }
template <class Group, thread_scope Scope, unsigned char Stages>
__device__ pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *) {
  if constexpr (Scope == thread_scope_block) detail::require_whole_block(group.size());
  return pipeline<Scope>();
}
template <unsigned char Pending>
__device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
template <class Barrier>
__device__ void pipeline_producer_commit(pipeline<thread_scope_thread> &, Barrier &) {}

template <class Size, class Waiter>
__device__ void memcpy_async(void *to, const void *from, Size bytes, Waiter &) { detail::copy_units(to, from, bytes, 0, 1); }
template <class Group, class Size, class Waiter>
__device__ void memcpy_async(const Group &group, void *to, const void *from, Size bytes, Waiter &) {
  detail::copy_units(to, from, bytes, group.thread_rank(), group.size());
}

}  // namespace cuda
