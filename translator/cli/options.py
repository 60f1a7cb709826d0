"""Option values that several commands share."""

import re
import sys
from pathlib import Path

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


def split_at_dashes(words: list[str]) -> tuple[list[Path], list[str]]:
    """The sources, and the program's own arguments. The parser drops the `--`, so argv says where it was."""
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    return [Path(word) for word in words[: len(words) - len(arguments)]], arguments
