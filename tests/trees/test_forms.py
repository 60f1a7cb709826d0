"""Files as people save them, and trees as they are."""

import os
import stat

import pytest

import translator
from tests.translating import found, make_tree, read_tree, uncuda
from translator.targets import PROGRAM_TARGETS

HEADER = "// NOTE\n__global__ void fill(int *p) {\n  // NOTE\n  p[threadIdx.x] = 7;\n}\n"
MAIN = """\
#include <cstdio>
#include "sub/fill.cuh"
int main() {
  int *p, sum[2];
  // NOTE
  cudaMalloc(&p, sizeof sum);
  fill<<<1, 2>>>(p);
  cudaMemcpy(sum, p, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%d\\n", sum[0] + sum[1]);
}
"""


def in_codec(codec, note):
    return lambda text: text.replace("NOTE", note).encode(codec)


def mixed_endings(text):
    return "".join(
        line.replace("\n", "\r\n") if "NOTE" in line else line for line in text.splitlines(True)
    ).encode()


# Each turns a clean text into bytes, and must do the same to its translation.
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mark": in_codec("utf-8-sig", "é"),
    "latin-1": in_codec("latin-1", "café à moitié"),
    "gbk": in_codec("gbk", "中文注释"),
    "shift-jis": in_codec("shift_jis", "表示する"),
    "utf-16": in_codec("utf-16", "中文"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}
# These need only give the same tokens.
LOOSE_FORMS = {
    "mixed endings": mixed_endings,
    "no final newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace("  ", "\t").replace("#include ", "#\tinclude\t").encode(),
    "continuations": lambda text: (
        text.replace("(&p, ", "(&p, \\\n").replace("cudaMemcpy(", "cudaMem\\\ncpy(").encode()
    ),
    "backslashes": lambda text: text.replace("sub/", "sub\\").encode(),
    "shift-jis ending in a backslash": in_codec("shift_jis", "機能"),
    "gbk ending in a backslash": in_codec("gbk", "中文乗"),
}


def saved(folder, form=str.encode, main="main.cu"):
    return make_tree(folder, {main: form(MAIN), "sub/fill.cuh": form(HEADER)})


def tokens_of(text):
    return "".join("".join(line.partition("//")[0].split()) for line in text.replace("\\\n", "").split("\n"))


@pytest.fixture(scope="module", params=PROGRAM_TARGETS)
def clean(request, tmp_path_factory):
    result = translator.translate_tree(saved(tmp_path_factory.mktemp("clean") / "src"), request.param)
    assert result.ok
    return request.param, result


@pytest.mark.parametrize("form", FORMS)
def test_a_file_keeps_its_form(tmp_path, clean, form):
    target, expected = clean
    result = translator.translate_tree(saved(tmp_path / "src", FORMS[form]), target, tmp_path / "out")
    written = read_tree(tmp_path / "out")
    assert (result.diagnostics, result.files.keys()) == (expected.diagnostics, expected.files.keys())
    for name in expected.paths.values():
        assert written[name] == FORMS[form](expected.files[name])


@pytest.mark.parametrize("form", LOOSE_FORMS)
def test_a_file_means_what_the_clean_one_does(tmp_path, clean, form):
    target, expected = clean
    result = translator.translate_tree(saved(tmp_path / "src", LOOSE_FORMS[form]), target)
    # A compiler would join the lines, so the user must hear of it.
    assert {d.code for d in result.diagnostics} - {d.code for d in expected.diagnostics} == (
        {"UC201"} if form.endswith("a backslash") else set()
    )
    for name, text in expected.files.items():
        output = (
            result.files[name].replace("\\\n", "\n") if form.endswith("a backslash") else result.files[name]
        )
        assert tokens_of(output) == tokens_of(text), name


def test_a_latin_1_escape_is_still_an_escape():
    text = b'const char *s = "caf\xe9\\""; void f() { cudaFree(0); } // "'.decode(errors="surrogateescape")
    result = translator.translate(text, "hip")
    assert ("hipFree" in result.files["input.hip"], result.diagnostics) == (True, ())


@pytest.mark.parametrize("name", ["MAIN.CU", 'it\'s a "name" $(x) `y`; #1.cu', "-программа 程序.cu"])
def test_any_name_will_do(tmp_path, clean, name):
    target, expected = clean
    source = saved(tmp_path / "some folder's name", main=name)
    result = translator.translate_tree(source, target, tmp_path / "out")
    assert (result.ok, result.rewrites) == (True, expected.rewrites)
    assert (tmp_path / "out" / result.paths[name]).is_file()


@pytest.mark.parametrize(
    ("form", "name"),
    [
        (
            lambda text: FORMS["utf-16"](text.replace("\n", "\r\n").replace("sub/", "sub\\")),
            'it\'s "程序".CU',
        ),
        (LOOSE_FORMS["shift-jis ending in a backslash"], "main.cu"),
        (lambda text: b"\xef\xbb\xbf" + FORMS["latin-1"](text.replace("\n", "\r\n").rstrip()), "main.cu"),
    ],
    ids=["utf-16", "shift-jis", "mark"],
)
def test_the_simulator_runs_them_too(tmp_path, form, name):
    done = uncuda("run", saved(tmp_path / "a folder", form, name))
    assert (done.returncode, done.stdout, done.stderr) == (0, b"14\n", b"")


