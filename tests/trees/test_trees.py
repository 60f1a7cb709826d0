import json
import os

import pytest

import translator
from tests.translating import RUNTIME, found, make_tree, read_tree
from translator.tree.compile_commands import Database, read_database

FREE = "void f(void *p) { cudaFree(p); }\n"
NEW_FREE = RUNTIME + "void f(void *p) { hipFree(p); }\n"


def translate(tmp_path, files, **options):
    result = translator.translate_tree(make_tree(tmp_path / "src", files), "hip", tmp_path / "out", **options)
    return result, read_tree(tmp_path / "out")


def test_the_output_mirrors_the_tree(tmp_path):
    files = {
        "main.cu": '#include "sub\\\\part.cu"\n',
        "sub/part.cu": FREE,
        "data.bin": b"\0\1",
        ".git/config": "",
        "build/old.cu": FREE,
        "sub/notes.tmp": "",
    }
    result, written = translate(tmp_path, files, exclude=["build", "*.tmp"])
    assert written == {
        "main.hip": f'{RUNTIME}#include "sub/part.hip"\n'.encode(),
        "sub/part.hip": FREE.replace("cuda", "hip").encode(),
        "data.bin": b"\0\1",
    }
    assert (result.units, result.diagnostics) == (("main.hip",), ())
    assert result.paths == {"main.cu": "main.hip", "sub/part.cu": "sub/part.hip"}


def test_with_no_out_nothing_is_written(tmp_path):
    make_tree(tmp_path, {"a.cu": FREE})
    assert translator.translate_tree(tmp_path, "hip").files == {"a.hip": NEW_FREE}
    assert list(read_tree(tmp_path)) == ["a.cu"]


def test_a_clash_of_names_is_resolved_and_reported(tmp_path):
    result, written = translate(tmp_path, {"a.cu": FREE, "a.hip": "// mine\n", "b.cu": '#include "a.cu"\n'})
    assert written["a.hip"] == b"// mine\n"
    assert b'#include "a.cu.hip"' in written["b.hip"]
    assert (found(result), "a.cu.hip" in written) == ([("UC006", 1)], True)


@pytest.mark.parametrize(
    ("codec", "comment", "newline"),
    [("utf-8-sig", "é", "\r\n"), ("latin-1", "é", "\n"), ("gbk", "中文", "\r\n"), ("utf-16", "中文", "\n")],
)
def test_files_keep_their_form(tmp_path, codec, comment, newline):
    def saved(text):
        return f"// {comment}\n\n{text}".replace("\n", newline).encode(codec)

    assert translate(tmp_path, {"A.CU": saved(FREE)})[1] == {"A.hip": saved(NEW_FREE)}


def test_a_bad_file_is_named_and_the_others_go_on(tmp_path):
    result, written = translate(tmp_path, {"binary.cu": b"\0\0", "cut.cu": "void f() {", "good.cu": FREE})
    assert [(d.path, d.code) for d in result.diagnostics] == [("binary.cu", "UC001"), ("cut.cu", "UC002")]
    assert written["good.hip"] == NEW_FREE.encode()


def test_output_onto_input_is_refused(tmp_path):
    source = make_tree(tmp_path / "src", {"a.h": FREE, "sub/a.h": FREE})
    (tmp_path / "link").symlink_to(source)
    before = read_tree(source)
    for src, out in [(source, source), (source, tmp_path / "link"), (source / "a.h", source)]:
        with pytest.raises(translator.UncudaError, match="is one of the sources"):
            translator.translate_tree(src, "hip", out)
    assert read_tree(source) == before


def test_out_within_the_sources_is_not_read_again(tmp_path):
    make_tree(tmp_path, {"a.cu": FREE})
    for _ in range(2):
        translator.translate_tree(tmp_path, "hip", tmp_path / "port")
    assert sorted(read_tree(tmp_path)) == ["a.cu", "port/a.hip"]


def test_links_that_loop_or_dangle_stay_links(tmp_path):
    source = make_tree(tmp_path / "src", {"a.cu": FREE})
    (source / "loop").symlink_to(".")
    (source / "gone.h").symlink_to("nowhere.h")
    assert translator.translate_tree(source, "hip", tmp_path / "out").ok
    assert [os.readlink(tmp_path / "out" / name) for name in ("loop", "gone.h")] == [".", "nowhere.h"]  # noqa: PTH115


