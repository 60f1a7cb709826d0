"""A seeded generator of kernels whose threads part ways: nested branches, loops, jumps, calls and local arrays.

The kernels have no races and no undefined behaviour. The program launches each, and writes its buffer to stdout.

    python -m tests.triton.random_flow SEED     prints the program
"""

import math
import random
import sys

BLOCKS = [(1, 1, 1), (7, 1, 1), (32, 1, 1), (48, 1, 1), (64, 1, 1), (5, 3, 2), (8, 8, 1)]
GRID, WORDS, SCALAR = 2, 6, 5
TYPES = ["int", "unsigned", "short", "unsigned char", "signed char", "long long", "size_t", "bool"]

PRELUDE = """\
#include <cstdio>
struct Pair { unsigned first; short second; };
__device__ unsigned mix(unsigned a, unsigned b) { if (a & 1) return a ^ b; return a * 31u + (b >> 3); }
__device__ void raise(unsigned &a, unsigned b) { if (b % 3 == 0) return; a += b; }
__device__ unsigned search(unsigned a, int most) {
    for (int k = 0; k < most; ++k) if (a >> k & 4) return k; else if (a % 7 == k) break;
    return a / 3;
}
__device__ Pair swapped(Pair p) { return {(unsigned)p.second, (short)p.first}; }
"""
KERNEL = """
__global__ void {name}(unsigned *out, int n) {{
    __shared__ unsigned tile[64];
    const int rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const int size = blockDim.x * blockDim.y * blockDim.z;
    unsigned *own = out + {words} * (rank + size * blockIdx.x);
    unsigned a = rank * 2654435761u + 1, b = rank + blockIdx.x, u = n * 77u + blockIdx.x, few[4] = {{1, a, b, u}};
    Pair p = {{a, 3}};
{body}
    own[0] += a, own[1] += b, own[2] += u, own[3] += p.first + p.second;
    for (int k = 0; k < 4; ++k) own[4] = own[4] * 31 + few[k];
}}
"""


