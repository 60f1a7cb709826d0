"""Each golden/NAME.cu beside the exact dump of its IR, golden/NAME.ir."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.typed.lowering import lowered, sources_of
from translator.cuda.intrinsics import INTRINSICS, LIBRARY_FUNCTIONS, Op, Trait
from translator.typed.dump import dump
from translator.typed.front.cuda_headers import MADE_ON_DEMAND
from translator.typed.front.kinds import K
from translator.typed.front.parse import parse
from translator.typed.lowering.intrinsics import intrinsic_of
from translator.typed.module import lower_file

INPUTS = sorted((Path(__file__).parent / "golden").glob("*.cu"))
CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("source", INPUTS, ids=lambda path: path.stem)
def test_the_dump(source):
    kernels, _ = lowered(source.read_text())
    assert dump(kernels) == source.with_suffix(".ir").read_text()


def test_no_target_is_loaded_or_included():
    program = """if True:
        import sys
        from pathlib import Path
        from functools import partial
        from tests.typed.lowering import lower_file, sources_of
        from translator.typed.front import sources
        sources.parse = partial(sources.parse, lists_precompiled=True)
        with lower_file(sources_of({"main.cu": Path(sys.argv[1]).read_text()})) as module:
            files = {Path(cursor.place.file) for cursor in module.unit.parsed.top_level}
        print(len(module.kernels), any(file.name == "uncuda_intrinsics.h" for file in files))
        print([name for name in sys.modules if name.startswith("translator.targets")])
        print([file for file in files if file.is_relative_to(Path("translator/targets").resolve())])
    """
    command = [sys.executable, "-c", program, CHECKOUT / "tests/typed/golden/halves.cu"]
    assert subprocess.check_output(command, cwd=CHECKOUT, text=True) == "1 True\n[]\n[]\n"


def test_the_headers_declare_each_row_of_the_table_and_no_function_without_one(monkeypatch):
    monkeypatch.setattr("translator.typed.front.sources.parse", partial(parse, lists_precompiled=True))
    text = "#include <cuda_bf16.h>\n#include <cooperative_groups.h>\n"
    with lower_file(sources_of({"main.cu": text})) as module:
        assert module.unit.parsed.errors == []
        declared = [
            function
            for top in module.unit.parsed.top_level
            if Path(top.place.file).name.startswith(("uncuda_", "cuda_fp16", "cuda_bf16", "cooperative"))
            for function in (top, *top.descendants({K.FUNCTION, K.FUNCTION_TEMPLATE, K.METHOD}))
            if function.kind in (K.FUNCTION, K.FUNCTION_TEMPLATE, K.METHOD) and not function.definition
        ]
        rows = [(function.name, intrinsic_of(function)) for function in declared]
    assert [name for name, row in rows if row is None] == ["uncuda_announce"]
    of_c = (Op.ABSOLUTE, Op.MATH, Op.MATH_WITH_OUTPUT, Op.PRINT, Op.COPY_MEMORY, Op.FILL_MEMORY)
    every = (*INTRINSICS.values(), *LIBRARY_FUNCTIONS.values())
    wanted = {row.name for row in every if Trait.VARIABLE not in row.traits and row.op not in of_c}
    assert wanted - {row.name for _, row in rows if row} - MADE_ON_DEMAND == {"scalbln"}


def test_what_the_ir_cannot_hold_is_refused_in_no_targets_words():
    text = """
        __device__ int depth(int n) { return n ? 1 + depth(n / 2) : 0; }
        __global__ void recurses(int *n) { *n = depth(*n); }
        __global__ void allocates(int **n) { *n = new int; }
        __global__ void fine(int &n) { n = clock64(); }
    """
    sources = sources_of({"main.cu": text})
    with lower_file(sources) as module:
        said = [str(sources.diagnostic(r.code, r.message, r.span)) for r in module.refusals]
    assert [kernel.name for kernel in module.kernels] == ["fine"]
    assert said == [
        "main.cu:1:46: error[UC112]: depth calls itself, which is not translated. Use a loop and a stack.",
        "main.cu:3:43: error[UC112]: `new` is not translated. Allocate on the host, and pass the memory in.",
    ]
