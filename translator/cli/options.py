"""Option values that several commands share."""

import re

from translator.errors import UsageError


def parse_arch(text: str) -> int:
    """The value of `__CUDA_ARCH__`, from any of the ways in which people write an architecture."""
    match = re.fullmatch(r"(sm_|compute_)?(\d{1,2}\.\d|\d{2,4})[af]?", text)
    if not match:
        raise UsageError(
            f"--arch {text}: name the CUDA architecture that the code was for, such as sm_80 or 800"
        )
    number = int(match[2].replace(".", ""))
    return number * 10 if match[1] or "." in text or number < 200 else number
