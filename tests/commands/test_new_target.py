"""A target is one package and its templates: a copy of uncuda gains one, and no file of it is edited."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.toolchains import require
from tests.translating import make_tree, uncuda

CHECKOUT = Path(__file__).parents[2]
TOY = {
    "translator/targets/toy/__init__.py": """
        from pathlib import Path

        from translator.rewrite.building import BuildFacts
        from translator.rewrite.passes.names import apply_rules
        from translator.rewrite.target import Target

        TARGET = Target(
            name="toy",
            title="Toy",
            platform="Toy",
            suffix=".cc",
            prelude="uncuda/heap.hpp",
            rules_folders=(Path(__file__).parent,),
            passes=(apply_rules,),
            macros={},
            build=BuildFacts(needed_flags=("-DANSWER=42",)),
        )
        """,
    "translator/targets/toy/heap.rules": """
        library "the CUDA runtime" implicit
        cudaMallocManaged -> toy::allocate needs <uncuda/heap.hpp>
        """,
    "templates/toy/heap.hpp.j2": """
        namespace toy {
        inline void allocate(int **p, int) { *p = new int(ANSWER); }
        }
        """,
    "templates/toy/build.mk.j2": """
        {% extends "make.j2" %}
        {% block compilers %}
        TOY_CXX = c++ {{ flags }}$(UNCUDA_INCLUDE)
        {% endblock %}
        """,
}
MAIN = "int main() { int *p; cudaMallocManaged(&p, 4); return *p; }\n"


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("uncuda")
    for name in ("translator", "grammars", "templates"):
        shutil.copytree(CHECKOUT / name, root / name)
    return make_tree(root, TOY)


@pytest.fixture
def run(extended, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(extended))
    make_tree(tmp_path, {"src/a.cu": MAIN, "src/Makefile": "app: a.cu\n\tnvcc -arch=sm_80 -o app a.cu\n"})
    return lambda line: uncuda(*line.split(), cwd=tmp_path)


def test_a_tree_and_its_makefile_are_translated_to_it(run, tmp_path):
    assert run("translate src --to toy -o port").returncode == 0
    port = tmp_path / "port"
    assert (port / "a.cc").read_text() == (
        '#include "uncuda/heap.hpp"\nint main() { int *p; toy::allocate(&p, 4); return *p; }\n'
    )
    assert (port / "Makefile").read_text().endswith("uncuda/toy.mk\n\napp: a.cc\n\t$(TOY_CXX) -o app a.cc\n")
    subprocess.run([require("make")], cwd=port, check=True)
    assert subprocess.run([port / "app"]).returncode == 42


def test_the_other_commands_and_the_configuration_know_it(run, tmp_path):
    make_tree(tmp_path, {"uncuda.toml": 'sources = "src"\ntargets = "toy"\n[toy]\noutput = "there"\n'})
    assert run("translate").returncode == 0
    assert (tmp_path / "there/a.cc").is_file()
    assert b"\n  toy     toy::allocate\n" in run("explain cudaMallocManaged").stdout
    assert run("report src -o page.html").returncode == 0
    assert "<th>Toy</th>" in (tmp_path / "page.html").read_text()
    refused = run("verify src --to toy")
    assert (refused.returncode, b"can neither compile nor run it" in refused.stderr) == (2, True)
