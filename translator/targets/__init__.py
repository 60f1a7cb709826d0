"""The targets. Each is its rules and one ordered tuple of passes; none imports another."""

from importlib import import_module

from translator.errors import UsageError
from translator.rewrite.target import Target

TARGET_NAMES = ("hip", "sycl", "opencl")


def target_named(name: str) -> Target:
    if name not in TARGET_NAMES:
        raise UsageError(f"{name!r} is not a target that uncuda has: choose from {', '.join(TARGET_NAMES)}")
    target: Target = import_module(f"{__name__}.{name}").TARGET
    return target
