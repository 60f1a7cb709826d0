"""Seeded properties, on the corpus and on random text."""

import random
import re
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import translator
from tests.robustness.subjects import SUBJECTS, VOCABULARY, check_lexer, check_syntax
from tests.translating import make_tree, read_tree
from translator.analysis.closure import Reaching, closure, components
from translator.errors import UsageError
from translator.rewrite.passes.std_names import STD_NAMES
from translator.rewrite.std_functions import STD_FUNCTIONS
from translator.source.file import SourceFile
from translator.source.tokens import tokenize
from translator.targets import target_named
from translator.tree import line_diff
from translator.tree.merge import merge

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = sorted(
    [
        *CHECKOUT.glob("corpus/*/*.cu"),
        *CHECKOUT.glob("tests/programs/*.cu"),
        *CHECKOUT.glob("tests/hip/programs/*.cu"),
    ]
)
TOKEN_TARGETS = ["hip", "sycl"]
KERNEL = re.compile(r"^__global__.*?^}", re.DOTALL | re.MULTILINE)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def spelled(text):
    """The tokens in the order in which they are written."""
    tokens = tokenize(text)
    return [token for _, token in sorted(zip(tokens.ends, tokens.texts, strict=True)) if token]


def outcome(text, target):
    result = translator.translate(text, target)
    return result.files[result.paths["input.cu"]], sorted(found.code for found in result.diagnostics)


@seeded
@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]), st.binary(max_size=40))
def test_bytes_that_are_read_are_written_back_the_same(mark, rest):
    try:
        source = SourceFile.from_bytes("a.cu", mark + rest)
    except UsageError:
        return
    assert source.encoding.encode(source.text) == mark + rest
    check_lexer(source.text)


@seeded
@given(st.text("ab\r\n", max_size=12), st.data())
def test_lines_are_found_as_a_search_finds_them(text, data):
    source, offset = SourceFile("a.cu", text), data.draw(st.integers(0, len(text)))
    end = re.compile(r"\r\n?|\n|\Z").search(text, offset)
    start = max(found.end() for found in re.finditer(r"\r\n?|\n|\A", f" {text}") if found.end() <= offset + 1)
    with patch("translator.source.file._NEAR", data.draw(st.sampled_from([1, 2, 3, 256]))):
        assert (source.line_end(offset), source.next_line(offset)) == end.span()
        assert source.line_start(offset) == max(start - 1, 0)


@seeded
@given(*[st.lists(st.sampled_from([b"a\n", b"b\n", b"c\r\n", b"\n"]), max_size=8).map(b"".join)] * 3)
def test_a_merge_keeps_a_lone_change_and_does_not_depend_on_the_order(base, one, other):
    def merged(*sides):
        text = merge(base, *sides)
        return None if b"<<<<<<<" in text else text.splitlines()

    assert merge(base, one, base) == merge(base, one, one) == one
    assert merged(base, one) == one.splitlines()
    assert merged(one, other) == merged(other, one)


@seeded
@given(*[st.lists(st.sampled_from("abcdef"), max_size=20)] * 2)
def test_a_file_that_is_cut_up_is_still_compared_rightly(old, new):
    with patch.object(line_diff, "_MOST_PAIRS", 1):
        steps = list(line_diff.differing(old, new))
    for start, stop, first, last in reversed(steps):
        old[start:stop] = new[first:last]
    assert old == new


def test_real_programs_are_their_tokens_and_gaps():
    assert PROGRAMS
    for path in PROGRAMS:
        check_lexer(path.read_text())


@pytest.mark.parametrize("subject", SUBJECTS)
def test_random_text_breaks_no_parser(subject):
    chance = random.Random(subject)
    for _ in range(300):
        words = chance.choices(VOCABULARY[subject], k=chance.randint(1, 14))
        SUBJECTS[subject](("" if subject == "lexer" else " ").join(words))


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("rules", 'macro M = arc as N reads "m"'),
        ("rules", "claims /(a/"),
        ("syntax", "__shared__ register tile["),
        ("syntax", "__shared__ __host__ __device__ {"),
        ("syntax", "__shared__ {\n __syncthreads()"),
        ("syntax", "k({ __shared__ __device__ ;"),
        ("syntax", "k({ __shared__ __global__ ;"),
        ("syntax", "__shared__ tile[]<<<"),
        ("syntax", "__shared__ union { int a __align__ } word;"),
        ("syntax", "void f() { s[float4 __shared__]; x; }"),
        ("syntax", "__global__ void k() { if (a(sizeof)) __syncthreads(); }"),
        ("syntax", "__global__ void k() { if (threadIdx.x) __syncthreads_and(); }"),
        ("syntax", "__global__ void k() { if (threadIdx.x) return; __syncthreads_or(,); }"),
        ("syntax", "__global__ void k() { if (a) { do __syncthreads(); while } }"),
        ("syntax", "void f() { __shared__ register ; }"),
        ("syntax", "__global__ void k() { volatile int *a; a[0] = 1; a[1] = __shared__ + a[2]; }"),
        ("rules", "keep::a -> b"),
        ("rules", "claims /a{99999999999}/"),
        ("rules", "claims /(?P<a>a)/\nclaims /(?P<a>b)/"),
    ],
)
def test_what_fuzzing_found(subject, text):
    SUBJECTS[subject](text)


