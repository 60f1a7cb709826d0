"""The IR: device code as typed C, with CUDA's intrinsics as nodes and nothing of any target."""
