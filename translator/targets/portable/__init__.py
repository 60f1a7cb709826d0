"""What SYCL and OpenCL share on the host: the rules for the runtime API, over templates/portable/."""

from pathlib import Path

RULES = Path(__file__).parent / "rules"
