from dataclasses import replace

import pytest

from translator.errors import UsageError
from translator.pipeline.translation import translate_sources
from translator.rewrite.passes.includes import rewrite_includes
from translator.rewrite.passes.names import apply_rules
from translator.rewrite.settings import Settings
from translator.rules.table import RuleTable
from translator.source.file import SourceFile
from translator.targets import target_named

RULES = """
library "Old"
feature fancy: glitter
<old/*> -> <new/*>
oldOpen -> newFancyOpen when fancy
oldOpen -> newOpen
oldCopy(to, from, ...) -> `newCopy($from, (void *)$to, $...)`
oldLate -> newLate since 6.1
namespace old -> fresh
old::Box<type> -> `fresh::Box<$type, 32>`
unsupported "it is gone" instead "Do without": oldGone
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "old.rules").write_text(RULES)
    target = replace(target_named("hip"), rules_folders=(tmp_path,), passes=(rewrite_includes, apply_rules))

    def run(text, **settings):
        result = translate_sources([SourceFile("a.cpp", text)], target, Settings(**settings))
        return result.files["a.cpp"], [
            (diagnostic.code, diagnostic.message) for diagnostic in result.diagnostics
        ]

    return run


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#include <old/sub/a.h>", "#include <new/sub/a.h>"),
        ("int a = oldOpen();", "int a = newOpen();"),
        ("int a = oldOpen(glitter);", "int a = newFancyOpen(glitter);"),
        ("int a = oldCopy(p, q);", "int a = newCopy(q, (void *)p);"),
        ("int a = oldCopy(p + 1, oldOpen(), 3, 4);", "int a = newCopy(newOpen(), (void *)(p + 1), 3, 4);"),
        (
            "int a = oldCopy(f<x, y>, q,\n    3 /* three */);",
            "int a = newCopy(q, (void *)(f<x, y>),\n    3 /* three */);",
        ),
        (
            "namespace o = old; o::Box<int> a; old::Other b;",
            "namespace o = fresh; fresh::Box<int, 32> a; fresh::Other b;",
        ),
        ("using namespace old; Box<int> a;", "using namespace fresh; fresh::Box<int, 32> a;"),
    ],
)
def test_rules_apply(run, before, after):
    assert run(before) == (after, [])


def test_an_unsupported_row_gives_its_reason_and_advice(run):
    assert run("int a = oldGone();")[1] == [("UC101", "oldGone: it is gone. Do without.")]


@pytest.mark.parametrize(
    "text",
    [
        "auto f = oldCopy;",
        "#define C(...) oldCopy(__VA_ARGS__)",
        "int a = oldCopy(\n#if A\np,\n#endif\nq, r);",
    ],
)
def test_a_pattern_that_cannot_see_its_arguments_is_an_error(run, text):
    assert [code for code, _ in run(text)[1]] == ["UC104"]


@pytest.mark.parametrize(("version", "codes"), [(None, ["UC301"]), ((6, 1), []), ((6, 0), ["UC108"])])
def test_the_version_that_a_rule_needs(run, version, codes):
    assert [code for code, _ in run("int a = oldLate();", target_version=version)[1]] == codes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a -> b\nf(x) -> `g($x, $x)`", "bad.rules:2: .x is used twice"),
        ("f(x) -> `g($y)`", "bad.rules:1: .y is not one of"),
        ("\n\na => b", "bad.rules:3: this is not a rule"),
        ("keep sometimes: a", "bad.rules:1: this is not a rule"),
    ],
)
def test_a_bad_rule_is_reported_with_its_line(text, message):
    with pytest.raises(UsageError, match=message):
        list(RuleTable.from_texts([("bad.rules", text)]))
