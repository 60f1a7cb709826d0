import pytest

from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax


def at_mark(marked):
    """The syntax of a text, and the token that `@` stands before."""
    syntax = FileSyntax(SourceFile("a.cu", marked.replace("@", "")))
    return syntax, list(syntax.tokens.starts).index(marked.index("@"), 1)


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("is_member", ["a.@x", "p->@x"], ["a::@x", "a, @x"]),
        ("is_unqualified", ["a + @x"], ["a::@x", "a.@x"]),
        ("is_pasted", ["a ## @x", "f(@x ## a)"], ["a + @x"]),
        ("is_addressed", ["f(&@x)", "p = &@x", "return &@x", "(T *)&@x"], ["a & @x", "a[1] & @x", "1 & @x"]),
        (
            "is_dereference",
            ["a = @*p", "(T *)@*p", "if (a) @*p = 1", "return @*p"],
            ["a @* b", "f(a) @* b", "(T @*)"],
        ),
        ("starts_statement", ["a; @b", "if (a) @b", "else @b"], ["(T) @b", "a = @b"]),
        ("is_template_argument", ["f(g<1, @x>())"], ["f(a < b, @x)"]),
    ],
)
def test_questions_about_a_token(question, yes, no):
    answers = [getattr(syntax.expressions, question)(index) for syntax, index in map(at_mark, yes + no)]
    assert answers == [True] * len(yes) + [False] * len(no)


@pytest.mark.parametrize(
    ("question", "marked", "answer"),
    [
        ("qualifier", "std::@min", "std"),
        ("qualifier", "return ::@min", ""),
        ("qualified_name", "using namespace @::a::b;", "a::b"),
        ("member_of", "f(@threadIdx.y)", "y"),
        ("callee_name_around", "f(g(a), @b)", "f"),
        ("callee_name_around", "f(a[@b])", ""),
        ("subscripted", "x = @a[i][b[j]].y", "a[i][b[j]]"),
        ("pasted_pieces", "f(a ## @b ## c)", "a ## b ## c"),
        ("object_or_first_argument", "block.@sync()", "block"),
        ("object_or_first_argument", "cg::this_grid().@sync()", "this_grid"),
        ("object_or_first_argument", "cg::@sync(cg::this_grid())", "cg::this_grid()"),
    ],
)
def test_the_parts_around_a_token(question, marked, answer):
    syntax, index = at_mark(marked)
    found = getattr(syntax.expressions, question)(index)
    assert (syntax.text(found) if isinstance(found, range) else found) == answer


def test_a_call_may_have_template_arguments():
    syntax, index = at_mark("x = @f<A, 2>(g(a, b), c);")
    assert list(map(syntax.text, syntax.expressions.call(index).arguments)) == ["g(a, b)", "c"]


def test_assigned_names():
    syntax, _ = at_mark("; @a.b[i] += c; ++d; e--; f <<= g; h <= k; p->m = n == q;")
    assigned = syntax.expressions.assigned_names(syntax.tokens.code)
    assert [syntax.texts[index] for index in assigned] == ["a", "d", "e", "f", "p"]
