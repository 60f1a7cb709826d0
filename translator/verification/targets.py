"""The targets that can be verified."""

from collections.abc import Mapping

from translator.errors import UsageError
from translator.verification.hip import Hip
from translator.verification.opencl import OpenCl
from translator.verification.sycl import Sycl
from translator.verification.toolchain import Toolchain

TOOLCHAINS: Mapping[str, Toolchain] = {"hip": Hip(), "sycl": Sycl(), "opencl": OpenCl()}


def toolchain_for(target: str) -> Toolchain:
    if target not in TOOLCHAINS:
        raise UsageError(
            f"{target!r} is not a target that uncuda can verify: choose from {', '.join(TOOLCHAINS)}"
        )
    return TOOLCHAINS[target]
