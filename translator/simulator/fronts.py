"""What nvcc and hipcc define and include before they read a line of the program."""

import sys
from dataclasses import dataclass
from pathlib import Path

RUNTIME = Path(__file__).resolve().parent / "runtime"


def find_cccl() -> Path | None:
    """NVIDIA's headers of Thrust and libcu++, which the extra `cccl` installs."""
    folders = (Path(entry, "nvidia/cuda_cccl/include").resolve() for entry in sys.path)
    return next((folder for folder in folders if (folder / "thrust/version.h").is_file()), None)


@dataclass(frozen=True)
class Front:
    headers: Path
    prelude: str
    macros: tuple[str, ...]  # in every unit
    gpu_macros: tuple[str, ...]  # in the units that the GPU compiler reads
    device_macros: tuple[str, ...]  # in its device pass
    compiles_all_units: bool  # hipcc reads .cpp as HIP; nvcc hands it to the host compiler
    converging_calls: frozenset[str]  # their result depends on which lanes arrive together
    borrowed_headers: tuple[str, ...]  # the folders of NVIDIA's wheel that a program may include from


_CUDA_VERSION = (12, 4, 131)
_MASKLESS = frozenset({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"})
_ACTIVE_LANES = frozenset({"__activemask", "coalesced_threads"})


def cuda_front(arch: int) -> Front:
    major, minor, build = _CUDA_VERSION
    return Front(
        headers=RUNTIME / "cuda",
        prelude="cuda_runtime.h",
        macros=(
            "UNCUDA_AMD=0",
            "UNCUDA_WARP_SIZE=32",
            f"UNCUDA_ARCH={arch}",
            f"UNCUDA_CUDA_VERSION={1000 * major + 10 * minor}",
        ),
        gpu_macros=(
            "__CUDACC__",
            "__NVCC__",
            f"__CUDACC_VER_MAJOR__={major}",
            f"__CUDACC_VER_MINOR__={minor}",
            f"__CUDACC_VER_BUILD__={build}",
            f"__CUDA_API_VER_MAJOR__={major}",
            f"__CUDA_API_VER_MINOR__={minor}",
            "__CUDACC_EXTENDED_LAMBDA__",
            f"__CUDA_ARCH_LIST__={arch}",
        ),
        device_macros=(f"__CUDA_ARCH__={arch}",),
        compiles_all_units=False,
        converging_calls=_MASKLESS | _ACTIVE_LANES,
        borrowed_headers=("thrust/", "cuda/"),
    )


def hip_front(warp_size: int, arch: int) -> Front:
    processor = {64: "__gfx90a__", 32: "__gfx1100__"}[warp_size]
    features = (
        "GLOBAL_INT32_ATOMICS",
        "GLOBAL_INT64_ATOMICS",
        "DOUBLES",
        "WARP_VOTE",
        "WARP_BALLOT",
        "WARP_SHUFFLE",
    )
    wrappers = {f"{name}_sync" for name in _MASKLESS} | {
        "__match_any_sync",
        "__match_all_sync",
        "tiled_partition",
    }
    builtins = {
        f"__builtin_amdgcn_{name}" for name in ("wave_barrier", "ds_bpermute", "readfirstlane", "readlane")
    }
    return Front(
        headers=RUNTIME / "hip",
        prelude="uncuda_hip_prelude.hpp",
        macros=(
            "UNCUDA_AMD=1",
            f"UNCUDA_WARP_SIZE={warp_size}",
            f"UNCUDA_ARCH={arch}",
            # A program may declare the handles' structs ahead of any header.
            "ihipStream_t=CUstream_st",
            "ihipEvent_t=CUevent_st",
            "ihipGraph=CUgraph_st",
        ),
        gpu_macros=(
            "__HIPCC__",
            "__HIP__",
            "__HIP_PLATFORM_AMD__",
            f"__AMDGCN_WAVEFRONT_SIZE={warp_size}",
            f"__AMDGCN_WAVEFRONT_SIZE__={warp_size}",
        ),
        device_macros=(
            "__HIP_DEVICE_COMPILE__",
            processor,
            *(f"__HIP_ARCH_HAS_{name}__" for name in features),
        ),
        compiles_all_units=True,
        converging_calls=_MASKLESS
        | _ACTIVE_LANES
        | wrappers
        | builtins
        | {"__ballot64", "__match_any", "__match_all"},
        borrowed_headers=("thrust/",),
    )
