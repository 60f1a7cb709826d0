"""Random kernels in which each warp takes a path of its own between warp calls."""

import random

CONDITIONS = (
    "warp % 2",
    "warp == 1",
    "(warp + shared) % 3 == 0",
    "shared % 5 < 2",
    "in[warp] > 3",
    "n > 2",
    "blockIdx.x",
)
CALLS = (
    "own += __shfl_xor_sync(~0u, own, 3);",
    "shared += __popc(__ballot_sync(~0u, own & 4));",
    "shared = __shfl_sync(~0u, own, 5) % 64;",
    "own ^= {condition} ? __shfl_down_sync(~0u, own, 2) : in[lane % 4];",
    "if (lane % 3) own += shared;",
    "own += helper(own, warp, shared);",
    "own += SWAP(own, 6);",
    "rotate(own);",
    "own += Spread{{9}}(own);",
    "if (lane % 3) MIX(own, shared);",
)
HELPER = """
__device__ unsigned helper(unsigned own, int warp, unsigned turns) {
    for (unsigned turn = 0; turn < turns % 3; ++turn) {
        if (warp == 2) return own + 1;
        own += __shfl_up_sync(~0u, own, 1);
    }
    return own;
}
#define SWAP(value, bits) __shfl_xor_sync(~0u, value, bits)
#define MIX(into, value) into = into * 3 + (value)
__device__ void rotate(unsigned &value) { value += __shfl_sync(~0u, value, (threadIdx.x + 1) % 32); }
struct Spread {
    int from;
    __device__ unsigned operator()(unsigned value) const { return __shfl_sync(~0u, value, from); }
};
"""


def _statement(chance, depth, in_loop):
    condition, kind = chance.choice(CONDITIONS), chance.randrange(8 if depth else 4)
    if kind < 3:
        return chance.choice(CALLS).format(condition=condition)
    if kind == 3:
        jump = chance.choice(["{ *mine = own; return; }", *["break;", "continue;"] * in_loop])
        return f"if ({condition}) {jump}"
    if kind < 6:
        return (
            f"if ({condition}) {_block(chance, depth - 1, in_loop)} else {_block(chance, depth - 1, in_loop)}"
        )
    limit = chance.choice(["2", "n", "warp + 1", "in[warp] % 3"])
    return f"for (int i{depth} = 0; i{depth} < {limit}; ++i{depth}) {_block(chance, depth - 1, True)}"


def _block(chance, depth, in_loop):
    return "{\n" + "\n".join(_statement(chance, depth, in_loop) for _ in range(chance.randint(1, 3))) + "\n}"


def program(seed, kernels):
    chance, text = random.Random(seed), "#include <cstdio>\n" + HELPER
    for number in range(kernels):
        text += f"""
__global__ void kernel{number}(unsigned *out, const int *in, int n) {{
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned own = threadIdx.x * 7 + blockIdx.x, shared = warp, *mine = out + blockIdx.x * 96 + threadIdx.x;
    {_block(chance, 2, False)} {_block(chance, 1, False)}
    *mine = own + shared;
}}"""
    launches = "".join(f"kernel{number}<<<2, 96>>>(out, in, 3); show(out);\n" for number in range(kernels))
    return f"""{text}
void show(const unsigned *out) {{
    unsigned values[192], digest = 0;
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    for (unsigned value : values) digest = 31 * digest + value;
    printf("%u\\n", digest);
}}
int main() {{
    const int numbers[] = {{5, 1, 4, 2}};
    unsigned *out;
    int *in;
    cudaMalloc(&out, 192 * sizeof *out);
    cudaMalloc(&in, sizeof numbers);
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    {launches}
}}
"""
