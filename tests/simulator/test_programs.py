"""Each program in programs/ checks one theme of CUDA or HIP against values worked out from the manuals."""

import re
from pathlib import Path

import pytest

from tests.toolchains import require

PROGRAMS = Path(__file__).parent / "programs"
CUDA = sorted(path.name for path in PROGRAMS.glob("*.cu"))
HIP = sorted(path.name for path in PROGRAMS.glob("*.hip"))


def assert_passes(done):
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert re.fullmatch(r"[1-9]\d* checks, 0 failed\n", done.stdout), done.stdout


@pytest.mark.parametrize("name", CUDA)
def test_cuda(simulate, name):
    assert_passes(simulate(PROGRAMS / name))


@pytest.mark.parametrize("warp_size", [32, 64])
@pytest.mark.parametrize("name", HIP)
def test_hip(simulate, name, warp_size):
    assert_passes(simulate(PROGRAMS / name, warp_size=warp_size))


@pytest.mark.parametrize("name", ["groups.cu", "launches.cu", "memory_spaces.cu", "sides.cu", "textures.cu"])
def test_the_sanitizer_is_silent_on_correct_programs(simulate, name):
    assert_passes(simulate(PROGRAMS / name, sanitize=True))


@pytest.mark.parametrize("name", ["launches.cu", "memory_spaces.cu", "ptx.cu", "reconvergence.hip"])
def test_clang_builds_them_too(simulate, monkeypatch, name):
    monkeypatch.setenv("UNCUDA_CXX", require_clang())
    assert_passes(simulate(PROGRAMS / name))


def require_clang():
    """hipcc brings a clang++, but Debian gives it only a versioned name."""
    versioned = sorted(Path("/usr/bin").glob("clang++-[0-9]*"))
    return str(versioned[-1]) if versioned else require("clang++")
