"""A second run into the same folder."""

import os
import shutil

import pytest

import translator
from tests.translating import make_tree, read_tree, uncuda
from translator.tree.discovery import read_tree as read_sources
from translator.tree.merge import merge
from translator.tree.writing import write_tree

SOURCE = "void first(void *p) { cudaFree(p); }\n\n\n\nint middle;\n\n\n\nint last = 1;\n"
CONFLICT = "<<<<<<< hand edit\n{}\n=======\n{}\n>>>>>>> new translation\n"
WARP = "__device__ int f(int v) { return __shfl_sync(~0u, v, 0); }\n"


class Port:
    def __init__(self, folder):
        self.src, self.out = make_tree(folder / "src", {"a.cu": SOURCE, "sub/b.cu": SOURCE}), folder / "out"

    def run(self, *paths, **options):
        paths = [self.src / path for path in paths] or [self.src]
        result = translator.translate_tree(paths, "hip")
        written = write_tree(read_sources(paths), result, self.out, **options)
        self.codes = [
            (found.code, found.path.removeprefix("../out/")) for found in written.result.diagnostics
        ]
        return written

    def is_current(self):
        written = self.run()
        return written.result.ok and not written.changes

    def edit(self, name, old, new):
        file = self.src.parent / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def text(self, name="a.hip"):
        return (self.out / name).read_text()

    def saved(self):
        return [path.read_text() for path in sorted(self.out.glob(".uncuda/replaced/*"))]


@pytest.fixture
def port(tmp_path):
    port = Port(tmp_path)
    port.run()
    return port


def stamps(folder):
    return {
        path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*") if path.is_file()
    }


def test_nothing_is_touched_when_nothing_changed(port):
    before = stamps(port.out)
    assert port.is_current()
    assert stamps(port.out) == before


def test_only_what_changed_is_written_and_the_records_are_those_of_a_first_run(port):
    before = stamps(port.out / "sub")
    port.edit("src/a.cu", "last = 1", "last = 2")
    assert port.run().changes == {"a.hip": "updated"}
    assert stamps(port.out / "sub") == before
    second = port.out
    port.out = second.with_name("fresh")
    port.run()
    assert read_tree(second) == read_tree(port.out)
    assert {p.name: p.read_bytes() for p in stamps(second)} == {
        p.name: p.read_bytes() for p in stamps(port.out)
    }


def test_an_edit_is_kept_and_then_merged_again_and_again(port):
    port.edit("out/a.hip", "middle", "by_hand")
    assert (port.is_current(), port.codes) == (True, [("UC011", "a.hip")])
    for old, new in [("last = 1", "last = 2"), ("last = 2", "last = 1"), ("cudaFree", "cudaFreeHost")]:
        port.edit("src/a.cu", old, new)
        assert port.run().changes == {"a.hip": "merged"}
    assert port.text() == port.text("sub/b.hip").replace("middle", "by_hand").replace(
        "hipFree", "hipHostFree"
    )


def test_a_conflict_shows_both_versions_and_lasts_until_forced(port):
    port.edit("out/a.hip", "last = 1", "last = 7")
    port.edit("src/a.cu", "last = 1", "last = 2")
    port.edit("src/sub/b.cu", "last = 1", "last = 2")
    edited = port.text().replace("int last = 7;\n", CONFLICT.format("int last = 7;", "int last = 2;"))
    for _ in range(2):
        done = uncuda("translate", "src", "--to", "hip", "-o", "out", "--no-cache", cwd=port.src.parent)
        assert (done.returncode, port.text()) == (1, edited)
        assert b"out/a.hip:10:1: error[UC010]" in done.stderr
    assert "last = 2" in port.text("sub/b.hip")
    port.run(force=True)
    assert (port.text(), port.saved()) == (port.text("sub/b.hip"), [edited])


@pytest.mark.parametrize("settled", ["int last = 7;", "int last = 2;", "int last = 9;"])
def test_a_settled_conflict_stays_settled(port, settled):
    port.edit("out/a.hip", "last = 1", "last = 7")
    port.edit("src/a.cu", "last = 1", "last = 2")
    port.run()
    port.edit("out/a.hip", CONFLICT.format("int last = 7;", "int last = 2;"), f"{settled}\n")
    assert port.is_current()
    port.edit("src/a.cu", "middle", "centre")
    assert port.run().result.ok
    assert port.text().endswith(f"int centre;\n\n\n\n{settled}\n")


