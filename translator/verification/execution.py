"""Running a program in a scratch folder and recording all that it does."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from translator.toolchains.toolchain import Executable
from translator.verification.downloads import LOG_VARIABLE, Download, clear_log, read_downloads, read_kernels
from translator.verification.verdict import UnusableSources

_OUTPUT_LIMIT = 256 * 2**20
_POLL_SECONDS = 0.25
_PROGRAM_NAME = "./program"


@dataclass(frozen=True)
class Observation:
    status: int = 0
    stdout: bytes = b""
    stderr: bytes = b""
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    """Each file written, by its path in the scratch folder; None for an input that was deleted."""
    failure: str = ""
    """How the run was cut short, if it was."""
    seconds: float = 0.0
    downloads: Sequence[Download] = ()
    kernels: frozenset[str] = frozenset()
    """The names of those that the simulator launched."""


@dataclass(frozen=True)
class Scratch:
    """One folder, refilled for each run, so that every run sees the same paths and the same inputs."""

    home: Path
    inputs: Mapping[str, Path]
    arguments: Sequence[str]
    timeout: float

    def run(self, executable: Executable) -> Observation:
        folder = self._refill()
        before = _stamps(folder)
        log = self.home / "downloads"
        clear_log(log)
        environment = {**os.environ, "PWD": str(folder), LOG_VARIABLE: str(log)}
        with (self.home / "stdout").open("w+b") as stdout, (self.home / "stderr").open("w+b") as stderr:
            started = time.monotonic()
            process = subprocess.Popen(
                [_PROGRAM_NAME, *self.arguments],
                executable=executable.path,
                cwd=folder,
                env={**environment, **executable.environment},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
            try:
                failure = self._wait(process, (stdout, stderr), started)
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            seconds = time.monotonic() - started
        after = _stamps(folder)
        files = {
            name: (folder / name).read_bytes() if name in after else None
            for name in sorted(before.keys() | after.keys())
            if before.get(name) != after.get(name)
        }
        printed, complaints = ((self.home / name).read_bytes() for name in ("stdout", "stderr"))
        failure = failure or _abnormal_end(process.returncode, executable)
        return Observation(
            process.returncode,
            printed,
            complaints,
            files,
            failure,
            seconds,
            read_downloads(log),
            read_kernels(log),
        )

    def _refill(self) -> Path:
        folder = self.home / "run"
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        for name, source in self.inputs.items():
            copy = folder / name
            (copy if source.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                continue
            try:
                shutil.copyfile(source, copy)
            except OSError as error:
                raise UnusableSources(f"cannot read {source}: {error.strerror}") from error
            # Any write then shows in the time stamp, however coarse the file system's clock is.
            os.utime(copy, (0, 0))
        return folder

    def _wait(self, process: subprocess.Popen[bytes], outputs: Sequence[IO[bytes]], started: float) -> str:
        while (remaining := started + self.timeout - time.monotonic()) > 0:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(min(remaining, _POLL_SECONDS))
                return ""
            if sum(os.fstat(output.fileno()).st_size for output in outputs) > _OUTPUT_LIMIT:
                return f"was stopped after printing {_OUTPUT_LIMIT >> 20} MiB"
        return f"did not finish in {self.timeout:g} s (--timeout allows more)"


def gather_inputs(sources: Sequence[Path], arguments: Sequence[str]) -> tuple[dict[str, Path], list[str]]:
    """The files to copy into the scratch folder, and the arguments that find them there."""
    inputs = {name: path for folder in sources if folder.is_dir() for name, path in _contents(folder)}
    rewritten = list(arguments)
    for position, argument in enumerate(arguments):
        path = Path(argument)
        if path.is_absolute() or not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a long argument)
            continue
        if ".." in path.parts:
            rewritten[position] = f"argument-{position + 1}/{path.name}"
        inputs[Path(rewritten[position]).as_posix()] = path
    return inputs, rewritten


def _contents(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each folder and regular file by its relative path, leaving out hidden folders such as `.git`."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent)
        around = [path.resolve() for path in (here, *here.parents) if path.is_relative_to(folder)]
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and not any(seen.is_relative_to((here / name).resolve()) for seen in around)
        ]
        files = [here / name for name in names if os.path.isfile(here / name)]  # noqa: PTH113 (links may loop)
        yield from ((path.relative_to(folder).as_posix(), path) for path in (here, *files))


def _stamps(folder: Path) -> dict[str, int]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


def _abnormal_end(status: int, executable: Executable) -> str:
    if status < 0:
        return f"was ended by a signal ({signal.strsignal(-status)})"
    return "was stopped by the simulator" if status == executable.fault_status else ""
