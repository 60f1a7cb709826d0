"""Compilers that tests need. A missing one skips the test by name, or fails it under CI=true."""

import os
import shutil
import subprocess

import pytest

REMEDY = "run scripts/install-toolchains, or for Triton scripts/setup --all"


def missing(what):
    message = f"{what} is not installed: {REMEDY}"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


def require(program):
    return shutil.which(program) or missing(program)


def hipcc(*arguments, cwd=None):
    """Run hipcc for gfx90a and fail the test with its messages if it refuses."""
    command = [require("hipcc"), "--offload-arch=gfx90a", *map(str, arguments)]
    environment = os.environ | {"HIP_PLATFORM": "amd"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-4000:]
