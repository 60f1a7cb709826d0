"""Translate a tree and run make or cmake on it, with real compilers or with stand-ins that log their arguments."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import translator
from tests.toolchains import require
from tests.translating import make_tree, read_tree
from translator.toolchains.installed import driver_environment, installed_prefix

COMPILERS = ("hipcc", "icpx", "icx", "cc", "c++", "gcc", "g++")
STAND_IN = r"""#!/bin/sh
{ printf %s "${0##*/}"; printf '\t%s' "$@"; echo; } >>"$COMMAND_LOG"
previous=
for word; do
  case "$previous $word" in
    "-o "*) output=$word ;;
    *.c | *.cpp | *.hip | *.cu | *.o) [ -e "$word" ] || { echo "no such file: $word" >&2; exit 1; } ;;
  esac
  previous=$word
done
for word; do
  case "$word" in *.c | *.cpp | *.hip) [ -n "$output" ] || { word=${word##*/}; : >"${word%.*}.o"; } ;; esac
done
[ -z "$output" ] || : >"$output"
"""


@dataclass
class Port:
    result: translator.Result
    out: Path
    target: str

    @property
    def findings(self):
        codes = ("UC008", "UC114", "UC211")
        return [(d.path, d.line, d.code) for d in self.result.diagnostics if d.code in codes]

    def text(self, name):
        return (self.out / name).read_text()

    def run(self, *command, **variables):
        """With the real toolchain."""
        environment = {
            name: value for name, value in os.environ.items() if name not in ("CC", "CXX", "MAKEFLAGS")
        }
        if self.target != "hip":
            environment |= driver_environment(installed_prefix("sycl"))
            environment["PATH"] += f"{os.pathsep}{installed_prefix('sycl') / 'bin'}"
        done = subprocess.run(
            command, cwd=self.out, env=environment | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    def make(self, *arguments):
        """The commands that make runs, each as a list of words."""
        tools, log = self.out.parent / "tools", self.out.parent / "commands.log"
        tools.mkdir(exist_ok=True)
        for name in COMPILERS:
            (tools / name).write_text(STAND_IN)
            (tools / name).chmod(0o755)
        log.write_text("")
        path = f"{tools}{os.pathsep}{os.environ['PATH']}"
        self.run(
            require("make"), *arguments, PATH=path, COMMAND_LOG=str(log), HIP_ARCH="gfx942", ROCM_PATH=""
        )
        return [line.split("\t") for line in log.read_text().splitlines()]


@pytest.fixture
def port(tmp_path):
    """Translates, and checks that translating the result changes no build file."""

    def translate(files, target="hip", out="out", **options):
        source = make_tree(tmp_path / "src", files)
        result = translator.translate_tree(source, target, tmp_path / out, **options)
        written = read_tree(tmp_path / out)
        copy = shutil.copytree(tmp_path / out, tmp_path / "again", ignore=shutil.ignore_patterns(".uncuda"))
        again = translator.translate_tree(copy, target)
        names = [
            name for name in again.files if name.endswith(("akefile", ".mk", ".cmake", "CMakeLists.txt"))
        ]
        assert {name: again.files[name].encode() for name in names} == {
            name: written.get(name) for name in names
        }
        return Port(result, tmp_path / out, target)

    return translate
