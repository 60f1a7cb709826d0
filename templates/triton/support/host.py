"""What launchers call. A translation holds a copy of each definition that it needs."""

import contextlib
import math
import operator
import struct

import torch
import triton
import triton.language as tl

# Those that hold the same bits.
_ALIKE = {
    torch.uint8: (torch.int8, torch.bool),
    torch.int8: (torch.uint8,),
    torch.uint16: (torch.int16,),
    torch.uint32: (torch.int32,),
    torch.uint64: (torch.int64,),
}


class _Launch:
    """Checks the arguments of one launch, and runs a block as one Triton program."""

    def __init__(self, name, grid, block, shared_bytes):
        self.name, self.device = name, None
        self.grid, self.block = self._extent("grid", grid), self._extent("block", block)
        size = math.prod(self.block)
        if not 1 <= size <= 1024:
            raise ValueError(f"{name}: a block has 1 to 1024 threads, not {size}")
        self.threads = triton.next_power_of_2(size if size > 32 else 32)
        self.shared_bytes = -(-self.integer("shared_bytes", shared_bytes, torch.uint32) // 16) * 16

    def _extent(self, what, extent):
        sizes = extent if isinstance(extent, (tuple, list)) else [extent]
        sizes = [self.integer(what, size, torch.uint32) for size in sizes]
        if not 1 <= len(sizes) <= 3:
            raise ValueError(f"{self.name}: {what} has one to three sizes, not {len(sizes)}")
        return (*sizes, 1, 1)[:3]

    def integer(self, what, value, dtype):
        try:
            value = operator.index(value)
        except TypeError:
            raise TypeError(f"{self.name}: {what} must be an integer, not {type(value).__name__}") from None
        if dtype == torch.bool:
            return value != 0
        if not torch.iinfo(dtype).min <= value <= torch.iinfo(dtype).max:
            raise ValueError(f"{self.name}: {what} is {value}, which does not fit {dtype}")
        return value

    def real(self, what, value, dtype):
        if not hasattr(value, "__float__") or getattr(value, "ndim", 0):
            raise TypeError(f"{self.name}: {what} must be a number, not {type(value).__name__}")
        rounded = torch.tensor(float(value), dtype=dtype, device="cpu")
        return rounded.view(torch.int16).item() if dtype.itemsize == 2 else rounded.item()

    def tensor(self, what, value, dtype, alignment=1, or_bytes=False):
        """With no dtype, any tensor is taken as its bytes. None is the null pointer."""
        if value is None:
            return dtype or torch.uint8
        if not isinstance(value, torch.Tensor):
            raise TypeError(f"{self.name}: {what} must be a tensor or None, not {type(value).__name__}")
        if dtype and value.dtype not in (dtype, *_ALIKE.get(dtype, ()), *[torch.uint8] * or_bytes):
            raise TypeError(f"{self.name}: {what} must be a tensor of {dtype}, not of {value.dtype}")
        if value.layout != torch.strided or not value.is_contiguous():
            raise ValueError(f"{self.name}: {what} must be contiguous")
        if value.data_ptr() % alignment:
            raise ValueError(f"{self.name}: {what} must be aligned to {alignment} bytes")
        if value.device.type == "cpu" and not triton.knobs.runtime.interpret:
            raise ValueError(
                f"{self.name}: {what} is on the CPU. Move it to a GPU, or set TRITON_INTERPRET=1"
            )
        if self.device not in (None, value.device):
            raise ValueError(
                f"{self.name}: {what} is on {value.device}, and an earlier tensor on {self.device}"
            )
        self.device = value.device
        return value if value.dtype == dtype else value.detach().reshape(-1).view(dtype or torch.uint8)

    def fields(self, what, value, count, layout):
        """A struct is its members in order, in tuples that may be nested, or else its bytes."""
        if isinstance(value, bytes) and layout and len(value) == struct.calcsize(layout):
            return struct.unpack(layout, value)
        found = list(self._flat(value))
        if len(found) != count or isinstance(value, bytes):
            raise TypeError(f"{self.name}: {what} must be a tuple of {count} members")
        return found

    def _flat(self, value):
        if isinstance(value, (tuple, list)):
            for member in value:
                yield from self._flat(member)
        else:
            yield value

    def place(self):
        if self.device is None:
            is_interpreted = triton.knobs.runtime.interpret
            self.device = (
                torch.device("cpu")
                if is_interpreted
                else triton.runtime.driver.active.get_active_torch_device()
            )
        return self.device

    def scratch(self, count, dtype):
        """Global memory with so many elements for each block."""
        return torch.empty(math.prod(self.grid) * count, dtype=dtype, device=self.place())

    def dynamic_shared(self):
        if not self.shared_bytes:
            raise ValueError(f"{self.name}: the kernel has extern __shared__ memory, so pass shared_bytes")
        return self.scratch(self.shared_bytes, torch.uint8)

    def run(self, kernel, *arguments, **options):
        device, (x, y, z) = self.place(), self.block
        arguments = [self.scratch(0, one) if isinstance(one, torch.dtype) else one for one in arguments]
        with contextlib.ExitStack() as stack:
            if triton.knobs.runtime.interpret:
                _prepare_interpreter(options.get("debug", False))
            else:
                stack.enter_context(torch.get_device_module(device).device(device))
                target = triton.runtime.driver.active.get_current_target()
                # One element for each hardware thread keeps a thread's accesses to memory in order.
                options["num_warps"] = triton.cdiv(self.threads, target.warp_size)
                options["sanitize_overflow"] = False
                options.setdefault("enable_fp_fusion", True)  # As nvcc does.
                if target.backend == "cuda":
                    options["enable_reflect_ftz"] = False
            kernel[self.grid](*arguments, BLOCK_X=x, BLOCK_Y=y, BLOCK_Z=z, THREADS=self.threads, **options)


def _prepare_interpreter(checks_assertions):
    """Have Triton's interpreter do two things as its compiler does."""
    from dataclasses import replace

    from triton.runtime.interpreter import InterpreterBuilder, TensorHandle, interpreter_builder

    # It gives a scalar comparison its operands' type, which spoils `mask & (n > 0)`.
    def splat(shape, scalar):
        scalar = TensorHandle(scalar.data, tl.int1) if scalar.data.dtype.kind == "b" else scalar
        return InterpreterBuilder.create_splat(interpreter_builder, shape, scalar)

    interpreter_builder.create_splat = splat
    # It ignores the options of a launch.
    options = interpreter_builder.options
    interpreter_builder.options = replace(options, debug=checks_assertions, sanitize_overflow=False)


_VARIABLES = {}


def _variable(name, device, dtype, count, start=()):
    """The tensor of a device variable. Each device has its own, made on first use."""
    key = name, torch.empty(0, device=device).device
    if key not in _VARIABLES:
        _VARIABLES[key] = torch.tensor([*start, *[0] * (count - len(start))], dtype=dtype, device=device)
    return _VARIABLES[key]


class _InterpretedLibdevice:
    """Triton's interpreter has no libdevice, so there PyTorch computes these functions."""

    def __getattr__(self, name):
        import numpy
        from triton.runtime.interpreter import TensorHandle

        def call(*operands):
            arrays = [operand.handle.data for operand in operands]
            if hasattr(numpy, name):
                result = getattr(numpy, name)(*arrays)
            else:
                result = getattr(torch, name)(*[torch.tensor(array) for array in arrays]).numpy()
            shape = operands[0].shape or operands[-1].shape
            dtype = operands[0].dtype
            return tl.tensor(TensorHandle(result, dtype), tl.block_type(dtype, shape) if shape else dtype)

        return call
