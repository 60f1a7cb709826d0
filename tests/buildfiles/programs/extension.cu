// A PyTorch extension's use of streams, guards, checks and the dispatcher.
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

C10_LAUNCH_BOUNDS_1(64) __global__ void twice(int *p) {
  const int64_t one = 1;
  const at::PackedTensorAccessor32<int, 1, at::RestrictPtrTraits> numbers(p, &one, &one);
  gpuAtomicAdd(p, numbers[0] * int(max(c10::Half(1), c10::Half(-1))));
}

int64_t on_device(const at::Tensor &x) {
  const at::cuda::CUDAGuard guard(x.device());
  const c10::cuda::OptionalCUDAGuard optional(x.device());
  return x.is_cuda() && x.device().type() == at::kCUDA;
}
TORCH_LIBRARY(mine, m) { m.def("on_device(Tensor x) -> int"); }
TORCH_LIBRARY_IMPL(mine, CUDA, m) { m.impl("on_device", on_device); }

void on_default_stream(int *p) {
  twice<<<1, 1>>>(p);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void on_current_stream(int *p) {
  cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  twice<<<1, 1, 0, stream>>>(p);
  twice<<<1, 1, 0, c10::cuda::getCurrentCUDAStream().stream()>>>(p);
  AT_CUDA_CHECK(cudaGetLastError());
}

void on_own_stream(int *p) {
  cudaStream_t stream;
  C10_CUDA_CHECK(cudaStreamCreate(&stream));
  twice<<<1, 1, 0, stream>>>(p);
}

void too_large(int *p) {
  twice<<<1, at::cuda::getCurrentDeviceProperties()->maxThreadsPerBlock + 1>>>(p);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
