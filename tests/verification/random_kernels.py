"""A seeded generator of random CUDA kernels, each with its result worked out by NumPy.

A kernel keeps four unsigned registers in each thread and applies random steps to them. A step is a line
of CUDA beside its meaning on whole arrays, so the expected output owes nothing to the simulator.

    python -m tests.verification.random_kernels SEED     prints the program
"""

import math
import random
import sys
from dataclasses import dataclass

import numpy as np

REGISTERS = 4
WORD = np.uint64(0xFFFFFFFF)
BLOCK_SHAPES = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (160, 1, 1), (8, 8, 1), (16, 2, 3), (4, 6, 4), (2, 32, 2)]
GRID_SHAPES = [(1, 1, 1), (3, 1, 1), (1, 2, 1), (2, 1, 2)]
FULL_MASKS = ["0xffffffff", "0xFFFFFFFFu", "~0u", "FULL", "-1"]


@dataclass
class Step:
    """What a step may draw on: the dice, the launch's shape, and two registers by name and by value."""

    dice: random.Random
    block: tuple[int, int, int]
    a: str
    b: str
    x: np.ndarray
    y: np.ndarray

    @property
    def rank(self):
        return np.broadcast_to(np.arange(self.x.shape[1], dtype=np.uint64), self.x.shape)

    @property
    def lane(self):
        return self.rank % 32

    @property
    def mask(self):
        return self.dice.choice(FULL_MASKS)

    def from_lane(self, values, lanes):
        return np.take_along_axis(values, (self.rank - self.lane + lanes).astype(np.int64), axis=1)

    def warp_sum(self, values):
        return values.reshape(len(values), -1, 32).sum(axis=2, dtype=np.uint64).repeat(32, axis=1)

    def ballot(self, holds):
        return self.warp_sum(holds.astype(np.uint64) << self.lane)

    def block_sum(self, values):
        return np.broadcast_to(values.sum(axis=1, keepdims=True, dtype=np.uint64), self.x.shape)


def signed(values):
    return values.astype(np.uint32).view(np.int32).astype(np.int64)


def each(function, *arrays):
    return np.vectorize(lambda *words: function(*map(int, words)) & 0xFFFFFFFF, otypes=[np.uint64])(*arrays)


def ones(values):
    return each(int.bit_count, values)


EXPRESSIONS = {
    "{a} * {b} + 7u": lambda x, y: x * y + 7,
    "({a} >> ({b} & 31)) - {b}": lambda x, y: (x >> (y & 31)) - y,
    "{a} / ({b} % 1000 + 1)": lambda x, y: x // (y % 1000 + 1),
    "min((int){a}, {b})": np.minimum,
    "max((int){a}, (int){b})": lambda x, y: np.maximum(signed(x), signed(y)),
    "__popc({a}) + __clz({b} >> 9)": lambda x, y: ones(x) + each(lambda w: 32 - (w >> 9).bit_length(), y),
    "__brev({a})": lambda x, y: each(lambda w: int(f"{w:032b}"[::-1], 2), x),
    "__umulhi({a}, {b})": lambda x, y: x * y >> 32,
    "__mulhi({a}, {b})": lambda x, y: signed(x) * signed(y) >> 32,
    "__umul24({a}, {b})": lambda x, y: (x & 0xFFFFFF) * (y & 0xFFFFFF),
    "__funnelshift_l({a}, {b}, {a})": lambda x, y: (y << 32 | x) << (x & 31) >> 32,
    "__byte_perm({a}, {b}, 0x5140)": lambda x, y: x & 255 | (y & 255) << 8 | (x & 0xFF00) << 8 | y >> 8 << 24,
    "__float2int_rn(({a} & 1023) * 0.25f)": lambda x, y: np.rint((x & 1023) * 0.25),
    "__float_as_uint(__uint2float_rn({a}))": lambda x, y: x.astype(np.float32).view(np.uint32),
}
PTX = {
    "mad.lo.u32 %0, %1, %2, %1;": lambda x, y: x * y + x,
    "mul.hi.s32 %0, %1, %2;": lambda x, y: signed(x) * signed(y) >> 32,
    "bfe.u32 %0, %1, 5, 11;": lambda x, y: x >> 5 & 2047,
    "shf.r.wrap.b32 %0, %1, %2, %2;": lambda x, y: (y << 32 | x) >> (y & 31),
    "{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.u32 %0, t, 0; }": lambda x, y: x + y + (x + y >> 32),
}


def arithmetic(s):
    text, meaning = s.dice.choice(list(EXPRESSIONS.items()))
    return f"v = {text.format(a=s.a, b=s.b)};", meaning(s.x, s.y)


def assembly(s):
    text, meaning = s.dice.choice(list(PTX.items()))
    return f'asm("{text}" : "=r"(v) : "r"({s.a}), "r"({s.b}));', meaning(s.x, s.y)


