"""What a verification concludes."""

from dataclasses import dataclass
from enum import StrEnum

from translator.errors import UsageError
from translator.source.diagnostics import Diagnostic


class Outcome(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    DID_NOT_BUILD = "did not build"
    NOT_RUN = "not run"
    NOTHING_TO_COMPARE = "nothing to compare"


_EXIT_STATUS = {Outcome.SAME: 0, Outcome.NOT_RUN: 3}


@dataclass(frozen=True)
class Ignored:
    """A line that was left out of the comparison, whole or in part."""

    stream: str
    """`stdout`, `stderr`, or `file NAME`."""
    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    detail: str = ""
    """The first difference, the compiler's complaint, or the remedy."""
    checks: tuple[str, ...] = ()
    """The steps that ran and passed."""
    notes: tuple[str, ...] = ()
    """What limits the verdict, such as a check that could not run."""
    ignored: tuple[Ignored, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.SAME

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUS.get(self.outcome, 1)

    def __bool__(self) -> bool:
        # Otherwise `assert verify(...)` would pass whatever the outcome.
        return self.ok


class UnusableSources(UsageError):
    """The fault is in one program's files and not in the request, so a batch goes on to the next."""


class Concluded(Exception):
    """Ends a verification early, with an outcome that is not a pass."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail
