"""The support headers: rendered from templates, and only those that the output includes."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from translator.cuda.version import API_VERSION
from translator.resources import TEMPLATES
from translator.rewrite import c_interface
from translator.source.memory import remembered
from translator.source.scanner import COMMENT

if TYPE_CHECKING:
    from jinja2 import Environment

FOLDER = "uncuda/"
_INCLUDE = re.compile(rf'^#include "({FOLDER}[\w/]+\.h(?:pp)?)"(?:\r\n?|\n|\Z)', re.MULTILINE)
_CXX = re.compile(r"\b(?:namespace|template|inline|using)\b|^#include <[^.]*>", re.MULTILINE)
_WORD_START = re.compile(r"(?<=[a-zD])(?=[A-Z])|(?<=[a-z])(?=\dD)")
_DOT4_GPUS = "906 908 90a 940 941 942 950", "1011 1012 1030 1031 1032", "1033 1034 1035 1036"
AMD_HAS_DOT4 = " || \\\n    ".join(
    " || ".join(f"defined(__gfx{gpu}__)" for gpu in line.split()) for line in _DOT4_GPUS
)
"""An `#if` condition for the GPUs before gfx11 that have `v_dot4`."""


def is_support_header(name: str) -> bool:
    return name.startswith(FOLDER)


def is_from_template(name: str) -> bool:
    """Return whether a support header is the same for every project, as all but the C interface's are."""
    return is_support_header(name) and name != c_interface.HEADER


def spell_header(name: str) -> str:
    return f'"{name}"' if is_support_header(name) else f"<{name}>"


@cache
def environment(target: str) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    made = Environment(
        loader=FileSystemLoader([TEMPLATES / target, TEMPLATES / "portable", TEMPLATES / "common"]),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["snake_case"] = snake_case
    made.globals |= {"cuda_numbers": _cuda_numbers, "amd_has_dot4": AMD_HAS_DOT4}
    return made


def runtime_types() -> str:
    """Return CUDA's declarations of the runtime's types and constants."""
    from importlib import resources

    return resources.files("translator.cuda").joinpath("include/driver_types.h").read_text(encoding="utf-8")


@cache
def _cuda_numbers() -> dict[str, str]:
    """Return the values of the runtime's enumerators, by their names in lower case."""
    values = dict(re.findall(r"(\w+) ?= ?(-?\w+)", runtime_types()))
    return {name.lower(): values.get(value, value) for name, value in values.items()}


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()


@remembered
def render_header(target: str, name: str, arch: int) -> str:
    template = environment(target).get_template(f"{name.removeprefix(FOLDER)}.j2")
    return framed(target, name, template.render(arch=arch, api_version=API_VERSION))


@remembered
def framed(target: str, name: str, body: str) -> str:
    """Put the notice and the include guard around a support header's code. C skips what is C++."""
    guard = re.sub(r"\W", "_", name).upper()
    is_cxx = "#ifdef __cplusplus" not in body and bool(_CXX.search(COMMENT.sub("", body)))
    return (
        environment(target).get_template("frame.j2").render(guard=guard, body=body.strip("\n"), is_cxx=is_cxx)
    )


@cache
def included_by(text: str) -> list[str]:
    return _INCLUDE.findall(text)


def support_files(target: str, wanted: Iterable[str], arch: int) -> dict[str, str]:
    """Return the wanted headers and all that they include."""
    files: dict[str, str] = {}
    waiting = sorted(wanted)
    while waiting:
        if (name := waiting.pop()) not in files:
            files[name] = render_header(target, name, arch)
            waiting += included_by(files[name])
    return dict(sorted(files.items()))


@remembered
def words_of_header(target: str, name: str, arch: int) -> frozenset[str]:
    """Return the words in the code of a support header, and of all that it includes."""
    return frozenset[str]().union(*map(_words_of_code, support_files(target, [name], arch).values()))


@cache
def _words_of_code(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b[A-Za-z]\w*", COMMENT.sub("", text)))


def inline_support(text: str, files: dict[str, str], newline: str) -> str:
    """Put each support header's text for its `#include`, so that one file stands alone."""
    written: set[str] = set()
    done = 0

    def expand(name: str) -> str:
        if name in written:
            return ""
        written.add(name)
        return _INCLUDE.sub(lambda inner: expand(inner[1]), files[name])

    def outermost(match: re.Match[str]) -> str:
        nonlocal done
        if match[1] not in files:
            return match[0]
        if text[done : match.start()].strip():  # An `#if` may lie between, so earlier copies may not count.
            written.clear()
        done = match.end()
        return expand(match[1]).replace("\n", newline)

    return _INCLUDE.sub(outermost, text)
