"""What SYCL output looks like, and what is refused. test_sycl_programs.py runs the same constructs."""

import textwrap
from pathlib import Path

import pytest

import translator
from tests.translating import found, make_tree, without_includes

CORPUS = Path(__file__).parents[2] / "corpus"


def to_sycl(text):
    return translator.translate(textwrap.dedent(text).lstrip("\n"), "sycl", "input.cu")


def code_of(text):
    result = to_sycl(text)
    assert result.ok, [str(diagnostic) for diagnostic in result.diagnostics]
    return without_includes(result.files["input.cpp"])


KERNEL = "__global__ void k(int *p, int n) { __shared__ int s[64]; int t = threadIdx.x; %s }"
FUNCTION = "void k(int *p, int n) { auto &s = UNCUDA_LOCAL(int[64]); int t = uncuda::local_id().x; %s }"
BARRIER = "sycl::group_barrier(uncuda::work_group());"
LOOP = "for (int i = 0; uncuda::any_active(looping = looping && i < n); looping ? (void)(++i) : void())"


def block(text):
    return textwrap.dedent(text).strip()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if (blockIdx.x >= n) return; __syncthreads();",
         f"if (uncuda::group_id().x >= n) return; {BARRIER}"),
        ("__syncthreads(); if (t >= n) return; p[t] = 1;",
         f"{BARRIER} if (t >= n) return; p[t] = 1;"),
        ("for (int i = t; i < n; i += 64) s[t] += p[i]; for (int i = 32; i; i /= 2) __syncthreads();",
         f"for (int i = t; i < n; i += 64) s[t] += p[i]; for (int i = 32; i; i /= 2) {BARRIER}"),
        ("int i = t; p[i] = 0; for (i = 0; i < n; ++i) __syncthreads();",
         f"int i = t; p[i] = 0; for (i = 0; i < n; ++i) {BARRIER}"),
        ("if (t == 0) s[0] = n; __syncthreads(); if (s[0] > 3) __syncthreads();",
         f"if (t == 0) s[0] = n; {BARRIER} if (s[0] > 3) {BARRIER}"),
        ("for (int i = 0; i < n; ++i) { __syncthreads(); if (t > i) continue; p[t]++; }",
         f"for (int i = 0; i < n; ++i) {{ {BARRIER} if (t > i) continue; p[t]++; }}"),
        ("while (__syncthreads_or(p[t] > 0)) { --p[t]; __syncthreads(); }",
         f"while (uncuda::barrier_or(p[t] > 0)) {{ --p[t]; {BARRIER} }}"),
    ],
)  # fmt: skip
def test_barriers_that_all_threads_reach_are_left_alone(before, after):
    assert code_of(KERNEL % before) == FUNCTION % after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if (t >= n) return; __syncthreads();",
         f"bool active = true; if (active && t >= n) active = false; {BARRIER}"),
        ("if (p[t] == 0) return; __syncthreads();",
         f"bool active = true; if (active && p[t] == 0) active = false; {BARRIER}"),
        ("int late = 0; if (t > 3) late = 1; if (late) return; __syncthreads();",
         f"int late = 0; if (t > 3) late = 1; bool active = true; if (active && late) active = false; {BARRIER}"),
        ("int a = 0, b = 0; for (int i = 0; i < n; ++i) { if (b) return; __syncthreads(); b = a; a = t; }",
         f"int a = 0, b = 0; bool active = true; {{ bool looping = active; {LOOP} {{ "
         f"if (looping && b) active = looping = false; {BARRIER} if (looping) b = a; if (looping) a = t; }} }}"),
        ("for (int i = 0; i < n; ++i) { __syncthreads(); if (t > i) break; }",
         f"{{ bool looping = true; {LOOP} {{ {BARRIER} if (looping && t > i) looping = false; }} }}"),
        ("if (atomicAdd(p, 1) < n) __syncthreads();",
         f"if (bool inside = (uncuda::atomic_add(p, 1) < n); uncuda::any_active(inside)) {BARRIER}"),
    ],
)  # fmt: skip
def test_threads_that_would_miss_a_barrier_reach_it_inactive(before, after):
    assert code_of(KERNEL % before) == FUNCTION % after


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("UC111", KERNEL % "switch (t) { case 0: __syncthreads(); }"),
        ("UC111", KERNEL % "if (t) goto end; __syncthreads(); end: p[t] = 1;"),
        ("UC111", KERNEL % "again: p[t]++; __syncthreads(); if (p[t] < t) goto again;"),
        *(
            (
                "UC111",
                f"struct Ticket {{ int *q; {member} }};\n"
                + KERNEL % f"if (t >= n) return; {made}; __syncthreads();",
            )
            for member, made in (
                ('__device__ Ticket() { printf("taken"); }', "Ticket ticket"),
                ("__device__ Ticket(int *to) { ++*to; }", "Ticket ticket{p}"),
                ("__device__ Ticket(int *to) { ++*to; }", "Ticket ticket = p + t"),
                ("__device__ ~Ticket() { ++*q; }", "Ticket ticket{p}"),
            )
        ),
        ("UC111", "#define STEP s[t]++; __syncthreads()\n" + KERNEL % "if (t >= n) return; STEP;"),
        ("UC111", "#define BOUND(i) if (i >= n) return\n" + KERNEL % "BOUND(t); __syncthreads();"),
        *(
            (
                "UC111",
                KERNEL
                % f"if (t) {{ int a = t; __syncthreads(); p[a] = 1; }} else if ({test}) __syncthreads();",
            )
            for test in ("p[1]", "s[0]++")
        ),
        ("UC112", "__device__ int f(int n) { return n ? n * f(n - 1) : 1; }"),
        ("UC112", "__device__ int f(int);\n" + KERNEL % "int (*call)(int) = f; *p = call(n);"),
        ("UC112", "template <class T, int N> __device__ T f(T n) { return n ? f<T, N>(n / N) : 1; }"),
        ("UC112", "struct Shape { __device__ virtual int area(); };"),
        ("UC112", "struct Shape { __device__ virtual int area() = 0; }; struct Square : Shape {};"),
        ("UC112", KERNEL % "p = new int[n];"),
        ("UC112", KERNEL % "static int calls; ++calls;"),
        *(
            ("UC112", KERNEL % f"static int next[2] = {{1, 0}}; {use};")
            for use in ("next[t] = 1", "n = next[t]++", "int &at = next[t]", "p = next", "atomicAdd(next, 1)")
        ),
        ("UC112", "struct Shape { __device__ virtual int area() = 0; }; struct Square : Shape {};"),
        ("UC107", KERNEL % "k<<<1, 1>>>(p, n - 1);"),
        ("UC101", "texture<float, 2> image;"),
        ("UC104", "__device__ int table[4];\n__device__ int *cursor = table;"),
        ("UC110", KERNEL % "if (t % 32 < 9) n = __shfl_sync(~0u, n, 0); else t = __shfl_sync(~0u, t, 1);"),
        ("UC212", KERNEL % "if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; }"),
        (
            "UC212",
            "template <class T> struct Sum { T *v; __device__ void add() { v[0] += v[1]; } };\n"
            + KERNEL % "Sum<volatile int>{s}.add();",
        ),
    ],
)
def test_what_sycl_cannot_do_is_reported_on_its_line(code, text):
    assert found(to_sycl(text)) == [(code, text.count("\n") + 1)]


