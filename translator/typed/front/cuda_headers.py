"""The headers that libclang reads in place of CUDA's."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from translator.cuda.intrinsics import Op, names_of
from translator.errors import ToolchainError
from translator.rewrite.support import render_header
from translator.typed.front.host_libraries import DATA_TYPES, WITH_NARROW_FLOATS

_PACKAGE = Path(__file__).parents[2]
DECLARATIONS = str(_PACKAGE / "cuda" / "include")
RENDERED = "/uncuda-rendered"
EXTRAS = f"{RENDERED}/extras.hpp"

# These add nothing to what every .cu file has already.
_IMPLIED_HEADERS = """
    builtin_types channel_descriptor common_functions cuda_device_runtime_api cuda_profiler_api cuda_surface_types
    cuda_texture_types device_atomic_functions device_double_functions device_functions device_launch_parameters
    device_types driver_functions math_functions surface_functions surface_indirect_functions surface_types
    texture_fetch_functions texture_indirect_functions texture_types vector_functions
""".split()
_SIMD = names_of(Op.PACKED_ARITHMETIC, Op.PACKED_COMPARE)
_IMAGES = names_of(Op.TEXTURE_READ, Op.SURFACE_READ, Op.SURFACE_WRITE)
MADE_ON_DEMAND = _SIMD | _IMAGES
"""These are declared, with bodies in plain C++, by the support headers that all targets share."""
_AFTER_PTX = {
    "small_floats": ["matrix"],
    "shared_address": ["matrix_loads"],
    "matrix": [],
    "matrix_loads": [],
    "rng_choices": [],
}
"""The support headers that are read after lowered PTX's, in this order, each with those that include it."""
_TO_SHARED = "__cvta_generic_to_shared"
_PLAIN_INCLUDE = re.compile(r'^#include "uncuda/(?!image|formats)\w+\.hpp"', re.MULTILINE)
_HOST_TYPES = "namespace uncuda { namespace types { using array_t = void *; } using namespace types; }\n"
_BOUNDARY_MODE = "#define cudaSurfaceBoundaryMode uncuda::surface_boundary_mode\n" + "".join(
    f"#define cudaBoundaryMode{mode} uncuda::boundary_mode_{mode.lower()}\n"
    for mode in ("Zero", "Clamp", "Trap")
)


class TargetHeaders(NamedTuple):
    """What a target adds to CUDA's declarations."""

    name: str
    """The target, whose templates are rendered."""
    folder: str
    """Searched before CUDA's declarations."""
    prelude: str
    """The header of that folder that is read before every file. It is precompiled, with all that it includes."""
    extended: tuple[str, ...] = ()
    """The headers of CUDA's that the target adds to, each with a template in its `bodies/`."""


NO_TARGET = TargetHeaders("portable", "", "")
"""CUDA's declarations alone."""


def is_own_header(path: str) -> bool:
    """Whether a file is one of uncuda's, rather than the user's or the system's."""
    return path.startswith((f"{RENDERED}/", f"{_PACKAGE}{os.sep}"))


def rendered(
    target: TargetHeaders,
    words: Set[str],
    headers: Set[str],
    ptx_needs: Set[str],
    arch: int,
    libraries: Mapping[str, str] = MappingProxyType({}),
) -> dict[str, str]:
    """Return the headers that are made from templates, for a file with these words, includes and `library_headers`."""
    simd, images = sorted(_SIMD & words), sorted(_IMAGES & words)
    needs = {*ptx_needs, *headers, *["uncuda/shared_address.hpp"] * (_TO_SHARED in words)}
    later = [
        stem
        for stem, users in _AFTER_PTX.items()
        if any(f"uncuda/{one}.hpp" in needs for one in (stem, *users))
    ]
    shared = {
        "ptx": bool(ptx_needs or later),
        "simd": bool(simd) or "uncuda/simd.hpp" in ptx_needs,
        **dict.fromkeys(("formats", "image", "texture", "surface"), bool(images)),
        **dict.fromkeys(later, True),
    }
    files = {f"{RENDERED}/{stem}.h": "" for stem in _IMPLIED_HEADERS}
    extras = _HOST_TYPES * bool(images)
    for name in (f"uncuda/{stem}.hpp" for stem, is_needed in shared.items() if is_needed):
        # Only their device code is read, so the host runtime that they include is left out.
        files[f"{RENDERED}/{name}"] = _PLAIN_INCLUDE.sub("", render_header(target.name, name, arch))
        extras += f"#include <{name}>\n" + "#include <uncuda_lowered_ptx.h>\n" * (name == "uncuda/ptx.hpp")
    extras += _BOUNDARY_MODE * bool(images)
    extras += f"#define {_TO_SHARED} uncuda::ptx::shared_address\n" * (_TO_SHARED in words)
    extras += "".join(f"#define {name} uncuda::{name[2:]}\n" for name in simd)
    extras += "".join(f"using uncuda::{name};\n" for name in images)
    files |= {f"{RENDERED}/{name}": text for name, text in libraries.items()}
    extras += f"#include <{DATA_TYPES}>\n" * (DATA_TYPES in libraries)
    if not headers.isdisjoint({*target.extended, *WITH_NARROW_FLOATS}):  # One of them may include another.
        for name in target.extended:
            files[f"{RENDERED}/{name}"] = render_header(target.name, f"uncuda/bodies/{name}", arch)
    return files | {EXTRAS: f"#pragma clang system_header\n{extras}"}


@cache
def compiler_headers() -> str:
    """The folder of stddef.h and its like, which libclang's wheel lacks."""
    for compiler in filter(None, map(shutil.which, ("c++", "g++", "clang++"))):
        done = subprocess.run([compiler, "-print-file-name=include"], capture_output=True, text=True)
        if (Path(done.stdout.strip()) / "stddef.h").is_file():
            return done.stdout.strip()
    raise ToolchainError("libclang reads the C++ library's headers, and found none: install g++")
