import subprocess

import pytest

from tests.toolchains import require
from translator import simulator


@pytest.fixture(autouse=True)
def _own_cache(request, monkeypatch):
    require("g++")
    monkeypatch.setenv("UNCUDA_CACHE", str(request.config.cache.mkdir("uncuda")))
    monkeypatch.delenv("UNCUDA_CXX", raising=False)


@pytest.fixture
def simulate(tmp_path):
    """Build and run source text, or a path."""

    def run(source, *arguments, name="main.cu", **options):
        if isinstance(source, str):
            (tmp_path / name).write_text(source)
            source = tmp_path / name
        command = [simulator.build([source], **options), *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)

    return run
