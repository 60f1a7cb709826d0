"""Kernel arguments from text and from NumPy, and the comparison of buffers."""

import numpy as np
import pytest

from translator.errors import UsageError
from translator.verification import arguments
from translator.verification.arguments import Parameter
from translator.verification.elements import Element, compare_members
from translator.verification.numbers import Tolerance

FLOAT = Element.of("float", 4, "float", "f", 4)
INT = Element.of("int", 4, "int", "i", 4)
BYTE = Element.of("unsigned char", 1, "unsigned char", "u", 1)
BOOL = Element.of("bool", 1, "bool", "b", 1)
FLOAT3 = Element.of("float3", 12, "float3", "o", 12)
BFLOAT = Element.of("__nv_bfloat16", 2, "__nv_bfloat16", "o", 2)
STRUCT = Element.of("Pair", 8, "Pair", "o", 8)


def from_text(parameters, texts, seed):
    return list(map(arguments.encode, parameters, arguments.from_text(parameters, texts, seed)))


def from_values(parameters, values):
    return list(map(arguments.encode, parameters, arguments.from_values(parameters, values)))


def value(element):
    return Parameter("x", element, is_buffer=False)


def buffer(element):
    return Parameter("x", element, is_buffer=True)


def parse(parameter, text, seed=0):
    return parameter.element.decode(from_text([parameter], [text], seed)[0]).tolist()


@pytest.mark.parametrize(
    ("parameter", "text", "expected"),
    [
        (value(INT), "-7", [-7]),
        (value(INT), "x=0x10", [16]),
        (value(BOOL), "true", [True]),
        (value(FLOAT3), "1,2.5,-3", [1, 2.5, -3]),
        (value(BFLOAT), "1.01171875", [1.015625]),
        (buffer(INT), "3:iota", [0, 1, 2]),
        (buffer(INT), "2:-5..-4", [-5, -5]),
        (buffer(FLOAT3), "1:zeros", [0, 0, 0]),
        (buffer(STRUCT), "1:zeros", [0] * 8),
        (buffer(FLOAT), "0", []),
    ],
)
def test_forms(parameter, text, expected):
    assert parse(parameter, text) == expected


def test_random_buffers_follow_the_seed_and_differ_from_each_other():
    parameters = [Parameter(name, FLOAT, is_buffer=True) for name in "ab"]
    first, second = from_text(parameters, ["50", "50"], 1)
    assert [first, second] == from_text(parameters, ["b=50", "50"], 1)
    assert first != second
    assert first != from_text(parameters, ["50", "50"], 2)[0]
    assert -1 <= FLOAT.decode(first).min() < 0 < FLOAT.decode(first).max() <= 1


def test_an_npy_file_fills_a_buffer(tmp_path):
    np.save(tmp_path / "in.npy", np.arange(4, dtype=np.int32).reshape(2, 2).T)
    assert parse(buffer(INT), str(tmp_path / "in.npy")) == [0, 2, 1, 3]


@pytest.mark.parametrize(
    ("parameter", "texts", "message"),
    [
        (value(INT), [], r"takes 1 arguments \(int x\), not 0"),
        (value(INT), ["y=1"], "no parameter y"),
        (value(INT), ["1.5"], "needs a whole number"),
        (value(INT), ["4294967296"], "cannot hold"),
        (value(BYTE), ["-1"], "cannot hold"),
        (value(BOOL), ["2"], "cannot hold"),
        (value(FLOAT3), ["1,2"], "needs 3 numbers"),
        (value(STRUCT), ["1"], "give FILE.npy"),
        (buffer(STRUCT), ["4"], "COUNT:zeros"),
        (buffer(FLOAT), ["many"], "is a buffer"),
        (buffer(FLOAT), ["4:2..1"], "LOW must be less than HIGH"),
        (buffer(FLOAT), ["4:0..inf"], "cannot be filled"),
        (buffer(BYTE), ["4:0..999"], "cannot be filled"),
        (buffer(FLOAT), ["99999999999"], "more than 4 GiB"),
        (buffer(FLOAT), ["absent.npy"], "cannot read absent.npy"),
    ],
)
def test_bad_text_is_refused(parameter, texts, message):
    with pytest.raises(UsageError, match=message):
        from_text([parameter], texts, 0)


@pytest.mark.parametrize(
    ("parameter", "given", "message"),
    [
        (buffer(FLOAT), np.zeros(3), "needs an array of float32, not of float64"),
        (buffer(FLOAT), [1.0], "needs a NumPy array"),
        (buffer(FLOAT3), np.zeros(4, np.float32), "a multiple of 3 numbers"),
        (buffer(STRUCT), np.zeros(3, np.int32), "a multiple of 8 bytes"),
        (value(INT), 2.5, "cannot hold"),
        (value(FLOAT), "1", "cannot hold"),
        (value(FLOAT), None, "cannot hold"),
    ],
)
def test_values_are_never_converted_silently(parameter, given, message):
    with pytest.raises(UsageError, match=message):
        from_values([parameter], [given])


def differ(element, ours, theirs, **bounds):
    encoded = (element.encode(np.array(values)) for values in (ours, theirs))
    return element.compare("y", *encoded, Tolerance(**bounds))


def test_buffers_compare_by_their_type():
    assert differ(FLOAT, [1, np.nan, np.inf], [1.000001, np.nan, np.inf]) == 1
    assert differ(FLOAT, [1, 2], [1, np.nan]).place == "buffer y[1]"
    assert differ(INT, [10**9], [10**9 + 1]).other == "1000000001"
    assert differ(INT, [5], [6], atol=1) == 1
    assert differ(INT, [2**31 - 1], [-(2**31)], atol=1).place == "buffer y[0]"
    assert differ(BFLOAT, [1.0], [1.0078125], rtol=0.01) == 1
    found = differ(FLOAT3, [0] * 9, [0, 0, 0, 0, 7, 7, 0, 0, 7])
    assert (found.place, found.hint) == ("buffer y[1], component 1", "2 of 3 elements differ.")


def test_the_reals_of_a_struct_get_the_tolerance_and_its_integers_do_not():
    dtype = np.dtype([("count", "i4"), ("sums", "f4", 2)])
    original = np.array([(10**7, (1, 2)), (5, (3, 4))], dtype)

    def compared(*rows):
        return compare_members(
            "x", dtype, original.tobytes(), np.array([*rows], dtype).tobytes(), Tolerance()
        )

    assert compared((10**7, (1, 2)), (5, (3, 4.000001))) == 1
    assert compared((10**7, (1, 2)), (5, (3, 4.1))).place == "buffer x.sums[3]"
    assert compared((10**7 + 1, (1, 2)), (5, (3, 4))).place == "buffer x.count[0]"
