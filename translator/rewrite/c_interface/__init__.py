"""The way from C files to the support code, which is C++.

In a file that a C compiler reads, `cudaMalloc` becomes `uncuda_malloc`, which `uncuda/c.h` declares. The functions are
defined by one more CUDA file, which is written for the project and translated with it.
"""

HEADER = "uncuda/c.h"
STEM = "uncuda/c_interface"
"""The output path of the functions, but for the target's suffix."""
