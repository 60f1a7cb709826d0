from translator.analysis.calls import CallGraph, defined_kernels
from translator.analysis.gathering import gather_facts
from translator.analysis.includes import link_includes
from translator.analysis.linkage import device_symbols_from_other_units
from translator.analysis.project import Project
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax

FILES = {
    "app/main.cu": """
        #include "../lib/kernels.cu"
        #include <shared.cuh>
        #include <vector>
        int main() { step<<<1, 1>>>(); }
    """,
    "lib/kernels.cu": """
        #include "shared.cuh"
        __constant__ float gains[4], bias = 1;
        extern __device__ int ticks;
        KERNEL void step() { __shared__ int tile[8]; extern __shared__ char pool[]; CALL_HELPER(); }
    """,
    "include/shared.cuh": """
        #define KERNEL __global__
        #define CALL_HELPER() helper()
        __device__ int elsewhere();
        __device__ inline int helper() { return elsewhere(); }
    """,
    "lib/other.cu": "__device__ __managed__ int ticks; __device__ int elsewhere() { return 1; }",
    "unused.h": "struct Alone {};",
}


def project():
    facts = {path: gather_facts(FileSyntax(SourceFile(path, text))) for path, text in FILES.items()}
    return Project(
        facts, frozenset(), link_includes(facts, [], lambda path: None, lambda name: name == "vector")
    )


def test_included_sources_are_not_compiled():
    assert project().units == {"app/main.cu", "lib/other.cu"}


def test_a_header_sees_its_includers_and_no_one_else():
    assert project().view("include/shared.cuh").visible == {
        "app/main.cu",
        "lib/kernels.cu",
        "include/shared.cuh",
    }


def test_kernels_and_calls_are_found_through_macros():
    whole = project()
    assert [kernel.name for kernel in defined_kernels(whole.view("app/main.cu"))] == ["step"]
    assert {"helper", "elsewhere"} <= CallGraph(whole.view("app/main.cu")).reachable(["step"])
    assert device_symbols_from_other_units(whole.view("app/main.cu")) == {"elsewhere", "ticks"}


def test_variables_by_memory_space():
    variables = {
        (v.name, v.space, v.is_extern, v.function) for same in project().variables.values() for v in same
    }
    assert variables == {
        ("gains", "constant", False, None),
        ("bias", "constant", False, None),
        ("ticks", "device", True, None),
        ("ticks", "managed", False, None),
        ("tile", "shared", False, "step"),
        ("pool", "shared", True, "step"),
    }
