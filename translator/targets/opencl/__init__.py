"""CUDA to OpenCL C, and a host program over the OpenCL API."""

from pathlib import Path

from translator.rewrite.passes.includes import rewrite_includes
from translator.rewrite.passes.malformed import report_malformed
from translator.rewrite.passes.names import apply_rules
from translator.rewrite.target import Target

TARGET = Target(
    name="opencl",
    platform="OpenCL",
    suffix=".cpp",
    prelude="uncuda/runtime.hpp",
    rules_folders=(Path(__file__).parent / "rules", Path(__file__).parent.parent / "portable" / "rules"),
    passes=(report_malformed, rewrite_includes, apply_rules),
    macros={},
    build_flags={},
)
