"""What counts as a difference between two runs, and what may be let pass."""

import pytest

from translator.errors import UsageError
from translator.verification.comparison import Comparison, Rules, compile_patterns
from translator.verification.execution import Observation
from translator.verification.numbers import Tolerance


def printed(text):
    return Observation(stdout=text.encode() + b"\n")


def compare(original, other, *, warped=None, **rules):
    """`warped` is what the original prints under another clock."""
    comparison = Comparison(printed(original), Rules(**rules), lambda: [printed(warped or original)])
    return comparison.first_difference(printed(other)), comparison


@pytest.mark.parametrize(
    ("original", "other"),
    [
        ("sum 1.000000", "sum 1.000001"),
        ("x=-2.5e+10;", "x=-2.500001e+10;"),
        ("100000", "100000.1"),
        ("0.0", "-0.0"),
        ("nan", "-nan"),
        ("|  9.999999|", "| 10.000001|"),
    ],
)
def test_close_numbers_agree_and_are_counted(original, other):
    difference, comparison = compare(original, other)
    assert difference is None
    assert comparison.close_numbers == 1


@pytest.mark.parametrize(
    ("original", "other"),
    [
        ("sum 1.0000", "sum 1.0001"),
        ("1e-12", "2e-12"),
        ("checksum 4000000000", "checksum 4000000001"),
        ("the checksum is 4000000000.", "the checksum is 4000000001."),
        ("9007199254740992", "9007199254740993"),
        ("digest 1234567e1", "digest 1234568e1"),
        ("digest 00012", "digest 0012"),
        ("0x1234567", "0x1234568"),
        ("1.5", "-1.5"),
        ("1.5", "nan"),
        ("inf", "-inf"),
        ("1.0e999", "2.0e999"),
        ("1" * 5000, "1" * 4999 + "2"),
        ("PASS", "FAIL"),
        ("a b", "a  b"),
        ("1 2", "1 2 3"),
        ("one", "one\n"),
        ("one\ntwo", "two\none"),
    ],
    ids=lambda text: text[:30],
)
def test_these_differ(original, other):
    assert compare(original, other)[0]
    assert compare(other, original)[0]


def test_integers_yield_to_atol_only():
    assert compare("100", "101", tolerance=Tolerance(rtol=0.5))[0]
    assert not compare("100", "101", tolerance=Tolerance(atol=1))[0]


@pytest.mark.parametrize("bounds", [(-1, 0), (0, float("nan")), (float("inf"), 0)])
def test_a_senseless_tolerance_is_refused(bounds):
    with pytest.raises(UsageError, match="--rtol and --atol"):
        Tolerance(*bounds)


def test_the_first_difference_is_shown_with_its_line():
    difference, _ = compare("a\nsum 10\nlast 1", "a\nsum 11\nlast 2")
    assert str(difference) == "stdout, line 2:\n  original:    sum 10\n  translation: sum 11"


def test_a_long_line_is_cut_around_the_difference_and_control_codes_are_escaped():
    difference, _ = compare("x" * 900 + "\x1b[1mA" + "y" * 900, "x" * 900 + "\x1b[1mB" + "y" * 900)
    assert "\\x1b[1mA" in difference.original
    assert "\\x1b[1mB" in difference.other
    assert len(difference.original) < 200


TIMINGS = [
    "Average kernel execution time: {} (us)",
    "Total time for 100 iterations: {}",
    "kernel took {}ms",
    "Bandwidth (GB/s): {}",
    "block_size 32 | {} GB/s",
    "{} million keys/second",
    "Total GFLOP/s = {}",
    "Speedup on GPU: {}",
    "sum 12, elapsed {}",
    "Copying 0.1 ms ({} %)",
]


@pytest.mark.parametrize("line", TIMINGS)
def test_a_number_that_follows_the_clock_and_reads_as_a_timing_is_ignored_and_shown(line):
    difference, comparison = compare(line.format(1.5), line.format(2.25), warped=line.format(1500.0))
    assert difference is None
    assert [(entry.reason, entry.text) for entry in comparison.ignored.values()] == [
        ("timing", line.format(1.5))
    ]


