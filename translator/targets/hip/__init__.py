"""CUDA to HIP."""

from pathlib import Path

from translator.rewrite.building import HOST_INTEGERS_WRAP, BuildFacts
from translator.rewrite.target import ImportedPasses, Target
from translator.source.codes import Code
from translator.syntax.conditions import DEFINED, UNDEFINED
from translator.targets import portable

RUNTIME = "hip/hip_runtime.h"
_FLUSH = "-fgpu-flush-denormals-to-zero"
_EXACT = "-fhip-fp32-correctly-rounded-divide-sqrt"
_APPROXIMATE = "-fno-hip-fp32-correctly-rounded-divide-sqrt"

TARGET = Target(
    name="hip",
    title="HIP",
    platform="ROCm",
    suffix=".hip",
    prelude=RUNTIME,
    rules_folders=(
        portable.BUNDLED_RULES,
        Path(__file__).parent / "rules",
    ),
    passes=ImportedPasses(f"{__name__}.rewriting:PASSES"),
    macros={
        "__HIP_PLATFORM_AMD__": DEFINED,
        "__HIP_PLATFORM_NVIDIA__": UNDEFINED,
        "__HIP_PLATFORM_NVCC__": UNDEFINED,
        "__CUDACC_RTC__": UNDEFINED,
    },
    build=BuildFacts(
        needed_flags=HOST_INTEGERS_WRAP,
        least_standard=11,
        choice_of_gpus="Choose AMD's with HIP_ARCH, or CMAKE_HIP_ARCHITECTURES.",
        cmake_language="HIP",
        cmake_version="3.21",
        torch_device="ROCm",
        flags={
            # Not -ffast-math, which also reorders sums, denies infinities, and applies to host code.
            "--use_fast_math": f"{_FLUSH} {_APPROXIMATE}",
            "--ftz=true": _FLUSH,
            "--ftz=false": "-fno-gpu-flush-denormals-to-zero",
            "--prec-div=true": _EXACT,
            "--prec-sqrt=true": _EXACT,
            "--fmad=false": "-ffp-contract=off",
            "--x=cu": "-x hip",
            "--cubin": "--cuda-device-only -c",
            "--fatbin": "--cuda-device-only -c",
        },
        libraries={
            "cublas": "hipblas",
            "cublasLt": "hipblaslt",
            "cudnn": "MIOpen",
            "cufft": "hipfft",
            "curand": "hiprand",
            "cusolver": "hipsolver",
            "cusparse": "hipsparse",
            "nccl": "rccl",
            "nvrtc": "hiprtc",
            "nvToolsExt": "roctx64",
            "nvtx3": "roctx64",
        },
    ),
    toolchain_class=f"{__name__}.toolchain:Hip",
    build_flags={Code.NEEDS_DEVICE_LINKING: "-fgpu-rdc"},
    needs_device_facts=False,
)
