"""Ports and plans that the release wrote. `format_1/` is its output, with hand edits made between two of its runs."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import translator
from tests.commands.porting import edit
from tests.toolchains import require
from tests.translating import read_tree
from tests.trees.test_interruptions import each_moment, fill_disk, kill, read_records

RELEASED = Path(__file__).with_name("format_1")
EDITS = {"a.hip": b"// mine", "gone.hip": b"// mine", "Makefile": b"# Mine", "notes.txt": b"ONE"}

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(RELEASED / "mirror", tmp_path / "start")


def translate(folder, **options):
    return translator.translate_tree(folder / "src", "hip", folder / "port", build_files=True, **options)


def change_sources(folder):
    edit(folder / "src/a.cu", "last_a = 2", "last_a = 3")
    edit(folder / "src/sub/b.cu", "last_b = 1", "last_b = 3")
    edit(folder / "src/Makefile", "-c", "-O2 -c")
    edit(folder / "src/notes.txt", "two", "three")


def assert_merged(folder):
    port = read_tree(folder / "port")
    changes = {"a.hip": b"last_a = 3", "sub/b.hip": b"last_b = 3", "Makefile": b"-O2", "notes.txt": b"three"}
    assert [name for name, part in (*EDITS.items(), *changes.items()) if part not in port[name]] == []
    assert json.loads((folder / "port/.uncuda/manifest.json").read_text()) == {"format": 2}
    assert {path.suffix for path in (folder / "port/.uncuda/base").iterdir()} == {".base", ".record"}


@pytest.mark.parametrize("migrates_first", [False, True])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_every_edit_survives_and_goes_on_merging(old, migrates_first, newline):
    for path in (path for path in old.rglob("*") if path.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", newline))
    if migrates_first:
        assert translate(old).ok
    change_sources(old)
    assert translate(old).ok
    assert_merged(old)


def test_the_base_of_an_ignored_file_is_removed_and_that_is_said(old):
    subprocess.run([require("git"), "init", "-q", old], check=True)
    (old / ".gitignore").write_text("*.env\n")
    [said] = [found for found in translate(old).diagnostics if found.code == "UC013"]
    assert "local.env" in said.message
    assert not any(b"PASSWORD" in data for data in read_records(old / "port").values())
    assert "UC013" not in [found.code for found in translate(old).diagnostics]


@pytest.mark.parametrize("fault", [kill, fill_disk])
def test_a_migration_that_is_struck_anywhere_is_completed(old, fault):
    change_sources(old)
    for folder in each_moment(old, translate, fault):
        assert translate(folder).ok
        assert_merged(folder)


def test_a_damaged_manifest_stops_the_run_and_changes_nothing(old):
    (old / "port/.uncuda/manifest.json").write_text("<<<<<<< HEAD\n")
    before = read_tree(old), read_records(old / "port")
    with pytest.raises(translator.UncudaError, match="lost or damaged"):
        translate(old)
    assert (read_tree(old), read_records(old / "port")) == before


def test_a_run_in_place_that_was_killed_is_finished(tmp_path):
    folder = shutil.copytree(RELEASED / "in_place", tmp_path / "project")
    plan, staged = folder / ".uncuda/in-place/plan.json", (folder / ".uncuda/in-place/1").read_bytes()
    # A plan names its folder's inode, so that it is carried out only where it was made.
    plan.write_text(json.dumps(json.loads(plan.read_text()) | {"stage": plan.parent.stat().st_ino}))
    assert translator.translate_tree(folder, "hip", in_place=True).ok
    assert sorted(read_tree(folder)) == ["a.cu.orig", "a.hip", "b.cu.orig", "b.hip"]
    assert (folder / "b.hip").read_bytes() == staged