@pytest.mark.parametrize("line", TIMINGS)
def test_a_computed_number_is_compared_however_much_it_reads_as_a_timing(line):
    assert compare(line.format(1.5), line.format(2.25))[0]
    assert compare(line.format(1.5), line.format(2.25), warped=line.format(1.500001))[0]


@pytest.mark.parametrize(
    "line", ["sum {}", "time 0.5 ms, sum {}", "time: 3 sum {}", "{} time steps", "time step {}", "{} samples"]
)
def test_a_result_that_changes_from_run_to_run_is_not_taken_for_a_timing(line):
    assert compare(line.format(1.5), line.format(2.25), warped=line.format(7.0))[0]


def test_a_result_beside_a_timing_is_still_compared():
    assert compare("1.5 ms, error 0.25", "2.5 ms, error 0.75", warped="900.0 ms, error 0.25")[0]
    assert compare("1.5 ms PASS", "2.5 ms FAIL", warped="900.0 ms PASS")[0]


@pytest.mark.parametrize(
    ("original", "other", "reason"),
    [
        ("on uncuda simulator: 7", "on Card (R) 64: 7", "device name"),
        ("on uncuda simulator: 7", "on Card (R) 64: 8", None),
        ("| uncuda simulator   |", "| Card               |", "device name"),
        ("on uncuda simulator", "on uncuda simulator FAIL", None),
        ("compute capability 8.0, sum 1", "compute capability 11.0, sum 1", "device property"),
        ("Shared memory per block: 49152", "Shared memory per block: 65536", "device property"),
        ("Shared memory per block: 1024", "Shared memory per block: 2048", None),
        ("compute capability 8.0, sum 8.0", "compute capability 9.0, sum 9.0", None),
        ("Compute 7.5", "Compute 9.0", None),
    ],
)
def test_only_the_description_of_the_device_is_masked_on_its_line(original, other, reason):
    difference, comparison = compare(original, other)
    assert (None if difference else next(iter(comparison.ignored.values())).reason) == reason


@pytest.mark.parametrize(
    ("with_more", "is_ignored"), [("free memory: 40 GiB", True), ("free memory: 16 GiB", False)]
)
def test_a_size_of_memory_is_ignored_if_it_follows_the_devices(with_more, is_ignored):
    difference, _ = compare("free memory: 16 GiB", "free memory: 23 GiB", warped=with_more)
    assert (difference is None) == is_ignored


def test_ignore_drops_lines_on_both_sides_and_lists_them():
    ignore = compile_patterns(["^debug"])
    difference, comparison = compare("debug a\nsum 1", "sum 1\ndebug b\ndebug c", ignore=ignore)
    assert difference is None
    assert {entry.text for entry in comparison.ignored.values()} == {"debug a", "debug b", "debug c"}


def test_a_bad_pattern_is_a_usage_error():
    with pytest.raises(UsageError, match=r"--ignore '\(' is not a regular expression"):
        compile_patterns(["("])


@pytest.mark.parametrize(
    ("original", "other", "place"),
    [
        (Observation(status=0), Observation(status=2), "exit status"),
        (Observation(stderr=b"a\n"), Observation(stderr=b"b\n"), "stderr, line 1"),
        (Observation(stdout=b"a\n"), Observation(stdout=b"a"), "stdout, line 1"),
        (Observation(stdout=b"\xff\n"), Observation(stdout=b"\xfe\n"), "stdout, line 1"),
        (Observation(files={"out": b""}), Observation(), "file out"),
        (Observation(), Observation(files={"in": None}), "file in"),
        (Observation(files={"o": b"1\n2\n"}), Observation(files={"o": b"1\n3\n"}), "file o, line 2"),
        (Observation(files={"o": b"\0ab"}), Observation(files={"o": b"\0ac"}), "file o, byte 2"),
        (Observation(files={"o": b"\0ab"}), Observation(files={"o": b"\0abc"}), "file o, byte 3"),
    ],
)
def test_everything_observable_is_compared(original, other, place):
    assert Comparison(original).first_difference(other).place == place
    assert Comparison(original).first_difference(original) is None


@pytest.mark.parametrize(("text", "has_content"), [("", False), (" \nTime: 1.5 ms", False), ("sum 3", True)])
def test_blanks_and_timings_are_no_content(text, has_content):
    assert Comparison(printed(text)).has_content() is has_content
