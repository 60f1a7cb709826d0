import subprocess

import pytest

from tests.toolchains import hipcc, require
from tests.translating import make_tree, read_tree, uncuda

PROGRAM = """\
__global__ void k(int *p) { *p = __shfl_sync(~0u, __reduce_add_sync(~0u, *p), 0); }
int main() { k<<<1, 32>>>(nullptr); return cudaDeviceSynchronize(); }
"""


def test_stdin_to_stdout_stands_alone(tmp_path):
    done = uncuda("translate", "-", "--to", "hip", stdin=PROGRAM.encode())
    assert done.returncode == 0
    assert done.stderr == b"uncuda: 1 file, 3 rewrites, 0 errors, 0 warnings, 0 notes; nothing was compiled\n"
    (tmp_path / "alone.hip").write_bytes(done.stdout)
    hipcc("alone.hip", cwd=tmp_path)


def test_one_file_to_a_named_file(tmp_path):
    make_tree(tmp_path, {"a.cu": PROGRAM})
    assert uncuda("translate", "a.cu", "--to", "hip", "-o", "b.hip", cwd=tmp_path).returncode == 0
    assert (tmp_path / "b.hip").read_bytes() == uncuda(
        "translate", "a.cu", "--to", "hip", cwd=tmp_path
    ).stdout


def test_the_diff_applies_and_gives_what_a_folder_would_hold(tmp_path):
    source = make_tree(
        tmp_path / "src",
        {"a b.cu": PROGRAM, "sub/c.h": b"int f() {\r\n  return cudaFree(0); }", "same.h": "int a;"},
    )
    before = read_tree(source)
    patch = uncuda("translate", source, "--to", "hip", "--diff").stdout
    assert read_tree(source) == before
    uncuda("translate", source, "--to", "hip", "-o", tmp_path / "out")
    subprocess.run([require("git"), "apply", "--whitespace=nowarn"], input=patch, cwd=source, check=True)
    assert read_tree(source) == read_tree(tmp_path / "out")


def test_findings_exit_1_and_name_a_path_that_opens_from_here(tmp_path):
    make_tree(tmp_path, {"src/a.cu": "#include <npp.h>\n"})
    done = uncuda("translate", "src", "--to", "hip", "-o", "out", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(b"src/a.cu:1:10: error[UC103]: ")
    assert (tmp_path / "out" / "a.hip").exists()


@pytest.mark.parametrize("arch", ["700", "70", "7.0", "sm_70", "compute_70"])
def test_arch_in_any_spelling(arch):
    done = uncuda(
        "translate", "-", "--to", "hip", "--arch", arch, stdin=b"#if __CUDA_ARCH__ == 700\n#endif\n"
    )
    assert done.stdout.startswith(b"#if defined(__HIP_DEVICE_COMPILE__)")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.cu --to hip", "missing.cu: no such file"),
        ("a.cu --to metal", "'metal' is not a target"),
        ("a.cu --to hip -o a.cu", "is one of the sources"),
        ("a.cu --to hip -o out --diff", "only one of"),
        (". --to hip", "say where"),
        (". --to hip -o a.cu/out", "cannot write"),
        ("- --to hip --in-place", "stdin can be neither"),
        ("a.cu --to hip --arch volta", "--arch volta"),
        ("a.cu --to hip --target-version six", "is not a version"),
        ("a.cu --to hip -D 1=2", "defines no macro"),
        ("a.cu --to hip -p a.cu", "not a compilation database"),
        ("binary.cu --to hip", "error[UC001]"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(tmp_path, arguments, message):
    before = read_tree(make_tree(tmp_path, {"a.cu": PROGRAM, "binary.cu": b"\0"}))
    done = uncuda("translate", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, message in done.stderr.decode()) == (2, True), done.stderr
    assert read_tree(tmp_path) == before
