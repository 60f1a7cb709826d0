"""Builds CUDA and HIP programs, with the host's C++ compiler, into executables that need no GPU.

`FAULT_STATUS` is the exit status of such an executable when the simulator itself stops it: a deadlock, a
divergent barrier, a crash in a kernel, a `sanitize` finding, or a call that the simulator lacks. The reason
is on stderr, after `uncuda: simulator error:`.
"""

from translator.simulator.builder import build
from translator.simulator.compiler import FAULT_STATUS, BuildError, find_compiler

__all__ = ["FAULT_STATUS", "BuildError", "build", "find_compiler"]
