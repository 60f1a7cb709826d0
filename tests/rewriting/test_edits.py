import pytest

from translator.rewrite.changes import Edit, Span
from translator.rewrite.edits import OverlapError, render

TEXT = "f(g(a), b)"
SWAP = Edit(0, 10, ("F(", Span(8, 9), ", ", Span(2, 6), ")"))


def test_inner_edits_travel_with_the_spans_that_hold_them():
    assert render(TEXT, [Edit(4, 5, ("A",)), SWAP, Edit(2, 6, ("G[", Span(4, 5), "]"))]).text == "F(b, G[A])"


def test_an_edit_in_a_dropped_argument_is_not_applied():
    rendering = render(TEXT, [Edit(0, 10, ("F(", Span(8, 9), ")")), Edit(2, 3, ("G",))])
    assert (rendering.text, len(rendering.applied)) == ("F(b)", 1)
    assert [rendering.survives(TEXT.index(letter)) for letter in "gb"] == [False, True]


def test_insertions_keep_their_order_and_stay_outside_replacements():
    edits = [Edit(0, 1, ("F",)), Edit(0, 0, ("1",)), Edit(0, 0, ("2",)), Edit(1, 1, ("3",))]
    assert render(TEXT, edits).text == "12F3(g(a), b)"


@pytest.mark.parametrize("edits", [[Edit(0, 4, ()), Edit(2, 6, ())], [SWAP, Edit(5, 9, ())]])
def test_a_partial_overlap_is_refused(edits):
    with pytest.raises(OverlapError):
        render(TEXT, edits)


def test_deep_nesting_needs_no_recursion():
    depth = 3000
    edits = [
        Edit(level, 2 * depth - level, ("[", Span(level + 1, 2 * depth - level - 1), "]"))
        for level in range(depth)
    ]
    assert render("(" * depth + ")" * depth, edits).text == "[" * depth + "]" * depth
