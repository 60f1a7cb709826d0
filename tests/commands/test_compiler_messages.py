"""What g++ and clang print becomes diagnostics at the CUDA source. No compiler is run."""

import textwrap
from pathlib import Path

import pytest

from translator import Result
from translator.analysis.includes import IncludeGraph
from translator.compiling.locating import Locator
from translator.source.file import SourceFile
from translator.toolchains.toolchain import CompileError

FOLDER = Path("/no/such/output")
SOURCES = {
    "a.cu": '#include "b.h"\n__global__ void k(int *p) {\n  *p = 1;\n}\nvoid f() { cudaFree(0); g(); }\n',
    "b.h": "#define T 1\n#include <vector>\n",
}
RESULT = Result(
    files={
        "a.cpp": '#include "uncuda/x.hpp"\n#include "b.h"\nvoid k(int *p);\nvoid f() { uncuda::free(0); g(); }\n'
        "\nint table;\n",
        "b.h": SOURCES["b.h"],
        "a.cl": "// head\n__kernel void k_1(__global int *p) {\n  *p = 1;\n}\n",
    },
    diagnostics=(),
    paths={"a.cu": "a.cpp", "b.h": "b.h"},
    line_maps={"a.cu": ((1, 2), (5, 4))},
    origins={"a.cl": "a.cu"},
    includes=IncludeGraph({}, {"a.cu": {"b.h"}}, {}, frozenset(), {}),
)
CASES = {
    "a line that moved": ("a.cpp:4:29: error: no g", ["a.cu:5:25 no g (at a.cpp:4)"]),
    "a name that was replaced": ("a.cpp:4:20: error: no free", ["a.cu:5:12 no free (at a.cpp:4)"]),
    "added lines": (
        "a.cpp:1:10: fatal error: not found\na.cpp:6:1: error: twice",
        ["a.cu:1:10 not found (at a.cpp:1)", "a.cu:5:1 twice (at a.cpp:6)"],
    ),
    "a kernel": ("a.cl:3:3: error: bad", ["a.cu:2:1 bad (at a.cl:3)"]),
    "clang's instantiation, named once": (
        """
        In file included from a.cpp:1:
        ./uncuda/x.hpp:9:3: error: first
        ./uncuda/x.hpp:20:3: note: in instantiation of 'inner' requested here
        a.cpp:4:29: note: in instantiation of 'outer' requested here
        ./uncuda/x.hpp:10:3: error: second
        """,
        ["a.cu:5:25 first (at uncuda/x.hpp:9)", "a.cu:5:25 second (at uncuda/x.hpp:10)"],
    ),
    "g++'s instantiation": (
        """
        In file included from a.cpp:1:
        uncuda/x.hpp: In instantiation of 'void outer(T) [with T = int]':
        a.cpp:4:29:   required from here
        uncuda/x.hpp:9:3: error: first
        a.cpp:3:6: note: declared here
        """,
        ["a.cu:5:25 first (at uncuda/x.hpp:9)"],
    ),
    "the user's macro in a header": (
        "uncuda/x.hpp:9:3: error: expected a name\nb.h:1:11: note: expanded from macro 'T'",
        ["b.h:1:11 expected a name (at uncuda/x.hpp:9)"],
    ),
    "clang's includes": (
        "In file included from a.cpp:2:\nIn file included from ./b.h:2:\n/no/vector:7:1: error: old",
        ["b.h:2:1 old (at /no/vector:7)"],
    ),
    "g++'s includes": (
        "In file included from b.h:2,\n                 from a.cpp:2:\n/no/vector:7:1: error: old",
        ["b.h:2:1 old (at /no/vector:7)"],
    ),
    "a warning's notes": (
        "/no/vector:7:1: error: old\nb.h:1:1: warning: unused\nb.h:2:1: note: in expansion of macro 'T'",
        ["a.cu:1:1 old (at /no/vector:7)"],
    ),
}


@pytest.mark.parametrize(("printed", "expected"), CASES.values(), ids=CASES)
def test_each_error_is_placed_at_the_users_line(printed, expected):
    locator = Locator({path: SourceFile(path, text) for path, text in SOURCES.items()}, RESULT, FOLDER)
    found = locator.diagnostics(CompileError("", "cc", textwrap.dedent(printed), FOLDER), "a.cu")
    assert [str(one).replace(": error[UC115]: cc:", "") for one in found] == expected
