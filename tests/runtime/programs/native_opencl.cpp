// OpenCL written by hand, between calls of the runtime.
#include <cuda_runtime.h>

int main() {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  const auto new_context = [&] { return clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr); };
  const cl_context context = new_context();
  const cl_command_queue mine = clCreateCommandQueue(context, device, 0, nullptr);
  uncuda::stream_t stream, refused;
  if (uncuda::stream_create_from_queue(&stream, mine) || uncuda::get_queue(stream) != mine) return 1;

  const char *source = "__kernel void next(__global int *n, int by, int more) { *n = *n * by + more; }";
  const cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  const cl_kernel kernel = clCreateKernel(program, "next", nullptr);
  int *theirs, result = 0;
  uncuda::malloc_device(&theirs, sizeof(int));
  const auto run = [&](cl_command_queue queue, int by, int more) {
    size_t offset, one = 1;
    if (const cl_mem buffer = uncuda::get_buffer(theirs, &offset)) clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    else clSetKernelArgSVMPointer(kernel, 0, theirs);
    clSetKernelArg(kernel, 1, sizeof by, &by), clSetKernelArg(kernel, 2, sizeof more, &more);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr);
  };
  uncuda::memset_async(theirs, 1, sizeof(int), stream);
  run(mine, 1, 1);
  run(uncuda::get_queue(), 2, 0);  // The default stream waits for `mine`.
  uncuda::memcpy_async(&result, theirs, sizeof result, uncuda::device_to_host, stream);
  printf("%x\n", result);
  printf("%d ", uncuda::stream_create_from_queue(&refused, clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr)));
  printf("%d\n", uncuda::stream_create_from_queue(&refused, clCreateCommandQueue(new_context(), device, 0, nullptr)));
  uncuda::stream_destroy(stream);
  return clFinish(mine);
}
