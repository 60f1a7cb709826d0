"""Macros of the build, for a target whose kernels are fixed when they are translated."""

import re
import shlex
from collections.abc import Iterable

from translator.buildfiles.port import Port
from translator.source.scanner import COMMENT

_STRING = re.compile(r'"(?:\\.|[^"\\\n])*"')
_BOUNDARY = re.compile(r"[{};]")
_FUNCTION_HEAD = re.compile(r"\)\s*(?:const\s*)?$")
_MAY_BE_DEVICE_HEAD = re.compile(r"__|\b[A-Z_]{2,}\b|\bconstexpr\b")
_MAY_SHAPE_KERNELS = re.compile(r"__(?:device|global)__|#\s*(?:define|undef|include)|>\s*<<\s*<")


def definition_in(word: str) -> str:
    """The value of a `-D` as the compiler gets it from the shell."""
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word


def missed_macro(port: Port, word: str, units: Iterable[str]) -> str:
    """Why a `-D` is a problem; empty if the kernels were translated with it, or do not depend on it."""
    definition = definition_in(word)
    name = definition.partition("=")[0].partition("(")[0]
    if definition in port.defines or (definition == name and f"{name}=1" in port.defines):
        return ""
    for unit in (unit for unit in units if unit not in port.commands):  # The database has the last word.
        paths = port.reached_from(unit)
        has_kernels = any(
            port.mentions(path, word) for path in paths for word in ("__global__", "__device__")
        )
        if has_kernels and any(port.of_source(path, _may_shape_kernels, name) for path in paths):
            return (
                f"-D{definition} reaches host code alone, since {port.target.title} kernels are fixed when they "
                f"are translated. To build with it, translate with -D{definition}."
            )
    return ""


def _may_shape_kernels(text: str, macro: str) -> bool:
    return macro in text and bool(re.search(rf"\b{re.escape(macro)}\b", _without_host_code(text)))


def _without_host_code(text: str) -> str:
    """Return the text without the bodies of functions that plainly neither run on the device nor choose a
    kernel's instance.
    """
    code = _STRING.sub('""', COMMENT.sub(" ", text))
    kept, is_host = [], False
    done = head_start = body_start = depth = 0
    for match in _BOUNDARY.finditer(code):
        if depth:
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth and is_host and not _MAY_SHAPE_KERNELS.search(code, body_start, match.start()):
                kept.append(code[done:body_start])
                done = match.end()
        elif match[0] == "{" and _FUNCTION_HEAD.search(head := code[head_start : match.start()]):
            depth, body_start = 1, match.end()
            is_host = not _MAY_BE_DEVICE_HEAD.search(re.sub(r"#.*", "", head))
        head_start = match.end()
    return "".join([*kept, code[done:]])
