// Stands in for libc10_xpu, with two queues in a context of its own, and calls extension.cu as PyTorch would.
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/xpu/XPUStream.h>

#include <chrono>
#include <cstdio>
#include <thread>

static sycl::queue &queue_at(long index) {
  static const sycl::device device;
  static const sycl::context context(device);
  static sycl::queue queues[] = {{context, device, sycl::property::queue::in_order()},
                                 {context, device, sycl::property::queue::in_order()}};
  return queues[index];
}
static thread_local long current = 0;

namespace c10::xpu {
sycl::queue &XPUStream::queue() const { return queue_at(id()); }
XPUStream getCurrentXPUStream(DeviceIndex) { return XPUStream(Stream(Stream::UNSAFE, Device(kXPU, 0), current)); }
DeviceIndex current_device() { return 0; }
void set_device(DeviceIndex) {}
}  // namespace c10::xpu

void on_default_stream(int *), on_current_stream(int *), on_own_stream(int *), too_large(int *);

// Only a kernel that is ordered with this queue sees the 3, and is waited for.
static int after(void (*call)(int *), sycl::queue &queue) {
  int *p = sycl::malloc_shared<int>(1, queue);
  *p = 0;
  queue.submit([&](sycl::handler &handler) {
    handler.host_task([p] { std::this_thread::sleep_for(std::chrono::milliseconds(500)), *p = 3; });
  });
  call(p);
  queue.wait();
  return *p;
}

int main() {
  current = 1;
  for (int round = 0; round < 2; ++round)  // The first also builds the kernel, which takes time of its own.
    printf("%d ", after(on_current_stream, queue_at(1)));
  printf("%d ", after(on_default_stream, queue_at(0)));
  printf("%d ", after(on_own_stream, queue_at(0)));
  printf("%d ", c10::Dispatcher::singleton().findSchemaOrThrow("mine::on_device", "").hasKernelForDispatchKey(c10::DispatchKey::XPU));
  try {
    too_large(nullptr);
  } catch (const c10::Error &) {
    printf("thrown");
  }
}