def test_the_simulator_names_the_real_file_in_errors(tmp_path):
    make_tree(tmp_path, {"a.cu": "int a;\nint main() { return missing; }\n".encode("utf-16")})
    assert f"{tmp_path}/a.cu:2:".encode() in uncuda("run", tmp_path).stderr


def test_the_simulator_gives_up_on_macros_that_explode(tmp_path, monkeypatch):
    from translator import simulator

    monkeypatch.setattr("translator.simulator.compiler.MOST_PREPROCESSED_BYTES", 1 << 18)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    with pytest.raises(simulator.BuildError, match="expands to more than"):
        simulator.build([make_tree(tmp_path, {"a.cpp": doubling + "M40\n"})])


@pytest.mark.parametrize("codec", ["utf-8-sig", "latin-1", "utf-16"])
def test_configuration_and_rules_may_be_saved_likewise(tmp_path, codec):
    texts = {"uncuda.toml": '# é\nrules = ["my.rules"]', "my.rules": "# é\nmine -> yours\n\tsince 5.0"}
    make_tree(tmp_path, {name: text.replace("\n", "\r\n").encode(codec) for name, text in texts.items()})
    done = uncuda("translate", "-", "--to", "hip", cwd=tmp_path, stdin=b"int a = mine();\n")
    assert (done.returncode, b"yours()" in done.stdout) == (0, True), done.stderr


def test_the_executable_bit_is_kept_and_followed(tmp_path):
    source = make_tree(tmp_path / "src", {"a.cu": "", "run.sh": "", "later.h": ""})
    for names in (["a.cu", "run.sh"], ["later.h"]):
        for name in names:
            (source / name).chmod(0o755)
        translator.translate_tree(source, "hip", tmp_path / "out")
    assert all(
        (tmp_path / "out" / name).stat().st_mode & stat.S_IXUSR for name in ("a.hip", "run.sh", "later.h")
    )


def test_generated_folders_and_special_files_are_left_out(tmp_path):
    marks = [
        "build/CMakeCache.txt",
        "env/pyvenv.cfg",
        "CMakeFiles/id.cu",
        "part/CMakeCache.txt",
        "part/CMakeLists.txt",
    ]
    source = make_tree(tmp_path, dict.fromkeys(["a.cu", "build/b.cu", "part/c.cu", *marks], ""))
    os.mkfifo(source / "pipe.cu")
    translator.translate_tree(source, "hip", source / "port")
    assert list(translator.translate_tree(source, "hip").paths) == ["a.cu", "part/c.cu"]


def test_empty_files_and_includes_that_are_missing_or_circular(tmp_path):
    files = {
        "a.cu": '#include "a.h"\n#include "none.h"\n',
        "a.h": '#include "b.h"\n',
        "b.h": '#include "a.h"\n',
        "e.cu": "",
    }
    result = translator.translate_tree(make_tree(tmp_path, files), "hip")
    assert (found(result), result.files["e.hip"]) == ([("UC003", 2)], "")


def test_an_include_through_a_link_within_the_tree_is_the_trees_own_file(tmp_path):
    source = make_tree(
        tmp_path / "src", {"a.cu": '#include "inc/b.cu"\n', "real/b.cu": "void f() { cudaFree(0); }\n"}
    )
    (source / "inc").symlink_to(source / "real")
    result = translator.translate_tree(source, "hip", tmp_path / "out")
    assert (result.diagnostics, result.units) == ((), ("a.hip",))
    assert '"inc/b.hip"' in result.files["a.hip"]
    assert "hipFree" in (tmp_path / "out/inc/b.hip").read_text()


@pytest.mark.parametrize("link", ["sub", ".uncuda"])
def test_nothing_is_written_through_a_link_out_of_the_output(tmp_path, link):
    source, elsewhere = saved(tmp_path / "src"), make_tree(tmp_path / "elsewhere", {"other": ""})
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / link).symlink_to(elsewhere)
    with pytest.raises(translator.UncudaError, match="leads out of the output"):
        translator.translate_tree(source, "hip", tmp_path / "out")
    assert [path.name for path in elsewhere.iterdir()] == ["other"]


def test_a_link_that_becomes_a_folder_is_not_written_through(tmp_path):
    source = make_tree(tmp_path / "src", {"a.cu": ""})
    (source / "data").symlink_to("../elsewhere")
    translator.translate_tree(source, "hip", tmp_path / "out")
    (source / "data").unlink()
    make_tree(tmp_path, {"src/data/b.txt": "new", "elsewhere/b.txt": "precious"})
    translator.translate_tree(source, "hip", tmp_path / "out")
    assert [(tmp_path / name).read_text() for name in ("out/data/b.txt", "elsewhere/b.txt")] == [
        "new",
        "precious",
    ]
