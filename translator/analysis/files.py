"""What a file's name says about it."""

from functools import lru_cache

_CUDA_SUFFIXES = frozenset({".cu"})
_UNIT_SUFFIXES = _CUDA_SUFFIXES | {".c", ".cc", ".cpp", ".cxx", ".c++", ".hip"}
_HEADER_SUFFIXES = frozenset(
    {".cuh", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".inc", ".ipp", ".tpp", ".tcc", ".txx", ".cuhpp"}
)
STANDARD_HEADERS = frozenset(
    "assert.h complex.h ctype.h errno.h fcntl.h fenv.h float.h getopt.h inttypes.h limits.h locale.h "
    "malloc.h math.h memory.h mpi.h omp.h pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h "
    "stdlib.h string.h strings.h sys/stat.h sys/time.h sys/types.h time.h unistd.h windows.h".split()
)


@lru_cache(maxsize=1 << 16)
def _suffix(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return f".{suffix.lower()}" if stem else ""


def is_cuda_file(path: str) -> bool:
    return _suffix(path) in _CUDA_SUFFIXES


def is_hip_file(path: str) -> bool:
    return _suffix(path) == ".hip"


def is_unit_file(path: str) -> bool:
    """Return whether a compiler would be given this file, unless another includes it."""
    return _suffix(path) in _UNIT_SUFFIXES


def is_source_file(path: str) -> bool:
    return is_unit_file(path) or _suffix(path) in _HEADER_SUFFIXES


def is_standard_header(name: str) -> bool:
    return name in STANDARD_HEADERS or not _suffix(name)
