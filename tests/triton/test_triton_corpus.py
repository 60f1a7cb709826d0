"""The corpus's kernels in Triton. UNCUDA_EVERY_KERNEL=1 verifies all of them, and not only a sample."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from tests.toolchains import require
from tests.triton.running import assert_compiles, interpreted, launch, require_triton
from translator import translate_tree, verify

CORPUS = Path(__file__).resolve().parents[2] / "corpus"


def reals(count, dtype=np.float32):
    return np.random.default_rng(count).uniform(-1, 1, count).astype(dtype)


def whole(count, dtype=np.int32, low=0, high=100):
    return np.random.default_rng(count).integers(low, high, count).astype(dtype)


def zeros(count, dtype=np.int32):
    return np.zeros(count, dtype)


def particles(count):
    """Bytes for `Particle`, whose floats and doubles are all between 0.5 and 2."""
    return whole(16 * count, np.uint32, 0x3F000000, 0x3FFFFFFF)


u32, i64 = np.uint32, np.int64
ROUTING = [("expert", "i4", 66), ("load", "i4", 32), ("gate", "f4", 66)]
RESULTS = [("exact", "i8", 10), ("close", "f4", 6)]
# Program, kernel, grid, block, dynamic shared bytes, and the arguments.
LAUNCHES = [
    ("atomic-operations", "hammer", 5, 40, 0, whole(18, u32, 0, 2), zeros(1, u32)),
    ("attention", "attend", (3, 2), 16, 1024, reals(2 * 4 * 48 * 8), 0.35),
    ("bitonic-sort", "farStep", 8, 128, 0, whole(1024), 128, 512),
    ("bitonic-sort", "nearSteps", 8, 128, 0, whole(1024), 64, 256),
    ("convolution", "convolve", (3, 3), (16, 8), 0, whole(64 * 19, np.uint8), 64, whole(45 * 19)),
    ("dynamic-shared", "rotate<double>", 3, 70, 560, reals(210, np.float64), 7),
    ("dynamic-shared", "aliases", 1, 16, 64, zeros(16)),
    ("early-exit", "roll", (3, 3), (8, 8), 0, whole(21 * 19), 21, 19, 3),
    ("expert-routing", "route", 6, 128, 0, zeros(1, ROUTING)),
    (
        "gemm-tiled",
        "gemm<16>",
        (2, 2),
        (16, 16),
        0,
        20,
        25,
        40,
        2.0,
        reals(800),
        reals(1000),
        0.25,
        reals(500),
    ),
    ("grid-3d", "locate", (2, 3, 2), (3, 4, 2), 0, zeros(2 * 12 * 24)),
    ("half-arithmetic", "compute", 1, 64, 0, reals(8), zeros(6 * 64)),
    ("histogram", "histogram", 7, 192, 1536, zeros(64, u32), whole(8000, np.uint8, 0, 256), 2000),
    ("host-device-classes", "sums", 1, 20, 0, whole(1), zeros(40)),
    ("implicit-headers", "mixed", 1, 64, 0, zeros(65, np.float64), 9),
    ("intrinsics", "evaluate", 1, 100, 0, whole(100, u32, 0, 2**32), zeros(100, RESULTS)),
    ("launch-spellings", "push", 1, 8, 0, whole(8, i64), 4),
    ("launch-spellings", "pushTwice", 1, 8, 0, whole(8, i64), 4, 9),
    ("layer-norm", "layerNorm", 6, 96, 0, reals(14 * 200)),
    ("library-layout/src/iota.cu", "kernel<int>", 2, 32, 0, zeros(100), 100, 7),
    ("library-layout/src/square.cu", "kernel", 2, 32, 0, whole(100), 100),
    ("mixed-precision", "matvec", 24, 32, 0, reals(24 * 96, np.float16), reals(96), zeros(24, np.float32)),
    ("name-collisions", "mix", 2, 24, 0, zeros(48), whole(2), -2),
    ("nbody", "accelerate", 3, 64, 1024, reals(4 * 192), zeros(3 * 192, np.float32)),
    ("pointer-spaces", "evaluate", 3, 48, 0, whole(4 * 144, np.int16, 0, 10), zeros(144)),
    ("ptx-bits", "twiddle", 1, 80, 0, whole(80, u32, 0, 2**32), zeros(720, np.uint64)),
    ("reduction", "reduce<256, int>", 3, 256, 0, whole(2000), zeros(3), 2000),
    ("saxpy", "saxpy", 4, 256, 0, 1000, 2.0, reals(1000), reals(1001)),
    ("scan", "scanBlocks", 3, 128, 0, whole(300, u32), zeros(3, u32), 300),
    ("scan", "addCarries", 2, 128, 0, whole(300, u32), whole(3, u32), 300),
    ("softmax", "softmax", 4, (32, 3), 0, reals(1500)),
    ("stencil", "diffuse", (2, 3), (8, 4), 0, zeros(1386, np.float64), reals(1386, np.float64), 0.125),
    ("stream-pipeline", "scale", 1, 100, 0, whole(100), 3),
    ("template-dispatch", "addAll<int, int, short, long>", 1, 10, 0, whole(10), 1, 2, 3),
    ("template-dispatch", "doubleUp<Repeat<2>, true>", 1, 10, 0, whole(10)),
    ("thread-groups", "survey", 2, (8, 4, 3), 0, zeros(5 * 192)),
    ("transpose", "transpose", (2, 2), (32, 8), 0, zeros(2000, np.float32), reals(2000), 50, 40),
    ("unity-build", "squares", 2, 16, 0, zeros(32)),
    ("unity-build/stages/all.cu", "add", 1, 32, 0, whole(32), 6),
    ("unity-build/stages/all.cu", "multiply", 1, 32, 0, whole(32), 3),
    ("vector-layout", "update", 1, 12, 0, particles(12), whole(52)),
    ("voting-barriers", "sortRows", 6, 40, 0, whole(480, low=-50), zeros(6), zeros(1)),
    ("warp-ballots", "vote", 1, 160, 0, zeros(486)),
    ("warp-segments", "exchange", 1, 128, 0, zeros(128 * 6, i64)),
    ("warp-size", "leaders", 1, (2, 5, 8), 0, zeros(240), 32),
]
SAMPLE = LAUNCHES if os.environ.get("UNCUDA_EVERY_KERNEL") else LAUNCHES[2::11]


def test_what_the_corpus_has_that_is_refused():
    result = translate_tree(CORPUS, "triton")
    errors = [
        (one.path, re.match(r"\w+", one.message)[0]) for one in result.diagnostics if one.severity == "error"
    ]
    assert errors == [
        ("error-state/main.cu", "printf"),
        ("nccl/main.cu", "libclang"),  # A struct of the host's holds a type of NCCL's.
        ("tensor-cores/main.cu", "shared_anchor"),
        ("texture-sampling/main.cu", "tex2D"),
    ]


@pytest.mark.parametrize("row", SAMPLE, ids=lambda row: f"{row[0]}-{row[1]}")
def test_a_kernel_verifies_and_compiles_for_both_gpus(row):
    require("g++")
    require_triton()
    program, kernel, grid, block, shared_bytes, *arguments = row
    shape = {"grid": grid, "block": block, "shared_bytes": shared_bytes}
    verdict = verify(CORPUS / program, "triton", kernel=kernel, args=arguments, atol=1e-5, **shape)
    assert verdict.ok, "\n".join([verdict.outcome, verdict.detail, *map(str, verdict.diagnostics)])
    assert verdict.checks[-1] == "Triton compiles it for gfx942 and sm_90"


def module_of(program, folder):
    """For the kernels whose arguments `verify` cannot make up: pointers in memory, overloads, and several files."""
    assert translate_tree(CORPUS / program, "triton", folder).ok
    assert_compiles(folder / "main.py")
    return interpreted(folder / "main.py")


def test_device_variables(tmp_path):
    module, out = module_of("device-variables", tmp_path), zeros((2, 3, 2))
    module.transform("cpu").numpy()[:] = [1, 2, 3, 4, 50, 60]
    module.output("cpu")[0] = out.ctypes.data
    launch(module.apply, 2, 3)
    assert out.tolist() == [[[x + 2 * y + 50, 3 * x + 4 * y + 60] for x in range(3)] for y in range(2)]
    assert module.visits("cpu").tolist() == [11, 22, 32, 41]


def test_linked_pointers(tmp_path):
    module, rows = module_of("linked-pointers", tmp_path), whole((7, 8), i64)
    nodes, sums = zeros(3 * 7, i64), zeros(3, i64)
    launch(module.chain, 1, 7, nodes, i64([row.ctypes.data for row in rows]), 7)
    launch(module.walk, 1, 3, nodes, sums)
    assert sums.tolist() == [sum(rows[r, 1 : r + 2].sum() for r in range(first, 7, 3)) for first in range(3)]


def test_separate_compilation(tmp_path):
    module, out = module_of("separate-compilation", tmp_path), zeros(9)
    module.modulus("cpu")[0] = 7
    launch(module.cubes, 1, 9, out)
    assert (out.tolist(), module.calls("cpu").item()) == ([t**3 % 7 + 7 for t in range(9)], 9)


def test_spmv(tmp_path):
    module, x, y = module_of("spmv", tmp_path), reals(20), zeros(5, np.float32)
    import torch

    starts, columns, values = np.int32([0, 3, 3, 14, 15, 30]), whole(30, high=20), reals(30)
    launch(module.spmv_8, 1, 64, (5, *map(torch.from_numpy, (starts, columns, values))), x, y)
    np.testing.assert_allclose(
        y, [part.sum() for part in np.split(values * x[columns], starts[1:-1])], atol=1e-5
    )


def test_overloads(tmp_path):
    module, cells = module_of("template-dispatch", tmp_path), np.int32([1, 2])
    launch(module.combine, 1, 2, cells, 3)
    launch(module.combine_2, 1, 2, cells, (2, 5))
    assert cells.tolist() == [11, 17]


def test_unified_memory(tmp_path):
    module, volume = module_of("unified-memory", tmp_path), whole((3, 4, 16))
    import torch

    mapped, managed = whole(108), zeros(108)
    launch(module.blend, 3, (9, 4), (torch.from_numpy(volume), 64, 36, 4), mapped, managed)
    assert managed.tolist() == (volume[:, :, :9].ravel() * mapped + 1).tolist()
    assert module.total("cpu").item() == managed.sum()
