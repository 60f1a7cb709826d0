// OpenCL C 1.2 has atomics only on integers.
#pragma once

namespace uncuda_opencl {
unsigned UNCUDA_GUESS(volatile unsigned *);
unsigned long long UNCUDA_GUESS(volatile unsigned long long *);
}  // namespace uncuda_opencl
#define UNCUDA_FIRST_GUESS(word) uncuda_opencl::UNCUDA_GUESS(word)
#include <uncuda_bodies/atomics.hpp>

#define UNCUDA_FLOAT_LOOP(name) UNCUDA_LOOP(name, float, unsigned, atomic_cmpxchg, __uint_as_float, __float_as_uint, old + value)
UNCUDA_FLOAT_LOOP(atomicAdd) UNCUDA_FLOAT_LOOP(atomicAdd_block) UNCUDA_FLOAT_LOOP(atomicAdd_system)
#if __CUDA_ARCH__ >= 600
#define UNCUDA_DOUBLE_LOOP(name) UNCUDA_LOOP(name, double, unsigned long long, atom_cmpxchg, __longlong_as_double, __double_as_longlong, old + value)
UNCUDA_DOUBLE_LOOP(atomicAdd) UNCUDA_DOUBLE_LOOP(atomicAdd_block) UNCUDA_DOUBLE_LOOP(atomicAdd_system)
#endif
