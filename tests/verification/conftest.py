import shutil
from pathlib import Path

import pytest

from tests.toolchains import require

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture
def programs():
    """The folder of test programs, for tests that build them."""
    require("g++")
    return PROGRAMS


@pytest.fixture
def altered(tmp_path):
    """Copies a folder, with one piece of text in one of its files replaced."""

    def alter(file, old, new):
        copy = shutil.copytree(file.parent, tmp_path / "altered")
        text = file.read_text()
        assert old in text
        (copy / file.name).write_text(text.replace(old, new))
        return copy

    return alter