def test_functions_that_call_each_other_are_refused_but_overloads_are_not():
    mutual = """
        __device__ int odd(int n);
        __device__ int even(int n) { return n ? odd(n - 1) : 1; }
        __device__ int odd(int n) { return n ? even(n - 1) : 0; }
    """
    assert found(to_sycl(mutual)) == [("UC112", 2), ("UC112", 3)]
    overloads = "__device__ int f(int n) { return n; }\n__device__ int f(int2 v) { return f(v.x); }"
    assert found(to_sycl(overloads)) == []


def test_a_double_literal_is_reported_once_and_only_where_nothing_else_needs_fp64():
    text = """
        __global__ void exact(double *p) { *p *= 0.3; }
        __global__ void plain(float *p) { float half = 0.5; *p *= half; }
        __global__ void first(float *p) { *p = *p * 0.3; }
        __global__ void second(float *p) { *p = 0.7 * *p; }
    """
    assert found(to_sycl(text)) == [("UC208", 3)]


@pytest.mark.parametrize(("header", "counterpart"), [("cusolverDn.h", "oneMath"), ("cudnn.h", "oneDNN")])
def test_a_library_is_refused_with_its_counterpart(header, counterpart):
    (error,) = to_sycl(f"#include <{header}>\n").diagnostics
    assert (error.code, error.line, counterpart in error.message) == ("UC103", 1, True)


