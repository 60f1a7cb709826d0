import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from translator.errors import UsageError
from translator.source.file import SourceFile
from translator.source.scanner import COMMENT
from translator.source.tokens import tokenize

FRAGMENTS = [*"\"'\\#<>/*(){};, \t\n\r", 'R"(', ')"', "//", "/*", "*/", "\\\n", "a", "1", "u8", "define", "é"]
SOUP = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)


def code(text):
    tokens = tokenize(text)
    return [tokens.texts[index] for index in tokens.code]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a /* b */ c // d\ne", ["a", "c", "e"]),
        ("// goes on \\\n here\nx", ["x"]),
        ('R"x(a)" b)x" c', ['R"x(a)" b)x"', "c"]),
        ("1'000'000 1e+5f 'a' L'\\''", ["1'000'000", "1e+5f", "'a'", "L'\\''"]),
        ('"a \\" // b" c', ['"a \\" // b"', "c"]),
        ("cuda\\\nFree(p)", ["cudaFree", "(", "p", ")"]),
        ("k<<<1,2>>>()", ["k", *"<<<1,2>>>()"]),
        ("a\n#error don't\nb", ["a", "b"]),
    ],
)
def test_code_tokens(text, expected):
    assert code(text) == expected


def test_directives_run_over_continuations_and_comments_and_stand_apart_from_code():
    tokens = tokenize("a\n  # define X 1 \\\n + 2 /* x\n */ + 3\nb # c")
    assert [tokens.texts[index] for index in tokens.code] == ["a", "b", "#", "c"]
    assert ["".join(tokens.texts[run.start : run.stop]) for run in tokens.directives] == ["#defineX1+2+3"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(SOUP)
def test_nothing_but_blanks_and_comments_lies_between_tokens(text):
    tokens = tokenize(text)
    spans = sorted(
        (tokens.starts[i], tokens.ends[i]) for run in (tokens.code, *tokens.directives) for i in run
    )
    done = 0
    for start, end in [*spans, (len(text), len(text))]:
        assert start >= done
        assert COMMENT.sub("", text[done:start]).replace("\\", "").strip() == ""
        done = end


@pytest.mark.parametrize(
    "data",
    [
        b"a\r\nb\nc\r",
        b"\xef\xbb\xbfint a;",
        b"// caf\xe9\n",
        "// 中文\n".encode("gbk"),
        "int é;".encode("utf-16"),
        b"",
    ],
)
def test_bytes_come_back_as_they_were(data):
    source = SourceFile.from_bytes("a.cu", data)
    assert source.encoding.encode(source.text) == data


def test_binary_is_refused():
    with pytest.raises(UsageError, match="binary"):
        SourceFile.from_bytes("a.cu", b"\x7fELF\0\0")


def test_positions_count_every_kind_of_line_ending():
    source = SourceFile("a.cu", "a\r\nb\rc\n d")
    assert [source.position(source.text.index(letter)) for letter in "abcd"] == [
        (1, 1),
        (2, 1),
        (3, 1),
        (4, 2),
    ]
