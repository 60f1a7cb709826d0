import re

import pytest

from translator.source.file import SourceFile
from translator.syntax.declarations import parameter_names, parameter_types
from translator.syntax.declarators import read_declaration
from translator.syntax.file import FileSyntax


def read(text):
    return FileSyntax(SourceFile("a.cu", text))


@pytest.mark.parametrize(
    "marked",
    [
        "void f() { T *@p = q, @r[2], **@s; x = t * p; a * b + c; }",
        "void f() { const T &@r = x; T &&@m = g(); ok && g(x); a & b.c; }",
        "void f() { auto [@a, @b] = g(); const auto &[@c, @d]{p}; a[c] = d; }",
        "void f() { ns::Box<int, 2>::type @a(1, n), @b{2}; a < b; cout << a; }",
        "void f() { dim3 @block(rows * warpSize); g(rows * warpSize, n); }",
        "void f() { float (*@rows)[3] = p; void (*@call)(int); g(*p); float(x) + y; }",
        "void f() { [[maybe_unused]] alignas(16) float @a __attribute__((unused)), @b; }",
        "void f() { __shared__ ALIGN(16) float @a[4]; float *RESTRICT @p; float @c ALIGNED; }",
        "void f() { decltype(a) @b = a; unsigned long long @n; using @U = T; typedef T *@P; }",
        "void f() { if (a && b) c = d; if (a & b) {} while (a * b) {} if (T *@p = g()) T *@q = p; }",
        "void f() { for (T *@p = a, *@q = b; p && q; p++) {} for (T &@x : all) {} if (int @n = g(); n * m) {} }",
        "void f() { switch (n) { case a: T *@p; default: T *@q; } done: T *@r; x = c ? a * b : d; }",
        "void f() { CHECK(x)\n T *@p = q; FOR_EACH(n * m) { T *@r; } return a * b; }",
        "void f() { int @v[] = {a * b, c & d}; enum { @red, @green = red }; }",
        "void f() { struct { int @a; } @s, *@p; struct S *@q; }",
        "void f() { struct L { L(int @v) : m(v * w) {} T operator()(T *@x) const { return x; } T &@m; }; }",
        "void f() { auto @g = [&, @n = m, k] __device__ (T *@p, auto @i) -> T { return p * i; }; }",
        "void f() { try {} catch (E &@e) {} k<<<a * b, c>>>(d * e); }",
        "template <class @T, int @N = 2> void f(T *@p, map<K, V> @m, T (&@a)[N], T) {}",
        "void f(int @a,\n#ifdef WIDE\nlong @n\n#else\nint @n\n#endif\n) {}",
        "dim3 block(rows * warpSize); void f(T *@p); T *g(T *@q); T h(T @r);",
        "#define A(T, n) T @n[3]; T *@p = n\n#define B a * b\n#define C(a, b) a b",
        "#define D(n) float n##_@rows[2];",
    ],
)
def test_which_names_are_declared(marked):
    """Each `@` stands before a declared name. Functions' own names are left out."""
    syntax = read(marked.replace("_@", "@_").replace("@", ""))
    places = [
        found.start() - count for count, found in enumerate(re.finditer("@", marked.replace("_@", "@_")))
    ]
    functions = {function.declared.index for function in syntax.outline.functions}
    words = (at for at in syntax.tokens.find(*syntax.tokens.words) if at not in functions)
    assert [syntax.tokens.starts[at] for at in words if syntax.declarations.named_at(at)] == places


