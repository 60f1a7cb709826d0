"""Conditions that tokens show to be uniform with no help from types, each beside its near misses.

`// varies` marks those that the token analysis must leave in doubt. In each of them threads can really disagree.
"""

import pytest

import translator
from tests.typed.lowering import sources_of
from translator.rewrite.context import Context
from translator.rewrite.hazards.bodies import Bodies
from translator.targets.portable import divergence

LANE = """struct Lane {
    int n = threadIdx.x;
    __device__ operator int() const { return threadIdx.x; }
    __device__ void operator<<(int) { n = threadIdx.x; }
};
"""
GROUPS = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
HELPER = """__device__ void wait(int *a, bool first, bool second = false) {
    if (first) *a = 1;%s
    if (second) *a = 1;%s
}"""
LOCAL_CLASS = "struct L { __device__ void f(int *a, int t) { wait(a, t, t); } }; L().f(a, threadIdx.x);"
VARIES = "  // varies"


def calling(body: str, first: str = "", second: str = "", head: str = "") -> dict[str, str]:
    caller = f'#include "a.cuh"\n{head}\n__global__ void k(int *a) {{\n{body}\n}}'
    return {"a.cuh": HELPER % (first, second), "main.cu": caller}


CASES = {
    "fields of a kernel's parameter": {
        "main.cu": LANE
        + """typedef Lane Alias;
        #define ALIAS Lane
        struct Base { using index = uint32_t; int rows, n; index step; void *bias; int2 size; };
        struct Given : Base { Lane lane; Alias alias; ALIAS named; int own; };
        struct Hides : Base { Lane rows; };
        __global__ void k(int *a, Given given, Hides hides, Lane changed, const Lane kept, Given set) {
            if (given.n + given.step + given.size.x && given.bias) *a = 1;
            if (given.lane) *a = 1;  // varies
            if (given.alias) *a = 1;  // varies
            if (given.named) *a = 1;  // varies
            if (hides.rows) *a = 1;  // varies
            changed << 1;
            if (changed.n) *a = 1;  // varies
            if (kept.n) *a = 1;
            if (kept) *a = 1;  // varies
            set.own = threadIdx.x;
            if (set.own) *a = 1;  // varies
            Lane local;
            if (local.n) *a = 1;  // varies
        }"""
    },
    "parameters whose fields change unseen": {
        "main.cu": LANE
        + """struct Given { int n; __device__ void find() { n = threadIdx.x; } };
        __device__ void get(int &n) { n = threadIdx.x; }
        #define HIDE Lane declared
        __global__ void k(int *a, Given called, Given passed, Given hidden, Given declared) {
            called.find();
            if (called.n) *a = 1;  // varies
            get(passed.n);
            if (passed.n) *a = 1;  // varies
            { Lane hidden;
              if (hidden.n) *a = 1; }  // varies
            { HIDE;
              if (declared.n) *a = 1; }  // varies
        }"""
    },
    "types that templates choose": {
        "main.cu": LANE
        + """struct Other { using T = int; int x; };
        template <class T> struct Box { T x; int n; };
        typedef Box<Lane> Boxed;
        template <class Other> __global__ void k(int *a, Box<Lane> box, Boxed boxed, Other other) {
            if (box.n) *a = 1;
            if (box.x) *a = 1;  // varies
            if (boxed.x) *a = 1;  // varies
            if (other.x) *a = 1;  // varies
        }"""
    },
    "arguments of another file's functions": {
        "b.cuh": """typedef int &Out;
        struct Ref { int &to; __device__ Ref(int &to) : to(to) {} };
        struct Counter { mutable int n; };
        #define TWO 0, 0
        __device__ void get(int n, int &out) { out = n & threadIdx.x; }
        __device__ void get(int n, int, int &out) { out = threadIdx.x; }
        __device__ void by_alias(const Out out) { out = threadIdx.x; }
        __device__ void by_class(Ref out) { out.to = threadIdx.x; }
        template <class T> __device__ void by_template(T out) { out = threadIdx.x; }
        template <class... T> __device__ void by_pack(int n, T &...out) { ((out = threadIdx.x), ...); }
        __device__ void by_cast(const int &n) { const_cast<int &>(n) = threadIdx.x; }
        __device__ void count(const Counter &counter) { counter.n = threadIdx.x; }
        __device__ const int *address(const int &n) { return &n; }""",
        "main.cu": """#include "b.cuh"
        __global__ void k(int *a, int n, int b, int c, int d, int e, int f, int g, int h, int i, Counter j) {
            get(n, b), get(TWO, c), by_alias(d), by_class(e), by_template<int &>(f), by_pack(n, b, g);
            by_cast(h), count(j), address(n);
            const int *kept = address(i);
            i = threadIdx.x;
            if (n) *a = 1;
            if (b) *a = 1;  // varies
            if (c) *a = 1;  // varies
            if (d) *a = 1;  // varies
            if (e) *a = 1;  // varies
            if (f) *a = 1;  // varies
            if (g) *a = 1;  // varies
            if (h) *a = 1;  // varies
            if (*kept) *a = 1;  // varies
            if (j.n) *a = 1;  // varies
        }""",
    },
    "arrays, operators and namesakes that change a variable": {
        "b.cuh": """typedef int &Out;
        struct Row { int n, cells[2]; };
        struct Source { __device__ void operator>>(int &n) { n = threadIdx.x; } };
        struct Locate { __device__ void operator()(int &n) { n = threadIdx.x; } };
        #define PARAMETERS int n, int &out
        __device__ void fill(int *cells) { cells[0] = threadIdx.x; }
        __device__ void keep(int n) {}
        struct Ref { int &to; };
        __device__ void by_braces(Ref out) { out.to = threadIdx.x; }
        __device__ void swap(Row, Row) {}
        __device__ void by_macro(PARAMETERS, int = 0) { out = threadIdx.x; }
        __device__ void by_wrapper(std::reference_wrapper<int> out) { out.get() = threadIdx.x; }
        template <class T> __device__ void by_template(T out) { out = threadIdx.x; }
        constexpr void set(int &n, int value) { n = value; }
        __device__ void set(float, int) {}""",
        "main.cu": """#include "b.cuh"
        __global__ void k(int *a, Row row, Row read, int b, int c, int d, int e, int f, int g, int h) {
            int grid[2][2] = {}, kept[2][2] = {}, i = 0, own = threadIdx.x;
            by_braces({i});
            if (i) *a = 1;  // varies
            fill(row.cells), fill(grid[1]), keep(kept[0][0]), keep(read.cells[1]);
            Source() >> b;
            { Locate keep; keep(c); }
            std::swap(d, own), by_macro(0, e), by_wrapper(f), by_template<Out>(g), set(h, own);
            if (row.cells[0]) *a = 1;  // varies
            if (grid[1][0]) *a = 1;  // varies
            if (kept[0][0] + read.n) *a = 1;
            if (b) *a = 1;  // varies
            if (c) *a = 1;  // varies
            if (d) *a = 1;  // varies
            if (e) *a = 1;  // varies
            if (f) *a = 1;  // varies
            if (g) *a = 1;  // varies
            if (h) *a = 1;  // varies
        }""",
    },
    "an operator on a field that is a vector": {
        "main.cu": """struct Given { int2 size; };
        __device__ bool operator!(int2) { return threadIdx.x; }
        __global__ void k(int *a, Given given) {
            if (given.size.x) *a = 1;
            if (!given.size) *a = 1;  // varies
        }"""
    },
    "default values": {
        "a.cuh": LANE
        + """__device__ void wait(int *a, int first = Lane().n, int second = 2) {
            if (first) *a = 1;  // varies
            if (second) *a = 1;
        }""",
        "main.cu": '#include "a.cuh"\n__global__ void k(int *a) { wait(a); }',
    },
    "the block's group": {
        "main.cu": GROUPS
        + """__device__ void helper(int *a, const cg::thread_block &block, cg::thread_group any) {
            if (block.num_threads() + block.group_dim().x) *a = 1;
            if (any.size()) *a = 1;  // varies
        }
        __global__ void k(int *a) {
            auto block = cg::this_thread_block();
            block.sync();
            if (block.group_index().x + block.size()) *a = 1;
            auto rank = cg::this_thread_block().thread_rank();
            if (rank) *a = 1;  // varies
            auto some = cg::coalesced_threads();
            { cg::thread_block some = block; }
            if (some.size()) *a = 1;  // varies
            helper(a, block, some);
        }"""
    },
    "a class of the user's that is named like it": {
        "main.cu": """struct thread_block { int n = threadIdx.x; __device__ int size() { return n; } };
        __global__ void k(int *a) {
            thread_block block;
            if (block.size()) *a = 1;  // varies
        }"""
    },
    "literals from another file": calling("wait(a + threadIdx.x, true); wait(a, 0, -1);"),
    "values from another file": calling(
        "relay(a, blockIdx.x, threadIdx.x);",
        second=VARIES,
        head="__device__ void relay(int *a, int n, int t) { wait(a, n + 1, t); }",
    ),
    "a doubt in another file": calling("Lane lane; wait(a, lane.n, 0);", first=VARIES, head=LANE),
    "a race in another file": calling("wait(a, *a); *a = threadIdx.x;", first=VARIES),
    "a call in a lambda": calling("auto f = [&](int t) { wait(a, t); }; f(threadIdx.x);", first=VARIES),
    "a call in a member's initializer": calling(
        "S s(a);",
        VARIES,
        VARIES,
        "struct S { int n; __device__ S(int *a) : n((wait(a, threadIdx.x, threadIdx.x), 0)) {} };",
    ),
    "a call in a local class": calling(LOCAL_CLASS, VARIES, VARIES),
    "a call in a local class of the same file": {
        "main.cu": HELPER % (VARIES, VARIES) + f"\n__global__ void k(int *a) {{ {LOCAL_CLASS} }}"
    },
    "a macro for two arguments in the same file": {
        "main.cu": HELPER % (VARIES, VARIES)
        + "\n#define BOTH a, threadIdx.x\n__global__ void k(int *a) { wait(BOTH, threadIdx.x); }"
    },
    "a pack": calling(
        "relay(a, threadIdx.x, threadIdx.x);",
        VARIES,
        VARIES,
        "template <class... T> __device__ void relay(T... all) { wait(all...); }",
    ),
    "one other argument": calling("wait(a, true); wait(a, false, threadIdx.x);", second=VARIES),
    "a macro for two arguments": calling("wait(BOTH, true);", VARIES, VARIES, "#define BOTH a, threadIdx.x"),
    "a call in a macro": calling("CALL;", VARIES, VARIES, "#define CALL wait(a, threadIdx.x, threadIdx.x)"),
    "a call through a pointer": calling("auto f = wait; f(a, threadIdx.x, threadIdx.x);", VARIES, VARIES),
    "arguments in #if arms": calling(
        "wait(a,\n#ifdef A\n0, 0\n#else\nthreadIdx.x, threadIdx.x\n#endif\n);", VARIES, VARIES
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_conditions_that_stay_in_doubt(name, monkeypatch):
    monkeypatch.setattr(divergence, "ask_each_unit", lambda *_: [])
    sources = sources_of(CASES[name])
    context = Context(sources.job, sources.texts["a.cuh" if "a.cuh" in CASES[name] else "main.cu"])
    bodies = Bodies(context, context.device_graph)
    known = divergence.FileDivergence(bodies, bodies.functions, []).solve(lambda *_: True).values()
    starts = (context.tokens.starts[one.first] for each in known for one in each.varying if one.children)
    lines = enumerate(context.source.text.splitlines(), 1)
    marked = {number for number, line in lines if VARIES in line}
    assert {context.source.position(start)[0] for start in starts} == marked


@pytest.mark.parametrize(
    ("body", "is_asked"),
    [
        ("int x; by_reference(x);", False),
        ("int x; by_pointer(&x);", False),
        ("Pair pair(1, 2); int x = pair.first;", False),
        ("int x = 0; either(x);", True),
        ("int x = 0; { int x; by_reference(x); }", True),
    ],
)
def test_types_are_not_asked_about_a_variable_whose_address_is_given_away(body, is_asked, monkeypatch):
    questions = []
    monkeypatch.setattr(divergence, "ask_each_unit", lambda *question: questions.append(question) or [])
    text = f"""struct Pair {{ int first; __device__ Pair(int a, int) : first(a + threadIdx.x) {{}} }};
    __device__ void by_reference(int &x) {{ x = threadIdx.x; }}
    __device__ void by_pointer(int *x) {{ *x = threadIdx.x; }}
    __device__ void either(float &x) {{ x = threadIdx.x; }}
    __device__ int either(int x) {{ return x; }}
    __global__ void k() {{ {body} if (x) __syncthreads(); }}"""
    assert "uncuda/active.hpp" in translator.translate(text, "sycl").files
    assert bool(questions) == is_asked
