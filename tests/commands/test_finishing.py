"""A port is finished once its marked lines are ported by hand."""

import re
from pathlib import Path

import pytest

from tests.commands.porting import CONFIG, edit, text
from tests.translating import make_tree

CALL = "cudaGraphicsVDPAURegisterOutputSurface"
SOURCE = f"void f() {{\n  {CALL}(0, 0, 1);\n\n  {CALL}(0, 0, 2);\n\n  int last = 1;\n}}\n"


def port_by_hand(name, pattern, new):
    changed, count = re.subn(pattern, new, text(name))
    assert count
    Path(name).write_text(changed)


def errors(done):
    """The lines with an error, also one that is only counted in the message of another."""
    said = re.findall(r"src/a.cu:(\d+):\d+: error.*?(?:\(1 more, at line (\d+)\))?$", done.err, re.MULTILINE)
    return sorted(int(line) for lines in said for line in lines if line)


@pytest.mark.parametrize(("target", "name"), [("hip", "a.hip"), ("sycl", "a.cpp"), ("opencl", "a.cpp")])
def test_a_ported_line_passes_until_its_source_line_changes(here, cli, target, name):
    make_tree(here, {"uncuda.toml": f'{CONFIG}targets = ["{target}"]\n', "src/a.cu": SOURCE})
    assert errors(cli("translate")) == [2, 4]
    port_by_hand(f"port/{name}", r".*0, 1\).*\n", "")
    assert errors(cli("translate")) == [4]
    port_by_hand(f"port/{name}", r".*UNCUDA.*", "  by_hand();")
    assert [cli(f"translate {flag}").status for flag in ("--check", "--fail-on-change", "")] == [0, 0, 0]
    edit("src/a.cu", "last = 1", "last = 2")
    assert cli("translate").status == 0
    edit("src/a.cu", "0, 2", "0, 3")
    done = cli("translate")
    assert (done.status, errors(done), "UC010" in done.err) == (1, [4], True)


@pytest.mark.parametrize(
    ("pattern", "new", "said"),
    [
        (r" /\* UNCUDA.*", "", "Only its marker is gone"),
        (r" /\* UNCUDA", "\n/* UNCUDA", "still has such a marker"),
        (CALL, "by_hand", "still has such a marker"),
        (r"\((.*) /\* UNCUDA.*", r"(\n\1", f"still has {CALL}"),
        (r"(?m)^  ", "\t", "no counterpart"),
    ],
)
def test_a_line_is_not_ported_while_its_code_or_its_marker_stays(here, cli, pattern, new, said):
    make_tree(here, {"uncuda.toml": CONFIG, "src/a.cu": SOURCE})
    cli("translate")
    port_by_hand("port/a.hip", pattern, new)
    done = cli("translate --check")
    assert (done.status, errors(done), said in done.err) == (1, [2, 4], True)


def test_a_comment_in_the_markers_place_vouches_for_a_line(here, cli):
    make_tree(here, {"a.cu": SOURCE})
    cli("translate a.cu --to hip -o a.hip")
    port_by_hand("a.hip", r"/\* UNCUDA.*", "// Our own library defines this.")
    assert cli("translate a.cu --to hip -o a.hip").status == 0


def test_a_line_of_a_build_file_can_be_ported(here, cli):
    makefile = "all: app fat\n\napp: a.cu\n\tnvcc a.cu -o app\n\nfat: a.cu\n\tnvcc -ptx a.cu -o a.ptx\n"
    make_tree(here, {"uncuda.toml": CONFIG, "src/a.cu": "int main() {}\n", "src/Makefile": makefile.encode()})
    assert cli("translate").status == 1
    port_by_hand("port/Makefile", r".*a\.ptx.*", "\thipcc -S a.hip")
    assert cli("translate").status == 0
