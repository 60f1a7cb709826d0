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

LENDERS = """typedef int &Out;
struct Box { int n, *data; };
struct View { const int *at; __device__ View(const int &n) : at(&n) {} };
#define SET(x) (int &)(x) = threadIdx.x
__device__ void get(int &n) { n = threadIdx.x; }
__device__ void by_c_cast(const int &n) { (int &)n = threadIdx.x; }
__device__ void by_alias(const int &n) { get((Out)n); }
__device__ void by_pointer(const int &n) { *(int *)&(n) = threadIdx.x; }
__device__ void by_macro(const int &n) { SET(n); }
__device__ void relay(const int &n) { by_c_cast(n); }
__device__ void by_member(const Box &box) { const_cast<Box &>(box).n = threadIdx.x; }
__device__ void keep(const int &n, const int **kept) { *kept = &n; }
__device__ void by_view(View view) { *(int *)view.at = threadIdx.x; }
__device__ void undefined(const int &n);
__device__ const int &larger(const int &a, const int &b) { return a > b ? a : b; }
__device__ int reads(const int &n) { return 2 * larger(n, 1); }
__device__ int reads(const Box &box) { box.data[0] = reads(box.n); return *&box.data[1]; }
"""
LENDING = """__global__ void k(int *a, int n, Box box, Box changed) {
    int b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, j = 0, l = 0, m = 0;
    const int *kept;
    by_c_cast(b), by_alias(c), by_pointer(d), by_macro(e), relay(f), by_member(changed), keep(g, &kept), by_view(h);
    undefined(j);
    const_cast<int &>(larger(l, l)) = threadIdx.x;
    const int &later = larger(m, m);
    m = threadIdx.x;
    *(int *)kept = threadIdx.x;
    if (reads(n) + reads(box) + larger(n, box.n)) *a = 1;
""" + "".join(f"if ({name}) *a = 1;{VARIES}\n" for name in [*"bcdefghjl", "changed.n", "later"])


