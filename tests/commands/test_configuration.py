from pathlib import Path

import pytest

from tests.translating import make_tree, read_tree

SOURCES = {"src/a.cu": "void f(void *p) { cudaFree(p); }\n", "src/old/b.cu": "#include <npp.h>\n"}
SETTINGS = 'version = 1\nsources = ["src"]\nexclude = ["src/old"]  # Dead.\noutput = "port"\n'


@pytest.mark.parametrize(
    "configuration",
    [
        {"uncuda.toml": SETTINGS},
        {"uncuda.toml": SETTINGS.replace("\n", "\r\n").encode("utf-8-sig")},
        {"uncuda.toml": SETTINGS.encode("utf-16")},
        {"uncuda.toml": b"# caf\xe9\n" + SETTINGS.replace('["src"]', '"src"').encode()},
        {"uncuda.toml": f"[tool.uncuda]\n{SETTINGS}"},
        {"pyproject.toml": f'[project]\nname = "a"\n[tool.uncuda]\n{SETTINGS}'},
        {"uncuda.toml": SETTINGS, "src/pyproject.toml": "another tool's, and broken"},
    ],
)
def test_translate_needs_no_arguments_from_any_folder(cli, here, monkeypatch, configuration):
    make_tree(here, SOURCES | configuration)
    monkeypatch.chdir("src")
    assert cli("translate").status == 0
    assert [name for name in read_tree(here / "port") if name.endswith(".hip")] == ["a.hip"]


def test_the_top_then_the_target_then_the_flags(cli, here):
    text = "#if A && B && C && __CUDA_ARCH__ == 700\n#include <npp.h>\n#endif\n"
    settings = (
        'defines = ["A=1"]\narch = "sm_60"\n[hip]\ndefines = ["B=1"]\narch = 7.0\n[sycl]\ndefines = ["A=0"]\n'
    )
    make_tree(here, {"a.cu": text, "uncuda.toml": settings})
    assert [
        cli(f"check {flags}").status
        for flags in ("-D C=1", "-D C=0", "-D C=1 --arch 80", "-D C=1 --no-config")
    ] == [1, 0, 0, 0]


def test_several_targets_get_a_folder_each(cli, here):
    make_tree(here, {"a.cu": "int a;\n", "uncuda.toml": 'targets = ["hip", "opencl"]\noutput = "port"\n'})
    assert cli("translate").status == cli("translate --check").status == 0
    assert {"hip/a.hip", "opencl/a.cpp"} <= read_tree(here / "port").keys()


def test_named_sources_never_go_to_the_configured_output(cli, here):
    make_tree(here, SOURCES | {"uncuda.toml": SETTINGS})
    assert "say where" in cli("translate src/old").err
    assert not Path("port").exists()


def test_what_git_ignores_is_no_part_of_the_project(cli, here, git):
    make_tree(
        here,
        SOURCES
        | {"uncuda.toml": SETTINGS, ".gitignore": "*.o\nscratch/\n", "src/a.o": "", "src/scratch/c.cu": ""},
    )
    cli("translate")
    assert not {"a.o", "scratch/c.hip"} & read_tree(here / "port").keys()


def test_check_tells_whether_the_port_is_current(cli, here):
    make_tree(here, SOURCES | {"uncuda.toml": SETTINGS})
    done = cli("translate --check")
    assert (done.status, "port/a.hip would be created" in done.err, Path("port").exists()) == (1, True, False)
    assert [cli("translate --fail-on-change").status for _ in range(2)] == [1, 0]
    assert cli("translate --check").status == 0


def test_check_of_one_output_file(cli, here):
    make_tree(here, SOURCES)
    assert [
        cli(f"translate src/a.cu --to hip -o a.hip {flag}").status
        for flag in ("--check", "--check", "", "--check")
    ] == [1, 1, 0, 0]


def test_in_root_takes_the_named_files_and_their_headers(cli, here):
    make_tree(
        here, SOURCES | {"src/app/main.cu": '#include "k.cuh"\n', "src/include/k.cuh": "cudaStream_t s;\n"}
    )
    assert (
        cli("translate --to hip --in-root=src --out-root=port src/app/main.cu --no-build-files").status == 0
    )
    assert sorted(read_tree(here / "port")) == ["app/main.hip", "include/k.cuh"]
    assert cli("translate --to hip --in-root src --out-root port").status == 1
    assert "old/b.hip" in read_tree(here / "port")
    assert "not among the files" in cli("translate --to hip --in-root src/app --out-root port src/a.cu").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# targts\n\ntargts = ["hip"]', ":3: targts: there is no such key. Did you mean 'targets'?"),
        ('include_dirs = ["a"]', ":1: include_dirs: there is no such key. Did you mean 'include-dirs'?"),
        ('targets = ["scyl"]', ":1: targets: 'scyl' is not a target that uncuda has. Did you mean 'sycl'?"),
        ('[hip]\narch = 80\n[sycl]\narch = "volta"', ":4: arch: "),
        ('\n[hpi]\narch = 80', ":2: hpi: there is no such key. Did you mean 'hip'?"),
        ('[severity]\nUC202 = "warn"', ":2: UC202: 'warn' is not a severity. Did you mean 'warning'?"),
        ('severity = { uc202 = "off" }', ":1: uc202: there is no such key. Did you mean 'UC202'?"),
        ('[severity]\nexclude = ["a"]', ":2: exclude: it does not belong in [severity]"),
        ('severity = "error"', ":1: severity: this is a table"),
        ("defines = [1]", ":1: defines: write text in quotes"),
        ('sources = ["scr"]', ":1: sources: scr: No such file"),
        ("novel = 1\nversion = 2", ":2: version: this is version 2"),
        ("\ntargets = hip", ":2: this is not TOML"),
    ],
)  # fmt: skip
def test_a_mistake_is_an_error_with_its_line(cli, here, text, message):
    make_tree(here, SOURCES | {"uncuda.toml": text.encode()})
    done = cli("check")
    assert (done.status, f"uncuda.toml{message}" in done.err) == (2, True), done.err


def test_a_mistake_in_pyproject_has_the_line_of_our_table(cli, here):
    make_tree(here, SOURCES | {"pyproject.toml": "[tool.ruff]\nexclude = []\n[tool.uncuda]\nexclude = 3\n"})
    assert "pyproject.toml:4: exclude" in cli("check").err


def test_a_hook_does_not_check_the_port_by_its_copy_of_the_configuration(cli, here):
    make_tree(here, {"pyproject.toml": '[tool.uncuda]\noutput = "port"\n', "a.h": "#include <npp.h>\n"})
    cli("translate")
    done = cli("check --changed port/a.h")
    assert (Path("port/pyproject.toml").exists(), done.status, "skipped" in done.err) == (True, 0, True)


def test_an_excluded_file_is_no_empty_translation(cli, here):
    make_tree(here, SOURCES | {"uncuda.toml": 'exclude = ["src/a.cu"]'})
    assert cli("translate src/a.cu") == (
        2,
        "",
        "uncuda: error: src/a.cu is excluded, so there is nothing to translate\n",
    )
