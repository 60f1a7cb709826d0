// Bodies for the intrinsics that OpenCL C has no built-in for. They are never compiled: libclang reads them after
// their declarations in cuda/include/, and each is lowered like the user's code if a kernel calls it.
#pragma once
// Where the shared bodies declare the built-ins that they call.
#define UNCUDA_TARGET uncuda_opencl
#include <uncuda_bodies/integers.hpp>
#include <uncuda_bodies/reals.hpp>
#include <uncuda_bodies/rounding.hpp>
#include <uncuda_bodies/votes.hpp>
#include <uncuda_bodies/libc.hpp>
#include "atomics.hpp"
#include "collectives.hpp"
#include "libc.hpp"
