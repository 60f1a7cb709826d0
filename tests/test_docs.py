import re
from pathlib import Path

import generate_docs
import pytest

from tests.typed.lowering import lowered
from translator import translate
from translator.configuration import keys
from translator.configuration.config import read_config
from translator.typed.dump import dump

CHECKOUT = Path(__file__).parents[1]
DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", *sorted(DOCS.glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in PAGES[0].read_text()] == []


@pytest.mark.parametrize("page", generate_docs.PAGES)
def test_generated_pages_are_current(page):
    is_current = (DOCS / page).read_text() == generate_docs.render(page)
    assert is_current, "run .venv/bin/python scripts/generate_docs.py"


@pytest.mark.parametrize("example", examples("api.md", "python"), ids=lambda example: "api.md")
def test_the_python_examples_hold(example, tmp_path, monkeypatch):
    (tmp_path / "corpus").symlink_to(CHECKOUT / "corpus")
    monkeypatch.chdir(tmp_path)
    assert "assert " in example
    exec(example, {})


def test_the_kernel_on_the_architecture_page_comes_out_as_shown():
    [kernel], [ir] = examples("architecture.md", "cuda"), examples("architecture.md", "ir")
    assert dump(lowered(kernel)[0]).strip() == ir.strip()
    for target, name in {"hip": "input.hip", "sycl": "input.cpp", "opencl": "input.cl"}.items():
        [shown] = examples("architecture.md", target)
        assert shown in translate(kernel, target, kernels_only=target == "opencl").files[name]


def test_the_configuration_page_has_every_key_and_a_valid_example(tmp_path):
    page = (DOCS / "configuration.md").read_text()
    assert [key for key in (*keys.OF_THE_PROJECT, *keys.OF_A_TARGET) if f"`{key}`" not in page] == []
    for name in ("src", "include", "hip.rules"):
        (tmp_path / name).touch()
    (tmp_path / "uncuda.toml").write_text(examples("configuration.md", "toml")[0])
    assert read_config(tmp_path / "uncuda.toml").output("sycl") == tmp_path / "port" / "sycl"
