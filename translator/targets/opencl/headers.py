"""OpenCL's part of the headers that libclang reads."""

from pathlib import Path

from translator.typed.front.stand_ins import TargetHeaders

HEADERS = TargetHeaders("opencl", str(Path(__file__).parent / "include"), "uncuda_cl/prelude.hpp")