def test_math_is_spelled_sycl_where_the_types_are_plain():
    text = code_of(
        "__device__ float f(float x, double y, int n) { return sqrtf(x * 2) + exp(y) + expf(y) + log(n); }"
    )
    assert (
        text
        == "float f(float x, double y, int n) { return sycl::sqrt(x * 2) + sycl::exp(y) + uncuda::expf(y) + uncuda::log(n); }"
    )


@pytest.mark.parametrize(
    ("argument", "is_float"),
    [
        ("x / n", True),
        ("(float)n * float(y) + static_cast<float>(y)", True),
        ("own - other->own + v[n].x", True),
        ("logf(y) * log(x)", True),
        ("n / 2", False),
        ("(float)n * y", False),
        ("x * log(y)", False),
        ("x * other->wide", False),
        ("x * unseen.own", False),
        ("x * helper(x)", False),
        ("x * GLOBAL", False),
    ],
)
def test_the_type_of_an_argument_shows_through_casts_members_and_calls(argument, is_float):
    text = code_of(f"""
        struct S {{
            float own; double wide;
            __device__ float f(float x, double y, int n, const S *other, float4 *v, Unseen unseen) {{ return sinf({argument}); }}
        }};
    """)
    assert ("sycl::sin(" if is_float else "uncuda::sinf(") in text


def test_only_kernels_with_warp_calls_ask_for_sub_groups_of_32():
    text = code_of("""
        __device__ int first(int v) { return __shfl_sync(~0u, v, 0); }
        __global__ void plain(int *p) { p[threadIdx.y] = 1; }
        __global__ void line(int *p) { p[threadIdx.x] = first(*p); }
        __global__ void tile(int *p) { p[threadIdx.y] = first(*p); }
        void run(int *p) { plain<<<1, 8>>>(p); line<<<1, 8>>>(p); tile<<<1, 8>>>(p); }
    """)
    assert text == block("""
        int first(int v) { return uncuda::shfl_sync(~0u, v, 0); }
        void plain(int *p) { p[uncuda::local_id().y] = 1; }
        void line(int *p) { p[uncuda::local_id().x] = first(*p); }
        void tile(int *p) { p[uncuda::flat_local_id().y] = first(*p); }
        void run(int *p) { uncuda::launch<plain>(1, 8)(p); uncuda::launch_warps<line>(1, 8)(p); uncuda::launch_flat<tile>(1, 8)(p); }
    """)


