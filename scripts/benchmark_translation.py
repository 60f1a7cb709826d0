"""Measure translation on any tree, against any peer, and print the ratios that docs/speed.md states.

    python scripts/benchmark_translation.py TREE --peer 'COMMAND {src} {out}'

The tree is copied first, and never changed. Run it on an idle Linux machine.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from translator.analysis.files import is_cuda_file, is_source_file, is_unit_file
from translator.targets import target_named

_UNCUDA = (sys.executable, "-c", "from translator.cli.app import main; main()")
_MILLION = 1_000_000
_QUICK_REPEATS = 4
_SETTLING_SECONDS = 2.5
"""The cache trusts the stamp of a source only once that is a little old, as users' sources are."""
_EDIT = b"\nstatic inline int edited_%d(int value) { return value + 1; }\n"


@dataclass(frozen=True, order=True)
class Cost:
    clock: float
    cpu: float
    megabytes: float = 0


@dataclass
class Bench:
    work: Path
    repeats: int

    def run(self, command: Sequence[object], statuses: Sequence[int] = (0,), weigh: bool = False) -> Cost:
        """With bytecode cached, as it is for an installed package."""
        environment = os.environ | {
            "UNCUDA_CACHE": str(self.work / "cache"),
            "PYTHONPYCACHEPREFIX": str(self.work / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        log, peak, before, start = self.work / "log", 0.0, os.times(), time.perf_counter()
        with log.open("wb") as file:
            process = subprocess.Popen(list(map(str, command)), env=environment, stdout=file, stderr=file)
            while weigh and process.poll() is None:
                peak = max(peak, _megabytes(process.pid))
                time.sleep(0.2)
            status = process.wait()
        clock, after = time.perf_counter() - start, os.times()
        output = log.read_text(errors="replace")
        if status not in statuses or "Traceback (most" in output:
            raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{output[-2000:]}")
        return Cost(clock, sum(after[2:4]) - sum(before[2:4]), peak)

    def translate(
        self,
        tree: Path,
        target: str = "hip",
        out: str = "out",
        *,
        is_cold: bool = True,
        weigh: bool = False,
    ) -> Cost:
        if is_cold:
            self.remove(out, "cache")
        return self.run([*_UNCUDA, "translate", tree, "--to", target, "-o", self.work / out], (0, 1), weigh)

    def least(self, *measures: Callable[[], Cost]) -> list[Cost]:
        """They take turns, so that a slow spell of the machine strikes them all."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [min(costs) for costs in zip(*rounds, strict=True)]

    def peer(self, command: str, tree: Path) -> Cost:
        """It gets a copy of its own, since some peers write among the sources."""
        self.remove("peer-src", "peer-out")
        src, out = shutil.copytree(tree, self.work / "peer-src"), self.work / "peer-out"
        words = [word.replace("{src}", str(src)).replace("{out}", str(out)) for word in shlex.split(command)]
        return self.run(words)

    def copies(self, name: str, root: Path, files: Sequence[Path], count: int) -> Path:
        for number in range(count):
            for file in files:
                copy = self.work / name / str(number) / file.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        time.sleep(_SETTLING_SECONDS)
        return self.work / name

    def remove(self, *names: str) -> None:
        for name in names:
            shutil.rmtree(self.work / name, ignore_errors=True)


def _megabytes(process: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    with suppress(OSError, IndexError):
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        own = Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        return int(own) / 1024 + sum(_megabytes(int(child)) for child in children)
    return 0


def _sources(tree: Path) -> list[Path]:
    return sorted(path for path in tree.rglob("*") if is_source_file(path.name) and path.is_file())


def _lines(files: Sequence[Path]) -> int:
    return sum(file.read_bytes().count(b"\n") for file in files)


def _median(files: Sequence[Path]) -> Path:
    return sorted(files, key=lambda file: file.stat().st_size)[len(files) // 2]


def _edit(file: Path) -> None:
    file.write_bytes(file.read_bytes() + _EDIT % file.stat().st_size)


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _ratio(what: str, top: float, bottom: float) -> str:
    return f"| {what} | {top:.2f} s / {bottom:.2f} s = {top / bottom:.2f} |"


def cold_runs(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    ours = [partial(bench.translate, tree, target) for target in ("hip", "sycl")]
    hip, sycl, *theirs = bench.least(*ours, *([partial(bench.peer, peer, tree)] if peer else []))
    for cost in theirs:
        yield _ratio("Peer / HIP, cold, clock", cost.clock, hip.clock)
        yield _ratio("Peer / HIP, cold, CPU", cost.cpu, hip.cpu)
    yield _ratio("SYCL / HIP, cold, CPU", sycl.cpu, hip.cpu)


def opencl(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    cold, files = bench.translate(tree, "opencl"), _sources(tree)
    yield f"| OpenCL, cold, CPU | {cold.cpu:.2f} s, or {_lines(files) / cold.cpu:,.0f} lines a second |"
    _edit(_median([file for file in files if is_cuda_file(file.name)]))
    second = bench.translate(tree, "opencl", is_cold=False)
    yield _ratio("OpenCL's second run / first, a .cu file changed, CPU", second.cpu, cold.cpu)


def second_runs(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    files = _sources(tree)
    unit = _median([file for file in files if is_cuda_file(file.name)])
    header = _median([file for file in files if not is_unit_file(file.name)] or files)

    def after(change: Callable[[], object]) -> Cost:
        change()
        return bench.translate(tree, is_cold=False)

    changes: dict[str, Callable[[], object]] = {
        "a .cu file": partial(_edit, unit),
        "a header": partial(_edit, header),
    }
    cold, *seconds = bench.least(
        partial(bench.translate, tree), *(partial(after, change) for change in changes.values())
    )
    for what, second in zip(changes, seconds, strict=True):
        yield _ratio(f"Second run / first, {what} changed, clock", second.clock, cold.clock)
    bench.translate(tree, out="fresh")
    is_same = _contents(bench.work / "out") == _contents(bench.work / "fresh")
    yield f"| Second run has the bytes of a cold one | {'yes' if is_same else 'NO'} |"


def checks(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    unit = _median([file for file in _sources(tree) if is_cuda_file(file.name)])
    for scope in ("with its neighbours", "with the whole tree"):
        imports, check = replace(bench, repeats=bench.repeats * _QUICK_REPEATS).least(
            partial(bench.run, [sys.executable, "-c", "import typer, rich"]),
            partial(bench.run, [*_UNCUDA, "check", unit, "--to", "hip"], (0, 1)),
        )
        yield _ratio(f"Warm check of one file {scope} / imports, clock", check.clock, imports.clock)
        (tree / "uncuda.toml").touch()
    (tree / "uncuda.toml").unlink()


def growth(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    files = _sources(tree)
    folders = set(sorted({file.parent for file in files})[::10])
    part = [file for file in files if file.parent in folders]
    once, tenfold = (bench.translate(bench.copies(f"tree{count}", tree, part, count)) for count in (1, 10))
    yield _ratio("Ten times a tree / once, CPU", tenfold.cpu, once.cpu)
    largest = max((file for file in files if is_cuda_file(file.name)), key=lambda file: file.stat().st_size)
    costs = []
    for count in (5, 50):
        (folder := bench.work / f"file{count}").mkdir()
        (folder / largest.name).write_bytes((largest.read_bytes() + b"\n") * count)
        costs.append(bench.translate(folder).cpu)
    yield _ratio("Ten times a file / once, CPU", costs[1], costs[0])


def million(bench: Bench, tree: Path, peer: str | None) -> Iterator[str]:
    files = _sources(tree)
    count = -(-_MILLION // _lines(files))
    large = bench.copies("million", tree, files, count)
    lines = count * _lines(files)
    for folder in sorted(filter(Path.is_dir, (large / "0").iterdir())):
        if lines - (own := _lines(_sources(folder))) >= _MILLION:
            lines -= own
            shutil.rmtree(folder)
    for target in ("hip", "sycl", "opencl"):
        peak = bench.translate(large, target, weigh=True).megabytes
        yield f"| Peak memory of all processes on {lines:,} lines, {target_named(target).title} | {peak:.0f} MB |"


def main() -> None:
    parts = {part.__name__: part for part in (cold_runs, opencl, second_runs, checks, growth, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--peer", help="a command, in which {src} and {out} stand for folders")
    parser.add_argument(
        "--repeats", type=int, default=5, help="runs of each kind, of which the quickest counts"
    )
    parser.add_argument("--only", action="append", choices=list(parts))
    arguments = parser.parse_args()
    if not any(is_cuda_file(file.name) for file in _sources(arguments.tree)):
        parser.error(f"{arguments.tree} holds no .cu file")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.repeats)
        tree = Path(shutil.copytree(arguments.tree, bench.work / "src", symlinks=True))
        files = _sources(tree)
        print(f"{_lines(files):,} lines in {len(files):,} files, on {os.cpu_count()} cores\n")
        print("| Measure | Result |\n|---|---|")
        bench.translate(bench.copies("warm-up", tree, files[:: len(files) // 20 + 1], 1))
        for name in arguments.only or parts:
            for row in parts[name](bench, tree, arguments.peer):
                print(row, flush=True)


if __name__ == "__main__":
    main()
