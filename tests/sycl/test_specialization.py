"""What launches tell SYCL's compiler through specialization constants."""

import re
import subprocess

import translator
from tests.sycl.running import build_sycl, compile_sycl, run_sycl
from tests.translating import make_tree


def test_intels_driver_loads_a_flattened_block_and_is_told_only_what_holds(tmp_path):
    source = """
    #include <cstdio>
    __device__ int block_size = 1024;
    __global__ void last_rows(int *out, int rounds) {
        __shared__ int rows[8][4];
        int total = 0;
        for (int round = 0; round < rounds; ++round) {
            rows[threadIdx.x][threadIdx.y] = __shfl_xor_sync(~0u, int(threadIdx.y), 8) + round;
            __syncthreads();
            if (threadIdx.y > 0) total += rows[threadIdx.x][threadIdx.y - 1];
            total += rows[threadIdx.x][blockDim.y - 1];
            __syncthreads();
        }
        out[threadIdx.y * 8 + threadIdx.x] = total;
    #ifdef ON_CPU
        if (threadIdx.x == 1) out[threadIdx.y * 8 + 1] = ON_CPU;
    #endif
    }
    __global__ void last_index(int *out) {
        const size_t index = blockIdx.x * blockDim.x + threadIdx.x;
        if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *out = index / block_size;
    }
    int main() {
        int *out;
        cudaMallocManaged(&out, 32 * sizeof(int));
        last_rows<<<1, dim3(8, 4)>>>(out, 2);
        last_index<<<8, 1024>>>(out + 2);
        last_index<<<(1 << 22) + 4, 1024>>>(out + 3);
        cudaDeviceSynchronize();
        printf("%d %d, on a CPU: %d, blocks: %d %d", out[0], out[8], out[1], out[2], out[3]);
    }
    """
    result = translator.translate_tree(
        make_tree(tmp_path / "src", {"a.cu": source}), "sycl", tmp_path / "out"
    )
    # It chooses the form of shuffles.
    on_cpu = "-DON_CPU=UNCUDA_ON_DEVICE_OR(uncuda::extensions::is_known<uncuda::uncuda_on_cpu>(), 0)"
    program, environment = build_sycl(tmp_path / "out", result.units, "-O2", on_cpu)
    environment["SYCL_UR_TRACE"] = "2"
    trace = subprocess.check_output([program], env=environment, text=True, timeout=300)
    assert "5 8, on a CPU: 1, blocks: 7 3" in trace
    # Each build has its device globals set up by an empty launch.
    widths = re.findall(
        r"<--- urEnqueueDeviceGlobalVariableWrite.*?pGlobalWorkSize = \w+ \((\d+)", trace, re.S
    )
    assert widths[-2:] == ["0", "0"]


def test_the_users_macros_and_specialization_constants_leave_kernels_alone_ahead_of_time(tmp_path):
    source = """
    #define always_inline inline __attribute__((always_inline))
    #define on_cpu 0
    #define small_grid 1
    __global__ void fill(int *out) { out[threadIdx.x] = 7; }
    template <class T> __global__ void add_neighbour(T *out) { out[threadIdx.x] += __shfl_xor_sync(~0u, threadIdx.x, 2); }
    void start(int *out) { fill<<<small_grid, 32>>>(out), add_neighbour<<<small_grid, 32>>>(out); }
    """
    assert translator.translate_tree(make_tree(tmp_path / "src", {"a.cu": source}), "sycl", tmp_path).ok
    by_hand = """
    #include <sycl/sycl.hpp>
    inline constexpr sycl::specialization_id<std::array<int, 1000>> table;
    void look_up(sycl::queue &queue, int *out) {
        queue.submit([&](sycl::handler &handler) {
            handler.single_task([=](sycl::kernel_handler kernel) { *out = kernel.get_specialization_constant<table>()[*out] + 5; });
        });
    }
    #include "a.cpp"
    int main() {
        sycl::queue queue = uncuda::get_queue();
        int *out = sycl::malloc_shared<int>(32, queue);
        out[0] = out[1] = 0;
        start(out), look_up(queue, out), queue.wait();
        printf("%d %d", out[0], out[1]);
    }
    """
    make_tree(tmp_path, {"mixed.cpp": by_hand})
    assert run_sycl(tmp_path, ["mixed.cpp"], "-O2", "-fsycl-targets=spir64_x86_64").stdout == "5 10"
    # With no compiler for Intel's GPUs here, their code can only be read.
    for_gpus = "-fsycl-targets=spir64_gen", "-fsycl-device-only", "-fsycl-device-obj=llvmir"
    compile_sycl(*for_gpus, "a.cpp", "-o", "a.bc", cwd=tmp_path)
    code = (tmp_path / "a.bc").read_bytes()
    assert b"GroupNonUniformShuffle" in code and b"SpecConstantValue" not in code
