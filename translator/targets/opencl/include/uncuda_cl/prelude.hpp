// Bodies for the intrinsics that OpenCL C has no built-in for. They are never compiled: libclang reads them after
// their declarations in cuda/include/, and each is lowered like the user's code if a kernel calls it.
#pragma once
#include "integers.hpp"
#include "reals.hpp"
#include "rounding.hpp"
#include "atomics.hpp"
#include "collectives.hpp"
#include "libc.hpp"
