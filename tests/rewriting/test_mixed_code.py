"""C files among C++ ones, and names that only look like a library's."""

import pytest

import translator
from tests.translating import found, make_tree, to_hip

INLINE = "static inline void release(void *p) { cudaFree(p); }\n"


@pytest.mark.parametrize(
    ("header", "errors"),
    [
        ("#include <cuda_runtime.h>\n#define RELEASE(p) cudaFree(p)\n", []),
        ("#define LARGER(a, b) max(a, b)\n", []),
        (f"#include <cuda_runtime.h>\n#ifdef __cplusplus\n{INLINE}#endif\n", []),
        (f"#include <cuda_runtime.h>\n{INLINE}", []),
        (
            "#include <cuda_runtime.h>\nstatic inline void f(void) { cudaFreeArray(0); }",
            [("shared.h", 2, "UC110")],
        ),
    ],
)
def test_a_header_that_c_shares_may_need_cpp_only_where_c_does_not_look(tmp_path, header, errors):
    files = {
        "shared.h": header,
        "a.c": '#include "shared.h"\n#define value 1\n',
        "b.cu": '#include "shared.h"\n',
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert [(d.path, d.line, d.code) for d in result.diagnostics if d.severity == "error"] == errors


def test_a_prototypes_parameter_is_the_users():
    assert found(to_hip("void f(Vertex *cudaDevVertptr);")) == []


def test_a_name_of_a_refused_library_gets_that_librarys_advice():
    header, name = to_hip(
        '#include <npp.h>\n#include "mine.h"\nvoid f() { nppiUnheardOf_8u(); }'
    ).diagnostics[::2]
    assert (name.code, name.message.partition(": ")[2]) == ("UC102", header.message.partition(": ")[2])


def test_a_blank_does_not_part_a_namespace_from_its_name():
    assert "std ::min(a, 1)" in to_hip("int f(int a) { return std ::min(a, 1); }").files["input.hip"]