def test_in_place_keeps_every_original(tmp_path):
    make_tree(tmp_path, {"a.cu": FREE, "b.h": FREE, "b.h.orig": "older", "plain.h": "int a;"})
    translator.translate_tree(tmp_path, "hip", in_place=True)
    after = read_tree(tmp_path)
    assert sorted(after) == ["a.cu.orig", "a.hip", "b.h", "b.h.orig", "b.h.orig1", "plain.h"]
    assert [after[name].decode() for name in ("a.cu.orig", "b.h.orig1", "b.h.orig", "a.hip")] == [
        FREE,
        FREE,
        "older",
        NEW_FREE,
    ]


def test_headers_outside_the_sources_lend_their_names_and_are_reported_if_they_hold_cuda(tmp_path):
    make_tree(tmp_path / "common", {"plain.h": "void cudaCheck(int);", "gpu.h": FREE})
    text = '#include "plain.h"\n#include "gpu.h"\n#include "../common/plain.h"\nvoid g() { cudaCheck(1); }'
    result, _ = translate(tmp_path, {"a.cu": text}, include_dirs=[tmp_path / "common"])
    assert found(result) == [("UC005", 2), ("UC004", 3)]


def test_the_makefile_says_where_outside_headers_are(tmp_path):
    make_tree(tmp_path / "common", {"gpu.h": FREE})
    result, _ = translate(tmp_path, {"a.cu": '#include "gpu.h"\n', "Makefile": "FLAGS = -O2 -I../common\n"})
    assert found(result) == [("UC005", 1)]


def test_a_compilation_database_supplies_folders_macros_and_units(tmp_path):
    make_tree(tmp_path / "common", {"mine.h": "void cudaCheck(int);"})
    entries = [
        {"directory": str(tmp_path), "file": "src/a.cu", "command": "nvcc -I common -DMODE=2 -c src/a.cu"},
        {"directory": str(tmp_path), "file": "src/b.cu", "arguments": ["nvcc", "-D", "MODE=2", "src/b.cu"]},
    ]
    (tmp_path / "compile_commands.json").write_text(json.dumps(entries))
    text = '#include "mine.h"\n#include "b.cu"\n#if MODE == 1\n#include <npp.h>\n#endif\nvoid g() { cudaCheck(1); }'
    result, _ = translate(tmp_path, {"a.cu": text, "b.cu": FREE}, compile_commands=tmp_path)
    assert (result.diagnostics, result.units) == ((), ("a.hip", "b.hip"))


@pytest.mark.parametrize(
    ("command", "folders", "defines", "undefines"),
    [
        ("nvcc --include-path=a,b --define-macro A=1,B -UC", ["a", "b"], ["A=1", "B"], ["C"]),
        ("nvcc -Xcompiler -DA,-Ia -Xptxas -Dno -isystem=b", ["a", "b"], ["A"], []),
        ("g++ -DPAIR=1,2 -isystema -iquote b -iquotec", ["b", "c", "a"], ["PAIR=1,2"], []),
    ],
)
def test_a_database_is_read_as_its_compiler_reads_flags(tmp_path, command, folders, defines, undefines):
    (tmp_path / "compile_commands.json").write_text(json.dumps([{"file": "a.cu", "command": command}]))
    paths = [tmp_path / folder for folder in folders]
    assert read_database(tmp_path) == Database([tmp_path / "a.cu"], paths, defines, undefines)


def test_strings_that_name_renamed_files(tmp_path):
    text = '#define PART "k.cu"\n#include PART\nconst char *read_later = "k.cu";\n'
    result, written = translate(tmp_path, {"a.cu": text, "k.cu": FREE})
    assert b'#define PART "k.hip"' in written["a.hip"]
    assert found(result) == [("UC007", 3)]


def test_several_processes_give_the_same_result_as_one(tmp_path):
    body = "__global__ void k%d(int *p) { *p = __shfl_sync(~0u, min(*p, warpSize), 0); cudaFrobnicate(); }\n"
    make_tree(tmp_path, {f"{n}.cu": body % n + "// filler\n" * 5000 for n in range(12)})
    steps = []
    together = translator.translate_tree(tmp_path, "hip", jobs=2, progress=lambda *step: steps.append(step))
    assert together == translator.translate_tree(tmp_path, "hip", jobs=1)
    assert steps[-1] == (24, 24)
