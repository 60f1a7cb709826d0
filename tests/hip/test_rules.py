"""The rules against the installed HIP headers, and the support headers against the installed hipcc."""

import re

import pytest
from audit_rules import audit

from tests.toolchains import hipcc, missing, oldest_rocm, rocm_7
from tests.translating import make_tree
from translator.resources import TEMPLATES
from translator.rewrite.support import is_support_header, support_files
from translator.rules.table import RuleTable
from translator.targets import target_named

RULES = target_named("hip").rules


@pytest.fixture(params=["oldest", "newest"])
def rocm(request):
    return oldest_rocm() if request.param == "oldest" else rocm_7()


@pytest.fixture
def include_folder(rocm):
    folder = rocm.root / "include"
    return folder if (folder / "hip" / "hip_version.h").is_file() else missing("HIP's header folder")


def test_the_audit_finds_nothing_wrong(include_folder):
    result = audit([include_folder], RULES)
    assert result.problems == []
    assert result.names_checked > 1000
    assert result.calls_checked > 250


def test_the_audit_can_fail(include_folder):
    wrong = """
<cuda_runtime_api.h> -> <hip/hip_runtime_api.h>
cudaFree -> hipRelease
cudaMallocHost -> hipHostMalloc
cudaMemset(pointer, value, size) -> `hipMemset($value, $pointer, $size)`
unsupported "HIP in ROCm 9.0 has no counterpart" instead "Remove it": cudaMalloc cudaFrobnicate
"""
    assert audit([include_folder], RuleTable.from_texts([("wrong.rules", wrong)])).problems == [
        "cudaFree: HIP has no hipRelease",
        "cudaMallocHost: passes 2 arguments, and hipHostMalloc takes 3",
        "cudaMemset: argument 1 is int, and hipMemset takes void*",
        "cudaMemset: argument 2 is void*, and hipMemset takes int",
        "cudaMalloc: is refused, and HIP has hipMalloc",
    ]


def test_rules_name_only_features_that_exist():
    assert {feature for rule in RULES for feature in rule.when | rule.unless} == set(RULES.features)


def test_every_helper_that_a_rule_calls_is_in_the_header_that_it_needs():
    absent = []
    for rule in RULES:
        code = "".join(part for part in rule.replacement if isinstance(part, str))
        if code.startswith("uncuda::") and rule.needs:  # The others are in bundled headers.
            text = "".join(support_files("hip", filter(is_support_header, rule.needs), 800).values())
            name = re.match(r"uncuda::(?:\w+::)?(\w+)", code)[1]
            absent += [rule.subject] * (not re.search(rf" {name}(\(| =| {{| }}|,|\n}})", text))
    assert absent == []


def test_the_support_headers_compile_together_as_cpp11_with_no_warning(rocm, tmp_path):
    templates = [*TEMPLATES.glob("hip/*.hpp.j2"), *TEMPLATES.glob("common/*.hpp.j2")]
    # Debian 12's own ROCm has neither hipBLAS nor MIOpen.
    need_libraries = ("blas.hpp", "blas_legacy.hpp", "blas_lt.hpp", "dnn.hpp") if rocm.version < (6,) else ()
    left_out = (*need_libraries, "block_io.hpp")  # hipCUB itself needs C++17.
    names = [f"uncuda/{path.stem}" for path in templates if path.stem not in left_out]
    make_tree(
        tmp_path, support_files("hip", names, 800) | {"all.hip": "".join(f'#include "{n}"\n' for n in names)}
    )
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument"]
    hipcc(*flags, "-fsyntax-only", "-I.", "all.hip", cwd=tmp_path, rocm=rocm)
