"""Launch one kernel in Triton's interpreter. Each argument is read from a file of its name, and each buffer is saved there.

Usage: interpret.py MODULE LAUNCHER PARAMETERS GRID_X GRID_Y GRID_Z BLOCK_X BLOCK_Y BLOCK_Z SHARED_BYTES
"""

import json
import os
import runpy
import sys
import warnings
from pathlib import Path

import torch
import triton.language as tl
from triton.language.extra import libdevice
from triton.runtime import interpreter

CANNOT_JUDGE = 77


def give_up(reason):
    print(
        f"Triton's interpreter {reason}, so it cannot judge this kernel. Run it on a GPU.",
        file=sys.stderr,
        flush=True,
    )
    os._exit(CANNOT_JUDGE)


def guard_against_known_faults():
    """Edits by hand may use what the interpreter gets wrong. Translations do not."""

    def guarded(method):
        def call(*operands):
            if any(getattr(getattr(one, "dtype", one), "scalar", None) == tl.bfloat16 for one in operands):
                give_up("computes wrongly with bfloat16")
            return method(*operands)

        return call

    for name in ("cast_impl", "binary_op", "unary_op", "create_fp_to_fp", "create_fma", "create_dot"):
        setattr(
            interpreter.interpreter_builder, name, guarded(getattr(interpreter.interpreter_builder, name))
        )
    for name in (name for name in vars(libdevice) if not name.startswith("_")):
        setattr(libdevice, name, lambda *_, name=name: give_up(f"has no libdevice.{name}"))


def argument(name, dtype, is_buffer, count):
    data = Path(name).read_bytes()
    if dtype == "bytes" and not is_buffer:
        return data
    if not data:
        return None
    tensor = torch.frombuffer(bytearray(data), dtype=torch.uint8).clone()
    if is_buffer:
        return tensor.view(torch.uint8 if dtype == "bytes" else getattr(torch, dtype))
    values = tensor.view(getattr(torch, dtype)).tolist()
    return values if count != 1 else values[0]


def main(path, launcher, parameters, *shape):
    warnings.simplefilter("ignore")  # NumPy warns of overflows, also in the threads that are masked off.
    guard_against_known_faults()
    module = runpy.run_path(path)
    if launcher not in module:
        sys.exit(f"{path} has no launcher {launcher}")
    parameters, sizes = json.loads(parameters), list(map(int, shape))
    arguments = [argument(*parameter) for parameter in parameters]
    module[launcher](sizes[:3], sizes[3:6], *arguments, shared_bytes=sizes[6])
    for (name, _, is_buffer, _), tensor in zip(parameters, arguments, strict=True):
        if is_buffer:
            Path(name).write_bytes(b"" if tensor is None else tensor.view(torch.uint8).numpy().tobytes())


try:
    main(*sys.argv[1:])
except Exception as error:  # Verify shows only the first line that differs.
    sys.exit(f"{type(error).__name__}: {error}")
