"""Self-checking programs, built by g++ and run on real OpenCL drivers."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import translator
from tests.opencl import warp_kernels
from tests.opencl.running import build, compile_host, driver, run
from tests.toolchains import require
from tests.translating import SHARED_PROGRAMS, make_tree, with_check_header
from translator import simulator

PROGRAMS = Path(__file__).parent / "programs"


def outcome(done):
    return done.stdout, done.stderr


def test_cpp_computes_on_the_device_what_it_does_on_the_host(tmp_path):
    assert outcome(run(build(PROGRAMS / "language.cu", tmp_path))) == ("PASS\n", "")


@pytest.mark.parametrize("source", SHARED_PROGRAMS, ids=lambda path: path.stem)
def test_the_programs_that_the_other_targets_run(source, tmp_path):
    assert outcome(run(build(with_check_header(source, tmp_path / "src"), tmp_path / "out"))) == (
        "PASS\n",
        "",
    )


def test_casts_clamp_and_shifts_reach_the_full_width(tmp_path):
    assert outcome(run(build(PROGRAMS / "ranges.cu", tmp_path))) == ("PASS\n", "")


def test_lock_step_holds_in_global_memory_and_beside_atomics(tmp_path):
    assert outcome(run(build(PROGRAMS / "lock_step.cu", tmp_path))) == (f"{sum(range(64))}\n" * 3, "")


def test_divergent_warp_calls_need_no_optional_feature_and_have_no_race(tmp_path):
    program = build(PROGRAMS / "divergence.cu", tmp_path)
    assert outcome(run(program, on="old")) == ("PASS\n", "")
    assert outcome(run(program, on="intel", UNCUDA_OPENCL_NO_CACHE="1")) == ("PASS\n", "")
    assert outcome(run(program, wrapper=[require("oclgrind"), "--data-races"])) == ("PASS\n", "")


def test_random_paths_between_warp_calls_give_what_the_simulator_does(tmp_path):
    source = make_tree(tmp_path / "src", {"main.cu": warp_kernels.program(seed=1, kernels=12)})
    program = build(source, tmp_path / "out")
    expected = subprocess.check_output([simulator.build([source])], text=True, timeout=120)
    assert len(set(expected.split())) > 8
    assert outcome(run(program, wrapper=[require("oclgrind"), "--data-races"])) == (expected, "")


def test_launches_find_their_kernels_and_a_missing_feature_is_named(tmp_path):
    program = build(PROGRAMS / "launches.cu", tmp_path)
    assert outcome(run(program)) == ("PASS\nAssertion `value > 0` failed.\ncudaErrorAssert\n", "")
    without_svm = run(program, UNCUDA_OPENCL_BUFFERS="1")
    reason = "each follows device pointers that are not its arguments, which needs shared virtual memory"
    assert (without_svm.returncode, without_svm.stderr) == (1, f"OpenCL: {reason}\n")
    no_device = run(program, UNCUDA_OPENCL_DEVICE="no such device")
    assert no_device.stderr.splitlines()[0] == "OpenCL: no device was found that matches UNCUDA_OPENCL_DEVICE"


def test_device_functions_come_from_other_files_with_constants_of_one_name(tmp_path):
    files = {
        "main.cu": """
            #include <cstdio>
            static const int step = 1;
            __device__ int further(int);
            __global__ void show() { printf("%d\\n", further(step)); }
            int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }
        """,
        "further.cu": "static const int step = 20;\n__device__ int further(int n) { return n + step; }\n",
    }
    assert outcome(run(build(make_tree(tmp_path / "src", files), tmp_path / "out"))) == ("21\n", "")


def test_a_constants_initializer_keeps_its_side_effects(tmp_path):
    text = """
        #include <cstdio>
        __device__ int tickets;
        __device__ bool take_ticket() { return atomicAdd(&tickets, 1) < 10; }
        __global__ void admit() { const bool is_in = take_ticket() || true; }
        __global__ void show() { printf("%d\\n", tickets); }
        int main() { admit<<<1, 32>>>(); show<<<1, 1>>>(); cudaDeviceSynchronize(); }
    """
    assert outcome(run(build(make_tree(tmp_path / "src", {"main.cu": text}), tmp_path / "out"))) == (
        "32\n",
        "",
    )


def test_the_host_does_not_build_with_other_macros_than_the_kernels_had(tmp_path):
    text = (
        "#ifndef STEP\n#define STEP 1\n#endif\n__global__ void add(int *n) { *n += STEP; }\nint main() {}\n"
    )
    source, out = make_tree(tmp_path / "src", {"main.cu": text}), tmp_path / "out"
    driver("modern")
    assert translator.translate_tree(source, "opencl", out, defines=["STEP=2"]).ok
    assert compile_host(out, ["main.cpp"], "-fsyntax-only", "-DSTEP=2").returncode == 0
    assert (
        "main.cl was translated with STEP as `2`" in compile_host(out, ["main.cpp"], "-fsyntax-only").stderr
    )


HOST_OF_THEIR_OWN = """
import json, pathlib, numpy, pyopencl as cl
described = json.loads(pathlib.Path("scale.cl.json").read_text())
context = cl.create_some_context(interactive=False)
program = cl.Program(context, pathlib.Path(described["file"]).read_text()).build(["-cl-std=" + described["language"]])
values = numpy.arange(4, dtype=numpy.float32)
buffer = lambda array: cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
given = {"pointer": buffer(values), "value": numpy.float32(3), "variable": buffer(numpy.float32([100])), "local": cl.LocalMemory(16)}
(kernel,) = described["kernels"]
queue = cl.CommandQueue(context)
cl.Kernel(program, kernel["name"])(queue, (4,), (4,), *(given[argument["kind"]] for argument in kernel["arguments"]))
cl.enqueue_copy(queue, values, given["pointer"])
print(values.tolist())
"""


def test_kernels_alone_load_in_pyopencl_by_their_description(tmp_path):
    text = """
        __constant__ float bias;
        template <class T> __global__ void scale(T *values, T factor) {
            extern __shared__ T cells[];
            cells[threadIdx.x] = values[threadIdx.x];
            __syncthreads();
            values[threadIdx.x] = factor * cells[3 - threadIdx.x] + bias;
        }
    """
    source, out = make_tree(tmp_path / "src", {"scale.cu": text}), tmp_path / "out"
    result = translator.translate_tree(source, "opencl", out, kernels_only=True, instances=["scale<float>"])
    assert (sorted(result.files), result.diagnostics) == (["scale.cl", "scale.cl.json"], ())
    described = json.loads(result.files["scale.cl.json"])
    assert (described["version"], described["kernels"][0]["source_name"]) == (1, "scale<float>")
    environment = driver("old") | {"PYOPENCL_NO_CACHE": "1", "PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", HOST_OF_THEIR_OWN], cwd=out, env=environment, capture_output=True, text=True
    )
    assert done.stdout == "[109.0, 106.0, 103.0, 100.0]\n", done.stderr


def test_functions_are_values_and_any_text_is_printed(tmp_path):
    expected = "36\n18\n-6\n-3 6 5\n12 3\n25 0\nodd 3% <literal>\n3 ok|yes\n"
    assert outcome(run(build(PROGRAMS / "functions.cu", tmp_path))) == (expected, "")


def test_members_keep_their_own_copies_and_lambdas_their_references(tmp_path):
    assert outcome(run(build(PROGRAMS / "hidden.cu", tmp_path))) == ("990 115 225 336 446 9 13\n", "")


def test_barriers_in_both_branches_pair_up(tmp_path):
    program = build(PROGRAMS / "relay.cu", tmp_path)
    assert outcome(run(program)) == ("262 200\n", "")
    assert outcome(run(program, wrapper=[require("oclgrind"), "--data-races"])) == ("262 200\n", "")


def test_an_edit_that_adds_a_kernel_parameter_is_named(tmp_path):
    text = "__global__ void k(int n) {}\nint main() { k<<<1, 1>>>(1); }\n"
    out = tmp_path / "out"
    assert translator.translate_tree(make_tree(tmp_path / "src", {"a.cu": text}), "opencl", out).ok
    (out / "a.cl").write_text((out / "a.cl").read_text().replace("int n", "int n, int more"))
    assert compile_host(out, ["a.cpp"]).returncode == 0
    done = run(out / "program")
    assert (done.returncode, done.stderr) == (
        1,
        "OpenCL: k takes 2 arguments in the .cl file, and its stub passes 1\n",
    )


def test_a_header_that_a_macro_names_is_followed(tmp_path):
    files = {
        "main.cu": """
            #include <cstdio>
            #ifdef WIDE
            #define STEP "wide.cuh"
            #else
            #define STEP "steps/narrow.cuh"
            #endif
            #define HALVES <cuda_fp16.h>
            #include STEP
            #include HALVES
            __global__ void show() { printf("%d\\n", __half2int_rn(__int2half_rn(step(1)))); }
            int main() { show<<<1, 1>>>(); cudaDeviceSynchronize(); }
        """,
        "wide.cuh": "__device__ int step(int n) { return n + 20; }\n",
        "steps/narrow.cuh": "__device__ int step(int n) { return n + 2; }\n",
    }
    assert outcome(run(build(make_tree(tmp_path / "src", files), tmp_path / "out"))) == ("3\n", "")
