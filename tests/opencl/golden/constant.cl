// The kernels of input.cu, in OpenCL C 1.2.
// Optional features that they need: none.

bool take_ticket(__global int *counter) {
  return atomic_add(counter, 1) < 10;
}

__kernel void admit(__global int *counter) {
  const bool is_in = take_ticket(counter) || true;
  counter[1] = is_in;
}
