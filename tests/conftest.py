"""Mark each test by the tools that it asks for, and select the quick tier by those marks.

A test asks through tests/toolchains.py, itself or in a helper or fixture. `compiles` marks one that asks for g++, and
`toolchain` one that asks for anything else. --quick leaves out the second kind, and runs one case of the first.
A test that leaves it to uncuda to look for a toolchain must carry that mark itself.
"""

import inspect
import re
from functools import cache

import pytest

_ASKS = re.compile(r"""\b(?:require|missing)\(\s*f?["']([^"']+)""")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run the tier that needs only g++.")


@pytest.hookimpl(tryfirst=True)  # Before -m reads the marks.
def pytest_collection_modifyitems(config, items):
    for item in items:
        fixtures = (found[-1].func for found in item._fixtureinfo.name2fixturedefs.values())
        tools = _tools_of(item.function, *fixtures)
        if "g++" in tools:
            item.add_marker("compiles")
        if tools - {"g++"}:
            item.add_marker("toolchain")
    if config.option.quick:
        possible = [item for item in items if not item.get_closest_marker("toolchain")]
        first_case = {item.function: item for item in reversed(possible)}
        quick = [i for i in possible if first_case[i.function] is i or not i.get_closest_marker("compiles")]
        config.hook.pytest_deselected(items=list(set(items) - set(quick)))
        items[:] = quick


@cache
def _tools_of(*functions):
    """The tools that functions ask for, directly or through the functions and methods of tests/ that they call."""
    tools, seen, waiting, methods = set(), set(), list(functions), {}
    for module in (inspect.getmodule(function) for function in functions if _is_ours(function)):
        for _, found in inspect.getmembers(module, inspect.isclass):
            methods |= vars(found) if _is_ours(found) else {}
    while waiting:
        if (found := inspect.unwrap(waiting.pop())) not in seen and _is_ours(found):
            seen.add(found)
            source, scope = inspect.getsource(found), methods | vars(inspect.getmodule(found))
            tools.update(_ASKS.findall(source))
            waiting += filter(inspect.isfunction, map(scope.get, re.findall(r"(\w+)\(", source)))
    return tools


def _is_ours(definition):
    return definition.__module__.startswith("tests.")
