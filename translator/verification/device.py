"""What the original prints about the simulator's device, and another device rightly prints otherwise."""

import re
from dataclasses import dataclass

_NAME = "uncuda simulator"
_VERSION = re.compile(r"\d{1,2}\.\d")
_ANNOUNCES_VERSION = re.compile(r"(?:[Cc]apabilit\D*|\bSM ?|\bCompute )$")


@dataclass(frozen=True)
class Device:
    arch: int = 800

    def is_renamed(self, original: str, other: str) -> bool:
        """Whether two lines are equal but for the name of the device."""
        before, name, after = original.partition(_NAME)
        if not name or _NAME in other:
            return False
        return len(other) > len(before + after) and other.startswith(before) and other.endswith(after)

    def is_version(self, label: str, original: str, other: str) -> bool:
        """Whether a number is the compute [Cc]apability, both by its label and by its value."""
        is_ours = original == f"{self.arch // 100}.{self.arch % 100 // 10}"
        return is_ours and bool(_VERSION.fullmatch(other) and _ANNOUNCES_VERSION.search(label))
