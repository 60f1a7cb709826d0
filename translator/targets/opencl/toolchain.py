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
from translator.toolchains.linking import include_flags, library_tools, linking
from translator.toolchains.native import build, syntax_command, version_of
from translator.toolchains.simulation import host_compiler, host_compiler_path
from translator.toolchains.toolchain import BuildInputs, Command, Executable, Tool

_REMEDY = "install an OpenCL driver and the loader's headers (scripts/install-toolchains does)"
_PROBE = (sys.executable, "-I", "-S", str(Path(__file__).with_name("probe.py")))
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
    is_gpu: bool = False


class OpenCl:
    def tools(self) -> Sequence[Tool]:
        names = ", ".join(driver.name for driver in drivers())
        driver = Tool("OpenCL driver", "runs OpenCL programs", _REMEDY, "libOpenCL" if names else None, names)
        compiler = host_compiler()
        return compiler, driver, *library_tools("opencl", compiler.path)

    def compiler_versions(self) -> Sequence[str]:
        return [version_of(_compiler()), *(driver.name for driver in _drivers_with(frozenset()))]

    def syntax_check(self, unit: BuildInputs, is_c: bool, work: Path) -> Command:
        [path] = unit.units
        if path.suffix != ".cl":
            return syntax_command([_compiler(), *include_flags("opencl")], unit, is_c)
        needed = _features_of(path)
        driver = _drivers_with(needed)[0]
        return Command(driver.name, [*_PROBE, str(path), *needed], driver.environment)

    def executables(self, program: BuildInputs, work: Path) -> Iterator[Executable]:
        compiler, able = _compiler(), _drivers_with(needed_features(program.units))
        with linking("opencl", compiler, program) as libraries:
            path = build([compiler, *_FLAGS], program, work / "opencl-program", [*libraries, "-lOpenCL"])
        for driver in able:
            yield Executable(
                f"OpenCL on {driver.name}",
                path,
                {**driver.environment, **_EXACT, "UNCUDA_OPENCL_NO_CACHE": "1"},
            )

    def compile_for_hardware(self, program: BuildInputs, work: Path) -> None:
        return None


def needed_features(units: Sequence[Path]) -> frozenset[str]:
    """Return the features that the .cl files beside these units list in their first lines."""
    files = (path for unit in units for path in unit.parent.glob("*.cl") if path.name.startswith(unit.stem))
    return frozenset[str]().union(*map(_features_of, files))


def _features_of(kernels: Path) -> frozenset[str]:
    lists = _NEEDS.findall(kernels.read_text(errors="replace"))
    return frozenset(name for listed in lists for name in listed.split(", ")) - {"none"}


def _compiler() -> str:
    """Return the host's C++ compiler, if it finds OpenCL's headers."""
    path = host_compiler_path()
    if not _has_headers(path):
        raise ToolchainError(f"CL/cl.h was not found: {_REMEDY}")
    return path


def _drivers_with(needed: frozenset[str]) -> list[Driver]:
    if able := [driver for driver in drivers() if needed <= driver.features]:
        return able
    lack = f" that has {', '.join(sorted(needed))}" if drivers() else ""
    raise ToolchainError(f"no OpenCL device was found{lack}: {_REMEDY}")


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
    try:
        done = subprocess.run(
            _PROBE, env=os.environ | environment, capture_output=True, timeout=_PROBE_SECONDS
        )
        found = json.loads(done.stdout.splitlines()[-1])
    except (subprocess.TimeoutExpired, ValueError, IndexError):
        return None
    return Driver(found["name"], frozenset(found["features"]), environment, found["is_gpu"])


@cache
def _has_headers(compiler: str) -> bool:
    text = "#if !__has_include(<CL/cl.h>) && !__has_include(<OpenCL/opencl.h>)\n#error\n#endif\n"
    return (
        subprocess.run([compiler, "-E", "-xc++", "-"], input=text, capture_output=True, text=True).returncode
        == 0
    )
