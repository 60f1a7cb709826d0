"""What kernels call. A translation holds a copy of each definition that it needs."""

import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def _block_number():
    within = tl.program_id(1) + tl.num_programs(1) * tl.program_id(2).to(tl.int64)
    return tl.program_id(0) + tl.num_programs(0) * within


@triton.jit
def _any(mask):
    return tl.max(mask.to(tl.int32)) != 0


@triton.jit
def _nonzero(divisor):
    # Threads that are masked off divide too, and must not divide by zero.
    return tl.where(divisor == 0, 1, divisor)


@triton.jit
def _shift_left(x, count):
    # As on NVIDIA's GPUs, a count beyond the width shifts everything out.
    fits = count.to(tl.uint32) < x.dtype.primitive_bitwidth
    return tl.where(fits, x << count, 0)


@triton.jit
def _shift_right(x, count):
    last: tl.constexpr = x.dtype.primitive_bitwidth - 1
    return tl.where(count.to(tl.uint32) <= last, x >> count, x >> last >> 1)


@triton.jit
def _to_integer(x, dtype: tl.constexpr):
    # As on NVIDIA's GPUs, a number out of range gives the nearest integer that there is.
    low: tl.constexpr = dtype.get_int_min_value()
    high: tl.constexpr = dtype.get_int_max_value()
    whole = tl.where((x > 1.0 * low) & (x < high + 1.0), x, 0.0).to(dtype)
    whole = tl.where(x <= 1.0 * low, tl.full((), low, dtype), whole)
    whole = tl.where(x >= high + 1.0, tl.full((), high, dtype), whole)
    if x.dtype.primitive_bitwidth + dtype.primitive_bitwidth > 64:
        whole = tl.where(x != x, tl.full((), 1, dtype) << (dtype.primitive_bitwidth - 1), whole)
    return whole


