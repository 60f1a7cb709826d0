"""The limits on input, all far above real code. Past one, a file is refused rather than slow."""

from typing import NamedTuple

_OUTCOME = "so this file is not translated. Split or simplify it, or leave it out with --exclude."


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
            raise LimitError(f"more than {self.most:,} {self.what}, {_OUTCOME}", offset)


def too_deep() -> LimitError:
    """Return the error for nesting that exhausts the stack without passing another limit."""
    return LimitError(f"code is nested too deeply, {_OUTCOME}")


def too_slow(seconds: float) -> LimitError:
    return LimitError(f"more than {seconds:.0f} seconds of work, {_OUTCOME}")


def seconds_allowed(characters: int, in_project: int) -> float:
    """Return the time limit for a file: some forty times what real code takes, and more in a large project."""
    return 10 + 20e-6 * characters + 2e-6 * in_project


FILE_BYTES = Limit(32 << 20, "bytes")
BRACKET_DEPTH = Limit(1000, "brackets within each other")
CONDITION_DEPTH = Limit(256, "#if groups within each other")
CONDITION_TOKENS = Limit(2000, "tokens in one condition")
CONDITION_OPERATORS = Limit(200, "operators applied to each other in one condition")
MACRO_DEPTH = Limit(256, "macros, typedefs or base classes defined by each other")
EXPANSION_TOKENS = Limit(10_000_000, "tokens from one use of a macro")
