"""Each name in the table of intrinsics is known to the simulator, and is mapped or refused on every target."""

import re

import pytest

import translator
from tests.conformance import programs
from tests.conformance.cases import GROUPS, Case
from tests.toolchains import require
from tests.translating import make_tree
from translator import simulator
from translator.cuda.intrinsics import INTRINSICS, Op, Rounding, Scope, Trait, expand
from translator.targets import TARGET_NAMES, target_named

# The intrinsics that tests/conformance does not call, since they give no value or no fixed one.
OTHER_USES = """
    r = {threadIdx,blockIdx,blockDim,gridDim}.x + warpSize + __activemask() + clock64();
    __{syncthreads,syncwarp,threadfence_block,threadfence_system,trap,brkpt}();
    __{nanosleep,barrier_sync}(0);
    __barrier_sync_count(0, 32);
    r = __{ballot,any,all}(a);
    r = __shfl{,_up,_down,_xor}(a, 1);
    r = tex1D{fetch,}<int>(0, a);
    r = tex{2D,1DLayered}<int>(0, a, a) + tex2Dgather<int4>(0, a, a).x;
    r = tex{3D,2DLayered}<int>(0, a, a, a);
    surf1D{read(&r,write(a}, 0, a);
    surf{2D,1DLayered}{read(&r,write(a}, 0, a, a);
    surf{3D,2DLayered}{read(&r,write(a}, 0, a, a, a);
"""
OTHERS = [
    Case(code, "s32", ("s32",), code)
    for line in OTHER_USES.strip().splitlines()
    for code in expand(line.strip())
]


def test_every_name_is_called_here_or_by_a_conformance_case():
    """The simulator and every target compile and run the conformance cases."""
    code = " ".join(case.code for cases in (*GROUPS.values(), OTHERS) for case in cases)
    assert INTRINSICS.keys() - set(re.findall(r"\w+", code)) == set()


def test_the_simulator_has_the_others(tmp_path):
    require("g++")
    assert simulator.build([make_tree(tmp_path, {"main.cu": programs.source(OTHERS)})]).is_file()


@pytest.mark.parametrize("name", TARGET_NAMES)
def test_a_target_maps_or_refuses_every_name(name):
    target = target_named(name)
    undecided = [
        word for word in INTRINSICS if word not in target.rules and not target.describe_in_kernels(word)
    ]
    if name == "hip":  # It has these under the same names, and a pass of its own sees to their types.
        undecided = [word for word in undecided if Trait.VARIABLE not in INTRINSICS[word].traits]
    for word in undecided:
        case = next((case for case in OTHERS if f"{word}(" in case.code), None)
        assert case, f"{word} has no rule"
        found = translator.translate(programs.source([case]), name).diagnostics
        assert [(one.severity, word in one.message) for one in found] == [(translator.Severity.ERROR, True)]


@pytest.mark.parametrize(
    ("name", "op", "scope", "rounding"),
    [
        ("atomicAdd", Op.ATOMIC_ADD, Scope.DEVICE, None),
        ("atomicCAS_block", Op.ATOMIC_COMPARE_EXCHANGE, Scope.BLOCK, None),
        ("__threadfence_system", Op.FENCE, Scope.SYSTEM, None),
        ("__shfl_xor_sync", Op.SHUFFLE_XOR, Scope.WARP, None),
        ("__dmul_ru", Op.MULTIPLY, Scope.THREAD, Rounding.UP),
    ],
)
def test_a_name_gives_its_operation_scope_and_rounding(name, op, scope, rounding):
    assert INTRINSICS[name] == (name, op, op.traits, scope, rounding)


def test_a_blocks_vote_is_the_same_in_all_threads_and_a_warps_is_not():
    assert [Trait.VARIES in INTRINSICS[name].traits for name in ("__syncthreads_or", "__any_sync")] == [
        False,
        True,
    ]
