// SYCL written by hand, between calls of the runtime.
#include <cuda_runtime.h>

int main() {
  const sycl::device device;
  sycl::queue mine(sycl::context(device), device, sycl::property::queue::in_order());
  uncuda::stream_t stream, refused;
  if (uncuda::stream_create_from_queue(&stream, mine) || uncuda::get_queue(stream) != mine) return 1;
  int *own = sycl::malloc_device<int>(1, mine), *theirs, result = 0;
  uncuda::malloc_device(&theirs, sizeof(int));
  uncuda::memset_async(theirs, 1, sizeof(int), stream);
  mine.single_task([=] { *own = *theirs + 1; });
  uncuda::get_queue().single_task([=] { *theirs = 2 * *own; });  // The default stream waits for `mine`.
  uncuda::memcpy_async(&result, theirs, sizeof result, uncuda::device_to_host, stream);
  printf("%x\n", result);
  printf("%d ", uncuda::stream_create_from_queue(&refused, sycl::queue(mine.get_context(), device)));
  printf("%d\n", uncuda::stream_create_from_queue(&refused, sycl::queue(device, sycl::property::queue::in_order())));
  uncuda::stream_destroy(stream);
  mine.memset(own, 0, sizeof(int)).wait();
}
