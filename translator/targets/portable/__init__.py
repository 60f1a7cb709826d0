"""What SYCL and OpenCL share on the host: the rules for the runtime API, over templates/portable/."""

from pathlib import Path

RULES = Path(__file__).parent / "rules"
BUNDLED_RULES = Path(__file__).parent / "bundled_rules"
"""For the libraries whose bundled headers HIP takes too."""
RUNTIME = "uncuda/runtime.hpp"
LIBRARIES = dict.fromkeys(
    ("cublas", "cublasLt", "cufft", "curand", "cusparse", "nccl", "nvToolsExt", "nvtx3"), ""
)
"""Their link flags go, since build files link what the support headers call."""
