"""The user's functions that std has too, after `using namespace std`. `programs/spellings.cu` runs such calls."""

import subprocess

import pytest

import translator
from tests.toolchains import require
from tests.translating import found, make_tree, to_hip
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
