"""Compilers that tests need. A missing one skips the test by name, or fails it under CI=true."""

import os
import shutil
import subprocess

import pytest

from translator.source.includes import included_headers
from translator.targets.sycl.toolchain import find_compiler
from translator.toolchains.libraries import libraries_with
from translator.toolchains.linking import is_installed

REMEDY = "run scripts/install-toolchains, or for Triton scripts/setup --all"


def missing(what):
    message = f"{what} is not installed: {REMEDY}"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


def require(program):
    return shutil.which(program) or missing(program)


def require_libraries(target, result):
    """Return the link flags of the libraries that a translation includes.

    One that scripts/install-toolchains does not offer, such as hipBLAS, skips the test under CI=true too.
    """
    headers = (header.name for text in result.files.values() for header in included_headers(text))
    libraries = libraries_with(target, headers)
    compiler = (target == "sycl" and find_compiler()) or require("g++")
    for library in (library for library in libraries if not is_installed(library, compiler)):
        if library.group:
            missing(f"{library.name}")
        pytest.skip(f"{library.name} is not installed: it comes with ROCm 6 or later")
    return [f"-l{name}" for library in libraries for name in library.links]


def hipcc(*arguments, cwd=None):
    """Run hipcc for gfx90a and fail the test with its messages if it refuses."""
    command = [require("hipcc"), "--offload-arch=gfx90a", *map(str, arguments)]
    environment = os.environ | {"HIP_PLATFORM": "amd"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-4000:]
