import pytest

from translator.source.file import SourceFile
from translator.source.includes import included_headers
from translator.syntax.file import FileSyntax


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        (
            '#include <a.h>\n  #  include"b\\c.h"\r#include < d.h >',
            [("a.h", False), ("b/c.h", True), ("d.h", False)],
        ),
        ("#if 0\n#include <a.h>\n#endif\n/* why */ #include <b.h>\n", [("a.h", False), ("b.h", False)]),
        ("// #include <a.h>\n/*\n#include <b.h>\n*/\n#include NAME\n", []),
        ('auto s = "#include <a.h> /*";\n#include <b.h>\n/* */', [("b.h", False)]),
    ],
)
def test_the_quick_scan_and_the_lexer_find_the_same_headers(text, headers):
    assert included_headers(text) == headers
    assert [found[:2] for found in FileSyntax(SourceFile("a.cu", text)).includes] == headers
