import pytest

from translator.source.file import SourceFile
from translator.syntax.conditions import DEFINED, UNDEFINED, parse_condition
from translator.syntax.file import FileSyntax
from translator.syntax.taken import Taken


def read(text, *passes):
    return FileSyntax(SourceFile("a.cu", text), passes or ({},))


@pytest.mark.parametrize(
    ("text", "kernel"),
    [
        ("k<<<1, 2>>>(a);", "k"),
        ("k << < 1, 2 >> > (a);", "k"),
        ("if (x) ns::k<A<B>, 2><<<n >> 1, 1 << 5>>>(a);", "ns::k<A<B>, 2>"),
        ("if (x) (*pointer)<<<1, 2>>>(a);", "(*pointer)"),
        ("else table[i].kernel<<<1, size<T>>>>(a);", "table[i].kernel"),
        ("#define RUN(name) name##Kernel<<<1, 2>>>(a)", "name##Kernel"),
        ("k<<<1,\n#ifdef A\n2\n#else\n4\n#endif\n>>>(a);", "k"),
    ],
)
def test_a_launch_is_found_in_any_spelling(text, kernel):
    syntax = read(text)
    [launch] = syntax.launches
    assert syntax.text(launch.kernel) == kernel
    assert syntax.texts[launch.end - 1 : launch.end + 1] == ["a", ")"]


def test_what_only_looks_like_a_launch():
    assert read('friend S &operator<< <T>(S &, T); auto s = "k<<<1, 1>>>()"; // k<<<1, 1>>>()').launches == []


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("A >= 700 && defined(A)", 1),
        ("defined B || !defined(C)", 0),
        ("UNKNOWN && A < 5", 0),
        ("UNKNOWN || A / 100 == 8", 1),
        ("UNKNOWN && A", None),
        ("B + 1 ? 0x10 : 010", 16),
        ("-7 / 2 + 010 % 3", -1),
        ("C > 1", None),
        ("1 / 0", None),
        ("__has_include(<a/b.h>) and not A", 0),
    ],
)
def test_conditions_with_some_macros_known(condition, value):
    macros = {"A": 800, "B": UNDEFINED, "C": DEFINED}
    assert parse_condition(condition).value(macros) == value


def test_arms_are_taken_by_either_pass_and_learn_from_defines():
    text = """#ifndef GUARD
#define GUARD
#define OFF 0
#if OFF
never1
#elif ARCH >= 700
device
#elif OTHER
maybe
#endif
#if ARCH > 900
never2
#endif
#endif
"""
    syntax = read(text, {"ARCH": UNDEFINED}, {"ARCH": 800})
    taken = {syntax.texts[index]: syntax.taken(index) for index in syntax.tokens.code}
    assert taken == {
        "never1": Taken.NEVER,
        "device": Taken.ALWAYS,
        "maybe": Taken.MAYBE,
        "never2": Taken.NEVER,
    }


def test_the_outline_survives_macros_and_split_signatures():
    syntax = read(
        """
        DECLARE_THINGS(a, b)
        namespace outer { template <class T = int> struct Box : Base<T> {
            Box(int v) : first(v), second{v} {}
            __device__ T operator()(T x) const { return x; }
            int first, *second[2];
        }; }
        #ifdef WIDE
        __global__ void __launch_bounds__(256) run(long n) {
        #else
        __global__ void run(int n) {
        #endif
            CHECK(n)
        }
        typedef struct { int inner; } Pair, (*Maker)(int);
        enum Colour { red = 1, green };
        void outer::Box<int>::later() {}
        """
    )
    declared = {("::".join((*found.scope, found.name)), found.kind.name) for found in syntax.outline.declared}
    assert declared == {
        ("outer", "NAMESPACE"),
        ("outer::Box", "TYPE"),
        ("outer::Box::Box", "FUNCTION"),
        ("outer::Box::operator()", "FUNCTION"),
        ("outer::Box::first", "VARIABLE"),
        ("outer::Box::second", "VARIABLE"),
        ("outer::Box::later", "FUNCTION"),
        ("run", "FUNCTION"),
        ("::inner", "VARIABLE"),
        ("Pair", "TYPE"),
        ("Maker", "TYPE"),
        ("Colour", "TYPE"),
        ("red", "VARIABLE"),
        ("green", "VARIABLE"),
    }
    assert syntax.brackets.unmatched == []


def test_a_macro_may_write_a_functions_head():
    syntax = FileSyntax(SourceFile("a.cu", "KERNEL(fill)(int *a) {}\nENTRY(sum, int *b) {}\nT (min)(T c) {}"))
    found = [
        (f.declared.name, f.declared.specifiers, syntax.texts[f.parameters + 1])
        for f in syntax.outline.functions
    ]
    assert found == [("fill", {"KERNEL"}, "int"), ("ENTRY", {"ENTRY"}, "sum"), ("min", {"T"}, "T")]


def test_a_macro_that_starts_with_a_launchs_brackets_names_no_kernel():
    syntax = FileSyntax(SourceFile("a.cu", "#define CONFIG(b, t) <<<b, t>>>\n#define ONE <<<1, 1>>>\n"))
    assert [len(launch.kernel) for launch in syntax.launches] == [0, 0]
