"""What the original prints about the simulator's device, and another device rightly prints otherwise."""

import re
from dataclasses import dataclass

_NAME = "uncuda simulator"
_CAPABILITY = re.compile(r"(?:[Cc]apabilit\D*|\bSM ?|\bCompute )$")
_MEMORY = re.compile(r"mem|\bfree\b|max\w* batch", re.IGNORECASE)
_SHARED_MEMORY = re.compile(r"shared.*mem.*per ?block[^,;|]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Device:
    arch: int = 800

    def is_renamed(self, original: str, other: str) -> bool:
        """Whether two lines are equal but for the name of the device."""
        before, name, after = original.partition(_NAME)
        if not name or _NAME in other:
            return False
        if after.startswith("  "):  # The name is padded to a column.
            after = after.lstrip(" ")
        return len(other) > len(before + after) and other.startswith(before) and other.endswith(after)

    def reads_as_memory(self, label: str) -> bool:
        """Whether a line's words so far are of the device's memory, or of what fits into it."""
        return bool(_MEMORY.search(label))

    def is_property(self, label: str, original: str) -> bool:
        """Whether a number describes the device, both by its label and by its value."""
        values = {
            _CAPABILITY: [f"{self.arch // 100}.{self.arch % 100 // 10}"],
            _SHARED_MEMORY: ["49152", "48"],
        }
        return any(original in ours and announces.search(label) for announces, ours in values.items())
