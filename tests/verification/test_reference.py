"""Judging runs that depend on the clock or on the order of blocks, with scripts to stand in for programs."""

import sys

import pytest

from tests.toolchains import require
from translator.toolchains.toolchain import Executable
from translator.verification.comparison import Rules
from translator.verification.execution import Scratch, gather_inputs
from translator.verification.reference import Reference
from translator.verification.verdict import Concluded

IN_ORDER = "os.environ.get('UNCUDA_SIM_THREADS') == '1'"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.delenv("UNCUDA_SIM_THREADS", raising=False)

    def write(name, code):
        path = tmp_path / name
        path.write_text(f"#!{sys.executable} -S\nimport os, time\n{code}\n")
        path.chmod(0o755)
        return Executable(name, path)

    return write


@pytest.fixture
def reference(script, tmp_path):
    return lambda code: Reference(script("original", code), Scratch(tmp_path, {}, (), 60), Rules())


@pytest.mark.skipif(sys.platform != "linux", reason="the clock is warped by LD_PRELOAD")
def test_a_timing_too_coarse_to_vary_by_itself_is_still_recognised(reference, script):
    require("g++")
    original = reference(
        "readings = [time.monotonic() for _ in range(100)]\n"
        "print(f'took {(readings[-1] - readings[0]) // 60:.0f} minutes')"
    )
    original.require_same(script("slow", "print('took 5 minutes')"))
    assert [entry.text for entry in original.comparison.ignored.values()] == ["took 0 minutes"]


def test_output_that_follows_the_order_of_blocks_is_compared_in_order(reference, script):
    original = reference(f"print('a b' if {IN_ORDER} else 'b a')")
    original.require_same(script("good", "print('a b')"))
    assert "one after another" in original.notes[0]
    with pytest.raises(Concluded, match="translation: b a"):
        original.require_same(script("bad", "print('b a')"))


def test_a_race_that_only_the_translation_has_is_not_excused(reference, script):
    with pytest.raises(Concluded, match="the translation has a race between blocks"):
        reference("print(100)").require_same(script("racy", f"print(100 if {IN_ORDER} else 97)"))


@pytest.mark.parametrize("code", ["pass", "print('Time: 0.0 ms')", "print(1); raise SystemExit(1)"])
def test_a_program_with_no_kernels_must_succeed_and_show_something(reference, code):
    reference("print(1)").require_evidence(has_kernels=False)
    with pytest.raises(Concluded) as raised:
        reference(code).require_evidence(has_kernels=False)
    assert raised.value.outcome == "nothing to compare"


def test_each_run_starts_from_the_same_inputs_and_its_changes_are_recorded(script, tmp_path):
    (tmp_path / "data").write_text("a")
    inputs = dict.fromkeys(["deep/grown", "removed", "kept"], tmp_path / "data")
    program = script("writer", "open('deep/grown', 'a').write('b'); os.remove('removed')")
    scratch = Scratch(tmp_path, inputs, (), 60)
    assert [scratch.run(program).files for _ in range(2)] == [{"deep/grown": b"ab", "removed": None}] * 2


def test_the_scratch_folder_mirrors_empty_and_linked_folders_but_not_loops(script, tmp_path):
    for name in ("source/empty", "source/.git", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "elsewhere" / "data").write_text("a")
    (tmp_path / "source" / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "source" / "loop").symlink_to(tmp_path)
    program = script("lister", "print(sorted(os.listdir()), open('linked/data').read())")
    run = Scratch(tmp_path, *gather_inputs([tmp_path / "source"], []), 60).run(program)
    assert run.stdout == b"['empty', 'linked'] a\n"
