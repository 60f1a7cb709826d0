"""Seeded kernels in which threads return at random places, while the others go on exchanging values at barriers."""

from random import Random

_START = """
#include <cstdio>
#define THREADS 40
__device__ unsigned exchange(unsigned *tile, unsigned value, unsigned by) {
    tile[threadIdx.x] = value;
    __syncthreads();
    unsigned other = tile[(threadIdx.x + by) % THREADS];
    __syncthreads();
    return other;
}
struct Exchange {
    unsigned by;
    __device__ unsigned operator()(unsigned *tile, unsigned value) const {
        const unsigned other = exchange(tile, value, by);
        return other + 1;
    }
};
struct Place { unsigned t = threadIdx.x; };
__device__ void locate(unsigned &t) { t = threadIdx.x; }
__device__ void mix(unsigned &into, unsigned value) { into = into * 5 + value; }
#define DECLARE(name) unsigned name = threadIdx.x
#define MIX(into, value) into = into * 3 + (value)
#define WAIT() __syncthreads()
"""
_INDICES = [
    "unsigned t = threadIdx.x;",
    "DECLARE(t);",
    "unsigned t; locate(t);",
    "Place place; unsigned t = place.t;",
    "unsigned t = 0, &same = t; same = threadIdx.x;",
    "unsigned t; auto find = [&] { t = threadIdx.x; }; find();",
]
_WAITS = ["__syncthreads();", "WAIT();", 'asm volatile("bar.sync 0;" ::: "memory");']
_MAIN = """
int main() {
    unsigned *out, got[2 * THREADS];
    cudaMalloc(&out, sizeof got);
    for (auto kernel : {%s}) {
        cudaMemset(out, 0, sizeof got);
        kernel<<<2, THREADS>>>(out, 3);
        cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
        for (unsigned value : got) printf("%%x ", value);
        puts("");
    }
}
"""


class _Kernel:
    def __init__(self, random):
        self.random, self.count = random, 0

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def value(self, names):
        first, second = self.random.choices(names, k=2)
        return self.random.choice(
            [f"{first} * 31 + {second}", f"{first} / ({second} % 7 + 1)", f"*mine ^ {first}"]
        )

    def own_work(self, names, depth, in_loop):
        """A statement with no barrier, which each thread may take its own way."""
        chance = self.random.choice
        some = f"({self.value(names)}) % {chance([2, 3, 23])} == 1"
        rare = f"(t * 7 + {chance(names)}) % 19 == {self.random.randrange(19)}"
        choices = [f"*mine += {self.value(names)};", f"x = {self.value(names)};", f"if ({rare}) return;"]
        choices += [chance(["mix(x, {});", "MIX(x, {});"]).format(self.value(names))]
        if in_loop:
            choices += [f"if ({some}) {chance(['break', 'continue'])};"]
        if depth:
            inner, other = (self.own_work(names, depth - 1, in_loop) for _ in range(2))
            counter, looped = self.name(), self.own_work(names, depth - 1, True)
            choices += [
                f"if ({some}) {{ {inner} ++*mine; }} else {other}",
                f"for (int {counter} = t % 3; {counter} < 3; ++{counter}) {{ {looped} x += {counter}; }}",
            ]
        return chance(choices)

    def block(self, names, depth):
        names, lines = list(names), []
        for _ in range(self.random.randint(3, 5)):
            kind, name = self.random.randrange(9 if depth else 6), self.name()
            if kind < 3:
                lines.append(self.own_work(names, 2, False))
            elif kind == 3:
                lines.append(f"const unsigned {name} = {self.value(names)};")
                names.append(name)
            elif kind == 4:
                calls = [
                    "exchange(tile, {0}, {1})",
                    "Exchange{{{1}}}(tile, {0})",
                    "functor(tile, {0})",
                    "lambda({0})",
                ]
                call = self.random.choice(calls).format(self.value(names), self.random.randrange(40))
                lines.append(f"x += {call};")
            elif kind == 5:
                first, second = self.random.choices(_WAITS, k=2)
                lines.append(f"tile[t] = x; {first} *mine += tile[THREADS - 1 - t]; {second}")
            elif kind == 6:
                leaves = self.random.choice(
                    ["", f"if ({name} == 1) continue;", f"if ({name} > blockIdx.x) break;"]
                )
                body = self.block(names, depth - 1)
                lines.append(f"for (int {name} = 0; {name} < n; ++{name}) {{ {leaves} {body} }}")
            elif kind == 7:
                lines.append(
                    f"if (blockIdx.x == 1) {self.block(names, depth - 1)} else {self.block(names, 0)}"
                )
            else:
                lines.append(f"int {name} = n; {name} -= 1; while ({name}--) {self.block(names, depth - 1)}")
        return "{\n" + "\n".join(lines) + "\n}"


def program(seed, kernels):
    random = Random(seed)
    texts = [
        f"""
__global__ void kernel{number}(unsigned *out, int n) {{
    __shared__ unsigned tile[THREADS];
    {random.choice(_INDICES)}
    unsigned x = t + 1, *mine = out + blockIdx.x * THREADS + t;
    const Exchange functor{{7}};
    auto lambda = [&](unsigned value) {{ const unsigned other = exchange(tile, value, n); return other ^ t; }};
    tile[t] = t;
    __syncthreads();
    {_Kernel(random).block(["t", "x"], 2)}
    *mine += x;
}}"""
        for number in range(kernels)
    ]
    return (
        "#include <initializer_list>"
        + _START
        + "".join(texts)
        + _MAIN % ", ".join(f"kernel{n}" for n in range(kernels))
    )
