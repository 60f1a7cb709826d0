"""Where scripts/install-toolchains puts what it takes from conda-forge."""

import os
from pathlib import Path


def installed_prefix(name: str) -> Path:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return Path(os.environ.get("UNCUDA_TOOLCHAINS") or data / "uncuda" / "toolchains") / name


def driver_environment(prefix: Path) -> dict[str, str]:
    """The variables under which a program finds the libraries and the OpenCL driver of that prefix."""
    libraries = filter(None, (str(prefix / "lib"), os.environ.get("LD_LIBRARY_PATH")))
    return {
        "LD_LIBRARY_PATH": os.pathsep.join(libraries),
        "OCL_ICD_VENDORS": str(prefix / "etc" / "OpenCL" / "vendors"),
    }
