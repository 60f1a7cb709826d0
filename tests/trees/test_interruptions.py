"""Kills, Ctrl-C, full disks, dying workers and two runs at once."""

import errno
import itertools
import os
import shutil
import signal
import stat
import threading
from dataclasses import replace

import pytest

import translator
from tests.translating import make_tree, read_tree
from translator.pipeline.translation import translate_sources
from translator.rewrite.settings import Settings
from translator.source.file import SourceFile
from translator.targets import target_named
from translator.tree import disk

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")

CHANGING_CALLS = ("write", "replace", "unlink", "mkdir", "rmdir", "chmod", "symlink")
FIRST = {
    "a.cu": '#include "sub/b.cuh"\nvoid f(void *p) { cudaFree(p); }\n\n\nint middle;\n\n\nint last = 1;\n',
    "sub/b.cuh": "inline int lanes(cudaDeviceProp p) { cudaGetDeviceProperties(&p, 0); return p.warpSize; }\n",
    "sub/c.cuh": "inline int more(cudaDeviceProp p) { return p.warpSize; }\n",
    "gone.cu": "int gone;\n",
}


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt():
    raise KeyboardInterrupt


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def forbid():
    raise OSError(errno.EROFS, os.strerror(errno.EROFS))


def struck(work, fault, moment):
    """Do the work in a child, with a fault at one of its changes to the disk. False if it makes fewer."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 1, -signal.SIGKILL), "the fault came out as a traceback"
        return status != 0
    calls, status = itertools.count(), 2

    def faulty(call):
        def stand_in(*arguments, **options):
            number = next(calls)
            if number == moment or (number > moment and fault in (fill_disk, forbid)):
                if call.__name__ == "write":
                    call(arguments[0], arguments[1][:5])
                fault()
            return call(*arguments, **options)

        return stand_in

    try:
        for name in CHANGING_CALLS:
            setattr(os, name, faulty(getattr(os, name)))
        work()
        status = int(next(calls) > moment)
    except (translator.UncudaError, KeyboardInterrupt):
        status = 1
    finally:
        os._exit(status)


def each_moment(start, work, fault):
    """A fresh copy of the folder, after a fault at the first change, the second, and so on."""
    for moment in itertools.count():
        folder = shutil.copytree(start, start.with_name(f"moment{moment}"))
        if not struck(lambda folder=folder: work(folder), fault, moment):
            assert moment > 10
            return
        yield folder


def mirror(folder):
    return translator.translate_tree(folder / "src", "hip", folder / "out")


def in_place(folder):
    return translator.translate_tree(folder, "hip", in_place=True)


def after(work, start):
    folder = shutil.copytree(start, start.with_name("undisturbed"))
    assert work(folder).ok
    return folder


def assert_old_or_new(folder, old, new):
    found = {name: data for name, data in read_tree(folder).items() if not name.endswith(disk.DRAFT_NAME)}
    for name in {*found, *old, *new}:
        assert found.get(name) in (old.get(name), new.get(name)), name


@pytest.mark.parametrize("fault", [kill, interrupt, fill_disk, forbid])
def test_a_second_run_that_is_struck_anywhere_loses_nothing(tmp_path, fault):
    start = make_tree(tmp_path / "start/src", FIRST).parent
    mirror(start)
    (start / "out/a.hip").write_text((start / "out/a.hip").read_text().replace("middle", "by_hand"))
    make_tree(
        start / "src",
        {"a.cu": FIRST["a.cu"].replace("= 1", "= 2"), "sub/c.cuh": "int c;\n", "new/d.txt": "d"},
    )
    (start / "src/gone.cu").unlink()
    old, new = read_tree(start / "out"), read_tree(after(mirror, start) / "out")
    for folder in each_moment(start, mirror, fault):
        assert_old_or_new(folder / "out", old, new)
        # Going back shows whether what the struck run wrote is taken for a hand edit.
        back = shutil.copytree(folder, folder.with_name(f"{folder.name}back"))
        shutil.rmtree(back / "src")
        make_tree(back / "src", FIRST)
        assert (mirror(back).ok, read_tree(back / "out")) == (True, old)
        assert (mirror(folder).ok, read_tree(folder / "out")) == (True, new)


def test_a_first_run_that_is_killed_anywhere_is_completed(tmp_path):
    start = make_tree(tmp_path / "start/src", FIRST).parent
    whole = after(mirror, start) / "out"
    for folder in each_moment(start, mirror, kill):
        assert_old_or_new(folder / "out", {}, read_tree(whole))
        assert (mirror(folder).diagnostics, read_tree(folder / "out")) == ((), read_tree(whole))
        assert read_records(folder / "out") == read_records(whole)


def read_records(out):
    return {path.name: path.read_bytes() for path in (out / ".uncuda").rglob("*") if path.is_file()}


@pytest.mark.parametrize("fault", [kill, interrupt, fill_disk])
def test_a_run_in_place_that_is_struck_anywhere_is_completed(tmp_path, fault):
    start = make_tree(tmp_path / "start", FIRST)
    old, new = read_tree(start), read_tree(after(in_place, start))
    for folder in each_moment(start, in_place, fault):
        assert_old_or_new(folder, old, new)
        assert set(old.values()) <= set(read_tree(folder).values())
        assert (in_place(folder).ok, read_tree(folder)) == (True, new)


def test_a_source_edited_after_a_kill_is_not_replaced_by_its_stale_translation(tmp_path):
    start = make_tree(tmp_path / "start", FIRST)
    for folder in each_moment(start, in_place, kill):
        if (folder / "gone.cu").exists() and not (folder / "gone.hip").exists():
            (folder / "gone.cu").write_text("int edited;\n")
            in_place(folder)
            assert "edited" in (folder / "gone.hip").read_text()


def test_a_plan_that_came_with_the_tree_is_not_carried_out(tmp_path):
    plan = '{"format": 1, "stage": 1, "steps": [["new.h", "new.h", null]]}'
    make_tree(tmp_path, {"a.cu": "", ".uncuda/in-place/plan.json": plan, ".uncuda/in-place/0": "planted"})
    with pytest.raises(translator.UncudaError, match="made elsewhere"):
        in_place(tmp_path)
    assert list(read_tree(tmp_path)) == ["a.cu"]


@pytest.mark.parametrize(
    "work", [mirror, lambda folder: in_place(folder / "src")], ids=["mirror", "in place"]
)
def test_runs_at_once_take_turns(tmp_path, work):
    start = make_tree(
        tmp_path / "start/src", FIRST | {f"more{n}.cu": FIRST["a.cu"] for n in range(20)}
    ).parent
    expected, results = read_tree(after(work, start)), []
    runs = [threading.Thread(target=lambda: results.append(work(start).ok)) for _ in range(4)]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert (results, read_tree(start)) == ([True] * 4, expected)


def die_on_the_third_file(context):
    if context.source.path == "3.cu":
        kill()
    return ()


def test_several_writers_give_what_one_does_and_a_full_disk_among_them_is_reported(tmp_path, monkeypatch):
    src = make_tree(tmp_path / "src", {f"{folder}/{name}": FIRST[name] for folder in "xyz" for name in FIRST})
    translator.translate_tree(src, "hip", tmp_path / "one")
    monkeypatch.setattr("translator.tree.applying._WEIGHT_OF_A_FILE", 10**6)
    parent, write = os.getpid(), os.write

    def fails_in_a_worker(handle, data):
        is_file = stat.S_ISREG(os.fstat(handle).st_mode)
        return (
            fill_disk()
            if is_file and os.getpid() != parent and b"gone" in bytes(data)
            else write(handle, data)
        )

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", fails_in_a_worker)
        with pytest.raises(translator.UncudaError, match="No space left"):
            translator.translate_tree(src, "hip", tmp_path / "two", jobs=2)
    translator.translate_tree(src, "hip", tmp_path / "two", jobs=2)
    assert read_tree(tmp_path / "two") == read_tree(tmp_path / "one")


def test_a_dying_worker_is_reported_with_its_file():
    sources = [SourceFile(f"{n}.cu", "// filler\n" * 20_000) for n in range(4)]
    target = replace(target_named("hip"), passes=(die_on_the_third_file,))
    with pytest.raises(translator.UncudaError, match=r"worker process died at work on 3\.cu"):
        translate_sources(sources, target, Settings(), jobs=2)
