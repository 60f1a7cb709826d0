"""The user's functions that std has too. `programs/spellings.cu` runs such calls."""

import subprocess

import pytest

import translator
from tests.toolchains import require
from tests.translating import found, hip_code, make_tree, to_hip
from translator.rewrite.std_functions import STD_FUNCTIONS

OWN = "using namespace std; long count(long, long, long);\n"
CALL = "long f(int t) { return count(t, 3, 9); }"


@pytest.mark.parametrize(
    ("before", "use"),
    [
        ("#include <iostream>\n#include <vector>", "long f(int t) { return @count(t, 3, 9); }"),
        ("", "auto pointer = &@count;"),
        ("", "#define THRICE(t) @count(t, t, t)"),
        ("", "template <class T> T f(T t) { return @count(t, t, t); }"),
        ("struct A { int count(); };", "struct B { long f() { return @count(1, 2, 3); } };"),
        ("struct A { int count(); };", "struct B : A { int f() { return count(); } };"),
        ("", "int f(int count) { return count; }"),
        ("namespace own { int count(int); }", "namespace own { int f() { return count(1); } }"),
        ("namespace { long lcm(long, long); }", "namespace { long f() { return lcm(6, 4); } }"),
        ("#include <algorithm>", CALL),
        ("#include <functional>", "using std::count; " + CALL),
    ],
)
def test_a_use_is_qualified_if_only_the_target_declares_the_namesake(before, use):
    result = to_hip(f"{before}\n{OWN}{use.replace('@', '')}\n")
    assert found(result) == []
    assert result.files["input.hip"].splitlines()[-1] == use.replace("@", "::")


@pytest.mark.parametrize(
    ("before", "use"),
    [
        ("#include <functional>", CALL),
        ("#include <boost/any.hpp>", CALL),
        ("#ifdef SORTED\n#include <algorithm>\n#endif", CALL),
        ("namespace own { struct V {}; int count(V); }", "int f(own::V v) { return count(v); }"),
        ("struct V { friend int count(V) { return 1; } };", "int f(V v) { return count(v); }"),
        ("struct V {};", "template <class T> int f(T t) { return count(t); } int count(V);"),
        ("#include <set>", "struct S : set<int> { int f() { return count(1); } };"),
        ("#define APPLY(f) f(1, 2, 3)", "long g() { return APPLY(count); }"),
        ("namespace { long lcm(long, long); }", "long f() { return lcm(6, 4); }"),
        ("namespace own { long lcm(long, long); } using namespace own;", "long f() { return lcm(6, 4); }"),
    ],
)
def test_a_use_in_doubt_stays_and_is_reported(before, use):
    text = f"{before}\n{OWN}{use}\n".lstrip()
    result = to_hip(text)
    assert found(result) == [("UC201", text.count("\n"))]
    assert result.files["input.hip"].splitlines()[-1] == use


@pytest.mark.parametrize(
    ("use", "codes"),
    [
        ("long f(std::vector<int> &v) { return @accumulate(v.begin(), v.end(), 0); }", []),
        ("std::vector<int> all; long f() { auto at = all.begin(); return @accumulate(at, at, 0); }", []),
        (
            "template <class C> long f(C &c) { return @accumulate(c.begin(), c.end(), 0); } std::vector<int> v;",
            [],
        ),
        ("long f(int *p, std::size_t n) { return ::accumulate(p, p + n, 0) + accumulate(p, p, 0); }", []),
        ("long f(std::vector<int> &v) { return accumulate(v.data(), &v[2], 0); }", []),
        (
            "struct A { int accumulate(std::vector<int>); int f(std::vector<int> v) { return accumulate(v); } };",
            [],
        ),
        (
            "#include <numeric>\nlong f(std::vector<int> &v) { return accumulate(v.begin(), v.end(), 0L); }",
            [],
        ),
        (
            "#include <random>\nlong f(std::vector<int> &v) { return accumulate(v.begin(), v.end(), 0L); }",
            ["UC201"],
        ),
        (
            "namespace own { template <class I> void sort(I, I); void f(std::vector<int> &v) { sort(v.begin(), v.end()); } }",
            ["UC201"],
        ),
    ],
)
def test_a_call_that_finds_std_by_its_arguments_is_qualified_or_reported(use, codes):
    result = to_hip(
        f"#include <vector>\ntemplate <class I> long accumulate(I, I, long);\n{use.replace('@', '')}\n"
    )
    assert [one.code for one in result.diagnostics] == codes
    assert result.files["input.hip"].endswith(use.replace("@", "::") + "\n")


def test_the_users_function_still_wins_beside_the_header_that_a_target_adds(tmp_path):
    text = hip_code("""
        template <class I> long accumulate(I, I, long) { return 7; }
        int main() { std::vector<int> v{1, 2}; return accumulate(v.begin(), v.end(), 0); }
    """)
    command = [require("g++"), "-includevector", "-includenumeric", "-xc++", "-", "-o", tmp_path / "sum"]
    subprocess.run(command, input=text, text=True, check=True)
    assert subprocess.run(tmp_path / "sum").returncode == 7


@pytest.mark.parametrize(
    ("first", "second", "codes"), [("<algorithm>", '"own.h"', []), ('"own.h"', "<algorithm>", ["UC201"])]
)
def test_a_header_sees_only_what_was_included_before_it(tmp_path, first, second, codes):
    files = {"own.h": OWN + CALL, "main.cu": f"#include {first}\n#include {second}\n"}
    result = translator.translate_tree(make_tree(tmp_path, files), "hip")
    assert [one.code for one in result.diagnostics] == codes
    assert "::count" not in result.files["own.h"]


@pytest.mark.parametrize(("target", "expected"), [("hip", []), ("sycl", [("UC201", 3)])])
def test_a_function_of_cpp17_is_in_doubt_where_the_target_may_raise_the_standard(target, expected):
    text = "#include <numeric>\nusing namespace std; long lcm(long, long);\nlong f() { return lcm(6, 4); }"
    assert found(translator.translate(text, target)) == expected


def test_the_usual_headers_declare_no_function_that_the_table_denies_them():
    headers = {"cmath", "iostream", "fstream", "sstream", "string", "vector", "map", "set", "chrono"}
    denied = [
        name
        for name, group in STD_FUNCTIONS.items()
        if headers.isdisjoint(f"{group.declared_by} {group.maybe_by}".split())
        if name != "find"  # Streams declare one for their own iterators alone.
    ]
    text = "".join(f"#include <{header}>\n" for header in sorted(headers))
    text += "".join(f"namespace std {{ int {name}; }}\n" for name in denied)
    command = [require("g++"), "-std=c++17", "-fsyntax-only", "-xc++", "-"]
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    assert "clamp" in denied and done.returncode == 0, done.stderr
