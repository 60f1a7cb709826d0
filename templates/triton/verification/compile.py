"""Compile a module's kernels for an AMD and an NVIDIA GPU, and print errors as a C++ compiler does.

Usage: compile.py MODULE [LAUNCHER PARAMETERS GRID_X GRID_Y GRID_Z BLOCK_X BLOCK_Y BLOCK_Z SHARED_BYTES]
"""

import importlib.util
import math
import sys

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TARGETS = {"gfx942": GPUTarget("hip", "gfx942", 64), "sm_90": GPUTarget("cuda", 90, 32)}
USUAL_BLOCK = (128, 1, 1)


def load(path):
    specification = importlib.util.spec_from_file_location("translated", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def compiled(kernel, block, target):
    """Compile as a launch would, with tensors that are aligned and under 2 GiB."""
    threads = triton.next_power_of_2(max(math.prod(block), 32))
    sizes = dict(zip(("BLOCK_X", "BLOCK_Y", "BLOCK_Z", "THREADS"), (*block, threads), strict=True))
    sizes = {name: size for name, size in sizes.items() if name in kernel.arg_names}
    types = {one.name: "constexpr" if one.is_constexpr else one.annotation_type for one in kernel.params}
    if untyped := [name for name, type_ in types.items() if not type_]:
        raise TypeError(f"annotate the parameter {untyped[0]} with its type")
    traits = [["tt.divisibility", 16], *[["tt.pointer_range", 32]] * (target.backend == "hip")]
    pointers = {(at,): traits for at, type_ in enumerate(types.values()) if type_.startswith("*")}
    options = {"num_warps": triton.cdiv(threads, target.warp_size), "debug": True, "sanitize_overflow": False}
    options["enable_fp_fusion"] = True
    return triton.compile(ASTSource(kernel, types, sizes, pointers), target, options)


def main(path, launcher=None, _parameters=None, *shape):
    names = vars(load(path))
    wanted = names[launcher].__code__.co_names if launcher else names
    kernels = [names[name] for name in wanted if isinstance(names.get(name), triton.JITFunction)]
    failed = False
    for kernel in (kernel for kernel in kernels if launcher or "THREADS" in kernel.arg_names):
        for title, target in TARGETS.items():
            try:
                compiled(kernel, list(map(int, shape[3:6])) or USUAL_BLOCK, target)
            except Exception as error:
                while error.__cause__:
                    error = error.__cause__
                reason = (str(error).strip() or repr(error)).splitlines()[-1]
                print(
                    f"{path}:{kernel.fn.__code__.co_firstlineno}:1: error: {kernel.__name__}, for {title}: {reason}",
                    file=sys.stderr,
                )
                failed = True
                break
    return failed or (not kernels and f"{path}:1:1: error: {launcher} launches no kernel")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) or 0)
