"""The kernels of kernels.cu, written directly in Triton. They too take rows of any length, THREADS at a time."""

import triton
import triton.language as tl

FLOATS = tl.pointer_type(tl.float32)


@triton.jit
def add_kernel(x: FLOATS, y: FLOATS, out: FLOATS, n: tl.int32, THREADS: tl.constexpr):
    i = tl.program_id(0) * THREADS + tl.arange(0, THREADS)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


@triton.jit
def softmax_kernel(x: FLOATS, out: FLOATS, columns: tl.int32, THREADS: tl.constexpr):
    x += tl.program_id(0) * columns
    out += tl.program_id(0) * columns
    largests, sums = tl.full([THREADS], float("-inf"), tl.float32), tl.zeros([THREADS], tl.float32)
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        largests = tl.maximum(largests, tl.load(x + c, mask=c < columns, other=float("-inf")))
    largest = tl.max(largests)
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        sums += tl.exp(tl.load(x + c, mask=c < columns, other=float("-inf")) - largest)
    total = tl.sum(sums)
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        tl.store(out + c, tl.exp(tl.load(x + c, mask=c < columns) - largest) / total, mask=c < columns)


@triton.jit
def layer_norm_kernel(
    x: FLOATS, weight: FLOATS, bias: FLOATS, out: FLOATS, columns: tl.int32, THREADS: tl.constexpr
):
    x += tl.program_id(0) * columns
    out += tl.program_id(0) * columns
    sums, squares = tl.zeros([THREADS], tl.float32), tl.zeros([THREADS], tl.float32)
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        sums += tl.load(x + c, mask=c < columns, other=0.0)
    mean = tl.sum(sums) / columns
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        centred = tl.where(c < columns, tl.load(x + c, mask=c < columns) - mean, 0.0)
        squares += centred * centred
    scale = tl.rsqrt(tl.sum(squares) / columns + 1e-5)
    for start in range(0, columns, THREADS):
        c = start + tl.arange(0, THREADS)
        normal = (tl.load(x + c, mask=c < columns) - mean) * scale
        result = normal * tl.load(weight + c, mask=c < columns) + tl.load(bias + c, mask=c < columns)
        tl.store(out + c, result, mask=c < columns)