def test_only_functions_that_cross_files_are_external(tmp_path):
    files = {
        "a.cuh": "__device__ int far(int);\n",
        "a.cu": '#include "a.cuh"\n__device__ int near(int);\n__device__ int near(int n) { return far(n); }\n',
        "b.cu": '#include "a.cuh"\n__device__ int far(int n) { return n; }\n',
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert [without_includes(result.files[name]) for name in ("a.cuh", "a.cpp", "b.cpp")] == [
        "SYCL_EXTERNAL int far(int);",
        "int near(int);\nint near(int n) { return far(n); }",
        "SYCL_EXTERNAL int far(int n) { return n; }",
    ]


def test_inactive_threads_neither_run_on_in_another_configuration_nor_trust_what_they_skipped():
    text = code_of("""
        __device__ void measure(int &count) { count = 4; }
        __global__ void k(int *p, int n) {
            int count = 0;
            if (threadIdx.x >= n) return;
            measure(count);
            for (int i = 0; i < count; ++i) __syncthreads();
        #ifdef AGAIN
            __syncthreads();
        #endif
            p[0] = 1;
            p[1] = 2;
        }
    """)
    assert text == block(f"""
        void measure(int &count) {{ count = 4; }}
        void k(int *p, int n) {{
            int count = 0;
            bool active = true;
            if (active && uncuda::local_id().x >= n) active = false;
            if (active) measure(count);
            {{ bool looping = active; {LOOP.replace("< n", "< count")} {BARRIER} }}
        #ifdef AGAIN
            {BARRIER}
        #endif
            if (active) p[0] = 1;
            if (!active) return;
            p[1] = 2;
        }}
    """)


def test_inactive_threads_divide_by_constants_alone():
    text = code_of(
        KERNEL % "if (t >= n) return; const int by = 4, half = 64 / by; int part = t / n; __syncthreads();"
    )
    assert text == FUNCTION % (
        "bool active = true; if (active && t >= n) active = false; "
        f"const int by = 4, half = 64 / by; int part = UNCUDA_WHEN(active, t / n); {BARRIER}"
    )


def test_only_values_are_read_in_lock_step():
    text = code_of("""
        __device__ void trade(volatile int &a, volatile int &b);
        __device__ void f(volatile int *v, int t) { v[t] = 1; trade(v[t + 1], v[t + 2]); v[t + 3]++; v[t] = min(v[0], 1); }
    """)
    assert text == block("""
        SYCL_EXTERNAL void trade(volatile int &a, volatile int &b);
        void f(volatile int *v, int t) { v[t] = 1; trade(v[t + 1], v[t + 2]); v[t + 3]++; v[t] = min(uncuda::in_step(v[0]), 1); }
    """)


@pytest.mark.parametrize(
    ("outside", "inside", "ordered"),
    [
        ("struct S { volatile int v[32]; };", "__shared__ S m; n = m.v[t];", "in_step(m.v[t])"),
        ("struct S { volatile int on : 1; };", "__shared__ S m; n = m.on;", "in_turn(m).on"),
        ("struct S { volatile int n; __device__ void up() { n++; } };", "((S *)s)->up();", "in_turn(n)++"),
        ("__shared__ volatile int all[32];", "all[t] = 1;", "in_turn(all()[t]) = 1"),
        ("typedef volatile int *Row;", "Row r = s; n = r[t];", "in_step(r[t])"),
        ("", "using V = volatile int; V *v = s; n = *v;", "in_step(*v)"),
        ("", "auto v = (volatile int *)s; n = *(v + 1);", "in_step(*(v + 1))"),
        ("", "n = static_cast<volatile int &>(s[1]);", "in_step(static_cast<volatile int &>(s[1]))"),
        ("#define OPEN volatile int *v = s;", "OPEN; n = v[t];", "in_step(v[t])"),
        ("#define STEP n += v[t]", "volatile int *v = s; STEP;", "in_step(v[t])"),
        ("#define AT(i) v[i]", "volatile int *v = s; v[t] = v[0] + AT(1);", "in_turn(v[t]) ="),
        ("#define AT(i) v[i]", "volatile int *v = s; AT(t) = 1;", "in_turn(v[i])"),
        (
            "template <class P> __device__ int at(P q) { return 2 * q[1]; }",
            "n = at((volatile int *)s);",
            "in_step(q[1])",
        ),
        ("__device__ volatile int &at(volatile int *v) { return v[1]; }", "at(s) = 1;", "in_turn(v[1])"),
        ("", "volatile int *v = s; auto up = [](volatile int &x) { x++; }; up(v[t]);", "in_turn(v[t])"),
    ],
)
def test_volatile_shared_memory_is_ordered_by_any_spelling(outside, inside, ordered):
    text = code_of(f"{outside}\n{KERNEL % inside}\nvoid run(int *p) {{ k<<<1, 32>>>(p, 1); }}")
    assert f"uncuda::{ordered}" in text
    assert "launch_warps<k>" in text


def test_private_and_global_volatiles_are_not_ordered():
    text = code_of(
        KERNEL % "volatile int own = n; volatile int *v = p; s[t] = own + *v + *(volatile int *)p;"
    )
    assert "uncuda::in_" not in text


def test_a_constant_is_not_ordered_for_a_member_with_the_name_of_a_volatile_one():
    types = "struct V { volatile int x; }; struct Size { int x; };\n"
    assert "uncuda::in_" not in code_of(
        types + KERNEL % "constexpr Size c{2}; int a[c.x] = {}; s[blockDim.x] = a[0];"
    )


@pytest.mark.parametrize(
    "use",
    [
        "fold(v, t);",
        "Fold{}(v, t);",
        "Fold f; f(v, t);",
        "Sum{v}.add();",
        "Sum sum = {v + 1}; sum.add();",
        "Sum<decltype(v)> sum{v}; sum.add();",
    ],
)
def test_a_volatile_pointer_for_a_class_template_or_the_template_of_another_file_is_reported(tmp_path, use):
    files = {
        "fold.cuh": """
            template <class P> __device__ void fold(P v, int t) { v[t] += v[t ^ 1]; }
            struct Fold { template <class P> __device__ void operator()(P v, int t) { fold(v, t); } };
            template <class P> struct Sum { P v; __device__ void add() { v[0] += v[1]; } };
            template <class P> Sum(P) -> Sum<P>;
        """,
        "main.cu": '#include "fold.cuh"\n' + KERNEL % f"volatile int *v = s; {use}",
    }
    result = translator.translate_tree(make_tree(tmp_path / "src", files), "sycl", tmp_path / "out")
    assert found(result) == [("UC212", 2)]


def test_an_arm_for_a_handwritten_port_stays_off():
    result = to_sycl("#ifdef SYCL_LANGUAGE_VERSION\nint x(float4 v) { return v.x(); }\n#endif\n")
    assert found(result) == [("UC206", 1)]
    assert (
        without_includes(result.files["input.cpp"])
        == "#ifdef NEVER_SYCL_LANGUAGE_VERSION\nint x(float4 v) { return v.x(); }\n#endif"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int a;\n#define detail 3", [("UC110", 2)]),
        ("#define detail 3\n#undef detail", []),
        ("#define detail(x) x", []),
    ],
)
def test_a_macro_that_would_break_the_compilers_footer_is_an_error(text, expected):
    assert found(to_sycl(text)) == expected