def test_a_source_that_changes_during_a_conflict_is_merged_after_it(port):
    port.edit("out/a.hip", "last = 1", "last = 7")
    port.edit("src/a.cu", "last = 1", "last = 2")
    port.run()
    port.edit("src/a.cu", "middle", "centre")
    assert not port.run().result.ok
    port.edit("out/a.hip", CONFLICT.format("int last = 7;", "int last = 2;"), "int last = 9;\n")
    assert port.run().result.ok
    assert port.text().endswith("int centre;\n\n\n\nint last = 9;\n")


@pytest.mark.parametrize("moves_output", [False, True])
def test_an_edit_follows_a_source_that_is_renamed_and_changed(port, moves_output):
    port.edit("out/a.hip", "middle", "by_hand")
    port.edit("src/a.cu", "last = 1", "last = 2")
    (port.src / "a.cu").rename(port.src / "sub/c.cu")
    if moves_output:
        (port.out / "a.hip").rename(port.out / "sub/c.hip")
    assert port.run().result.ok
    assert sorted(read_tree(port.out)) == ["sub/b.hip", "sub/c.hip"]
    assert port.text("sub/c.hip").endswith("int by_hand;\n\n\n\nint last = 2;\n")
    assert port.is_current()


def test_an_edit_whose_source_may_have_been_renamed_beyond_recognition_is_a_conflict(port):
    port.edit("out/a.hip", "middle", "by_hand")
    (port.src / "a.cu").unlink()
    make_tree(port.src, {"c.cu": "int all_new;\n"})
    for _ in range(2):
        port.run()
        assert (port.codes, "by_hand" in port.text()) == ([("UC010", "a.hip")], True)
    (port.out / "a.hip").unlink()
    assert port.is_current()


def test_a_dry_run_says_what_would_change_and_touches_nothing(port):
    port.edit("src/a.cu", "last = 1", "last = 2")
    (port.src / "sub/b.cu").rename(port.src / "c.cu")
    before = stamps(port.out)
    assert port.run(dry_run=True).changes == {"a.hip": "updated", "c.hip": "created", "sub/b.hip": "removed"}
    assert stamps(port.out) == before
    port.out = port.out.with_name("new")
    assert port.run(dry_run=True).changes
    assert not port.out.exists()


def test_output_whose_source_is_gone_is_removed_unless_it_was_edited(port):
    make_tree(port.src, {"sub/b.cu": WARP, "keep.txt": "text"})
    make_tree(port.out, {"mine.txt": "not uncuda's"})
    port.run()
    port.edit("out/a.hip", "middle", "by_hand")
    (port.src / "a.cu").unlink()
    shutil.rmtree(port.src / "sub")
    port.run()
    assert sorted(path.name for path in port.out.iterdir()) == [".uncuda", "a.hip", "keep.txt", "mine.txt"]
    assert port.codes == [("UC011", "a.hip")]


def test_runs_on_other_sources_leave_each_others_output(port):
    make_tree(port.src, {"warp.cu": WARP})
    port.run("warp.cu")
    port.run("a.cu")
    assert {"a.hip", "sub/b.hip", "warp.hip", "uncuda/warp.hpp"} <= read_tree(port.out).keys()


def test_a_source_that_cannot_be_read_is_not_gone(port):
    tree = read_sources([port.src], exclude=["sub"])
    tree.refuse("sub", "Permission denied")
    write_tree(tree, translator.translate_tree(port.src, "hip", exclude=["sub"]), port.out)
    assert (port.out / "sub/b.hip").exists()


def test_a_file_may_become_a_folder_and_back(port):
    shutil.rmtree(port.src / "sub")
    make_tree(port.src, {"sub": "a file"})
    port.run()
    assert port.text("sub") == "a file"
    (port.src / "sub").unlink()
    make_tree(port.src, {"sub/c.txt": "within"})
    assert port.run().changes == {"sub": "removed", "sub/c.txt": "created"}


def test_with_no_git_a_copy_that_changed_on_both_sides_shows_both_if_it_is_text(port):
    make_tree(port.src, {"notes.txt": "a\n\nb\n", "data.bin": b"\0a"})
    port.run()
    make_tree(port.out, {"notes.txt": "A\n\nb\n", "data.bin": b"\0mine"})
    make_tree(port.src, {"notes.txt": "a\n\nB\n", "data.bin": b"\0b"})
    port.run()
    both = CONFLICT.format("A", "a") + "\n" + CONFLICT.format("b", "B")
    assert (port.text("notes.txt"), port.text("data.bin")) == (both, "\0mine")
    assert port.codes == [("UC010", "data.bin"), ("UC010", "notes.txt")]