def test_a_kernel_whose_parameters_never_end_is_no_fault_for_opencl():
    check_syntax("__global__ void k(\n#endif )\n{", targets=["opencl"])


@pytest.mark.parametrize("target", TOKEN_TARGETS)
def test_damaged_programs_break_no_pass(target):
    """Random words seldom get past the first checks, and real code with a few slips does."""
    chance = random.Random(target)
    kernels = [text for program in PROGRAMS for text in KERNEL.findall(program.read_text())]
    for _ in range(500):
        words = re.findall(r"\w+\s*|.\s*", chance.choice(kernels), re.DOTALL)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(words) + 1)
            added = chance.choices(VOCABULARY["syntax"], k=chance.randint(0, 1))
            words[at : at + chance.choice([0, 1, 3])] = [f"{word} " for word in added]
        check_syntax("".join(words), targets=[target])


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
class TestPrograms:
    def test_printing_the_tokens_gives_the_text(self, program):
        check_lexer(program.read_text())

    @pytest.mark.parametrize("target", TOKEN_TARGETS)
    def test_whitespace_and_comments_change_nothing_else(self, program, target):
        text, chance = program.read_text(), random.Random(program.name)
        tokens, pieces, done = tokenize(text), [], 0
        for index in tokens.code:
            # Brackets and shifts are two or three tokens that must stay together.
            if (
                chance.random() < 0.3
                and tokens.texts[index] not in "<>"
                and not tokens.texts[index].endswith('"')
            ):
                gap = chance.choice([" ", "\t", " /* cudaFree(p); <<< */ ", "\n", " // threadIdx.x {\n"])
                pieces += [text[done : tokens.ends[index]], gap]
                done = tokens.ends[index]
        (plain, said), (spaced, said_of_spaced) = (
            outcome(one, target) for one in (text, "".join([*pieces, text[done:]]))
        )
        assert (spelled(spaced), said_of_spaced) == (spelled(plain), said)

    @pytest.mark.parametrize("target", TOKEN_TARGETS)
    def test_the_users_own_names_change_nothing_else(self, program, target):
        text, rules = program.read_text(), target_named(target).rules
        declared = re.findall(r"\b(?:int|float|double|void|unsigned|auto) \**([a-z]\w{2,})\s*[=;,()\[]", text)
        own = {name for name in declared if name not in rules and f".{name}" not in rules} - {
            "main",
            "int",
            "long",
            "operator",
        }
        own -= set(re.findall(r"(?:\.|::|->|##|<)\s*(\w+)", text))
        own -= STD_NAMES if "using namespace std" in text else set()  # These are qualified.
        own -= set(STD_FUNCTIONS) if "std" in text else set()
        renamed = re.sub(r"\w+", lambda word: f"zq{word[0]}" if word[0] in own else word[0], text)
        plain, said = outcome(text, target)
        output, said_of_renamed = outcome(renamed, target)
        assert (spelled(output.replace("zq", "")), said_of_renamed) == (spelled(plain), said)

    @pytest.mark.parametrize("target", TOKEN_TARGETS)
    def test_a_line_that_is_kept_is_where_the_line_map_says(self, program, target):
        lines = [
            f"{line} // line {n}" if line.endswith(";") else line
            for n, line in enumerate(program.read_text().split("\n"), 1)
        ]
        result = translator.translate("\n".join(lines), target)
        output = result.files[result.paths["input.cu"]].split("\n")
        kept = [(n, line) for n, line in enumerate(lines, 1) if "// line" in line and line in output]
        assert [(n, output[result.output_line("input.cu", n) - 1]) for n, _ in kept] == kept


@pytest.mark.parametrize("target", TOKEN_TARGETS)
@pytest.mark.parametrize("program", sorted({path.parent for path in PROGRAMS}), ids=lambda path: path.name)
def test_translating_translated_code_changes_nothing(tmp_path, program, target):
    translator.translate_tree(program, target, tmp_path / "once")
    once = read_tree(tmp_path / "once")
    again = translator.translate_tree(make_tree(tmp_path / "copy", once), target, tmp_path / "twice")
    assert (read_tree(tmp_path / "twice"), [str(d) for d in again.diagnostics if d.severity == "error"]) == (
        once,
        [],
    )


@seeded
@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8), st.permutations(range(8)))
def test_the_quick_graph_searches_agree_with_the_plain_one(edges, order):
    reached = [closure([node], edges.__getitem__) for node in range(8)]
    leading, leaders = Reaching(edges.__getitem__, {0, 1}.__contains__), components(order, edges.__getitem__)
    for one in order:
        assert (one in leading) == bool(reached[one] & {0, 1})
        together = {other for other in reached[one] if one in reached[other]}
        assert {other for other in order if leaders[other] == leaders[one]} == together