def test_a_c_file_with_launches_includes_support_before_a_macro_can_garble_it(tmp_path):
    files = {
        "kernel.h": "__global__ void k(int *p) { *p = sqrtf(*p); }\n",
        "main.c": '#define Real float\n#include "kernel.h"\nint main() { k<<<1, 1>>>(0); }\n',
    }
    text = translator.translate_tree(make_tree(tmp_path, files), "sycl").files["main.c"]
    assert text.strip() == block("""
        #include "uncuda/launch.hpp"
        #include "uncuda/math.hpp"
        #define Real float
        #include "kernel.h"
        int main() { uncuda::launch<k>(1, 1)(0); }
    """)


def test_a_returned_kernel_is_launchable_however_it_is_qualified():
    text = code_of("__global__ void k() {}\nauto chosen() { return ::k; }")
    assert text == "void k() {}\nauto chosen() { return uncuda::launchable<::k>; }"


def test_only_the_support_headers_that_are_used_are_written():
    files = to_sycl("int main() { return cudaDeviceSynchronize(); }").files
    assert "uncuda/streams.hpp" in files
    assert files.keys().isdisjoint(f"uncuda/{name}.hpp" for name in ("launch", "warp", "texture", "events"))


def test_translating_the_corpus_again_changes_nothing(tmp_path):
    once = translator.translate_tree(CORPUS, "sycl", tmp_path / "once", build_files=False)
    twice = translator.translate_tree(tmp_path / "once", "sycl", build_files=False)
    assert once.ok and twice.ok
    assert twice.files == once.files


@pytest.mark.parametrize(
    "text",
    [
        "struct N { N *next; __device__ int sum() { return next ? next->sum() : 0; } };",
        "struct N { N *kids; __device__ int sum(int i) { return i ? kids[i].sum(0) : 0; } };",
        "namespace n { __device__ int f(int i) { return i ? n::f(i - 1) : 0; } }",
        "struct C { static __device__ int f(int); }; __device__ int g(int (*)(int)); __device__ int h() { return g(C::f); }",
        "__device__ int f(int); constexpr __device__ auto pick(int) { return f; } __device__ int g(int n) { return pick(n)(1); }",
        '__global__ void k(int n) { printf("%-*d", n, 1); }',
    ],
)
def test_calls_that_a_kernel_cannot_make_are_refused(text):
    assert found(to_sycl(text)) == [("UC112", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "template <class T> struct W { T inner; __device__ int size() { return inner.size(); } };",
        "template <class T> __device__ void Sum(T) { using Own = lib::Sum<T>; }",
        '__global__ void k(int n) { printf("%d%%*2", n); }',
    ],
)
def test_namesakes_are_not_taken_for_such_calls(text):
    assert found(to_sycl(text)) == []


def test_only_a_parameter_that_owns_something_is_passed_as_bytes():
    owner = "struct A { typedef int size; ~A(); };\n"
    assert (
        code_of(owner + "__global__ void k(A a, A *p, A::size n) {}")
        == owner + "void k(A &&a, A *p, A::size n) {}"
    )


