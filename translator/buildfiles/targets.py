"""How each target's output is built."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DEVICE_LINKING = "-fgpu-rdc"
"""Given to the programs that need it, and not to the whole tree."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BuildTarget:
    name: str
    title: str
    prefix: str
    """Starts the names of the variables that the support files define."""
    suffix: str
    """What `.cu` becomes."""
    least_standard: int
    needed_flags: tuple[str, ...] = ()
    cmake_language: str = "CXX"
    cmake_version: str = "3.18"
    chooses_compiler: bool = True
    """Whether the CMake support file must come before `project`."""
    links_last: str = ""
    """What ends each link command of a Makefile."""
    compiles_kernels: bool = True
    """False if the build's flags and macros never reach the kernels."""
    flags: Mapping[str, str] = field(default_factory=dict)
    """For the nvcc flags whose counterpart depends on the target."""
    libraries: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_own_language(self) -> bool:
        """If not, what was CUDA is now C++, and shares its suffix, rules and flags with host code."""
        return self.cmake_language != "CXX"

    def support_file(self, suffix: str) -> str:
        return f"uncuda/{self.name}{suffix}"


_FLUSH = "-fgpu-flush-denormals-to-zero"
_APPROXIMATE = "-fno-hip-fp32-correctly-rounded-divide-sqrt"

BUILD_TARGETS = {
    "hip": BuildTarget(
        name="hip",
        title="HIP",
        prefix="HIP",
        suffix=".hip",
        least_standard=11,
        cmake_language="HIP",
        cmake_version="3.21",
        flags={
            # Not -ffast-math, which also reorders sums, denies infinities, and applies to host code.
            "--use_fast_math": f"{_FLUSH} {_APPROXIMATE}",
            "--ftz=true": _FLUSH,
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
    "sycl": BuildTarget(
        name="sycl",
        title="SYCL",
        prefix="SYCL",
        suffix=".cpp",
        least_standard=17,
        needed_flags=(
            "-fsycl",
            "-fp-model=precise",
            "-fno-strict-aliasing",
            "-fno-sycl-id-queries-fit-in-int",
        ),
        flags={"--fmad=false": "-ffp-contract=off", "--x=cu": "-x c++"},
    ),
    "opencl": BuildTarget(
        name="opencl",
        title="OpenCL",
        prefix="OPENCL",
        suffix=".cpp",
        least_standard=17,
        chooses_compiler=False,
        links_last="$(OPENCL_LIBS)",
        compiles_kernels=False,
        flags={"--x=cu": "-x c++"},
    ),
}
