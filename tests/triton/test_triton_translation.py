"""What the Triton target writes, refuses and warns of. None of this needs Triton."""

import re
import subprocess
import sys

import pytest

import translator
from tests.translating import make_tree
from tests.triton.running import to_triton
from translator.errors import UsageError

FINE = "__global__ void fine(int *n) { n[threadIdx.x] = 1; }\n"


def found(result):
    return [(one.code, one.line) for one in result.diagnostics if one.code != "UC304"]


def body(text):
    """The lines of the first kernel, after the threads' indices."""
    module = to_triton(text).files["kernels.py"]
    return [line[4:] for line in module.partition("BLOCK_Z\n\n")[2].partition("\n\n\n")[0].splitlines()]


def test_names_and_comments_stay_and_a_bounds_check_is_a_mask():
    text = """
        __global__ void clip(const float *in, float *out, int count) {
            int at = blockIdx.x * blockDim.x + threadIdx.x;
            if (at >= count) return;
            // Nothing goes below zero.
            out[at] = fmaxf(in[at], 0.0f);
        }
    """
    assert body(text) == [
        "at = tl.program_id(0) * BLOCK_X + thread_x",
        "mask = in_block & (at < count)",
        "# Nothing goes below zero.",
        "in_at = tl.load(in_ + at, mask=mask)",
        "tl.store(out + at, tl.maximum(in_at, 0.0), mask=mask)",
    ]


def test_a_warps_reduction_is_one_call_and_what_is_uniform_stays_scalar():
    text = """
        __global__ void total(float *x, int rounds) {
            float sum = x[threadIdx.x];
            for (int round = 0; round < rounds; ++round)
                for (int by = 16; by; by /= 2) sum += __shfl_xor_sync(~0u, sum, by);
            x[threadIdx.x] = sum;
        }
    """
    assert body(text) == [
        "sum = tl.load(x + thread_x, mask=in_block)",
        "for round in range(rounds):",
        "    sum = _warp_sum(sum, 32, in_block)",
        "tl.store(x + thread_x, sum, mask=in_block)",
    ]


@pytest.mark.parametrize(
    ("kernel", "code"),
    [
        ('__global__ void k() { printf("text"); }', "UC112"),
        ("__global__ void k(long long *t) { *t = clock64(); }", "UC112"),
        ("__global__ void k(int *n) { again: if (++*n < 5) goto again; }", "UC112"),
        ("__global__ void k(int &n) { n = 1; }", "UC112"),
        (
            "__device__ int f(int n) { return n ? f(n - 1) : 0; } __global__ void k(int *n) { *n = f(*n); }",
            "UC112",
        ),
        ("__global__ void k(int *n) { *n = undeclared; }", "UC113"),
    ],
)
def test_what_cannot_be_expressed_is_an_error_and_other_kernels_still_come_out(kernel, code):
    result = to_triton(f"{FINE}{kernel}\n")
    assert found(result) == [(code, 2)]
    assert "\ndef fine(grid, block, n, shared_bytes=0):" in result.files["kernels.py"]


def test_shared_memory_gets_a_warning_of_its_speed():
    text = (
        "__global__ void k(int *n) { __shared__ int s[8]; s[threadIdx.x] = 1; __syncthreads(); *n = s[*n]; }"
    )
    assert found(to_triton(text)) == [("UC214", 1)]


def test_host_code_is_left_out_with_a_note_whatever_it_needs():
    host = "#include <cublas_v2.h>\ncublasHandle_t handle;\nvoid run() { cublasCreate(&handle); }\n"
    result = to_triton(FINE + host)
    assert [one.code for one in result.diagnostics] == ["UC304"]
    assert list(result.files) == ["kernels.py"] and "cublas" not in result.files["kernels.py"]


def test_a_template_needs_an_instance():
    text = "template <class T> __global__ void clear(T *x) { x[threadIdx.x] = 0; }"
    assert found(to_triton(text)) == [("UC210", 1)]
    module = to_triton(text, instances=["clear<float>", "clear<int>"]).files["kernels.py"]
    assert "\ndef clear_float(grid" in module and "\ndef clear_int(grid" in module


def test_a_module_hides_neither_pythons_nor_the_users(tmp_path):
    tree = make_tree(tmp_path, {"random.cu": FINE, "ops.cu": FINE, "ops.py": "mine = 1\n"})
    assert sorted(translator.translate_tree(tree, "triton").files) == ["ops_kernels.py", "random_kernels.py"]


def test_the_names_of_modules_and_launchers_are_usable_and_said():
    result = translator.translate(f"namespace inner {{ {FINE} }}\n{FINE}", "triton", "2d-sum.cu")
    launchers = re.findall(r'def (\w+)\(grid.*\n +"""Launch (.*?)<<<', result.files["_2d_sum.py"])
    assert launchers == [("inner_fine", "inner::fine"), ("fine", "fine")]
    assert any("the launcher of inner::fine is inner_fine" in one.message for one in result.diagnostics)


def test_a_lock_gets_a_warning():
    text = "__global__ void k(int *lock) { while (atomicCAS(lock, 0, 1)) {} ++lock[1]; atomicExch(lock, 0); }"
    assert found(to_triton(text)) == [("UC204", 1)]


def test_translating_imports_neither_triton_nor_pytorch():
    program = f"import sys, translator; translator.translate({FINE!r}, 'triton'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "translator.targets.triton.step" in loaded and not {"triton", "torch"} & set(loaded)


def test_a_whole_program_cannot_be_verified(tmp_path):
    with pytest.raises(UsageError, match="verify one with --kernel NAME"):
        translator.verify(make_tree(tmp_path, {"a.cu": FINE}), "triton")