@pytest.mark.parametrize(
    ("namesake", "prototype", "definition", "call"),
    [
        ("inline __device__ void far(float) {}", "__device__ void far(int);", "far", "far(1)"),
        (
            "namespace a { inline __device__ void far(int) {} }",
            "namespace b { __device__ void far(int); }",
            "b::far",
            "b::far(1)",
        ),
    ],
)
@pytest.mark.parametrize("shares_header", [True, False])
def test_a_namesake_hides_no_function_of_another_file(
    tmp_path, namesake, prototype, definition, call, shares_header
):
    head = '#include "a.cuh"' if shares_header else prototype
    files = {
        "a.cuh": f"{namesake}\n{prototype}\n",
        "a.cu": f'#include "a.cuh"\n__global__ void k() {{ if (threadIdx.x < 3) {call}; }}\n',
        "b.cu": f"{head}\n__device__ void {definition}(int) {{ __syncthreads(); }}\n",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert found(result) == [("UC111", 2)]
    assert "SYCL_EXTERNAL void far(int);" in result.files["a.cuh"]
    assert f"SYCL_EXTERNAL void {definition}(int) {{" in result.files["b.cpp"]


def test_a_prototype_in_another_spelling_does_not_mean_another_programs_function(tmp_path):
    program = "__device__ int near(const int);\n__device__ int near(int n) { return n; }\n"
    result = translator.translate_tree(make_tree(tmp_path, {"a.cu": program, "b.cu": program}), "sycl")
    assert "SYCL_EXTERNAL" not in result.files["a.cpp"]


@pytest.mark.parametrize(
    ("value", "is_guarded"),
    [
        *(
            (value, True)
            for value in (
                "8 / (int)n",
                "8 / -n",
                "8 % max(n, 0)",
                "8 / static_cast<int>(n)",
                "8 / size",
                "cell",
            )
        ),
        *(
            (value, False)
            for value in ("t / 2 + n", "t / blockDim.x", "t % WIDTH", "t / sizeof(int)", "t / TILE")
        ),
    ],
)
def test_inactive_threads_divide_by_no_variable_and_follow_no_reference(value, is_guarded):
    head = "struct Pair { float x; };\nconstexpr int WIDTH = 4;\nenum { TILE = 8 };\n__managed__ int size;\n"
    body = f"int &cell = p[t]; if (t >= n) return; int v = {value}; __syncthreads();"
    assert ("int v = UNCUDA_WHEN" in code_of(head + KERNEL % body)) == is_guarded


def test_inactive_threads_may_construct_what_only_sets_itself():
    head = "struct Sum { int v[2]; __device__ Sum() { v[0] = 0; } __device__ Sum(const int *p) { v[0] = *p; } };\n"
    assert "Sum a, b = a;" in code_of(head + KERNEL % "if (t >= n) return; Sum a, b = a; __syncthreads();")


def test_a_device_variable_whose_name_is_pasted_together_is_reported():
    text = """
        __constant__ int gpu_limit = 3;
        const int cpu_limit = 3, gpu_size = 1, cpu_size = 1;
        #ifdef __CUDA_ARCH__
        #define HERE(name) gpu_##name
        #else
        #define HERE(name) cpu_##name
        #endif
        __global__ void k(int *n) { *n = HERE(limit); }
        __global__ void fine(int *n) { *n = HERE(size); }
        int on_host() { return HERE(limit); }
    """
    [error] = translator.translate(text, "sycl").diagnostics
    assert (error.severity, error.line, "gpu_limit" in error.message) == ("error", 9, True)


@pytest.mark.parametrize(
    ("definitions", "may_change"),
    [
        ("#define USE(x) (void)(x)", False),
        ("#define USE(...) do { (void)sizeof((__VA_ARGS__, 0)); } while (0)", False),
        ("template <class... T> __device__ void f(T &&...) {}\n#define USE(...) f(__VA_ARGS__)", False),
        (
            "#ifndef __cplusplus\n#define static_assert(c, m) struct no\n#endif\n#define USE(x) (void)(x)",
            False,
        ),
        ("__device__ void f(int &x) { x = threadIdx.x; }\n#define USE(x) f(x)", True),
        ("__device__ void f(int &x);\n#define USE(x) f(x)", True),
        ("#ifdef A\n#define USE(x) (void)(x)\n#else\n#define USE(x) (void)(x = threadIdx.x)\n#endif", True),
    ],
)
def test_a_macro_that_discards_its_argument_leaves_it_uniform(definitions, may_change, tmp_path):
    kernel = """#include "a.h"
        template <int N> __global__ void k(int n) { USE(n); static_assert(N, ""); if (n > N) return; __syncthreads(); }"""
    result = translator.translate_tree(make_tree(tmp_path, {"a.h": definitions, "a.cu": kernel}), "sycl")
    assert result.ok and ("active" in result.files["a.cpp"]) is may_change


def test_launches_in_the_branches_of_host_code_are_no_barriers():
    kernel = "__global__ void k() { __syncthreads(); }\n#define RUN k<<<1, 2>>>()\n"
    assert (
        found(to_sycl(kernel + "void f() { if (choose()) { RUN; first(); } else { second(); RUN; } }")) == []
    )


def test_another_vendors_header_beside_a_wrapper_of_cuda_h_hides_no_name(tmp_path):
    files = {
        "vendors/cuda.h": "#include <cuda.h>\n",
        "vendors/other.h": "#define CUresult MUresult\n#define cuInit muInit\n",
        "a.cu": '#ifdef OTHER\n#include "vendors/other.h"\n#else\n#include "vendors/cuda.h"\n#endif\n'
        "CUresult start() { return cuInit(0); }\n",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert (
        result.ok
        and "uncuda::driver::result start() { return uncuda::driver::init(0); }" in result.files["a.cpp"]
    )


def test_a_template_that_its_header_defines_in_other_words_is_not_external(tmp_path):
    files = {
        "a.h": "template <class T> __device__ T half_of(T x);\ntemplate <class R> __device__ R half_of(R x) { return x / 2; }",
        "b.h": "template <class T> __device__ T half_of(T *x) { return *x / 2; }",
        "a.cu": '#include "a.h"\n__global__ void k(int *p) { *p = half_of(*p); }',
    }
    assert "SYCL_EXTERNAL" not in translator.translate_tree(make_tree(tmp_path, files), "sycl").files["a.h"]


def test_mapping_addresses_is_refused_unless_the_program_asks_whether_the_device_can():
    reserve = (
        "#include <cuda.h>\nvoid f(CUdeviceptr *at) { cuInit(0); cuMemAddressReserve(at, 1, 0, 0, 0); }\n"
    )
    asks = "void g(int *can) { cuDeviceGetAttribute(can, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0); }"
    assert (found(to_sycl(reserve)), found(to_sycl(reserve + asks))) == ([("UC101", 2)], [("UC201", 2)])


def test_a_colliding_macro_does_not_pull_onedpl_ahead_of_what_it_needs(tmp_path):
    files = {"a.cu": "#include <cub/cub.cuh>\nusing Sums = cub::DeviceReduce;\n#define Value 1\n"}
    text = translator.translate_tree(make_tree(tmp_path, files), "sycl").files["a.cpp"]
    assert "uncuda/cub" in text and "uncuda/parallel.hpp" not in text


def test_a_macro_that_declares_a_namesake_of_a_device_variable_is_an_error():
    text = "__device__ int t;\n#define NEW(n) int n = 5\n#define GIVE(n) return n\n__device__ int f() {\nNEW(t);\nGIVE(t); }"
    assert [(found.code, found.line) for found in translator.translate(text, "sycl", "a.cu").diagnostics] == [
        ("UC104", 5)
    ]


def test_a_braced_argument_whose_type_is_left_to_deduce_is_an_error(tmp_path):
    header = """
    template <class T> struct Pair { T a, b; };
    template <class T> __global__ void k(Pair<T> pair, T *out, int2 more) {}
    template <> __global__ void k<char>(Pair<char> pair, char *out, int2 more) {}
    template <class T> __global__ void other(T *out, std::remove_cv_t<T> value) {}
    void g(int *p) { other<<<1, 1>>>(p, {1}); }
    """
    launches = (
        "k<<<1, 1>>>({1, 2}, p, {});\nk<int><<<1, 1>>>({1, 2}, p, {});\nk<<<1, 1>>>(Pair<int>{1, 2}, p, {});"
    )
    files = {"k.cuh": header, "a.cu": f'#include "k.cuh"\nvoid f(int *p) {{\n{launches} }}'}
    result = translator.translate_tree(make_tree(tmp_path, files), "sycl")
    assert [(found.code, found.line) for found in result.diagnostics] == [("UC104", 3)]
    assert result.files["a.cpp"].count("UNCUDA_BRACED") == 4
