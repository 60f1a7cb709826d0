"""Translate to OpenCL, build with g++, and run on a chosen driver."""

import os
import subprocess
import textwrap

import translator
from tests.toolchains import missing, require
from translator.targets.opencl.toolchain import probe
from translator.toolchains.installed import driver_environment, installed_prefix

INTEL = driver_environment(installed_prefix("sycl"))
VENDORS = {
    "old": "/etc/OpenCL/vendors",
    "modern": driver_environment(installed_prefix("pocl"))["OCL_ICD_VENDORS"],
    "intel": INTEL["OCL_ICD_VENDORS"],
}


def to_opencl(text, **options):
    return translator.translate(textwrap.dedent(text).lstrip("\n"), "opencl", "input.cu", **options)


def driver(name):
    found = probe(VENDORS[name]) or missing(f"the OpenCL driver {name!r}")
    return INTEL if name == "intel" else dict(found.environment)


def compile_host(out, units, *flags):
    command = [require("g++"), "-std=c++17", *flags, "-I", out, *(out / unit for unit in units)]
    return subprocess.run([*command, "-lOpenCL", "-o", out / "program"], capture_output=True, text=True)


def build(source, out, **options):
    driver("modern")
    result = translator.translate_tree(source, "opencl", out, **options)
    assert result.ok, [str(found) for found in result.diagnostics]
    done = compile_host(out, result.units)
    assert done.returncode == 0, done.stderr[-4000:]
    return out / "program"


def run(program, on="modern", wrapper=(), arguments=(), **environment):
    variables = os.environ | driver(on) | environment
    return subprocess.run(
        [*wrapper, program, *arguments],
        env=variables,
        cwd=program.parent / "uncuda",
        capture_output=True,
        text=True,
        timeout=200,
    )
