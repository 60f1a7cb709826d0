import pytest

import translator
from translator.explain.catalogue import catalogue
from translator.explain.constructs import constructs
from translator.targets import TARGET_NAMES

WITH_CODE = [entry for entry in catalogue().values() if entry.before]


@pytest.mark.parametrize("entry", WITH_CODE, ids=lambda entry: entry.code.label)
def test_each_example_shows_its_code_and_its_fix(entry):
    before, after = (
        translator.translate(text, entry.target, target_version=entry.target_version)
        for text in (entry.before, entry.after)
    )
    assert entry.code.label in [found.code for found in before.diagnostics]
    assert [
        str(found)
        for found in after.diagnostics
        if found.code == entry.code.label or found.severity == "error"
    ] == []


def test_every_code_has_a_cause_a_fix_and_an_example(cli):
    for label in catalogue():
        done = cli(f"explain {label.lower()}")
        assert done.out.startswith(f"{label} (") and "\nFix: " in done.out and "\n\n    " in done.out


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("cudaMalloc", "hip     hipMalloc"),
        ("cudaMemcpyToSymbol", "hipMemcpyToSymbol(HIP_SYMBOL($1), ...)"),
        ("__shfl_sync", 'includes "uncuda/warp.hpp"'),
        ("cublas_v2.h", "needs ROCm 6.0 or later"),
        ("<npp.h>", "error: NPP has no counterpart"),
        ("sinf", "in kernels: sin"),
        ("cub::BlockReduce", "hip     hipcub::BlockReduce"),
        ("cub::WarpReduce", "hipcub::WarpReduce<$1, 32>"),
    ],
)
def test_a_name_is_shown_on_every_target(cli, name, line):
    done = cli("explain", name)
    assert line in done.out
    assert all(f"\n  {target} " in done.out for target in TARGET_NAMES)


@pytest.mark.parametrize("name", {code: name for name, code in constructs().items()}.values())
def test_a_construct_is_shown_by_an_example_that_translates(cli, name):
    done = cli("explain", name)
    assert all(f"\n  {target}, example." in done.out for target in TARGET_NAMES)
    assert "error[" not in done.out


@pytest.mark.parametrize(
    ("name", "message"), [("cudaMaloc", "Did you mean cudaMalloc"), ("UC999", "there is no code")]
)
def test_an_unknown_subject(cli, name, message):
    done = cli("explain", name)
    assert (done.status, message in done.err) == (2, True)