def geometry(s):
    width, height, _ = s.block
    choices = {
        "v = threadIdx.x + 64 * threadIdx.y - threadIdx.z;": (
            s.rank % width + 64 * (s.rank // width % height) - s.rank // (width * height)
        ),
        "v = rank % warpSize + rank / warpSize * 1000;": s.lane + s.rank // 32 * 1000,
        'asm volatile("mov.u32 %0, %%laneid;" : "=r"(v));': s.lane,
        'asm volatile("mov.u32 %0, %%lanemask_le;" : "=r"(v));': (2 << s.lane) - 1,
    }
    return s.dice.choice(list(choices.items()))


def shuffle(s):
    width, spelled = s.dice.choice([(32, ""), (32, ", warpSize"), (32, ", 32"), (16, ", 16"), (4, ", 4")])
    delta, within = s.dice.randrange(1, width), s.lane % width
    name, operand, source = s.dice.choice(
        [
            ("__shfl_sync", f"{s.b} & 63", s.lane - within + (s.y & 63) % width),
            ("__shfl_up_sync", delta, np.where(within >= delta, s.lane - delta, s.lane)),
            ("__shfl_down_sync", delta, np.where(within + delta < width, s.lane + delta, s.lane)),
            ("__shfl_xor_sync", delta, s.lane ^ delta),
        ]
    )
    if s.dice.random() < 0.3:
        call = f"{name}({s.mask}, (unsigned long long){s.a} << 7, {operand}{spelled}) >> 7"
    else:
        call = s.dice.choice(["{}({})", "CALL({}, {})"]).format(name, f"{s.mask}, {s.a}, {operand}{spelled}")
    return f"v = {call};", s.from_lane(s.x, source)


def vote(s):
    choices = {
        f"v = __ballot_sync({s.mask}, {s.a} & 4);": s.ballot(s.x & 4 != 0),
        f"v = __any_sync({s.mask}, {s.a} % 41 == 0) != 0;": s.ballot(s.x % 41 == 0) != 0,
        f"v = __all_sync({s.mask}, {s.a} % 41) != 0;": s.ballot(s.x % 41 == 0) == 0,
        f"v = __reduce_add_sync({s.mask}, {s.a});": s.warp_sum(s.x),
    }
    return s.dice.choice(list(choices.items()))


def divergent(s):
    takes = s.x & 16 != 0
    leader = each(lambda mask: max((mask & -mask).bit_length() - 1, 0), s.ballot(takes))
    text = (
        f"{{ unsigned m = __ballot_sync({s.mask}, {s.a} & 16); v = 5; if ({s.a} & 16) "
        f"{{ v = __shfl_sync(m, {s.b}, __ffs(m) - 1); v += __ballot_sync(m, {s.b} & 2); }} }}"
    )
    return text, np.where(takes, s.from_lane(s.y, leader) + s.ballot(takes & (s.y & 2 != 0)), 5)


def exchange(s):
    threads = math.prod(s.block)
    array = s.dice.choice(["fixed", "sized"])
    if s.dice.random() < 0.5:
        sync, index, value = "__syncwarp()", "rank ^ 21", s.from_lane(s.x, s.lane ^ 21)
        text = f"{array}[rank] = {s.a}; {sync}; v = {array}[{index}]; __syncthreads();"
        return text, value
    text = f"{array}[rank] = {s.a}; __syncthreads(); v = {array}[{s.b} % {threads}]; __syncthreads();"
    return text, np.take_along_axis(s.x, (s.y % threads).astype(np.int64), axis=1)


def block_wide(s):
    around = (
        "if (rank == 0) cell = 0; __syncthreads(); {}(&cell, {}); __syncthreads(); v = cell; __syncthreads();"
    )
    choices = {
        f"v = __syncthreads_count({s.a} & 1);": s.block_sum(s.x & 1),
        f"v = __syncthreads_or({s.a} % 97 == 0) != 0;": s.block_sum(s.x % 97 == 0) != 0,
        around.format("atomicAdd", s.a): s.block_sum(s.x),
        around.format("atomicMax", s.a): np.broadcast_to(s.x.max(axis=1, keepdims=True), s.x.shape),
    }
    return s.dice.choice(list(choices.items()))


def indirect(s):
    threads = math.prod(s.block)
    choices = {
        f"MIX(v, {s.a}, {s.b});": s.x * 3 + s.y,
        f"v = {s.a}; add_to(v, {s.b});": s.x + s.y,
        f"{{ unsigned &same = v; same = {s.a} ^ {s.b}; }}": s.x ^ s.y,
        f"v = Mirror{{{threads}}}(fixed, rank, {s.a});": s.x[:, ::-1],
        f"{{ auto swap = [&](unsigned w) {{ return __shfl_xor_sync(FULL, w, 9); }}; v = swap({s.a}); }}": (
            s.from_lane(s.x, s.lane ^ 9)
        ),
    }
    return s.dice.choice(list(choices.items()))


def leave_early(dice, values, threads):
    """The last lines of a kernel, in which some threads return before a barrier, and the first register after them."""
    every = dice.choice([2, 5, 37])
    test = dice.choice(["r1", "through(r1)", "seen"])
    text = (
        "fixed[rank] = r2; __syncthreads(); unsigned seen = 0; add_to(seen, r1); "
        f"if ({test} % {every} == 0) {{ STORE; return; }} "
        f"fixed[rank] = r3; __syncthreads(); r0 += fixed[{threads - 1} - rank];"
    )
    leaves = values[1] % every == 0
    cells = np.where(leaves, values[2], values[3])
    return text, np.where(leaves, values[0], (values[0] + cells[:, ::-1]) & WORD)


STEPS = [
    arithmetic,
    arithmetic,
    assembly,
    geometry,
    shuffle,
    shuffle,
    vote,
    divergent,
    exchange,
    block_wide,
]

PRELUDE = """\
#include <cuda_runtime.h>
#include <cstdio>

#define FULL 0xffffffffu
#define CALL(function, ...) function(__VA_ARGS__)
#define MIX(into, a, b) into = a * 3 + b
#define STORE out[4 * id] = r0, out[4 * id + 1] = r1, out[4 * id + 2] = r2, out[4 * id + 3] = r3
extern __shared__ unsigned sized[];

__device__ void add_to(unsigned &sum, unsigned value) { sum += value; }
__device__ const unsigned &through(const unsigned &value) { return value; }
struct Mirror {
    unsigned threads;
    __device__ unsigned operator()(unsigned *tile, unsigned rank, unsigned value) const {
        tile[rank] = value;
        __syncthreads();
        value = tile[threads - 1 - rank];
        __syncthreads();
        return value;
    }
};

static void report(const char *name, const unsigned *out, int count) {
    static unsigned words[4096];
    cudaMemcpy(words, out, count * sizeof(unsigned), cudaMemcpyDeviceToHost);
    unsigned digest = 0;
    for (int i = 0; i < count; ++i) digest = digest * 31 + words[i];
    printf("%s %u\\n", name, digest);
}
"""
KERNEL = """
__global__ void {name}(unsigned *out) {{
    __shared__ unsigned fixed[{threads}], cell;
    const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const unsigned id = rank + {threads} * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
    unsigned v, {registers};
{body}
    STORE;
}}
"""


def kernel(name, dice, steps, is_indirect):
    """One kernel's text, its launch, and the line that the launch must print."""
    block, grid = dice.choice(BLOCK_SHAPES), dice.choice(GRID_SHAPES)
    threads, count = math.prod(block), math.prod(block) * math.prod(grid)
    ids = np.arange(count, dtype=np.uint64).reshape(-1, threads)
    factors = [dice.getrandbits(32) | 1 for _ in range(REGISTERS)]
    values, body = [(ids + 1) * factor & WORD for factor in factors], []
    for _ in range(steps):
        a, b, changed = (dice.randrange(REGISTERS) for _ in range(3))
        text, value = dice.choice(STEPS + [indirect] * 2 * is_indirect)(
            Step(dice, block, f"r{a}", f"r{b}", values[a], values[b])
        )
        # Both the multiplication and the rotation can be undone, so no step's error is lost later.
        mixed = (values[changed] * 2654435761 + value.astype(np.int64).astype(np.uint64)) & WORD
        values[changed] = (mixed << 13 | mixed >> 19) & WORD
        body += [text, f"v += r{changed} * 2654435761u; r{changed} = v << 13 | v >> 19;"]
    if is_indirect and dice.random() < 0.7:
        text, values[0] = leave_early(dice, values, threads)
        body.append(text)
    digest = 0
    for word in np.stack(values, axis=-1).ravel().tolist():
        digest = (digest * 31 + word) & 0xFFFFFFFF
    text = KERNEL.format(
        name=name,
        threads=threads,
        registers=", ".join(f"r{k} = (id + 1) * {factor}u" for k, factor in enumerate(factors)),
        body="\n".join(f"    {line}" for line in body),
    )
    launch = f"{name}<<<dim3{grid}, dim3{block}, {4 * threads}>>>(out);"
    launch += f' report("{name}", out, {REGISTERS * count});'
    return text, launch, f"{name} {digest}\n"


def program(seed, kernels=12, steps=10, is_indirect=False):
    """A CUDA program and its exact output. `is_indirect` adds macros, references, functors and early returns."""
    dice = random.Random(seed)
    texts, launches, lines = zip(
        *(kernel(f"kernel{k}", dice, steps, is_indirect) for k in range(kernels)), strict=True
    )
    calls = "".join(f"    {launch}\n" for launch in launches)
    main = f"\nint main() {{\n    unsigned *out;\n    cudaMalloc(&out, 4096 * sizeof(unsigned));\n{calls}}}\n"
    return PRELUDE + "".join(texts) + main, "".join(lines)


if __name__ == "__main__":
    print(program(int(sys.argv[1]))[0], end="")
