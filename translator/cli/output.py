"""What commands tell the person at the terminal. All of it goes to stderr."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from translator.pipeline.result import Result
from translator.source.codes import Code, Severity

_FOUND_SOMETHING = 1
_UNREADABLE = 2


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


def report(result: Result, root: Path) -> int:
    """Print the diagnostics and a summary, and return the exit status."""
    for diagnostic in result.diagnostics:
        print(replace(diagnostic, path=_from_here(root / diagnostic.path)), file=sys.stderr)
    severities = Counter(diagnostic.severity for diagnostic in result.diagnostics)
    counts = [
        (len(result.paths), "file"),
        (result.rewrites, "rewrite"),
        *((severities[s], s) for s in Severity),
    ]
    print("uncuda: " + ", ".join(f"{n} {noun}{'s' * (n != 1)}" for n, noun in counts), file=sys.stderr)
    if any(diagnostic.code == Code.UNREADABLE.label for diagnostic in result.diagnostics):
        return _UNREADABLE
    return 0 if result.ok else _FOUND_SOMETHING


def _from_here(path: Path) -> str:
    """A path that an editor started in the working folder can open."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith(f"..{os.sep}..") else relative
