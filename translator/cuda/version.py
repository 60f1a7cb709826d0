"""The release of CUDA that sources are read as."""

MAJOR, MINOR, BUILD = 12, 4, 131

RELEASE = f"{MAJOR}.{MINOR}"
API_VERSION = 1000 * MAJOR + 10 * MINOR

COMPILER_MACROS = {
    "__CUDACC_VER_MAJOR__": MAJOR,
    "__CUDACC_VER_MINOR__": MINOR,
    "__CUDACC_VER_BUILD__": BUILD,
}
MACROS = COMPILER_MACROS | {"CUDART_VERSION": API_VERSION, "CUDA_VERSION": API_VERSION}
"""Every macro that states the version: nvcc's own, and those of the headers."""
