"""Verifying every subfolder as a program of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from translator.errors import UsageError
from translator.verification.verdict import Outcome, UnusableSources, Verdict


def verify_each(
    verify: Callable[..., Verdict], folders: Sequence[Path], translated: Path | None, jobs: int
) -> Iterator[tuple[str, Verdict]]:
    """Verify each subfolder. A hand-finished `translated` has subfolders of the same names."""
    programs = [program for folder in folders for program in _subfolders(folder)]
    if not programs:
        raise UsageError("--each needs a folder whose subfolders are programs")

    def judge(program: Path) -> tuple[str, Verdict]:
        name = program.name if len(folders) == 1 else str(program)
        try:
            return name, verify(program, translated=translated / program.name if translated else None)
        except UnusableSources as error:
            return name, Verdict(Outcome.DID_NOT_BUILD, str(error))

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(judge, programs)
    finally:
        pool.shutdown(cancel_futures=True)


def exit_status(verdicts: Iterable[Verdict]) -> int:
    """Return the exit status of a batch, in which a finding outranks a missing tool."""
    return min((verdict.exit_status for verdict in verdicts if not verdict.ok), default=0)


def _subfolders(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    except OSError as error:
        raise UsageError(f"--each {folder}: {error.strerror}") from error
