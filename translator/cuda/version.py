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
WITH_LIBRARIES = MACROS | {
    "CUBLAS_VERSION": 10 * API_VERSION + 5,
    "CUBLAS_VER_MAJOR": MAJOR,
    "CUBLAS_VER_MINOR": MINOR,
    "CCCL_MAJOR_VERSION": 2,
    "CCCL_MINOR_VERSION": 3,
    "CUSPARSE_VERSION": 12301,
    "NCCL_VERSION_CODE": 22105,
    "NCCL_MAJOR": 2,
    "NCCL_MINOR": 21,
}
"""Those, and the macros of the libraries that go with that release."""
