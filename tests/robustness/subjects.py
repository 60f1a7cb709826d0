"""What must hold for any text at all. The seeded tests and the fuzzer share these checks."""

import re
from dataclasses import replace

import translator
from translator.errors import UsageError
from translator.pipeline.translation import translate_sources
from translator.rewrite.edits import render
from translator.rewrite.settings import Settings
from translator.source.double_byte import mask_false_backslashes
from translator.source.file import SourceFile
from translator.source.limits import LimitError
from translator.source.scanner import COMMENT
from translator.source.tokens import tokenize
from translator.syntax.file import FileSyntax
from translator.targets import target_named

SPLICE = re.compile(r"\\[ \t]*(?:\r\n?|\n)")
USES_RULES = (
    "#include <a.h>\n#ifdef G\nint x = a(1, b) + a::b<2>() + p.b + cudaFree(b);\n#endif\n#if M > 1\n#endif\n"
)


def _is_fault(found):
    """On a short text, only an endless loop runs out of time."""
    return found.code == "UC008" or "seconds of work" in found.message


def assert_no_fault(result):
    assert [str(found) for found in result.diagnostics if _is_fault(found)] == []


def check_lexer(text):
    """The tokens and the gaps between them are the text."""
    tokens, scanned, done = tokenize(text), mask_false_backslashes(text), 0
    spans = sorted(
        (tokens.starts[at], tokens.ends[at], token) for at, token in enumerate(tokens.texts) if token
    )
    for start, end, token in [*spans, (len(text), len(text), "")]:
        assert done <= start
        assert not SPLICE.sub("", COMMENT.sub("", scanned[done:start])).strip()
        assert token in (text[start:end], SPLICE.sub("", text[start:end]))
        done = end
    assert all(tokens.texts[line.start] == "#" for line in tokens.directives)
    assert render(text, []).text == text


def check_syntax(text, targets=("hip", "sycl")):
    """Any token may be asked about, what it declares lies around it, and no target fails."""
    syntax = FileSyntax(SourceFile("a.cu", text))
    try:
        declarations = syntax.declarations
    except LimitError:
        return
    for index in syntax.tokens.find(*syntax.tokens.distinct - {""}):
        if found := declarations.at(index):
            assert index in found.run
        if named := declarations.named_at(index):
            assert named[1].name == index
    assert all(found.run for found in syntax.lambdas)
    for target in targets:
        assert_no_fault(translator.translate(text, target))


def check_rules(text):
    """A rule file is either refused with its line, or usable."""
    target = replace(target_named("hip"), rules_folders=(), user_rules=(("my.rules", text),))
    try:
        rules = list(target.rules)
    except UsageError as error:
        assert re.match(r"my\.rules:\d+: ", str(error))
        return
    if not any(
        name.startswith("uncuda/") for rule in rules for name in (*rule.needs, *map(str, rule.replacement))
    ):
        assert_no_fault(translate_sources([SourceFile("a.cu", USES_RULES)], target, Settings()))


def check_ptx(text):
    quoted = text.replace("\\", "").replace('"', "").replace("\n", "\\n").replace("\r", "")
    operands = '"=r"(a), "+l"(w) : "r"(b), "f"(x), "l"(p)'
    result = translator.translate(f'__device__ void f() {{ asm("{quoted}" : {operands}); }}\n', "hip")
    assert_no_fault(result)


def check_condition(text):
    source = f"#define A 3\n#if {text}\nint a;\n#elif __CUDA_ARCH__ > {text}\nint b;\n#endif\n"
    assert_no_fault(translator.translate(source, "hip", defines=["B=-1"], undefines=["C"]))


SUBJECTS = {
    "lexer": check_lexer,
    "syntax": check_syntax,
    "rules": check_rules,
    "ptx": check_ptx,
    "condition": check_condition,
}
VOCABULARY = {
    "lexer": [
        *"\"'\\#/*\n\r\t $.\udc95\udce9é?=<>-+:&1aL\0\xa0",
        "a_long_word",
        "//",
        "/*",
        "*/",
        'R"x(',
        ')x"',
        "u8",
        "1e+",
        "0x1p-",
        "\\\n",
        "a",
        "##",
    ],
    "syntax": [
        *"(){}[]<>;,=*&:\n",
        *"<<< >>> :: -> ## template struct enum namespace using typedef operator extern const auto if else while".split(),
        *"__global__ __device__ __shared__ __constant__ __align__ HD asm float4 dim3 k warpSize threadIdx .x".split(),
        *"cudaMalloc cudaGetLastError __shfl_sync __syncthreads atomicAdd min cub::WarpReduce register 0".split(),
        *(
            f"\n#{line} "
            for line in ("if", "ifdef", "else", "elif", "endif", "define", "include", "pragma unroll")
        ),
        *('"a.cu"', "<cuda.h>", "__CUDA_ARCH__", "__has_include", "__VA_ARGS__"),
    ],
    "rules": [
        *"a b a::b a::* .b <a.h> <a*> G M -> ( ) < > , ... : = as reads `$x` `f($...)` `` x 1 6.0 arch".split(),
        *"library claims feature macro guard keep unsupported namespace implicit instead since needs".split(),
        *('"text"', "/a\\w+/", "/(/", "when", "where", "host", "warn", "typedef", "define", "\n", "\n "),
    ],
    "ptx": [
        *"mov add.cc addc mad.lo ld.global st shfl.sync.down cvt setp.lt selp lop3 bfe prmt vote.all".split(),
        *".u32 .s64 .f32 .b32 .pred .v2 .reg %0 %1 %2 %3 %4 %9 %laneid %%tid.x p @p @!p , ; { } [ ] + | 1 0f3F800000".split(),
    ],
    "condition": [
        *"A B C D __CUDA_ARCH__ CUDART_VERSION defined ( ) ! ~ - + * / % << >> < == && || ? : and not".split(),
        *("0", "1", "800", "0xFFu", "09", "1'0", "'a'", "f(1)", "\\\n", "/**/"),
    ],
}