def test_a_copied_library_is_older_than_the_translated_sources(port):
    os.utime(make_tree(port.src, {"a.so": b"\0built by nvcc"}) / "a.so", (1000, 1000))
    port.run()
    assert (port.out / "a.so").stat().st_mtime == 1000


def test_a_file_that_uncuda_did_not_write_is_not_overwritten(port):
    make_tree(port.out, {"c.hip": "mine"})
    make_tree(port.src, {"c.cu": SOURCE})
    port.run()
    assert (port.text("c.hip"), port.codes) == ("mine", [("UC010", "c.hip")])


def test_an_output_with_no_records_is_taken_over_only_by_force(port):
    shutil.rmtree(port.out / ".uncuda")
    port.edit("src/a.cu", "last = 1", "last = 2")
    old = port.text()
    assert (port.run().changes, port.codes) == ({}, [("UC010", "a.hip")])
    assert (port.run(force=True).changes, port.saved()) == ({"a.hip": "updated"}, [old])
    assert port.is_current()


def test_a_clone_elsewhere_is_current(port, tmp_path_factory):
    clone = shutil.copytree(port.src.parent, tmp_path_factory.mktemp("clone") / "here")
    port.src, port.out, before = clone / "src", clone / "out", stamps(clone)
    assert port.is_current()
    assert stamps(clone) == before


@pytest.mark.parametrize(
    "damage",
    [None, b"", b'{"format": 2, "file": "a.h', b"[]", b'{"format": 2, "file": 3}', b"\xff\0"],
)
def test_a_damaged_record_loses_no_edit(port, damage):
    record = port.out / ".uncuda/base/a.hip.record"
    record.unlink() if damage is None else record.write_bytes(damage)
    port.edit("out/a.hip", "middle", "by_hand")
    port.edit("src/sub/b.cu", "last = 1", "last = 2")
    port.run()
    assert port.codes == [("UC012", ".uncuda/base/a.hip.record")] * (damage is not None) + [
        ("UC010", "a.hip")
    ]
    assert ("by_hand" in port.text(), "last = 2" in port.text("sub/b.hip")) == (True, True)


def test_a_damaged_base_is_not_merged_against(port):
    for base in port.out.glob(".uncuda/base/*.base"):
        base.write_text(base.read_text().replace("middle", "by_hand"))
    port.edit("out/a.hip", "middle", "by_hand")
    port.edit("src/a.cu", "last = 1", "last = 2")
    port.run()
    assert ("by_hand" in port.text(), port.codes) == (True, [("UC010", "a.hip")])


def test_a_record_cannot_name_files_outside_the_output(port):
    record = port.text(".uncuda/base/a.hip.record").replace("a.hip", "../precious").replace("a.cu", "gone.cu")
    make_tree(port.out, {".uncuda/base/..%2Fprecious.record": record})
    precious = shutil.copy(port.out / "a.hip", port.out.parent / "precious")
    port.run()
    assert precious.exists()


@pytest.mark.parametrize("file", ["manifest.json", "base/a.hip.record"])
def test_a_later_format_is_refused(port, file):
    port.edit(f"out/.uncuda/{file}", '"format": 2', '"format": 3')
    with pytest.raises(translator.UncudaError, match="newer uncuda"):
        port.run()


@pytest.mark.parametrize(
    ("edited", "new", "merged"),
    [
        ("Xbcde", "abcdY", "XbcdY"),
        ("abcde", "aYe", "aYe"),
        ("bcde", "abcdeY", "bcdeY"),
        ("abXde", "abXde", "abXde"),
        ("abXdeZ", "YabXde", "YabXdeZ"),
        ("abXde", "abYde", "ab<X=Y>de"),
        ("ZZabXde", "abcYe", "ZZab<Xd=cY>e"),
        ("abXcde", "abYcde", "ab<X=Y>cde"),
        ("ae", "abYde", "a<=bYd>e"),
    ],
)
@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_merging(edited, new, merged, codec):
    markers = {line[0]: line for line in CONFLICT.splitlines()}

    def saved(letters):
        return "".join(f"{markers.get(letter, letter)}\r\n" for letter in letters).encode(codec)

    assert merge(saved("abcde"), saved(edited), saved(new)) == saved(merged)
