// Bodies for the intrinsics that Triton has no call for. They are never compiled: libclang reads them after their
// declarations in cuda/include/, and each is lowered like the user's code if a kernel calls it.
#pragma once
#define UNCUDA_TARGET uncuda_triton
#include <uncuda_bodies/integers.hpp>
#include <uncuda_bodies/reals.hpp>
#include <uncuda_bodies/rounding.hpp>
#include <uncuda_bodies/atomics.hpp>
#include <uncuda_bodies/votes.hpp>
#include <uncuda_bodies/libc.hpp>
#include "collectives.hpp"
#include "numbers.hpp"
