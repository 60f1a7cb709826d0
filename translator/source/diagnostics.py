"""A located message to the user."""

from dataclasses import dataclass
from typing import Self

from translator.source.codes import Code, Severity


@dataclass(frozen=True, order=True)
class Diagnostic:
    """One finding. `path` is relative to the source root; `line` and `column` count from 1."""

    path: str
    line: int
    column: int
    code: str
    severity: Severity
    message: str

    @classmethod
    def of(cls, code: Code, message: str, path: str, line: int = 1, column: int = 1) -> Self:
        return cls(path, line, column, code.label, code.severity, message)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"
