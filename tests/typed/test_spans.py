"""A node's span is its text in the user's file, whatever uncuda changed for libclang."""

import pytest

from tests.typed.lowering import lowered
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import walk


def texts_of(nodes, files):
    return [
        (type(node).__name__, files[node.span.file].text[node.span.start : node.span.end]) for node in nodes
    ]


def nodes_of(function):
    code = (statement for statement in walk.statements(function.body) if not isinstance(statement, n.Comment))
    return [node for statement in code for node in (statement, *walk.parts(statement.expression))]


@pytest.mark.parametrize(
    "head",
    [
        "__global__ void k(int *n) {",
        "/* größer 大 😀 */ __global__ void k(int *n) {",
        "/* Latin-1: \udce9 */\r\n__global__ void k(int *n) {\r\n",
        '#include "other.h"\ntemplate <class T> __global__ void k(T *n) {',
    ],
)
def test_statements_and_expressions(head):
    launch = "\nvoid run(int *n) { k<<<1, 1>>>(n); }"
    (kernel,), files = lowered(head + "if (*n > 1) n[threadIdx.x] = -2;}" + launch, **{"other.h": ""})
    assert texts_of([kernel, *nodes_of(kernel)], files) == [
        ("Function", "k"),
        ("If", "if (*n > 1) n[threadIdx.x] = -2"),
        *[("Operation", "*n > 1"), ("Element", "*n"), ("Literal", "1"), ("Ref", "n")],
        *[("Evaluate", "n[threadIdx.x] = -2"), ("Assign", "n[threadIdx.x] = -2")],
        *[("Element", "n[threadIdx.x]"), ("Literal", "-2"), ("Ref", "n")],
        *[("IntrinsicCall", "threadIdx.x"), ("Literal", "threadIdx")],
    ]


def test_a_macros_body_lies_at_its_use_and_its_arguments_where_they_are_written():
    text = '#include "twice.h"\n__global__ void k(int a) { a = TWICE(f(a)); }'
    header = "#define TWICE(x) (2 * (x))\n__device__ int f(int b) { return b; }"
    kernels, files = lowered(text, **{"twice.h": header})
    callee, kernel = callees_first(kernels)
    assert texts_of(nodes_of(callee), files) == [("Return", "return b"), ("Ref", "b")]
    assert texts_of(nodes_of(kernel), files) == [
        *[("Evaluate", "a = TWICE(f(a))"), ("Assign", "a = TWICE(f(a))"), ("Ref", "a")],
        *[("Operation", "TWICE(f(a))"), ("Literal", "TWICE(f(a))"), ("Call", "f(a)"), ("Ref", "a")],
    ]


def test_what_inline_ptx_becomes_lies_within_its_statement():
    statement = 'asm("add.s32 %0, %1,\\n"\n" %2;" : "=r"(a) : "r"(b), "r"(a));'
    (kernel,), files = lowered(f"__global__ void k(int a, int b) {{ {statement} b = 1; }}")
    *assembly, last = kernel.body
    start = files["main.cu"].text.index(statement)
    spans = [part.span for part in walk.expressions(assembly) if part.span.file == "main.cu"]
    assert spans and all(start <= span.start <= span.end <= start + len(statement) for span in spans)
    assert texts_of([last], files) == [("Evaluate", "b = 1")]
