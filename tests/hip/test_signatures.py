"""Calls whose arguments changed in CUDA 13, in the old form and the new."""

import pytest

from tests.translating import to_hip, without_includes


@pytest.mark.parametrize(
    ("cuda", "hip", "warns"),
    [
        ("cudaMemAdvise(p, 4, a, 0)", "hipMemAdvise(p, 4, a, 0)", False),
        ("cudaMemAdvise(p, 4, a, cudaMemLocation())", "uncuda::mem_advise(p, 4, a, hipMemLocation())", False),
        ("cudaMemPrefetchAsync(p, 4, 0, s)", "hipMemPrefetchAsync(p, 4, 0, s)", False),
        (
            "cudaMemPrefetchAsync(p, 4, {cudaMemLocationTypeHost}, 0)",
            "uncuda::mem_prefetch_async(p, 4, {uncuda::mem_location_type_host}, 0)",
            False,
        ),
        ("cuMemAdvise(p, 4, a, CUmemLocation())", "uncuda::mem_advise((void *)p, 4, a, hipMemLocation())", True),
        ("cudaGraphAddNode(n, g, d, 1, how)", "hipGraphAddNode(n, g, d, 1, how)", False),
        ("cudaGraphAddNode(n, g, d, NULL, 1, how)", "hipGraphAddNode(n, g, d, 1, how)", True),
        ("cuGraphAddNode(n, g, d, NULL, 1, how)", "hipGraphAddNode(n, g, d, 1, how)", True),
        ("cudaStreamGetCaptureInfo(s, c, i, g, d, n)", "hipStreamGetCaptureInfo_v2(s, c, i, g, d, n)", False),
        ("cudaStreamGetCaptureInfo(s, c, i, g, d, 0, n)", "hipStreamGetCaptureInfo_v2(s, c, i, g, d, n)", True),
        ("cuStreamGetCaptureInfo(s, c, i, g, d, n)", "hipStreamGetCaptureInfo_v2(s, c, i, g, d, n)", False),
        ("cuStreamUpdateCaptureDependencies(s, d, 0, 2, f)", "hipStreamUpdateCaptureDependencies(s, d, 2, f)", True),
        ("cudaStreamUpdateCaptureDependencies(s, d, 0, 2)", "hipStreamUpdateCaptureDependencies(s, d, 0, 2)", True),
    ],
)  # fmt: skip
def test_call(cuda, hip, warns):
    result = to_hip(f"#include <cuda.h>\nvoid f() {{ {cuda}; }}", target_version="6.3")
    assert without_includes(result.files["input.hip"]) == f"void f() {{ {hip}; }}"
    assert [diagnostic.code for diagnostic in result.diagnostics] == ["UC201"] * warns
