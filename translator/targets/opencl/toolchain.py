"""OpenCL: built by the host's compiler, and run on each driver at hand that has what the kernels need."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from translator.errors import ToolchainError
from translator.toolchains.installed import driver_environment, installed_prefix
from translator.toolchains.native import build
from translator.toolchains.simulation import host_compiler
from translator.toolchains.toolchain import BuildInputs, Executable, Tool

_REMEDY = "install an OpenCL driver and the loader's headers (scripts/install-toolchains does)"
_PROBE_SECONDS = 60
_NEEDS = re.compile(r"^// Optional features that they need: (.*)\.$", re.MULTILINE)
# The simulator never fuses a multiplication with an addition, and a chaotic program would show it.
_FLAGS = ("-std=c++17", "-w", "-pthread", "-ffp-contract=off")
_EXACT = {"UNCUDA_OPENCL_NO_FMA": "1"}


@dataclass(frozen=True)
class Driver:
    name: str
    features: frozenset[str]
    environment: Mapping[str, str]


class OpenCl:
    def tools(self) -> Sequence[Tool]:
        names = ", ".join(driver.name for driver in drivers())
        return host_compiler(), Tool(
            "OpenCL driver", "runs OpenCL programs", _REMEDY, "libOpenCL" if names else None, names
        )

    def executables(self, program: BuildInputs, work: Path) -> Iterator[Executable]:
        compiler, needed = host_compiler(), needed_features(program.units)
        able = [driver for driver in drivers() if needed <= driver.features]
        if not compiler.path:
            raise ToolchainError(f"no C++ compiler was found: {compiler.remedy}")
        if not able:
            lack = f" that has {', '.join(sorted(needed))}" if drivers() else ""
            raise ToolchainError(f"no OpenCL device was found{lack}: {_REMEDY}")
        if not _has_headers(compiler.path):
            raise ToolchainError(f"CL/cl.h was not found: {_REMEDY}")
        path = build([compiler.path, *_FLAGS], program, work / "opencl-program", ["-lOpenCL"])
        for driver in able:
            yield Executable(f"OpenCL on {driver.name}", path, {**driver.environment, **_EXACT})

    def compile_for_hardware(self, program: BuildInputs, work: Path) -> None:
        return None


def needed_features(units: Sequence[Path]) -> frozenset[str]:
    """Return the features that the .cl files beside these units list in their first lines."""
    files = (path for unit in units for path in unit.parent.glob("*.cl") if path.name.startswith(unit.stem))
    lists = (found for path in files for found in _NEEDS.findall(path.read_text(errors="replace")))
    return frozenset(name for listed in lists for name in listed.split(", ")) - {"none"}


def drivers() -> list[Driver]:
    """Return the system's driver and the PoCL of scripts/install-toolchains; or only the one that
    OCL_ICD_VENDORS names.
    """
    chosen = os.environ.get("OCL_ICD_VENDORS")
    prefix = installed_prefix("pocl")
    more = [driver_environment(prefix)["OCL_ICD_VENDORS"]] if prefix.is_dir() and not chosen else []
    found = (probe(vendors, os.environ.get("UNCUDA_OPENCL_DEVICE", "")) for vendors in (chosen, *more))
    return list(filter(None, found))


@cache
def probe(vendors: str | None, device: str = "") -> Driver | None:
    environment = {
        name: text for name, text in (("OCL_ICD_VENDORS", vendors), ("UNCUDA_OPENCL_DEVICE", device)) if text
    }
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("probe.py"))]
    try:
        done = subprocess.run(
            command, env=os.environ | environment, capture_output=True, timeout=_PROBE_SECONDS
        )
        found = json.loads(done.stdout.splitlines()[-1])
    except (subprocess.TimeoutExpired, ValueError, IndexError):
        return None
    return Driver(found["name"], frozenset(found["features"]), environment) if found else None


@cache
def _has_headers(compiler: str) -> bool:
    text = "#if !__has_include(<CL/cl.h>) && !__has_include(<OpenCL/opencl.h>)\n#error\n#endif\n"
    return (
        subprocess.run([compiler, "-E", "-xc++", "-"], input=text, capture_output=True, text=True).returncode
        == 0
    )
