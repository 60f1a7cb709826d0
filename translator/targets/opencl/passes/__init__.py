"""Changes to lowered code, on the way to what OpenCL C allows."""
