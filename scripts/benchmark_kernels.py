#!/usr/bin/env python3
"""Compare translated programs with ports that were written by hand, and print the ratios.

A TOML file names the folders of the pairs, which you have built, and how to run each program:
see docs/kernel-speed.md. SYCL and OpenCL programs are timed. For HIP, the assembly in the folders is read.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import translator
from translator.errors import UncudaError
from translator.targets.opencl.toolchain import OpenCl
from translator.targets.sycl.toolchain import Sycl, find_compiler, run_environment
from translator.toolchains.toolchain import BuildInputs, CompileError, Toolchain

TIMED: Mapping[str, Toolchain] = {"sycl": Sycl(), "opencl": OpenCl()}
EMPTY_LAUNCHES = Path(__file__).with_name("empty_launches")
RUN_SECONDS = 600
_INSTRUCTION = re.compile(r"^\t(?!s_code_end)[a-z]\w*_\w+", re.MULTILINE)


class BenchmarkError(Exception):
    pass


class Run(NamedTuple):
    """A command that prints times, which the first group of `times` matches."""

    command: Sequence[str]
    folder: Path
    times: re.Pattern[str]
    failure: re.Pattern[str] | None = None


class Code(NamedTuple):
    """Instructions in all, and the most vector registers and bytes of scratch memory that a kernel has."""

    instructions: int
    registers: int
    scratch: int


def times_of(run: Run, environment: Mapping[str, str]) -> list[float]:
    done = subprocess.run(
        run.command,
        cwd=run.folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        timeout=RUN_SECONDS,
        check=True,
    )
    if run.failure and (failed := run.failure.search(done.stdout)):
        raise BenchmarkError(f"the program in {run.folder} printed {failed[0]!r}")
    times = [float(match[1]) for match in run.times.finditer(done.stdout)]
    if not sum(times) > 0:
        raise BenchmarkError(f"the program in {run.folder} printed no time that matches {run.times.pattern}")
    return times


def best_times(runs: Iterable[Run], turns: int, environment: Mapping[str, str]) -> dict[Path, float]:
    """Return for each folder the sum of its times, each at its least.

    The programs take turns, so that a busy machine slows them all. One that several pairs share runs once a turn.
    """
    printed: dict[Path, list[list[float]]] = {}
    distinct = {run.folder: run for run in runs}
    for _ in range(turns):
        for folder, run in distinct.items():
            printed.setdefault(folder, []).append(times_of(run, environment))
    if len({len(times) for rows in printed.values() for times in rows}) > 1:
        raise BenchmarkError(f"{' and '.join(map(str, printed))} do not all print as many times")
    return {folder: sum(map(min, zip(*rows, strict=True))) for folder, rows in printed.items()}


def code_in(folder: Path, gpu: str) -> Code:
    texts = [path.read_text(errors="replace") for path in sorted(folder.rglob("*.s"))]
    text = "\n".join(text for text in texts if re.search(rf"\.amdgcn_target .*-{re.escape(gpu)}\b", text))

    def most(field: str) -> int:
        values = re.findall(rf"\.{field}: +(\d+)", text)
        if not values:
            raise BenchmarkError(f"{folder} has no .s file with a kernel for {gpu}: build with --save-temps")
        return max(map(int, values))

    return Code(len(_INSTRUCTION.findall(text)), most("vgpr_count"), most("private_segment_fixed_size"))


def launch_runs(targets: Iterable[str], work: Path) -> Iterator[Run]:
    """Build the launches of an empty kernel: first as written by hand in SYCL, then translated for each target."""
    cuda = (EMPTY_LAUNCHES / "main.cu").read_text()
    programs = [(TIMED["sycl"], {"main.cpp": (EMPTY_LAUNCHES / "by_hand.cpp").read_text()})]
    programs += [(TIMED[name], dict(translator.translate(cuda, name, "main.cu").files)) for name in targets]
    for number, (toolchain, files) in enumerate(programs):
        folder = work / str(number)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        built = next(
            toolchain.executables(BuildInputs([folder / "main.cpp"], [folder], flags=["-O2"]), folder)
        )
        yield Run([str(built.path)], folder, re.compile(r"(\S+) us"))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


class Pairs:
    """The contents of the TOML file."""

    def __init__(self, path: Path, only: Sequence[str]) -> None:
        self.root, self.settings = path.resolve().parent, tomllib.loads(path.read_text())
        self.programs = {name: self.settings["programs"][name] for name in only or self.settings["programs"]}

    def folders(self, target: str, name: str) -> list[Path]:
        return [
            self.root / self.settings[target][side].replace("{name}", name)
            for side in ("translated", "by_hand")
        ]

    def run(self, name: str, folder: Path) -> Run:
        program = self.settings | self.programs[name]
        times = re.compile(program["times"])
        if not times.groups:
            raise BenchmarkError(f"`times` of {name} needs a group around the number")
        failure = re.compile(program["failure"]) if "failure" in program else None
        return Run(shlex.split(program["run"]), folder, times, failure)


def print_times(pairs: Pairs, targets: Sequence[str], turns: int, environment: Mapping[str, str]) -> None:
    heading("Kernel time, translated over by hand", *targets)
    rows = []
    for name in pairs.programs:
        folders = [pairs.folders(target, name) for target in targets]
        best = best_times(
            (pairs.run(name, folder) for pair in folders for folder in pair), turns, environment
        )
        rows.append([best[translated] / best[by_hand] for translated, by_hand in folders])
        row(name, *rows[-1])
    row("Geometric mean", *map(geometric_mean, zip(*rows, strict=True)))
    row("Worst", *map(max, zip(*rows, strict=True)))


def print_code(pairs: Pairs) -> None:
    gpu = pairs.settings["hip"].get("gpu", "gfx942")
    heading(f"Code for {gpu}, translated / by hand", "Instructions", "Ratio", "Registers", "Scratch bytes")
    ratios = []
    for name in pairs.programs:
        translated, by_hand = (code_in(folder, gpu) for folder in pairs.folders("hip", name))
        ratios.append(translated.instructions / by_hand.instructions)
        instructions, *others = (
            f"{ours} / {theirs}" for ours, theirs in zip(translated, by_hand, strict=True)
        )
        row(name, instructions, ratios[-1], *others)
    row("Geometric mean", "", geometric_mean(ratios), "", "")


def print_launches(targets: Sequence[str], turns: int, environment: Mapping[str, str]) -> None:
    with tempfile.TemporaryDirectory(prefix="uncuda-") as work:
        by_hand, *translated = best_times(launch_runs(targets, Path(work)), turns, environment).values()
    heading("An empty launch", "Microseconds", "Ratio")
    row("SYCL by hand", by_hand, 1.0)
    for target, time in zip(targets, translated, strict=True):
        row(target, time, time / by_hand)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="the TOML file")
    parser.add_argument("programs", nargs="*", help="only these programs")
    parser.add_argument("--to", action="append", choices=[*TIMED, "hip"], help="only this target")
    parser.add_argument("--turns", type=int, default=5, help="runs of each program (default: 5)")
    parser.add_argument("--launches", action="store_true", help="also time the launch of an empty kernel")
    options = parser.parse_intermixed_args()
    if options.turns < 1:
        parser.error("--turns must be at least 1")
    try:
        pairs = Pairs(options.pairs, options.programs)
        targets = options.to or [name for name in (*TIMED, "hip") if name in pairs.settings]
        if not targets or not pairs.programs:
            raise BenchmarkError(f"{options.pairs} needs a program, and a table [sycl], [opencl] or [hip]")
        # With the cache, only the first turn holds the time that SYCL takes to build the kernels.
        compiler = find_compiler()
        environment = {"SYCL_CACHE_PERSISTENT": "1", **(run_environment(compiler) if compiler else {})}
        if timed := [name for name in targets if name in TIMED]:
            print_times(pairs, timed, options.turns, environment)
            if options.launches:
                print_launches(timed, options.turns, environment)
        if "hip" in targets:
            print_code(pairs)
    except KeyError as error:
        sys.exit(f"error: {options.pairs} has no {error}")
    except (TypeError, AttributeError):
        sys.exit(f"error: a value in {options.pairs} has the wrong type: see docs/kernel-speed.md")
    except (
        BenchmarkError,
        UncudaError,
        CompileError,
        OSError,
        ValueError,
        re.error,
        subprocess.SubprocessError,
    ) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
