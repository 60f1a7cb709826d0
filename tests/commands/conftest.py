import gc
import io
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from tests.toolchains import require
from translator.check.formats import from_here
from translator.cli.app import main


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, with a cache of its own elsewhere."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("UNCUDA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PRE_COMMIT", raising=False)
    for name in [name for name in os.environ if name.startswith("GIT_") or name.endswith("_COLOR")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return folder


@pytest.fixture
def cli(here, monkeypatch, capsysbinary):
    """The command, run in this process, which spares its start-up."""

    def run(line, *more, stdin=""):
        monkeypatch.setattr(sys, "argv", ["uncuda", *line.split(), *map(str, more)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        from_here.cache_clear()
        with pytest.raises(SystemExit) as ended:
            main()
        gc.unfreeze()
        gc.enable()
        return Done(ended.value.code, *(data.decode(errors="replace") for data in capsysbinary.readouterr()))

    return run


@pytest.fixture
def git(here):
    def run(*arguments, cwd=None, check=True):
        command = [
            require("git"),
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            *map(str, arguments),
        ]
        return subprocess.run(command, cwd=cwd, check=check, capture_output=True, text=True).stdout

    run("init", "-q")
    return run
