"""The release of CUDA that sources are read as."""

MAJOR, MINOR, BUILD = 12, 4, 131

RELEASE = f"{MAJOR}.{MINOR}"
API_VERSION = 1000 * MAJOR + 10 * MINOR
"""The value of `CUDART_VERSION` and `CUDA_VERSION`."""

COMPILER_MACROS = {
    "__CUDACC_VER_MAJOR__": MAJOR,
    "__CUDACC_VER_MINOR__": MINOR,
    "__CUDACC_VER_BUILD__": BUILD,
}
