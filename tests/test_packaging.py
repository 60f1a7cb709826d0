"""Install uncuda as users do. No test needs the network: the dependencies are those of this environment."""

import os
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.toolchains import require
from tests.translating import make_tree, read_tree
from translator.targets import TARGET_NAMES

CHECKOUT = Path(__file__).parents[1]
OFFLINE = {
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_IGNORE_INSTALLED": "1",
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards.
    "PIP_COMPILE": "0",
}


def run(*command, cwd, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        command, cwd=cwd, env=environment | OFFLINE | variables, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def commit(folder):
    git = (require("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for step in ("init", "add .", "commit -m Start"):
        run(*git, *step.split(), cwd=folder)
    return run(*git, "rev-parse", "HEAD", cwd=folder).strip()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The wheel, the sdist, and a repository of what the sdist holds."""
    folder = tmp_path_factory.mktemp("release")
    run(sys.executable, "-m", "hatchling", "build", "-d", folder, cwd=CHECKOUT)
    wheel, sdist = next(folder.glob("*.whl")), next(folder.glob("*.tar.gz"))
    run("tar", "xf", sdist, cwd=folder)
    repository = folder / sdist.name.removesuffix(".tar.gz")
    return wheel, sdist, repository, commit(repository)


def test_the_wheel_the_sdist_and_git_install_the_same_working_package(release, tmp_path):
    wheel, sdist, repository, _ = release
    for name, package in {"wheel": wheel, "sdist": sdist, "git": f"git+{repository.as_uri()}"}.items():
        run(sys.executable, "-m", "pip", "install", "--target", name, package, cwd=tmp_path)
        assert read_tree(tmp_path / name / "translator") == read_tree(tmp_path / "wheel" / "translator")

    def uncuda(*arguments):
        # With -S, the checkout's own installation cannot stand in for this one.
        path = os.pathsep.join([str(tmp_path / "git"), sysconfig.get_path("purelib")])
        return run(sys.executable, "-S", "git/bin/uncuda", *arguments, cwd=tmp_path, PYTHONPATH=path)

    program = CHECKOUT / "corpus" / "ptx-bits"
    for target in TARGET_NAMES:
        uncuda("translate", CHECKOUT / "corpus" / "reduction", "--to", target, "-o", target)
    uncuda("translate", program, "--to", "hip", "-o", "out")
    assert uncuda("run", "out", "--warp-size", "64") == (program / "expected.txt").read_text()
    assert uncuda("--version") == f"uncuda {version('uncuda')}\n"
    assert "Fix: " in uncuda("explain", "UC101")
    uncuda("report", program, "--to", "hip")


def test_the_hooks_under_the_real_pre_commit(release, tmp_path):
    _, _, repository, revision = release
    hooks = f"repos: [{{repo: '{repository}', rev: '{revision}', hooks: [{{id: uncuda-check}}, {{id: uncuda-sync}}]}}]"
    project = make_tree(
        tmp_path / "project",
        {
            ".pre-commit-config.yaml": hooks,
            "uncuda.toml": 'sources = ["src", "include"]\noutput = "port"\n',
            "include/own.cuh": "cudaError_t cudaWarmUp();\n",
            "src/a.cu": '#include "own.cuh"\nint main() { return cudaWarmUp(); }\n',
            "src/b.cu": "int b;\n",
        },
    )
    commit(project)
    homes = {"PRE_COMMIT_HOME": str(tmp_path / "hooks"), "UNCUDA_CACHE": str(tmp_path / "cache")}

    def pre_commit(hook, status):
        run("git", "add", "--all", cwd=project)
        command = (sys.executable, "-m", "pre_commit", "run", *hook.split())
        return run(*command, cwd=project, status=status, PYTHONPATH=sysconfig.get_path("purelib"), **homes)

    assert "port/src/a.hip was created" in pre_commit("uncuda-sync", status=1)
    assert pre_commit("--all-files", status=0).count("Passed") == 2
    (project / "src/b.cu").unlink()
    assert "port/src/b.hip was removed" in pre_commit("uncuda-sync", status=1)
    make_tree(project, {"src/a.cu": '#include "own.cuh"\nint main() { return cudaWarmUp() + cudaOdd(); }\n'})
    said = pre_commit("uncuda-check", status=1)
    assert "src/a.cu:2:36: error[UC102]: cudaOdd" in said and "1 error, 0 warnings" in said


def test_the_shell_completes_commands_and_targets(tmp_path):
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        program = "from translator.cli.app import main; main()"
        return run(
            sys.executable, "-c", program, cwd=tmp_path, _UNCUDA_COMPLETE="complete_bash", **words
        ).split()

    assert (complete("uncuda ch"), complete("uncuda check --to s")) == (["check"], ["sycl"])
