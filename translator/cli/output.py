"""What commands tell the person at the terminal. All of it goes to stderr."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from typing import TextIO

from translator.check.formats import from_here, printable
from translator.pipeline.result import Result
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.repeats import without_repeats

FOUND_SOMETHING = 1
_UNREADABLE = 2


def uses_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    # With no refresh thread, because workers are forked while the bar is up.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label)

        def advance(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total, refresh=done % (total // 100 + 1) == 0)

        yield advance


def tell(message: str) -> None:
    print(printable(f"uncuda: {message}"), file=sys.stderr)


def warn_of_missing_folders(include_dirs: Iterable[Path | str]) -> None:
    for folder in filterfalse(os.path.isdir, include_dirs):
        tell(f"warning: -I {folder} does nothing: there is no such folder")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def by_severity(diagnostics: Iterable[Diagnostic]) -> list[str]:
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    return [counted(counts[severity], severity) for severity in Severity]


def compiled(files: int) -> str:
    return f"{counted(files, 'file')} compiled" if files else "nothing was compiled"


def print_diagnostics(diagnostics: Sequence[Diagnostic], root: Path) -> None:
    lines = (
        printable(str(replace(found, path=from_here(root / found.path))))
        for found in without_repeats(diagnostics).values()
    )
    sys.stderr.write("".join(f"{line}\n" for line in lines))


def exit_status(diagnostics: Sequence[Diagnostic], failing: Sequence[Severity] = (Severity.ERROR,)) -> int:
    if any(diagnostic.code == Code.UNREADABLE.label for diagnostic in diagnostics):
        return _UNREADABLE
    return FOUND_SOMETHING if any(diagnostic.severity in failing for diagnostic in diagnostics) else 0


def report(result: Result, root: Path, files: int, label: str = "") -> int:
    """Print the diagnostics and a summary, and return the exit status."""
    print_diagnostics(result.diagnostics, root)
    counts = [counted(files, "file"), counted(result.rewrites, "rewrite"), *by_severity(result.diagnostics)]
    tell(f"{label}{', '.join(counts)}; {compiled(len(result.compiled))}")
    return exit_status(result.diagnostics)
