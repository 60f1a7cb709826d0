"""A second run reads only the files that changed, and misses no change."""

import os
import threading

import pytest
from typer.testing import CliRunner

from tests.translating import make_tree
from translator.cli.app import app
from translator.errors import UncudaError
from translator.tree import cache, digests, disk, stamps
from translator.tree.discovery import read_tree

FILES = {
    "a.cu": '#include "table.def"\nvoid f(void *p) { cudaFree(p); }\n',
    "table.def": "cudaError_t last;\n",
    "b/b.cu": "// é\nvoid g() { cudaDeviceReset(); }\n".encode("utf-16"),
    "notes.txt": "no source\n",
}


@pytest.fixture
def src(tmp_path, monkeypatch):
    monkeypatch.setenv("UNCUDA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_code_version", lambda: b"version")
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", -(10**9))
    monkeypatch.chdir(tmp_path)
    return make_tree(tmp_path / "src", FILES)


@pytest.fixture
def opened(monkeypatch):
    paths, read = [], disk.read_blocks
    monkeypatch.setattr(disk, "read_blocks", lambda path: paths.append(os.path.relpath(path)) or read(path))
    digest = digests.file_digest
    monkeypatch.setattr(
        digests, "file_digest", lambda path: paths.append(os.path.relpath(path)) or digest(path)
    )
    return paths


def translate(*flags, out="out"):
    result = CliRunner().invoke(app, ["translate", "src", "--to", "hip", "-o", out, *flags])
    assert result.exit_code == 0, result.output
    return result.output


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def change_in_secret(path, old, new):
    """With the same size, inode and time of modification."""
    before, data = path.stat(), path.read_bytes().replace(old, new)
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(data)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(data) == before.st_size


def test_unchanged_sources_and_outputs_are_not_read(src, opened):
    translate()
    opened.clear()
    translate()
    assert opened == []
    translate("--no-cache")
    assert {"src/a.cu", "out/a.hip"} <= set(opened)


def test_an_unread_source_gives_the_bytes_of_a_cold_run(src, tmp_path):
    translate()
    translate(out="second")
    translate("--no-cache", out="cold")
    assert contents(tmp_path / "second") == contents(tmp_path / "cold")
    assert "é\nvoid g() { hipDeviceReset" in (tmp_path / "second/b/b.hip").read_text("utf-16")
    assert "hipError_t" in (tmp_path / "second/table.def").read_text()


def test_a_change_that_keeps_size_and_time_is_seen(src, tmp_path):
    translate()
    change_in_secret(src / "a.cu", b"void f", b"void h")
    change_in_secret(tmp_path / "out/table.def", b"last", b"mine")
    assert "edited by hand, and is kept" in translate()
    assert "void h" in (tmp_path / "out/a.hip").read_text()


def test_a_source_that_was_only_just_written_is_read_again(src, opened, monkeypatch):
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", 3600 * 10**9)
    translate()
    opened.clear()
    translate()
    assert "src/a.cu" in opened


def test_a_named_pipe_is_read_each_time(src):
    os.mkfifo(pipe := src / "pipe.cu")
    for text in ("int one;", "int two;"):
        threading.Thread(target=pipe.write_text, args=[text], daemon=True).start()
        assert [source.text for source in read_tree([pipe], lazily=True).sources] == [text]


@pytest.mark.parametrize("change", [lambda path: path.write_text("int other;"), lambda path: path.unlink()])
def test_a_source_that_changes_before_it_is_fetched_is_an_error(src, change):
    read_tree([src], lazily=True)
    first = read_tree([src], lazily=True).sources[0]
    change(src / first.path)
    with pytest.raises(UncudaError, match=r"a\.cu changed during this run"):
        _ = first.text
