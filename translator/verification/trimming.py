"""Cut a file down to what one kernel names, for when the rest needs a library that the simulator lacks.

#include <cublas_v2.h>   cublasHandle_t handle;   __global__ void k() {}   void run() { k<<<1, 1>>>(); }
->   __global__ void k() {}, at the same line and column
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from translator.analysis.closure import closure
from translator.analysis.files import is_standard_header
from translator.simulator.fronts import RUNTIME
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Kind

_BRINGS_HALVES = re.compile(r"cublas|cusparse|cudnn|nccl|torch/|ATen/")


class _Item(NamedTuple):
    """A function or a declaration of variables, outside any class."""

    names: frozenset[str]
    run: range


def lacking_headers(names: Set[str]) -> set[str]:
    """Return those of the headers from outside the project that are neither standard nor the simulator's."""
    own = {path.relative_to(front).as_posix() for front in RUNTIME.iterdir() for path in front.rglob("*")}
    return {name for name in names - own if not is_standard_header(name)}


def trim(sources: Sequence[SourceFile], kernel: str, headers: Set[str]) -> dict[str, str]:
    """Return each text without these headers, and without the functions and variables that `kernel` cannot name."""
    files = {
        syntax: list(_items(syntax, kernel.partition("<")[0].rpartition(":")[2]))
        for syntax in map(FileSyntax, sources)
    }
    roots, uses = set(re.findall(r"\w+", kernel)), defaultdict(set)
    for syntax, items in files.items():
        within = {index for item in items for index in item.run}
        roots.update(syntax.texts[index] for index in syntax.tokens.code if index not in within)
        macros = (_Item(frozenset([macro.name]), macro.body) for macro in syntax.macros.values())
        for item in (*items, *macros):
            for name in item.names:
                uses[name].update(syntax.texts[item.run.start : item.run.stop])
    needed = closure(roots, lambda name: uses.get(name, ()))
    return {
        syntax.source.path: _without(syntax, [x.run for x in items if needed.isdisjoint(x.names)], headers)
        for syntax, items in files.items()
    }


def _items(syntax: FileSyntax, kernel: str) -> Iterator[_Item]:
    for function in syntax.outline.functions:
        declared, head = function.declared, syntax.texts[function.start : function.parameters]
        if declared.index in syntax.tokens.code and not declared.is_member and "operator" not in head:
            # A host function with the kernel's name would make that name ambiguous.
            is_launcher = declared.name == kernel and declared.specifiers.isdisjoint(
                ("__global__", "__device__")
            )
            yield _Item(
                frozenset([] if is_launcher else [declared.name]), range(function.start, function.end + 1)
            )
    for declared in syntax.outline.declared:
        is_variable = declared.kind is Kind.VARIABLE and not declared.is_member
        found = (
            is_variable and declared.index in syntax.tokens.code and syntax.declarations.at(declared.index)
        )
        if found and "{" not in syntax.texts[found.specifiers.start : found.specifiers.stop]:
            yield _Item(frozenset(syntax.texts[one.name] for one in found.declarators), found.run)


def _without(syntax: FileSyntax, runs: Sequence[range], headers: Set[str]) -> str:
    """Blank token by token, so that directives stay, but for the pragmas of what goes."""
    text, tokens = list(syntax.source.text), syntax.tokens
    places = [slice(tokens.starts[index], tokens.ends[index]) for run in runs for index in run]
    spans = [range(*syntax.span(run)) for run in runs]
    pragmas = (one for one in syntax.directives if one.kind == "pragma")
    places += (slice(one.start, one.end) for one in pragmas if any(one.start in span for span in spans))
    for place in places:
        text[place] = re.sub(r"[^\r\n]", " ", syntax.source.text[place])
    for include in reversed([one for one in syntax.includes if one.name in headers]):
        text[include.start : include.end] = (
            "<cuda_bf16.h>" if _BRINGS_HALVES.match(include.name) else "<stddef.h>"
        )
    return "".join(text)
