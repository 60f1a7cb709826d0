import pytest

import translator
from tests.translating import make_tree
from translator.analysis import device_calls
from translator.analysis.calls import Edge
from translator.analysis.device_calls import DeviceCallGraph
from translator.analysis.gathering import gather_facts
from translator.analysis.includes import link_includes
from translator.analysis.project import Project
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax

WAITS = "{ __syncthreads(); }"


def graph_of(text, **others):
    texts = {"a.cu": text} | {f"{name.replace('_', '/')}.cu": other for name, other in others.items()}
    files = {path: gather_facts(FileSyntax(SourceFile(path, text))) for path, text in texts.items()}
    graph = link_includes(files, [], lambda path: None, lambda name: False)
    return DeviceCallGraph(Project(files, frozenset(), graph).view("a.cu"))


@pytest.mark.parametrize(
    ("declarations", "body", "by_call", "by_mention"),
    [
        (f"__device__ void f() {WAITS}", "f();", True, True),
        (f"template <int> __device__ void f() {WAITS}", "f<1>();", True, True),
        (f"__device__ void f() {WAITS}", "", False, False),
        (f"void f() {WAITS}", "f();", False, False),
        (f"__device__ void f() {WAITS}", "apply(f);", False, True),
        ("#define WAIT __syncthreads()\n#define BOTH WAIT; WAIT\n", "BOTH;", True, True),
        (f"#define D __device__\nD void f() {WAITS}", "f();", True, True),
        (f"struct S {{ __device__ void f() {WAITS} }};", "s.f();", True, True),
        (f"struct S {{ __device__ S() {WAITS} }};", "S s;", True, True),
        (f"struct S {{ __device__ ~S() {WAITS} }};", "S s{};", True, True),
        (
            f"__device__ int f() {WAITS} struct S {{ int m; __device__ S() : m(f()) {{}} }};",
            "S s;",
            True,
            True,
        ),
        (f"__device__ int f() {WAITS} __device__ void g(int n = f()) {{}}", "g();", True, True),
        ("__device__ void f(cg::thread_block b) { b.sync(); }", "f(b);", True, True),
        ("", f"auto f = [] {WAITS}; f();", True, True),
        (f"struct S {{ __device__ void operator()() {WAITS} }};", "s();", False, True),
        (f"__device__ S operator+(S, S) {WAITS}", "a + b;", False, True),
        (f"#define D __device__\nvoid host() {{ run([] D {WAITS}); }}", "f();", False, True),
    ],
)
def test_whether_a_kernel_reaches_a_barrier(declarations, body, by_call, by_mention, monkeypatch):
    graph = graph_of(f"{declarations}\n__global__ void k() {{ {body} }}")
    assert ("__syncthreads" in graph.reachable(["k"], Edge.CALL)) == by_call
    monkeypatch.setattr(device_calls, "MOST_KEYS", 0)  # As if it saw hundreds of files.
    assert ("k" in graph.leading_to(device_calls.is_block_barrier)) == by_call
    assert graph.kernels_mentioning("__syncthreads".__eq__) == ({"k"} if by_mention else set())


def test_a_declared_function_is_the_nearest_device_function_of_its_name():
    graph = graph_of(
        "__device__ void f(); __global__ void k() { f(); }",
        host="void f() { unrelated(); }",
        far_b="__device__ void g(); __device__ void f() { g(); }",
        far_c="__device__ void g() { __syncthreads(); }",
    )
    assert graph.reachable(["k"]) == {"k", "f", "g", "__syncthreads"}
    assert {function.path for function in graph.linked_definitions(["f"])} == {"far/b.cu", "far/c.cu"}


def test_an_overloaded_function_certainly_calls_nothing():
    graph = graph_of("__device__ int f(int) { g(); } __device__ int f(float) {} __device__ int g() { f(1); }")
    assert (graph.certain_callees("f"), graph.certain_callees("g")) == (set(), {"f"})


def test_a_shuffle_two_files_away_gives_a_launch_whole_warps(tmp_path):
    files = {
        "a.cu": "__device__ int f();\n__global__ void k() { f(); }\nvoid run() { k<<<1, 32>>>(); }\n",
        "b.cu": "__device__ int g();\n__device__ int f() { return g(); }\n",
        "c.cu": "__device__ int g() { return __shfl_sync(~0u, 1, 0); }\n",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert result.files["a.cpp"].splitlines()[-1] == "void run() { uncuda::launch_warps<k>(1, 32)(); }"
