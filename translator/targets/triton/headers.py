"""Triton's part of the headers that libclang reads."""

from pathlib import Path

from translator.typed.front.cuda_headers import TargetHeaders

HEADERS = TargetHeaders(
    "triton",
    str(Path(__file__).parent / "include"),
    "uncuda_triton/prelude.hpp",
    ("cuda_fp16.h", "cuda_bf16.h", "cublas_v2.h", "cublasLt.h"),
)
