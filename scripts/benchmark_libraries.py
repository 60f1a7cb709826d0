#!/usr/bin/env python3
"""Time calls of CUDA's libraries, translated to SYCL, against calls of the target's library itself.

Each time is the best of several runs. The two programs take turns, so that a busy machine slows both.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import translator
from translator.targets.sycl import toolchain
from translator.toolchains.toolchain import BuildInputs, Executable

TURNS = 5
TIMER = """
#include <chrono>
#include <cstdio>
#include <vector>
// `prepare` is not timed.
template <class Prepare, class Work> void print_best_seconds(Prepare prepare, Work work) {
    double best = 1e9;
    for (int repeat = 0; repeat < 10; ++repeat) {
        prepare();
        auto start = std::chrono::steady_clock::now();
        work();
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() < best) best = taken.count();
    }
    printf("%.9f\\n", best);
}
"""
KEYS = """
#include <algorithm>
#include <random>
std::vector<unsigned> random_keys() {
    std::vector<unsigned> keys(10000000);
    std::generate(keys.begin(), keys.end(), std::mt19937(1));
    return keys;
}
"""


class Case(NamedTuple):
    """Two programs that each print a time, and exit with 0 only if their result is right."""

    name: str
    cuda: str
    direct: str


CASES = [
    Case(
        "SGEMM, 1024 cubed",
        """
        #include <cublas_v2.h>
        int main() {
            const int n = 1024;
            const float one = 1, zero = 0;
            std::vector<float> host(n * n, 1);
            float *a, *b, *c;
            for (float **matrix : {&a, &b, &c}) {
                cudaMalloc(matrix, n * n * sizeof(float));
                cudaMemcpy(*matrix, host.data(), n * n * sizeof(float), cudaMemcpyHostToDevice);
            }
            cublasHandle_t handle;
            cublasCreate(&handle);
            print_best_seconds([] {}, [&] {
                cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
                cudaDeviceSynchronize();
            });
            cudaMemcpy(host.data(), c, n * n * sizeof(float), cudaMemcpyDeviceToHost);
            return host.back() != n;
        }
        """,
        """
        #include <oneapi/mkl/blas.hpp>
        int main() {
            const int n = 1024;
            const auto plain = oneapi::mkl::transpose::nontrans;
            std::vector<float> host(n * n, 1);
            sycl::queue queue{sycl::property::queue::in_order()};
            float *a, *b, *c;
            for (float **matrix : {&a, &b, &c}) {
                *matrix = sycl::malloc_device<float>(n * n, queue);
                queue.copy(host.data(), *matrix, n * n).wait();
            }
            print_best_seconds([] {}, [&] {
                oneapi::mkl::blas::column_major::gemm(queue, plain, plain, n, n, n, 1.0f, a, n, b, n, 0.0f, c, n);
                queue.wait();
            });
            queue.copy(c, host.data(), n * n).wait();
            return host.back() != n;
        }
        """,
    ),
    Case(
        "Sort, ten million keys",
        KEYS
        + """
        #include <thrust/device_vector.h>
        #include <thrust/sort.h>
        int main() {
            std::vector<unsigned> host = random_keys();
            thrust::device_vector<unsigned> keys(host.size());
            print_best_seconds([&] { thrust::copy(host.begin(), host.end(), keys.begin()); },
                               [&] { thrust::sort(keys.begin(), keys.end()); });
            thrust::copy(keys.begin(), keys.end(), host.begin());
            return !std::is_sorted(host.begin(), host.end());
        }
        """,
        """
        #include <oneapi/dpl/execution>
        #include <oneapi/dpl/algorithm>
        """
        + KEYS
        + """
        int main() {
            std::vector<unsigned> host = random_keys();
            sycl::queue queue{sycl::property::queue::in_order()};
            unsigned *keys = sycl::malloc_device<unsigned>(host.size(), queue);
            const auto policy = oneapi::dpl::execution::make_device_policy(queue);
            print_best_seconds([&] { queue.copy(host.data(), keys, host.size()).wait(); },
                               [&] { oneapi::dpl::sort(policy, keys, keys + host.size()); });
            queue.copy(keys, host.data(), host.size()).wait();
            return !std::is_sorted(host.begin(), host.end());
        }
        """,
    ),
]


def build(files: dict[str, str], folder: Path) -> Executable:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return next(
        toolchain.Sycl().executables(BuildInputs([folder / "main.cpp"], [folder], flags=["-O2"]), folder)
    )


def seconds(program: Executable) -> float:
    return float(subprocess.check_output([program.path], env={**os.environ, **program.environment}))


def main() -> None:
    print("| Call | Translated | Direct | Ratio |\n|---|--:|--:|--:|")
    for case in CASES:
        result = translator.translate(TIMER + case.cuda, "sycl", "main.cu")
        if not result.ok:
            raise SystemExit("\n".join(map(str, result.diagnostics)))
        with tempfile.TemporaryDirectory(prefix="uncuda-") as work:
            programs = [
                build(dict(result.files), Path(work, "translated")),
                build({"main.cpp": TIMER + case.direct}, Path(work, "direct")),
            ]
            turns = [[seconds(program) for program in programs] for _ in range(TURNS)]
        translated, direct = map(min, zip(*turns, strict=True))
        print(
            f"| {case.name} | {translated * 1e3:.1f} ms | {direct * 1e3:.1f} ms | {translated / direct:.2f} |"
        )


if __name__ == "__main__":
    main()
