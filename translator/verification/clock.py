"""Running a program under a clock that is far too fast or too slow, to see which numbers are timings."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from translator import simulator
from translator.resources import TEMPLATES
from translator.toolchains.simulation import WITHOUT_WATCHDOG

# A short duration prints as zero until the clock is fast; a low rate, until it is slow.
_RATES = ("1000", "0.001")
_BUILD_SECONDS = 120


def warped_clocks(folder: Path) -> Iterator[dict[str, str]]:
    """The environment for each further run. With no preloading, the true clock's noise must do."""
    library = folder / "warped_clock.so"
    preload = {}
    if sys.platform == "linux" and _build(library):
        preload["LD_PRELOAD"] = " ".join([str(library), *os.environ.get("LD_PRELOAD", "").split()])
    for rate in _RATES:
        yield {**preload, **WITHOUT_WATCHDOG, "UNCUDA_CLOCK_RATE": rate}


def _build(library: Path) -> bool:
    source = TEMPLATES / "verification" / "warped_clock.cpp"
    command = [
        str(simulator.find_compiler()),
        "-std=c++17",
        "-shared",
        "-fPIC",
        str(source),
        "-o",
        str(library),
    ]
    try:
        return subprocess.run([*command, "-ldl"], capture_output=True, timeout=_BUILD_SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        return False
