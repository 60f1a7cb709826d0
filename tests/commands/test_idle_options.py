"""An option matches as it is typed, or the run says that it did nothing."""

import pytest

from tests.commands.porting import unit
from tests.translating import make_tree

TEMPLATE = "template <class T> __global__ void fill(T *p) { *p = 1; }\n"


@pytest.fixture
def project(here):
    return make_tree(here, {f"src/{name}.cu": unit("a") for name in ("a", "old/b", "sub/old/c")})


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        ("old", "a"),
        ("**/old", "a"),
        ("src/**/old/", "a"),
        ("src/old", "ac"),
        ("./src/old/", "ac"),
        ("HERE/src/old", "ac"),
        ("~/src/old/b.cu", "ac"),
        ("../project/src/old/*", "ac"),
        ("/old", "ac"),
        ("[ab].cu", "c"),
        ("*.cu !c.cu", "c"),
    ],
)
def test_exclude_takes_paths_and_gitignore_patterns(project, cli, monkeypatch, patterns, left):
    monkeypatch.setenv("HOME", str(project))
    flags = [f"--exclude={pattern.replace('HERE', str(project))}" for pattern in patterns.split()]
    done = cli("translate src --to hip -o port", *flags)
    assert (done.status, "does nothing" in done.err) == (0, False)
    assert "".join(sorted(path.stem for path in project.rglob("*.hip"))) == left


@pytest.mark.parametrize("command", ["translate src --to hip -o port", "check src", "report src --to hip"])
@pytest.mark.parametrize("option", ["--exclude odl", "-I missing", "-I src/old", "--target-version 57"])
def test_an_option_that_does_nothing_is_said(project, cli, command, option):
    done = cli(f"{command} {option}")
    assert (done.status, f"warning: {option} does nothing" in done.err) == (0, True)


def test_options_that_do_something_are_not(project, cli):
    make_tree(project, {"include/own.h": "int own;\n", "src/a.cu": '#include "own.h"\n'})
    assert "does nothing" not in cli("translate src --to hip -o port -I include --target-version 5.7").err


@pytest.mark.parametrize(("instance", "is_said"), [("fill<int>", False), ("fil<int>", True)])
def test_an_instance_of_no_kernel_is_said(here, cli, instance, is_said):
    done = cli("translate - --to opencl --kernels-only --instance", instance, stdin=TEMPLATE)
    assert (f"--instance {instance} does nothing" in done.err) == is_said


def test_a_run_with_no_source_fails_and_leaves_the_port(project, cli):
    cli("translate src --to hip -o port")
    done = cli("translate src --to hip -o port --exclude *.cu")
    assert (done.status, "no source file" in done.err, (project / "port/a.hip").exists()) == (2, True, True)


def test_the_configuration_may_start_a_path_from_home(project, cli, monkeypatch):
    monkeypatch.setenv("HOME", str(project))
    make_tree(project, {"uncuda.toml": 'sources = ["~/src"]\noutput = "~/port"\nexclude = ["~/src/old"]\n'})
    assert cli("translate").status == 0
    assert sorted(path.name for path in (project / "port").rglob("*.hip")) == ["a.hip", "c.hip"]
