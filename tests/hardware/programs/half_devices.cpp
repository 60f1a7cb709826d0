// Prints which of some made-up devices would get UNCUDA_FP16.
#include "uncuda/program.hpp"

struct _cl_device_id {
  const char *name, *extensions;
  cl_device_type type;
  cl_bitfield halves;
};

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t, void *to, size_t *needed) {
  const bool is_text = what == CL_DEVICE_EXTENSIONS;
  const void *const number = what == CL_DEVICE_TYPE ? &device->type : &device->halves;
  const size_t bytes = is_text ? strlen(device->extensions) + 1 : sizeof(cl_bitfield);
  if (to) memcpy(to, is_text ? device->extensions : number, bytes);
  if (needed) *needed = bytes;
  return CL_SUCCESS;
}

int main() {
  const cl_bitfield all = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM | CL_FP_FMA;
  _cl_device_id devices[] = {
      {"GPU with all", "cl_khr_fp16", CL_DEVICE_TYPE_GPU, all},
      {"GPU with no extension", "cl_khr_fp64", CL_DEVICE_TYPE_GPU, all},
      {"GPU with no subnormals", "cl_khr_fp16", CL_DEVICE_TYPE_GPU, all & ~CL_FP_DENORM},
      {"GPU with no fma", "cl_khr_fp16", CL_DEVICE_TYPE_GPU, all & ~CL_FP_FMA},
      {"CPU with all", "cl_khr_fp16", CL_DEVICE_TYPE_CPU, all},
  };
  for (_cl_device_id &device : devices)
    if (uncuda::detail::has_exact_halves(&device)) puts(device.name);
}