@pytest.mark.parametrize(
    ("text", "specifiers", "declarators"),
    [
        ("static const float a = 1, *b[2][3]", "static const float", ["a const = 1", "b pointer rank2"]),
        ("const T *const p = q, *r", "const T", ["p pointer const = q", "r pointer"]),
        ("T &r = v[i], &&m = g(a, b)", "T", ["r reference = v[i]", "m reference = g(a, b)"]),
        ("Box<A, B> a(1, 2), b{3}", "Box<A, B>", ["a ( (1, 2)", "b { {3}"]),
        ("auto &[a, b] = pair", "auto", ["a reference = pair", "b reference = pair"]),
        ("bool a = x < y, b = y > x", "bool", ["a = x < y", "b = y > x"]),
        ("int a = max<int, 2>(x), b", "int", ["a = max<int, 2>(x)", "b"]),
        ("struct { int i; } __align__(8) s[2]", "struct { int i; } __align__(8)", ["s rank1"]),
        ("constexpr float (*rows)[3] = 0", "constexpr float", ["rows pointer const = 0"]),
        ("using namespace std", "using", []),
    ],
)
def test_the_parts_of_a_declaration(text, specifiers, declarators):
    syntax = read(f"{text};")
    found = read_declaration(syntax.brackets, syntax.tokens.code[:-1])

    def parts(one):
        traits = [name for name in ("pointer", "reference", "const") if getattr(one, f"is_{name}")]
        rank = f"rank{one.rank}" * bool(one.rank)
        return [syntax.texts[one.name], *traits, rank, one.initialized_by, syntax.text(one.initializer)]

    assert syntax.text(found.specifiers) == specifiers
    assert [" ".join(filter(None, parts(one))) for one in found.declarators] == declarators


@pytest.mark.parametrize(
    ("text", "names", "types"),
    [
        ("(void)", [], ()),
        (
            "(int, const T, ns::T, unsigned n = 2)",
            ["", "", "", "n"],
            ("int", "const T", "ns :: T", "unsigned"),
        ),
        ("(pair<int, T> p, T *const q)", ["p", "q"], ("pair < int , T >", "T * const")),
        ("(float a[][4], int (*f)(int x))", ["a", "f"], ("float [ ] [ 4 ]", "int ( * ) ( int x )")),
        ("(struct S, struct S s, Ts... rest)", ["", "s", "rest"], ("struct S", "struct S", "Ts ...")),
        ("<class T, typename U = int, int N>", ["T", "U", "N"], ("class", "typename", "int")),
    ],
)
def test_parameters(text, names, types):
    brackets = read(f"f{text};").brackets
    assert (parameter_names(brackets, 2), parameter_types(brackets, 2)) == (names, types)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("__device__ __constant__ int a, b[2];", [["a", "b"]]),
        ("__device__ int f(); struct S { __device__ S() {} __device__ T operator+(T); };", []),
        ("void f() { struct L { __device__ int g() { return 0; } }; auto h = [] __device__ {}; }", []),
        ("void f() { if (a) { extern __shared__ T s[]; } __shared__ union { int i; } u; }", [["s"], ["u"]]),
        ("#define TILE(n) __shared__ float n[32]\n", [["n"]]),
    ],
)
def test_variables_in_memory_spaces(text, names):
    syntax = read(text)
    declarations = (declaration.declarators for _, declaration in syntax.memory_declarations)
    assert [[syntax.texts[one.name] for one in each] for each in declarations] == names


@pytest.mark.parametrize(
    ("text", "lambdas"),
    [
        ("g([=] __device__ (int i) { a[i] = 1; });", [("=", "__device__", "{ a[i] = 1; }")]),
        ("auto f = [&, n] { return [](T t) mutable -> V<T> {}; };", [("&, n", "", ...), ("", "", "{}")]),
        ("if (a) [&]<class T>(T t) noexcept {}(1);", [("&", "", "{}")]),
        ("#define L [=] __host__ __device__\n", [("=", "__host__ __device__", "")]),
        ("#define L(x) [x] BOTH (int) {}\n", [("x", "BOTH", "{}")]),
        ("[[nodiscard]] __device__ int f() {} int a[2]{}; T operator[](int) {}", []),
        ("auto [a, b]{p}; auto &[c, d]{p}; table[i](x); new int[2]{1, 2}; if (a[i]) {}", []),
    ],
)
def test_lambdas(text, lambdas):
    """Captures, specifiers and body. `...` stands for a body that holds the next lambda."""
    syntax = read(text)
    found = [
        (syntax.text(one.captures), syntax.text(one.specifiers), ... if nested else syntax.text(one.body))
        for one in syntax.lambdas
        for nested in [syntax.lambdas_within(one.body)]
    ]
    assert found == lambdas
