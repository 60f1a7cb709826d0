// Read before every file.
#pragma once
#include <cuda_runtime.h>
#include <uncuda_intrinsics.h>

// The rest serves the lines that uncuda adds to a file, to make libclang show what its tree leaves out.

// Each instance of a kernel that calls this shows itself in a warning.
template <class Name> [[deprecated("uncuda instance")]] void uncuda_announce(Name);

#define UNCUDA_PASTE(first, second) first##second
#define UNCUDA_NUMBERED(name, number) UNCUDA_PASTE(name, number)
#define UNCUDA_UNIQUE UNCUDA_NUMBERED(uncuda_instance_, __COUNTER__)
#define UNCUDA_QUOTE(...) #__VA_ARGS__
#define UNCUDA_TEXT(...) UNCUDA_QUOTE(__VA_ARGS__)
