"""The names that CMake, FindCUDAToolkit and FindCUDA have for CUDA, and what each becomes."""

import re

from translator.buildfiles import nvcc
from translator.buildfiles.flags import library_for
from translator.cuda.version import MAJOR, MINOR, RELEASE
from translator.rewrite.target import Target

NAME = re.compile(r"(?<![\w:./-])(?:CUDA::\w+|(?:CMAKE_)?CUDA(?:Toolkit|NN)?_\w+|cuda_std_\d+)(?![\w./-])")
FLAGS_VARIABLE = re.compile(r"(?:CMAKE_CUDA|CUDA_NVCC)_FLAGS(_\w+)?")
ARCHITECTURES = frozenset({"CMAKE_CUDA_ARCHITECTURES", "CUDA_ARCHITECTURES"})
SEPARABLE = frozenset({"CMAKE_CUDA_SEPARABLE_COMPILATION", "CUDA_SEPARABLE_COMPILATION"})
OBSOLETE = frozenset(
    "CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS CMAKE_CUDA_RUNTIME_LIBRARY "
    "CUDA_64_BIT_DEVICE_CODE CUDA_ATTACH_VS_BUILD_RULE_TO_CUDA_FILE CUDA_HOST_COMPILATION_CPP "
    "CUDA_HOST_COMPILER CUDA_LINK_LIBRARIES_KEYWORD CUDA_NVCC_EXECUTABLE CUDA_PROPAGATE_HOST_FLAGS "
    "CUDA_RESOLVE_DEVICE_SYMBOLS CUDA_RUNTIME_LIBRARY CUDA_USE_STATIC_CUDA_RUNTIME CUDA_VERBOSE_BUILD "
    "CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES CMAKE_CUDA_USE_RESPONSE_FILE_FOR_LIBRARIES "
    "CMAKE_CUDA_USE_RESPONSE_FILE_FOR_OBJECTS CUDAToolkit_ROOT".split()
)
"""Variables and properties that there is no longer any need to set."""
RUNTIME_TARGET = "uncuda::runtime"

_RENAMED = {
    r"CUDA(?:Toolkit)?_FOUND": "{prefix}_FOUND",
    r"(?:CUDA(?:Toolkit)?_INCLUDE_DIRS?|(?:CMAKE_)?CUDA_TOOLKIT_INCLUDE(?:_DIRECTORIES)?)": "{prefix}_INCLUDE_DIRS",
    r"CUDA_LIBRARIES": "{prefix}_LIBRARIES",
    r"(?:CUDA_NVCC|CUDAToolkit_NVCC)_EXECUTABLE": "CMAKE_{language}_COMPILER",
    r"CMAKE_CUDA_(COMPILER(?:_LAUNCHER|_LOADED)?|STANDARD(?:_REQUIRED)?|EXTENSIONS|VISIBILITY_PRESET)": (
        r"CMAKE_{language}_\1"
    ),
    r"CUDA_(COMPILER_LAUNCHER|STANDARD(?:_REQUIRED)?|EXTENSIONS|VISIBILITY_PRESET)": r"{language}_\1",
    FLAGS_VARIABLE.pattern: r"CMAKE_{language}_FLAGS\1",
    r"cuda_std_(\d+)": r"{feature}_std_\1",
}
_VERSIONS = {
    r"(?:CMAKE_CUDA_COMPILER|CUDA|CUDAToolkit)_VERSION(?:_STRING)?": RELEASE,
    r"CUDA(?:Toolkit)?_VERSION_MAJOR": str(MAJOR),
    r"CUDA(?:Toolkit)?_VERSION_MINOR": str(MINOR),
}
"""The version for which the sources' own tests are decided."""
_LIBRARY = re.compile(r"CUDA::(\w+)|CUDA_(\w+?)_LIBRAR(?:Y|IES)")
_LIBRARY_NAMES = {"cublaslt": "cublasLt", "nvtoolsext": "nvToolsExt", "rt": "cudart"}
_CMAKES_OWN = re.compile(
    r"CMAKE_CUDA_\w+|CUDAToolkit_\w+|CUDA_(?:TOOLKIT_\w+|SDK_ROOT_DIR|(?:PTX|CUBIN|FATBIN|OPTIX)_COMPILATION"
    r"|SOURCE_PROPERTY_FORMAT|BUILD_CUBIN|COMPILER_ID|COMPILER_VERSION)"
)
_ONLY_A_PATH = re.compile(r".*(?:_DIR|_DIRS|_DIRECTORIES|_ROOT|_ARCHITECTURES\w*)")


def renamed(name: str, target: Target) -> str | None:
    fields = {
        "prefix": target.prefix,
        "language": target.build.cmake_language,
        "feature": target.build.cmake_language.lower(),
    }
    for pattern, new in _RENAMED.items():
        if match := re.fullmatch(pattern, name):
            return match.expand(new.format(**fields))
    return None


def version(name: str) -> str | None:
    return next((value for pattern, value in _VERSIONS.items() if re.fullmatch(pattern, name)), None)


def library(name: str, target: Target) -> tuple[str, str] | None:
    """For `CUDA::cublas` or `CUDA_CUBLAS_LIBRARIES`: what to link instead, and any doubt."""
    if not (match := _LIBRARY.fullmatch(name)):
        return None
    stem = match[1] or _LIBRARY_NAMES.get(match[2].lower(), match[2].lower())
    if not match[1] and not nvcc.LIBRARY.fullmatch(stem):
        return None
    new, doubt = library_for(stem, target)
    return new or RUNTIME_TARGET, doubt


def is_cmakes_own(name: str) -> bool:
    return bool(_CMAKES_OWN.fullmatch(name))


def is_harmless_when_empty(name: str) -> bool:
    return bool(_ONLY_A_PATH.fullmatch(name))
