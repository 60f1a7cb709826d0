"""The CUDA program that computes some cases: it reads the operands' bits, and writes the results'."""

import numpy as np

from tests.conformance.operands import CXX_TYPES, OPERANDS, THREADS

_HEADERS = {"f16": "cuda_fp16.h", "bf16": "cuda_bf16.h"}
_CASES_PER_KERNEL = 24
_HELPERS = """
#include <math.h>
#include <stdio.h>
#include <string.h>
typedef unsigned long long Bits;
template <class T> __device__ inline T from_bits(Bits bits) { T value; memcpy((void *)&value, &bits, sizeof value); return value; }
template <class T> __device__ inline Bits to_bits(T value) { Bits bits = 0; memcpy(&bits, (void *)&value, sizeof value); return bits; }
"""
_MAIN = """
static Bits operands[%(operands)d], results[%(results)d];
int main() {
    Bits *in, *out;
    if (fread(operands, sizeof operands, 1, stdin) != 1) return 2;
    cudaMalloc(&in, sizeof operands);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, operands, sizeof operands, cudaMemcpyHostToDevice);
%(launches)s
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    fwrite(results, sizeof results, 1, stdout);
}
"""
INPUT = np.array(list(OPERANDS.values()), np.uint64).tobytes()


def prelude(cases):
    kinds = {kind.removesuffix("x2") for case in cases for kind in (case.result, *case.operands)}
    return "".join(f"#include <{header}>\n" for kind, header in _HEADERS.items() if kind in kinds) + _HELPERS


def computation(case, operands):
    """Return the statements that compute `r`, given C++ for the bits of each operand."""
    kinds = map(CXX_TYPES.get, case.operands)
    loads = (
        f"const {t} {name} = from_bits<{t}>({bits});"
        for t, name, bits in zip(kinds, "abcd", operands, strict=False)
    )
    return f"{' '.join(loads)} {CXX_TYPES[case.result]} r; {case.code}"


def _loads(case):
    columns = (list(OPERANDS).index(kind) * 4 + position for position, kind in enumerate(case.operands))
    return [f"in[{column * THREADS} + thread]" for column in columns]


def _line(number, case):
    slot, result = f"out[{number * THREADS} + thread]", CXX_TYPES[case.result]
    pointer = f"{result} *p = ({result} *)&{slot}; " * ("(p" in case.code)
    code = computation(case, _loads(case))
    return f"    {{ {pointer}{code} {slot} = to_bits(r); }}\n"


def source(cases):
    """Return the program, in which each case has one line."""
    text, launches = prelude(cases), ""
    for first in range(0, len(cases), _CASES_PER_KERNEL):
        text += f"__global__ void from_{first}(const Bits *in, Bits *out) {{\n"
        text += "    const int thread = blockIdx.x * blockDim.x + threadIdx.x;\n"
        text += (
            "".join(_line(*row) for row in enumerate(cases[first : first + _CASES_PER_KERNEL], first)) + "}\n"
        )
        launches += f"    from_{first}<<<{THREADS // 128}, 128>>>(in, out);\n"
    return text + _MAIN % {"operands": len(INPUT) // 8, "results": len(cases) * THREADS, "launches": launches}


def results(cases, output):
    """Return each case's result in each thread, from what the program wrote."""
    rows = np.frombuffer(output, np.uint64).reshape(len(cases), THREADS)
    return {case.name: row.tolist() for case, row in zip(cases, rows, strict=True)}


def _functions(cases, qualifiers):
    """Return a function `case_N` of four operands' bits for each case."""
    return prelude(cases).replace("__device__", qualifiers) + "".join(
        f"{qualifiers} __forceinline__ Bits case_{number}(Bits w, Bits x, Bits y, Bits z) "
        f"{{ {computation(case, 'wxyz')} return to_bits(r); }}\n"
        for number, case in enumerate(cases)
    )


def _arguments(case, thread):
    bits = [OPERANDS[kind][at][thread] for at, kind in enumerate(case.operands)]
    return ", ".join(f"{word}ull" for word in [*bits, 0, 0, 0, 0][:4])


def with_constants(cases, threads):
    """Return a kernel `fold_N` for each case, in which a compiler can work out what is stored for these threads."""
    text = _functions(cases, "__device__")
    for number, case in enumerate(cases):
        stores = "".join(f"out[{thread}] = case_{number}({_arguments(case, thread)}); " for thread in threads)
        text += f'extern "C" __global__ void fold_{number}(volatile Bits *out) {{ {stores}}}\n'
    return text


def on_host(cases):
    """Return a program with the input and output of `source`, which computes on the host."""
    text = _functions(cases, "__host__") + f"static Bits in[{len(INPUT) // 8}];\n"
    text += "static void put(Bits bits) { fwrite(&bits, sizeof bits, 1, stdout); }\n"
    text += "int main() {\n    if (fread(in, sizeof in, 1, stdin) != 1) return 2;\n"
    for number, case in enumerate(cases):
        operands = ", ".join([*_loads(case), "0", "0", "0", "0"][:4])
        text += f"    for (int thread = 0; thread < {THREADS}; ++thread) put(case_{number}({operands}));\n"
    return text + "}\n"
