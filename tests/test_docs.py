import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_example_runs(monkeypatch):
    [example] = re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs" / "translate.md").read_text(), re.DOTALL
    )
    monkeypatch.chdir(CHECKOUT)
    names = {}
    exec(example, names)
    assert names["result"].units == ("saxpy.hip",)
