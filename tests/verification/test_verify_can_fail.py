"""A verdict of `same` means something only if wrong translations get another."""

import pytest

from tests.toolchains import require
from translator import verify

MISTAKES = {
    "a naive 64-lane port": (" >> (__lane_id() & 32)", "", "bright 32 11", "bright 32 32"),
    "a swapped dimension": ("dim3(16, 4)", "dim3(4, 16)", "corners 189 0", None),
    "a dropped barrier": ("__syncthreads();", "", "corners 189 0", None),
    "a changed constant": ("3 * image", "4 * image", "corners 189 0", "corners 252 0"),
}


def test_the_port_that_the_mistakes_are_made_in_is_itself_the_same(programs):
    verdict = verify(programs / "rows", "hip", translated=programs / "rows-by-hand", vendor_compiler=False)
    assert (verdict.outcome, verdict.exit_status, bool(verdict)) == ("same", 0, True), verdict.detail
    assert [check for check in verdict.checks if "lanes" in check] == [
        "HIP on the simulator at 64 lanes does the same",
        "HIP on the simulator at 32 lanes does the same",
    ]
    assert verdict.notes == ("Not compiled for a GPU, as asked.",)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, programs, altered):
    old, new, right, wrong = MISTAKES[mistake]
    port = altered(programs / "rows-by-hand" / "main.hip", old, new)
    verdict = verify(programs / "rows", "hip", translated=port)
    assert (verdict.outcome, verdict.exit_status, bool(verdict)) == ("different", 1, False)
    assert " lanes: stdout, line" in verdict.detail
    assert f"original:    {right}\n  translation: {wrong or ''}" in verdict.detail


def test_a_naive_port_fails_at_64_lanes_where_the_hardware_would(programs, altered):
    port = altered(programs / "rows-by-hand" / "main.hip", *MISTAKES["a naive 64-lane port"][:2])
    assert verify(programs / "rows", "hip", translated=port).detail.startswith("HIP on the simulator at 64")


def test_a_port_that_is_right_only_at_64_lanes_is_caught(programs, altered):
    port = altered(programs / "rows-by-hand" / "main.hip", "(__lane_id() & 32)", "(rank & 32)")
    verdict = verify(programs / "rows", "hip", translated=port)
    assert verdict.outcome == "different"
    assert verdict.detail.startswith("HIP on the simulator at 32 lanes")


def test_a_port_that_the_simulator_stops_is_different(programs, altered):
    port = altered(programs / "rows-by-hand" / "main.hip", "__syncthreads();", "")
    verdict = verify(programs / "rows", "hip", translated=port, sanitize=True)
    assert verdict.outcome == "different"
    assert "the translation was stopped by the simulator" in verdict.detail
    assert "race" in verdict.detail


def test_code_that_is_still_cuda_is_no_translation(programs, altered):
    copy = altered(programs / "rows" / "main.cu", "Scales", "Still scales")
    assert verify(programs / "rows", "hip", translated=copy, vendor_compiler=False).outcome == "did not build"


def test_a_port_that_only_hipcc_refuses_did_not_build(programs, altered):
    require("hipcc")
    # A kernel may not call a host function, but on the simulator every function is one.
    helper = "int three() { return 3; }\n__global__ void flip(int *image, int *bright) {\n    three();"
    port = altered(
        programs / "rows-by-hand" / "main.hip", "__global__ void flip(int *image, int *bright) {", helper
    )
    verdict = verify(programs / "rows", "hip", translated=port)
    assert verdict.outcome == "did not build"
    assert "hipcc refuses" in verdict.detail
    assert "three" in verdict.detail


def test_a_translation_with_errors_did_not_build(programs, altered):
    source = altered(programs / "rows" / "main.cu", "__syncthreads();", 'asm volatile("tcgen05.fence;");')
    verdict = verify(source, "hip")
    assert (verdict.outcome, verdict.checks) == ("did not build", ())
    assert [(found.path, found.line) for found in verdict.diagnostics if found.severity == "error"] == [
        ("main.cu", 9)
    ]


def test_an_original_that_does_not_compile_did_not_build(programs, altered):
    verdict = verify(altered(programs / "rows" / "main.cu", "3 * image", "thrice * image"), "hip")
    assert verdict.outcome == "did not build"
    assert verdict.detail.startswith("the original on the simulator")
    assert "thrice" in verdict.detail


def test_a_fault_on_both_sides_is_not_the_same(programs, altered):
    source = altered(programs / "rows" / "main.cu", "(device, device + 64)", "(nullptr, nullptr)")
    verdict = verify(source, "hip")
    assert verdict.outcome == "nothing to compare"
    assert "the original was stopped by the simulator" in verdict.detail