def changing(*statements: str, head: str = "", template: str = "") -> dict[str, str]:
    """Each statement changes `n`, in a block of its own. None changes `kept`."""
    blocks = "".join(f"{{ int n = 0; {one};\nif (n) *a = 1; }}{VARIES}\n" for one in statements)
    kernel = f"{template} __global__ void k(int *a, int kept) {{\n{blocks}if (kept) *a = 1;\n}}"
    return {
        "b.cuh": f"{head}\n__device__ void get(int &n) {{ n = threadIdx.x; }}",
        "main.cu": f'#include "b.cuh"\n{kernel}',
    }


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
        __device__ int twice(const int &n) { return 2 * n; }
        __device__ const int *address(const int &n) { return &n; }""",
        "main.cu": """#include "b.cuh"
        __global__ void k(int *a, int n, int b, int c, int d, int e, int f, int g, int h, int i, Counter j) {
            get(n, b), get(TWO, c), by_alias(d), by_class(e), by_template<int &>(f), by_pack(n, b, g);
            by_cast(h), count(j), twice(n);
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
    "const references that this file casts or keeps": {"main.cu": LENDERS + LENDING + "}"},
    "const references that another file casts or keeps": {
        "b.cuh": LENDERS,
        "main.cu": f'#include "b.cuh"\n{LENDING}}}',
    },
    "an operator that casts": changing(
        "Sink sink; sink << n",
        head="struct Sink { __device__ void operator<<(const int &n) { (int &)n = threadIdx.x; } };",
    ),
    "an operator of another class": {
        "main.cu": """struct Given { int n; };
        struct Pair { int n; };
        __device__ bool operator==(const Pair &a, const Pair &b) { return &a == &b; }
        __global__ void k(int *a, Given given) { if (given.n == 1) *a = 1; }"""
    },
    "a temporary whose const is cast away": {
        "main.cu": """__device__ void wait(int *a, const int &n, const int &read) {
            (int &)n = threadIdx.x;
            if (n) *a = 1;  // varies
            if ((read) + (int)read) *a = 1;
        }
        __device__ void other(int *a, const int &n) {
            const_cast<int &>(n) = threadIdx.x;
            if (n) *a = 1;  // varies
        }
        __global__ void k(int *a) { wait(a, 0, 0), other(a, 0); }"""
    },
    "expressions that are the variable itself": changing(
        "get((n))",
        "int m; get(kept ? n : m)",
        "int m; int &r = kept ? m : n; r = threadIdx.x",
        "get(static_cast<int &>(n))",
        "get(++n)",
        "get(n = 1)",
        "get((*a, n))",
        "get(SAME(n))",
        "COUNT = threadIdx.x",
        "Ref r = {n}; r.to = threadIdx.x",
        "Held held = n; held.to = threadIdx.x",
        "[&]() -> int & { return n; }() = threadIdx.x",
        head="""#define SAME(x) (x)
        #define COUNT n
        struct Ref { int &to; };
        struct Held { int &to; __device__ Held(int &n) : to(n) {} };""",
    ),
    "references with no ampersand": changing(
        "typename T::reference r = n; r = threadIdx.x",
        "std::add_lvalue_reference_t<int> r = n; r = threadIdx.x",
        "decltype(auto) r = (n); r = threadIdx.x",
        "decltype((n)) r(n); r = threadIdx.x",
        "using Own = int &; Own r = n; r = threadIdx.x",
        "R r = n; r = threadIdx.x",
        "get((R)n)",
        "by_member_type<T>(n)",
        "by_trait(n)",
        "by_parameter<R>(n)",
        "Setter<R>().set(n), reads<R>(kept), deduces(kept); int copy = kept; auto other = kept",
        head="""template <class T> __device__ void by_member_type(typename T::reference n) { n = threadIdx.x; }
        __device__ void by_trait(std::add_lvalue_reference_t<int> n) { get(n); }
        template <class T> __device__ void by_parameter(T n) { n = threadIdx.x; }
        template <class T> struct Setter { __device__ void set(T n) { n = threadIdx.x; } };
        template <class T> __device__ int reads(T n) { return n + 1; }
        template <class T> __device__ void deduces(T n) { n = threadIdx.x; }""",
        template="template <class T, class R>",
    ),
    "a template's parameter where no reference is ever formed": changing(
        "get(n); T copy = kept; copy += threadIdx.x; steps<T>(kept)",
        head="template <class T> __device__ void steps(T n) { n += threadIdx.x; }",
        template="template <class T>",
    ),
    "code that no name shows": {
        "b.cuh": """#define JOIN(a, b) a##b
        __device__ int operator""_th(unsigned long long n) { return n * threadIdx.x; }
        __device__ int operator""_in(const char *, size_t n) { return n * threadIdx.x; }
        __device__ int operator""_k(unsigned long long n) { return n * 1000; }
        __device__ int lane_id() { return threadIdx.x; }
        __device__ int block_id() { return blockIdx.x; }
        __device__ int undefined();
        __device__ int by_default(int n = threadIdx.x);
        __device__ int by_default(int n) { return n; }
        __device__ int by_literal() { return 2_th; }
        __device__ int by_pasting() { return JOIN(lane, _id)(); }
        __device__ int by_undefined(int n = undefined()) { return n; }""",
        "main.cu": """#include "b.cuh"
        __global__ void k(int *a) {
            if (2_th) *a = 1;  // varies
            if ("ab"_in) *a = 1;  // varies
            if (JOIN(lane, _id)()) *a = 1;  // varies
            if (undefined()) *a = 1;  // varies
            if (by_default()) *a = 1;  // varies
            if (by_literal()) *a = 1;  // varies
            if (by_pasting()) *a = 1;  // varies
            if (by_undefined()) *a = 1;  // varies
            if (JOIN(block, _id)() + 2_k) *a = 1;
        }""",
    },
    "objects that a helper makes, or whose type is a template's member": {
        "main.cu": LANE
        + """__device__ int lane() { return Lane().n; }
        __device__ int two() { return 2; }
        template <class T> __global__ void k(int *a) {
            typename T::type object;
            if (object.n) *a = 1;  // varies
            if (lane()) *a = 1;  // varies
            if (two()) *a = 1;
        }"""
    },
    "a default value with no definition": {
        "a.cuh": """__device__ int lane();
        __device__ void wait(int *a, int first = lane(), int second = 2) {
            if (first) *a = 1;  // varies
            if (second) *a = 1;
        }""",
        "main.cu": '#include "a.cuh"\n__global__ void k(int *a) { wait(a); }',
    },
    "a literal of the user's from another file": calling(
        "wait(a, 1_th, 1);",
        VARIES,
        head='__device__ int operator""_th(unsigned long long) { return threadIdx.x; }',
    ),
    "a call through a pasted name": calling(
        "wait(a, 0); CALL(wa);", VARIES, VARIES, "#define CALL(start) start##it(a, threadIdx.x, threadIdx.x)"
    ),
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
