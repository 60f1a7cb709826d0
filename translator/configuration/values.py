"""Values that may come from the command line, the configuration or the API, each checked in one way."""

import re

from translator.configuration.reading import suggestion
from translator.errors import UsageError
from translator.targets import TARGET_NAMES

_DEFINITION = re.compile(r"([A-Za-z_]\w*)(\(.*?\))?(?:=(.*))?", re.DOTALL)


def parse_arch(text: str, option: str = "--arch") -> int:
    """The value of `__CUDA_ARCH__`, from any of the ways in which people write an architecture."""
    match = re.fullmatch(r"(sm_|compute_)?(\d{1,2}\.\d|\d{2,4})[af]?", text)
    if not match:
        raise UsageError(
            f"{option} {text}: name the CUDA architecture that the code was for, such as sm_80 or 800"
        )
    number = int(match[2].replace(".", ""))
    return number * 10 if match[1] or "." in text or number < 200 else number


def split_definition(define: str) -> tuple[str, str | None, str | None]:
    """The name, parameters and text of a `-D`."""
    match = _DEFINITION.fullmatch(define)
    if not match:
        raise UsageError(f"{define!r} defines no macro: write NAME or NAME=VALUE")
    return match[1], match[2], match[3]


def known_target(name: str) -> str:
    if name not in TARGET_NAMES:
        raise UsageError(f"{name!r} is not a target that uncuda has. {suggestion(str(name), TARGET_NAMES)}")
    return name