class Writer:
    def __init__(self, dice):
        self.dice, self.count = dice, 0

    def fresh(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def value(self, names, depth=2):
        """An expression of type unsigned."""
        pick = self.dice.choice
        if depth == 0 or self.dice.random() < 0.2:
            return f"(unsigned){pick([*names, *names, str(self.dice.randrange(40))])}"
        x, y, z = (self.value(names, depth - 1) for _ in range(3))
        return pick(
            [
                f"({x} {pick('+-*^&|')} {y})",
                f"({x} {pick('+-*^')} {y})",
                f"({x} {pick(['<<', '>>'])} ({y} % 32))",
                f"({y} % 5 ? {x} {pick('/%')} ({y} % 5) : {z})",
                f"(unsigned)((int){x} {pick(['/', '%', '>>'])} {pick([3, 8])})",
                f"(unsigned)(({pick(TYPES)}){x} / 3)",
                f"(unsigned)(({pick(TYPES)}){x} {pick(['<', '>=', '=='])} ({pick(TYPES)}){y})",
                f"(unsigned)((size_t){x} * {y} >> 9)",
                f"(unsigned){pick(['min', 'max'])}((int){x}, (int){y})",
                f"(unsigned)(int)({x} % 1000 * 0.25f - 99)",
                f"({self.test(names, depth - 1)} ? {x} : {y})",
                f"{pick('~-')}({x})",
                f"mix({x}, {y})",
                f"search({x}, {pick(['n', '3'])})",
                *[f"few[{x} % 4]", f"own[{x} % {WORDS}]"] * ("a" in names),
            ]
        )

    def test(self, names, depth=1):
        pick, x, y = self.dice.choice, self.value(names, depth), self.value(names, depth)
        return pick(
            [f"({x} % 3 == 0)", f"({x} & 2)", f"({x} < {y})", f"({x} & 1 {pick(['&&', '||'])} {y} % 4)"]
        )

    def block(self, names, depth, jumps):
        names = list(names)
        return " ".join(self.statement(names, depth, jumps) for _ in range(self.dice.randint(1, 3)))

    def statement(self, names, depth, jumps):
        pick, chance = self.dice.choice, self.dice.random()
        seen = names if self.dice.random() < 0.7 else ["u", "n", *(x for x in names if x[0] == "k")]
        if depth and chance < 0.5:
            return self.compound(names, seen, depth - 1, jumps)
        if chance < 0.62:
            return f"if {self.test(seen)} {{ own[5] += {self.value(names, 1)}; {pick(jumps)}; }}"
        if chance < 0.7:
            text = f"{pick(TYPES)} {(name := self.fresh('v'))} = {self.value(seen)};"
            names.append(name)
            return text
        target = pick(["a", "b", "u", "p.first", "p.second", f"few[{self.value(seen, 0)} % 4]", "own[5]"])
        changed = pick([target, target, *(x for x in names if x[0] == "v")])
        return pick(
            [
                *[f"{changed} {pick(['=', '+=', '^='])} {self.value(seen)};"] * 4,
                f"raise({pick(['a', 'u', 'few[1]', 'own[2]'])}, {self.value(seen)});",
                f"p = swapped(p), {pick('abu')} += p.first;",
                f"({self.test(seen)} ? a : b) += u++;",
            ]
        )

    def compound(self, names, seen, depth, jumps):
        k, bound = self.fresh("k"), f"(int)({self.value(seen, 1)} % 4)"
        looped = self.block([*names, k], depth, [*jumps, "break", "continue"])
        first, second = self.block(names, depth, jumps), self.block(names, depth, jumps)
        return self.dice.choice(
            [
                f"if {self.test(seen)} {{ {first} }}",
                f"if {self.test(seen)} {{ {first} }} else {{ {second} }}",
                f"for (int {k} = 0; {k} < {self.dice.choice([bound, 'n - 3', '2'])}; ++{k}) {{ {looped} }}",
                f"for ({self.dice.choice(['int', 'unsigned', 'size_t'])} {k} = rank + 2 * blockIdx.x; {k} < 40; {k} += 17) {{ {looped} }}",
                f"for (int {k} = {bound}; {k} >= -1; {k} -= 2) {{ {looped} }}",
                f"{{ int {k} = {bound}; while ({k}-- > 0) {{ {looped} }} u += {k}; }}",
                f"{{ int {k} = 0; do {{ {looped} }} while (++{k} < 3 && {self.test(seen)}); }}",
                f"switch ({bound}) {{ case 0: {{ {first} }} case 2: {{ {second} }} break; default: a += 5; }}",
                f"{{ if {self.test(seen)} goto {k}; {{ {first} }} {k}:; }}",
            ]
        )

    def body(self):
        names, lines = ["a", "b", "u", "n", "rank", "p.second"], []
        for _ in range(2):
            lines.append(f"do {{ {self.block(names, 2, ['break'])} }} while (0);")
            lines.append(
                f"tile[rank] = a; __syncthreads(); b += tile[{self.value(names, 1)} % size]; __syncthreads();"
            )
        return "\n".join(f"    {line}" for line in [*lines, self.block(names, 3, ["return"])])


def program(seed, kernels):
    """A CUDA program, and the block of each of its kernels."""
    dice = random.Random(seed)
    blocks = [dice.choice(BLOCKS) for _ in range(kernels)]
    texts = [KERNEL.format(name=f"kernel{k}", words=WORDS, body=Writer(dice).body()) for k in range(kernels)]
    calls = "".join(
        f"    cudaMemset(out, 0, {4 * words(block)}); kernel{k}<<<{GRID}, dim3{block}>>>(out, {SCALAR});"
        f" cudaDeviceSynchronize(); fwrite(out, 4, {words(block)}, stdout);\n"
        for k, block in enumerate(blocks)
    )
    main = f"\nint main() {{\n    unsigned *out;\n    cudaMallocManaged(&out, 4096);\n{calls}}}\n"
    return PRELUDE + "".join(texts) + main, blocks


def words(block):
    return GRID * WORDS * math.prod(block)


if __name__ == "__main__":
    print(program(int(sys.argv[1]), 10)[0], end="")
