"""Run as a script: print what the OpenCL device that a translated program would choose has, as JSON.

The loader reads its environment once, and a driver may crash, so this is a process of its own.
"""

import ctypes
import json
import os
import sys
from ctypes.util import find_library
from typing import Any

_GPU, _ALL = 1 << 2, 0xFFFFFFFF
_PLATFORM_NAME, _NAME, _DRIVER, _EXTENSIONS = 0x0902, 0x102B, 0x102D, 0x1030
_C_VERSION, _SVM, _GENERIC = 0x103D, 0x1053, 0x1069
_MOST = 64


def _ask(function: Any, handle: int, name: int) -> bytes:
    answer = ctypes.create_string_buffer(1 << 16)
    function(ctypes.c_void_p(handle), name, ctypes.c_size_t(len(answer)), answer, None)
    return answer.value


def _handles(function: Any, *arguments: object) -> list[int]:
    handles, count = (ctypes.c_void_p * _MOST)(), ctypes.c_uint()
    function(*arguments, _MOST, handles, ctypes.byref(count))
    return list(filter(None, handles[: count.value]))


def describe() -> dict[str, object] | None:
    library = ctypes.CDLL("libOpenCL.so.1" if sys.platform == "linux" else find_library("OpenCL"))
    wanted = os.environ.get("UNCUDA_OPENCL_DEVICE", "")
    for kind in (_GPU, _ALL):
        for platform in _handles(library.clGetPlatformIDs):
            owner = _ask(library.clGetPlatformInfo, platform, _PLATFORM_NAME).decode(errors="replace")
            for device in _handles(library.clGetDeviceIDs, ctypes.c_void_p(platform), ctypes.c_uint64(kind)):
                asked = (_NAME, _DRIVER, _EXTENSIONS, _C_VERSION, _SVM, _GENERIC)
                name, driver, extensions, language, svm, generic = (
                    _ask(library.clGetDeviceInfo, device, one).decode(errors="replace") for one in asked
                )
                features = extensions.split() + ["shared virtual memory"] * bool(svm)
                features += ["__opencl_c_generic_address_space"] * bool(generic or "OpenCL C 2" in language)
                if wanted in f"{owner} {name}":
                    return {"name": f"{owner} {driver}", "features": features}
    return None


if __name__ == "__main__":
    print(json.dumps(describe()))
