#!/usr/bin/env python3
"""Measure the simulator's speed and memory.

Each time is the best of several runs, on one core. The cache is a temporary one.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from translator import simulator

REPEATS = 7
UNCUDA = [sys.executable, "-c", "from translator.cli.app import main; main()"]

TIMER = """
#include <chrono>
#include <cstdio>
#include <cstdlib>
template <class Work> void print_best_seconds(Work work) {
    double best = 1e9;
    for (int repeat = 0; repeat < 15; ++repeat) {
        auto start = std::chrono::steady_clock::now();
        work();
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() < best) best = taken.count();
    }
    printf("%.9f\\n", best);
}
"""

PLAIN_LOOP = """
__attribute__((noinline)) void saxpy(int n, float a, const float *x, float *y) {
    for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}
int main(int, char **arguments) {
    int n = atoi(arguments[1]);
    float *x = new float[n], *y = new float[n];
    for (int i = 0; i < n; ++i) x[i] = y[i] = 1;
    print_best_seconds([&] { saxpy(n, 2, x, y); });
    return y[n - 1] != 31;
}
"""

KERNEL_LOOP = """
__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}
int main(int, char **arguments) {
    int n = atoi(arguments[1]);
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof *x);
    cudaMallocManaged(&y, n * sizeof *y);
    for (int i = 0; i < n; ++i) x[i] = y[i] = 1;
    print_best_seconds([&] { saxpy<<<(n + 255) / 256, 256>>>(n, 2, x, y); cudaDeviceSynchronize(); });
    return y[n - 1] != 31;
}
"""

BARRIER_THREADS, BARRIER_ROUNDS = 256, 50
BARRIERS = f"""
__managed__ int wrong;
__global__ void rotate(int rounds) {{
    __shared__ int cells[{BARRIER_THREADS}];
    int value = threadIdx.x;
    for (int round = 0; round < rounds; ++round) {{
        cells[threadIdx.x] = value;
        __syncthreads();
        value = cells[(threadIdx.x + 1) % {BARRIER_THREADS}];
        __syncthreads();
    }}
    if (value != (threadIdx.x + rounds) % {BARRIER_THREADS}) wrong = 1;
}}
int main(int, char **arguments) {{
    int blocks = atoi(arguments[1]), rounds = atoi(arguments[2]);
    print_best_seconds([&] {{ rotate<<<blocks, {BARRIER_THREADS}>>>(rounds); cudaDeviceSynchronize(); }});
    FILE *status = fopen("/proc/self/status", "r");
    int peak;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (sscanf(line, "VmHWM: %d", &peak) == 1) printf("%d\\n", peak);
    return wrong;
}}
"""

SMALL_PROGRAM = """
#include <cstdio>
__global__ void square(int *cells) { cells[threadIdx.x] = threadIdx.x * threadIdx.x + SEED; }
int main() {
    int host[32], *cells;
    cudaMalloc(&cells, sizeof host);
    square<<<1, 32>>>(cells);
    cudaMemcpy(host, cells, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d\\n", host[31]);
}
"""
IOSTREAM_PROGRAM = '#include <iostream>\nint main() { std::cout << "hello" << std::endl; }\n'


def output(command: Sequence[object]) -> list[float]:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, timeout=600)
    return [float(word) for word in done.stdout.split()]


def seconds(command: Sequence[object]) -> float:
    start = time.perf_counter()
    output(command)
    return time.perf_counter() - start


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def loop_speed(folder: Path, compiler: Path) -> str:
    elements = 1 << 24
    plain = folder / "plain"
    output([compiler, "-O2", written(folder / "plain.cpp", TIMER + PLAIN_LOOP), "-o", plain])
    kernel = simulator.build([written(folder / "loop.cu", TIMER + KERNEL_LOOP)])
    times = [(output([kernel, elements])[0], output([plain, elements])[0]) for _ in range(3)]
    ours, theirs = map(min, zip(*times, strict=True))
    figure = f"{ours / theirs:.2f}x ({ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms)"
    return f"saxpy kernel against the plain loop: {figure}"


def barrier_speed(program: Path) -> str:
    blocks = 100
    rate = blocks * BARRIER_THREADS * 2 * BARRIER_ROUNDS / output([program, blocks, BARRIER_ROUNDS])[0] / 1e6
    return f"thread-barrier crossings: {rate:.0f} million a second"


def memory_growth(program: Path) -> str:
    small, large = (output([program, blocks, 1])[1] for blocks in (10, 10_000))
    figure = f"{small / 1024:.1f} MiB with 10 blocks, {large / 1024:.1f} MiB with 10,000"
    return f"peak memory: {figure}"


def cold_run(folder: Path, compiler: Path) -> str:
    small = written(folder / "small.cu", SMALL_PROGRAM)
    hello = [compiler, written(folder / "hello.cpp", IOSTREAM_PROGRAM), "-O2", "-o", folder / "hello"]
    times = [(seconds([*UNCUDA, "run", small, f"-DSEED={seed}"]), seconds(hello)) for seed in range(REPEATS)]
    ours, theirs = map(min, zip(*times, strict=True))
    warm = min(seconds([*UNCUDA, "run", small, "-DSEED=0"]) for _ in range(REPEATS))
    figure = f"{ours / theirs:.2f}x ({ours:.2f} s against {theirs:.2f} s; {warm:.2f} s once cached)"
    return f"run of a new program against building an iostream one: {figure}"


def main() -> int:
    compiler = simulator.find_compiler()
    if compiler is None:
        print("no C++ compiler: install g++", file=sys.stderr)
        return 3
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(UNCUDA_CACHE=str(folder / "cache"), UNCUDA_SIM_THREADS="1")
        first = seconds([*UNCUDA, "run", written(folder / "first.cu", "int main() {}")])
        print(f"the first run ever, which also builds the runtime: {first:.1f} s")
        barriers = simulator.build([written(folder / "barriers.cu", TIMER + BARRIERS)])
        results = [
            loop_speed(folder, compiler),
            barrier_speed(barriers),
            cold_run(folder, compiler),
            memory_growth(barriers),
        ]
    print("\n".join(results))
    return 0


if __name__ == "__main__":
    sys.exit(main())
