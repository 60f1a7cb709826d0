"""Translations called from PyTorch, verified, and compiled for GPUs."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import translator
from tests.toolchains import require
from tests.translating import make_tree
from tests.triton.running import interpreted, launch, python, require_triton, to_triton, translated

HERE = Path(__file__).parent
SCALE = "__global__ void scale(float *x, float by, short n) { if (threadIdx.x < n) x[threadIdx.x] *= by; }\n"


def test_the_readmes_example(tmp_path):
    page = (HERE.parents[1] / "README.md").read_text()
    [kernel], [shown], [call] = (
        re.findall(rf"```{kind}\n(.*?)```", page, re.S) for kind in ("cuda", "triton", "python")
    )
    assert translator.translate_tree(
        make_tree(tmp_path, {"scale.cu": kernel}) / "scale.cu", "triton", tmp_path
    ).ok
    assert shown in (tmp_path / "scale.py").read_text()
    python(tmp_path, "-c", call, interprets=True)


def test_a_launcher_says_what_is_wrong_with_an_argument(tmp_path):
    scale, x = interpreted(translated(SCALE, tmp_path)).scale, np.ones(8, np.float32)
    for arguments, message in [
        ((1, 4, np.ones(8), 2, 4), "x must be a tensor of torch.float32, not of torch.float64"),
        ((1, 4, x[::2], 2, 4), "x must be contiguous"),
        ((1, 4, [1.0], 2, 4), "x must be a tensor or None, not list"),
        ((1, 4, x, "2", 4), "by must be a number, not str"),
        ((1, 4, x, 2, 4.0), "n must be an integer, not float"),
        ((1, 4, x, 2, 40000), "n is 40000, which does not fit torch.int16"),
        ((1, (64, 32), x, 2, 4), "a block has 1 to 1024 threads, not 2048"),
        (((1, 1, 1, 1), 4, x, 2, 4), "grid has one to three sizes, not 4"),
    ]:
        with pytest.raises((TypeError, ValueError), match=f"^scale: {message}$"):
            launch(scale, *arguments)
    assert x.tolist() == [1] * 8


def test_a_condition_that_is_half_uniform(tmp_path):
    text = "__global__ void k(int *x, float p) { int t = threadIdx.x; if (t < 2 && p > 0) x[t] = 1; else x[t] = 2; }"
    x = np.zeros(4, np.int32)
    launch(interpreted(translated(text, tmp_path)).k, 1, 4, x, 0.5)
    assert x.tolist() == [1, 1, 2, 2]


def test_bit_fields_in_braces(tmp_path):
    text = """
        enum Side { NORTH, EAST, SOUTH, WEST };
        struct Move { Side side : 2; int turn : 5, : 0; unsigned steps : 9; float speed; };
        __constant__ const Move known[2] = {{WEST, -3, 300, 2.f}, {.steps = 7}};
        __global__ void k(int *out) {
            int i = threadIdx.x;
            Move move = i < 2 ? known[i] : Move{SOUTH, -i, 510u + i, 4.f};
            out += 4 * i;
            out[0] = move.side, out[1] = move.turn, out[2] = move.steps, out[3] = move.speed;
        }
    """
    out = np.zeros((4, 4), np.int32)
    launch(interpreted(translated(text, tmp_path)).k, 1, 4, out)
    assert out.tolist() == [[3, -3, 300, 2], [0, 0, 7, 0], [2, -2, 0, 4], [2, -3, 1, 4]]


def test_a_failed_assertion_and_missing_shared_bytes_raise(tmp_path):
    text = """
        #include <cassert>
        __global__ void k(int *x) { extern __shared__ int s[]; assert(x[threadIdx.x]); s[0] = 2; *x = s[0] * 1234567890; }
    """
    kernel = interpreted(translated(text, tmp_path)).k
    launch(kernel, 1, 2, np.int32([1, 1]), shared_bytes=4)
    with pytest.raises(ValueError, match="pass shared_bytes"):
        launch(kernel, 1, 2, np.int32([1, 1]))
    with pytest.raises(Exception, match=r"x\[threadIdx.x\]"):
        launch(kernel, 1, 2, np.int32([1, 0]), shared_bytes=4)


def test_structs_device_variables_and_pointers_in_memory(tmp_path):
    text = """
        struct Table { int length; const float *values; };
        __constant__ float weights[2] = {1, 10};
        __device__ int calls;
        __global__ void pick(Table table, float **rows) {
            if (threadIdx.x < table.length) rows[0][threadIdx.x] = table.values[threadIdx.x] * weights[threadIdx.x % 2];
            atomicAdd(&calls, 1);
        }
    """
    module = interpreted(translated(text, tmp_path))
    import torch

    out = torch.zeros(4)
    module.weights("cpu")[0] = 2
    module.pick(1, 4, (3, torch.tensor([1.0, 2, 3])), torch.tensor([out.data_ptr()]))
    assert (out.tolist(), module.calls("cpu").item()) == ([2, 20, 6, 0], 4)


@pytest.mark.parametrize(
    ("edit", "outcome", "detail"),
    [
        ("* by * 2", "different", "buffer x[0]"),
        ("* tl.full((), by, tl.float32).to(tl.bfloat16)", "not run", "computes wrongly with bfloat16"),
        ("* (by if thread >= 0 else by)", "did not build", "scale_kernel, for gfx942"),
    ],
)
def test_verify_judges_a_hand_edit_by_the_interpreter_and_the_compiler(tmp_path, edit, outcome, detail):
    require("g++")
    require_triton()
    source, module = make_tree(tmp_path / "src", {"kernels.cu": SCALE}), translated(SCALE, tmp_path)
    module.write_text(module.read_text().replace("* by", edit))
    verify = partial(translator.verify, source, "triton", kernel="scale", block=4, translated=tmp_path)
    verdict = verify(args=["4", "3", "4"])
    assert (verdict.outcome, detail in verdict.detail) == (outcome, True), verdict.detail


def test_compile_builds_each_kernel():
    require_triton()
    assert to_triton(SCALE, compile=True).ok


def test_the_code_for_amd_is_about_as_short_as_that_of_triton_written_directly(tmp_path):
    module = translated((HERE / "direct" / "kernels.cu").read_text(), tmp_path)
    ours, theirs = json.loads(
        python(tmp_path, "-P", HERE / "instructions.py", module, HERE / "direct" / "kernels.py")
    )
    assert len(ours) == 3 and all(0 < ours[name] <= 1.5 * theirs[name] for name in ours), (ours, theirs)