@triton.jit
def _to_bfloat16(x):
    # Triton's interpreter does not round to nearest even in `x.to(tl.bfloat16)`.
    bits = x.to(tl.uint32, bitcast=True)
    bits = tl.where(x != x, 0x7FFF, (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16)
    return bits.to(tl.uint16).to(tl.bfloat16, bitcast=True)


@triton.jit
def _from_bfloat16(x):
    return (x.to(tl.uint16, bitcast=True).to(tl.uint32) << 16).to(tl.float32, bitcast=True)


@triton.jit
def _popcount(x):
    ones = ~tl.zeros((), x.dtype)
    x -= (x >> 1) & (ones // 3)
    x = (x & (ones // 5)) + ((x >> 2) & (ones // 5))
    x = ((x + (x >> 4)) & (ones // 17)) * (ones // 255)
    return (x >> (x.dtype.primitive_bitwidth - 8)).to(tl.int32)


@triton.jit
def _leading_zeros(x):
    for power in tl.static_range(5 + x.dtype.primitive_bitwidth // 64):
        x |= x >> (1 << power)
    return _popcount(~x)


@triton.jit
def _square(x):
    return x * x


@triton.jit
def _rsqrt(x):
    return 1.0 / tl.sqrt(x)


@triton.jit
def _isnan(x):
    return x != x


@triton.jit
def _isinf(x):
    return tl.abs(x) == float("inf")


@triton.jit
def _isfinite(x):
    return tl.abs(x) < float("inf")


@triton.jit
def _islessgreater(x, y):
    return (x < y) | (x > y)


@triton.jit
def _signbit(x):
    return x.to(tl.int32 if x.dtype == tl.float32 else tl.int64, bitcast=True) < 0


@triton.jit
def _fdim(x, y):
    return tl.where(x <= y, 0.0, x - y)


@triton.jit
def _round(x):
    whole = libdevice.trunc(x)
    return libdevice.copysign(tl.abs(whole) + tl.where(tl.abs(x - whole) >= 0.5, 1.0, 0.0), x)


@triton.jit
def _exp10(x):
    return libdevice.pow(tl.full((), 10.0, x.dtype), x)


@triton.jit
def _cbrt(x):
    size = tl.abs(x).to(tl.float64)
    root = tl.exp2(tl.log2(size) / 3.0)
    root += (size / (root * root) - root) / 3.0
    return tl.where((x == 0.0) | ~_isfinite(x), x, libdevice.copysign(root.to(x.dtype), x))


@triton.jit
def _sinpi(x):
    turns = libdevice.rint(x)
    sine = tl.sin((x - turns) * 3.141592653589793)
    sine = tl.where(tl.floor(turns * 0.5) * 2.0 == turns, sine, -sine)
    return tl.where(sine == 0.0, x * 0.0, sine)


@triton.jit
def _cospi(x):
    turns = libdevice.rint(x)
    sine = tl.sin((0.5 - tl.abs(x - turns)) * 3.141592653589793)
    return tl.where(tl.floor(turns * 0.5) * 2.0 == turns, sine, 0.0 - sine)


@triton.jit
def _atomic_cas(address, expected, value, spare, mask):
    # Triton's has no mask, so idle threads work on a spare word.
    address = tl.where(mask, address, spare)
    return tl.atomic_cas(address, tl.broadcast_to(expected, mask.shape), tl.broadcast_to(value, mask.shape))


@triton.jit
def _fence(spare):
    # Triton has no fence, but puts one around an atomic.
    tl.debug_barrier()
    tl.atomic_xchg(spare, 1, sem="acq_rel", scope="sys")
    tl.debug_barrier()


@triton.jit
def _barrier_count(vote, mask):
    tl.debug_barrier()
    return tl.sum((mask & vote).to(tl.int32))


@triton.jit
def _lanes(mask):
    return tl.arange(0, mask.shape[0]) & 31


@triton.jit
def _read_lane(value, lane, mask):
    value = tl.where(mask, value, 0).reshape(mask.shape[0] // 32, 32)
    return tl.gather(value, lane.reshape(value.shape), 1).reshape(mask.shape)


@triton.jit
def _read_thread(value, thread, mask):
    thread = tl.broadcast_to(thread & (mask.shape[0] - 1), mask.shape)
    return tl.gather(tl.where(mask, value, 0), thread, 0)


@triton.jit
def _shuffle(value, source, width, mask):
    return _read_lane(value, ((_lanes(mask) & -width) | (source & (width - 1))) & 31, mask)


@triton.jit
def _shuffle_up(value, by, width, mask):
    lane = _lanes(mask)
    return _read_lane(value, tl.where((lane & (width - 1)) >= (by & 31), lane - (by & 31), lane), mask)


@triton.jit
def _shuffle_down(value, by, width, mask):
    lane = _lanes(mask)
    return _read_lane(value, tl.where((lane & (width - 1)) + (by & 31) < width, lane + by, lane) & 31, mask)


@triton.jit
def _shuffle_xor(value, bits, width, mask):
    lane = _lanes(mask)
    source = lane ^ (bits & 31)
    return _read_lane(value, tl.where(source > (lane | (width - 1)), lane, source), mask)


@triton.jit
def _lowest(x):
    return tl.full((), float("-inf") if x.dtype.is_floating() else x.dtype.get_int_min_value(), x.dtype)


@triton.jit
def _highest(x):
    return tl.full((), float("inf") if x.dtype.is_floating() else x.dtype.get_int_max_value(), x.dtype)


@triton.jit
def _warp_sum(x, WIDTH: tl.constexpr, mask):
    rows = tl.where(mask, x, 0).reshape(mask.shape[0] // WIDTH, WIDTH)
    return tl.broadcast_to(tl.sum(rows, 1, keep_dims=True), rows.shape).reshape(mask.shape)


@triton.jit
def _warp_max(x, WIDTH: tl.constexpr, mask):
    rows = tl.where(mask, x, _lowest(x)).reshape(mask.shape[0] // WIDTH, WIDTH)
    return tl.broadcast_to(tl.max(rows, 1, keep_dims=True), rows.shape).reshape(mask.shape)


@triton.jit
def _warp_min(x, WIDTH: tl.constexpr, mask):
    rows = tl.where(mask, x, _highest(x)).reshape(mask.shape[0] // WIDTH, WIDTH)
    return tl.broadcast_to(tl.min(rows, 1, keep_dims=True), rows.shape).reshape(mask.shape)


@triton.jit
def _ballot(vote, mask):
    return _warp_sum(vote.to(tl.uint32) << _lanes(mask).to(tl.uint32), 32, mask)


@triton.jit
def _first_lane_sum(x, WIDTH: tl.constexpr, BLOCK_X: tl.constexpr, mask):
    # Only the first lanes' results are used, unless a row of the block starts within a warp.
    if BLOCK_X % WIDTH == 0:
        x = _warp_sum(x, WIDTH, mask)
    else:
        for step in tl.static_range(1, WIDTH.bit_length()):
            x += _shuffle_down(x, WIDTH >> step, WIDTH, mask)
    return x


@triton.jit
def _first_lane_max(x, WIDTH: tl.constexpr, BLOCK_X: tl.constexpr, mask):
    if BLOCK_X % WIDTH == 0:
        x = _warp_max(x, WIDTH, mask)
    else:
        for step in tl.static_range(1, WIDTH.bit_length()):
            x = tl.maximum(x, _shuffle_down(x, WIDTH >> step, WIDTH, mask))
    return x


@triton.jit
def _first_lane_min(x, WIDTH: tl.constexpr, BLOCK_X: tl.constexpr, mask):
    if BLOCK_X % WIDTH == 0:
        x = _warp_min(x, WIDTH, mask)
    else:
        for step in tl.static_range(1, WIDTH.bit_length()):
            x = tl.minimum(x, _shuffle_down(x, WIDTH >> step, WIDTH, mask))
    return x


@triton.jit
def _in_tree(HALF: tl.constexpr, mask):
    # The threads whose values reach the first in a tree that starts at HALF. A step that is odd loses one.
    place = tl.arange(0, mask.shape[0])
    if HALF > 0 and HALF & (HALF - 1) == 0:
        place //= 2 * HALF
    else:
        for step in tl.static_range(10):
            place = tl.where(
                (place >= HALF >> step) & (place < 2 * (HALF >> step)), place - (HALF >> step), place
            )
    return mask & (place == 0)


@triton.jit
def _block_sum(x, HALF: tl.constexpr, mask):
    return tl.sum(tl.where(_in_tree(HALF, mask), x, 0))


@triton.jit
def _block_max(x, HALF: tl.constexpr, mask):
    return tl.max(tl.where(_in_tree(HALF, mask), x, _lowest(x)))


@triton.jit
def _block_min(x, HALF: tl.constexpr, mask):
    return tl.min(tl.where(_in_tree(HALF, mask), x, _highest(x)))
