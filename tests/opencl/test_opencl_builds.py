"""What is chosen when a .cl file is built: sub-groups or local memory, and a binary from the cache or the source."""

from pathlib import Path

import pytest

from tests.opencl.running import build, run

PASSED = 0, "PASS\n", ""


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return build(Path(__file__).parent / "programs" / "shapes.cu", tmp_path_factory.mktemp("shapes"))


def on_intel(program, cache, *arguments, **environment):
    done = run(program, on="intel", arguments=arguments, UNCUDA_CACHE=str(cache), **environment)
    return done.returncode, done.stdout, done.stderr


def builds_in(cache):
    """Return for each program in the cache whether it has sub-groups."""
    return sorted(b"-DUNCUDA_SUB_GROUPS " in path.read_bytes() for path in cache.glob("opencl-programs/*"))


def test_sub_groups_serve_the_blocks_whose_warps_they_are(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "whole rows") == PASSED
    assert builds_in(tmp_path) == [True]
    assert on_intel(shapes, tmp_path) == PASSED
    assert builds_in(tmp_path) == [False, True]
    assert run(shapes).stdout == "PASS\n"


def test_a_grid_of_more_threads_than_an_int_counts(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "huge") == PASSED


def test_the_shuffle_for_gpus_gives_the_same(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "whole rows", UNCUDA_OPENCL_OPTIONS="-DUNCUDA_CPU=0") == PASSED
    assert builds_in(tmp_path) == [True]


def test_sub_groups_can_be_turned_off(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "whole rows", UNCUDA_OPENCL_NO_SUB_GROUPS="1") == PASSED
    assert builds_in(tmp_path) == [False]


def test_a_binary_is_used_again_only_while_it_is_whole(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "whole rows") == PASSED
    [entry] = tmp_path.glob("opencl-programs/*")
    whole, first = entry.read_bytes(), entry.stat().st_ino
    assert on_intel(shapes, tmp_path, "whole rows") == PASSED
    assert entry.stat().st_ino == first
    for damaged in (whole[:-999], whole[:-999] + b"x" * 999, whole.replace(b"-cl-std", b"-cl-STD")):
        entry.write_bytes(damaged)
        assert on_intel(shapes, tmp_path, "whole rows") == PASSED
        assert entry.read_bytes() != damaged


def test_the_cache_may_be_off_or_unwritable(shapes, tmp_path):
    assert on_intel(shapes, tmp_path, "whole rows", UNCUDA_OPENCL_NO_CACHE="1") == PASSED
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "file").touch()
    assert on_intel(shapes, tmp_path / "file", "whole rows") == PASSED
