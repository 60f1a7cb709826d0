"""The limits on input, all far above real code. Past one, a file is refused rather than slow."""

from typing import NamedTuple


class LimitError(Exception):
    """A file passes a limit. It becomes a diagnostic, and the other files go on."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, amount: int, offset: int = 0) -> None:
        if amount > self.most:
            advice = "Split or simplify the file, or leave it out with --exclude."
            raise LimitError(
                f"more than {self.most:,} {self.what}, so this file is not translated. {advice}", offset
            )


FILE_BYTES = Limit(32 << 20, "bytes")
BRACKET_DEPTH = Limit(256, "brackets within each other")
CONDITION_DEPTH = Limit(256, "#if groups within each other")
EXPRESSION_DEPTH = Limit(200, "operators within each other in a condition")
