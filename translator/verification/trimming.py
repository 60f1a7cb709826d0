"""Cut files down to what one kernel names, for when the rest needs what the simulator or the target lacks.

#include <mpi.h>   MPI_Comm world;   __global__ void k() {}   void run() { k<<<1, 1>>>(); }
->   __global__ void k() {}, at the same line and column
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from translator.analysis.closure import closure
from translator.analysis.files import is_standard_header
from translator.simulator.fronts import RUNTIME
from translator.source.file import SourceFile
from translator.syntax.file import FileSyntax
from translator.syntax.keywords import CLASS_KEYWORDS, TYPE_KEYWORDS
from translator.syntax.outline import Function, Kind
from translator.toolchains.simulation import host_compiler_path

_BRINGS_HALVES = re.compile(r"cublas|cusparse|cudnn|nccl|torch/|ATen/")
_HOST_LIBRARIES = {
    r"cublas": r"cublas|CUBLAS|cudaDataType|CUDA_[RC]_|cu\w*Complex",
    r"cusparse": r"cusparse|CUSPARSE|cu\w*Complex",
    r"cufft": r"cufft|CUFFT|cu\w*Complex",
    r"curand\.h": r"curand|CURAND",
    r"nccl": r"nccl|NCCL",
    r"nvtx|nvToolsExt": r"nvtx|NVTX",
    r"thrust/": r"thrust",
    r"cub/": r"cub$|CUB_",
    r"cuda_fp8": r"__nv_.*fp8|__NV_",
    r"cuda_profiler_api": r"cudaProfiler",
}
"""The start of a header's name, and that of the names for which it is needed."""
_VENDOR_NAME = re.compile(
    r"(?:cu(?:da|blas|sparse|fft|rand|dnn)?|hip|nccl|nvtx)[A-Z]|CU[A-Z]*_|__(?:CUDA|NV|nv)"
)
_KNOWN_NAMESPACES = frozenset({"std", "nvcuda", "wmma", "cooperative_groups", "cub", "thrust", "cuda"})
_FOR_DEVICE = frozenset({"__global__", "__device__"})
_NO_NAMES = TYPE_KEYWORDS | CLASS_KEYWORDS | {"using", "const", "static", "extern", "template", "typename"}
_ALWAYS = ""
_ON_HOST = "host "


class _Item(NamedTuple):
    """A declaration outside any class, which is kept if one of its names is needed."""

    names: frozenset[str]
    run: range
    calls_host: bool = True


def lacking_headers(names: Set[str]) -> set[str]:
    """Return those of the headers from outside the project that are neither the system's nor the simulator's."""
    own = {path.relative_to(front).as_posix() for front in RUNTIME.iterdir() for path in front.rglob("*")}
    foreign = {name for name in names - own if not name.startswith(("thrust/", "cuda/"))}
    usual = (name for name in foreign if is_standard_header(name) and re.fullmatch(r"[\w./+-]+", name))
    text = "".join(f'#if __has_include(<{name}>)\n"{name}"\n#endif\n' for name in usual)
    command = [host_compiler_path(), "-std=c++17", "-E", "-P", "-xc++", "-"]
    installed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    return foreign - set(re.findall(r'"(.*)"', installed))


def trim(
    sources: Sequence[SourceFile], kernel: str, own_headers: Set[str]
) -> tuple[dict[str, str], set[str]]:
    """Return each text without what `kernel` cannot name, and the headers that were dropped."""
    syntaxes = list(map(FileSyntax, sources))
    macros: dict[str, list[Sequence[str]]] = defaultdict(list)
    for syntax in syntaxes:
        for macro in syntax.macros.values():
            body = syntax.texts[macro.body.start : macro.body.stop]
            macros[macro.name].append(["?" if word in (macro.parameters or ()) else word for word in body])
    namespaces = {
        one.name for syntax in syntaxes for one in syntax.outline.declared if one.kind is Kind.NAMESPACE
    }
    files = {syntax: list(_items(syntax, macros, namespaces | _KNOWN_NAMESPACES)) for syntax in syntaxes}
    roots = {_ALWAYS, *re.findall(r"\w+", kernel)}
    uses = defaultdict(
        set, {name: _named(word for body in bodies for word in body) for name, bodies in macros.items()}
    )
    tested = set()
    for syntax, items in files.items():
        for line in syntax.directives:
            if line.kind not in ("define", "undef"):
                tested.update(syntax.texts[line.operand.start : line.operand.stop])
        for item in items:
            words = syntax.texts[item.run.start : item.run.stop]
            for name in item.names:
                uses[name].update(_named(words) if item.calls_host else words)
    needed = closure(roots, lambda name: uses.get(name, ()))
    outside = {one.name for syntax in syntaxes for one in syntax.includes} - own_headers
    headers = lacking_headers(outside) | {name for name in outside if _is_unused_library(name, needed)}
    kept_macros = closure(tested, lambda name: uses.get(name, ()) if name in macros else ()) | needed
    texts = {
        syntax.source.path: _without(
            syntax, [x.run for x in items if needed.isdisjoint(x.names)], headers, kept_macros
        )
        for syntax, items in files.items()
    }
    return texts, headers


def _named(words: Iterable[str]) -> set[str]:
    """Device code cannot call a host function, so such a function goes by another name."""
    return {name for word in words for name in (word, _ON_HOST + word)}


def _is_unused_library(header: str, needed: Set[str]) -> bool:
    names = next((names for start, names in _HOST_LIBRARIES.items() if re.match(start, header)), None)
    return names is not None and not any(map(re.compile(names).match, needed))


def _items(
    syntax: FileSyntax, macros: Mapping[str, list[Sequence[str]]], namespaces: Set[str]
) -> Iterator[_Item]:
    texts, outline = syntax.texts, syntax.outline
    functions = {function.end: function for function in outline.functions if not function.declared.is_member}
    declared = {one.index: one.name for one in outline.declared if not one.is_member}
    for run in _declarations(syntax, macros):
        words = texts[run.start : run.stop]
        function = functions.get(run.stop - 1)
        if function and function.declared.index in run and function.declared.name not in macros:
            yield _function(function, run, macros)
        elif words[0] in ("static_assert", "_Static_assert"):
            yield _Item(frozenset(), run)
        elif words[:2] == ["using", "namespace"]:
            yield _Item(frozenset([_ALWAYS] * (words[2] in namespaces)), run)
        elif words[0] not in macros and (names := frozenset(declared[at] for at in run if at in declared)):
            yield _Item(names, run)
        else:
            yield _Item(_possible_names(words, macros) | {declared[at] for at in run if at in declared}, run)


def _function(function: Function, run: range, macros: Mapping[str, object]) -> _Item:
    name, specifiers = function.declared.name, function.declared.specifiers
    for_device = not specifiers.isdisjoint(_FOR_DEVICE)
    may_be_for_device = for_device or "constexpr" in specifiers or not macros.keys().isdisjoint(specifiers)
    if name.startswith("operator") and not name.isidentifier():
        name = _ALWAYS
    is_device_only = for_device and "__host__" not in specifiers
    return _Item(frozenset([name if may_be_for_device else _ON_HOST + name]), run, not is_device_only)


def _possible_names(words: Sequence[str], macros: Mapping[str, list[Sequence[str]]]) -> frozenset[str]:
    """Return what a macro's use, or a declaration that the outline does not read, may declare."""
    expansion = {word for body in macros.get(words[0], ()) for word in body}
    if "##" in expansion or (expansion & _FOR_DEVICE and "(" in expansion):
        return frozenset([_ALWAYS] * bool(expansion & (_FOR_DEVICE | CLASS_KEYWORDS | {"typedef"})))
    outer = words[: words.index("{")] if "{" in words else words
    names = {word for word in (*outer, *expansion) if word.isidentifier() and word not in macros}
    return frozenset(
        name for name in names - _NO_NAMES if not re.fullmatch(r"__\w+__|(?:size|u?int\d+)_t", name)
    )


def _declarations(syntax: FileSyntax, macros: Mapping[str, list[Sequence[str]]]) -> Iterator[range]:
    """Yield the tokens of each declaration of a namespace."""
    texts, partner, outline = syntax.texts, syntax.brackets.partner, syntax.outline
    bodies = {function.body for function in outline.functions}
    classes = {block.opener for block in outline.blocks if block.is_class}
    start = index = syntax.tokens.code.start
    while index < syntax.tokens.code.stop:
        text = texts[index]
        opens_scope = (
            text == "{"
            and index not in classes
            and (texts[index - 1][0] == '"' or "namespace" in texts[start:index])
        )
        if opens_scope or text == "}":
            start = index = index + 1
            continue
        ends = text == ";" or index in bodies
        if text in macros and all(body[-1:] in ([";"], ["}"]) for body in map(list, macros[text])):
            ends = index == start or macros[text][0][0] == "}"
            index += texts[index + 1] == "("
        index = max(index, partner.get(index, index)) + 1
        if ends:
            yield range(start, index)
            start = index


def _without(syntax: FileSyntax, runs: Sequence[range], headers: Set[str], kept_macros: Set[str]) -> str:
    """Blank token by token, so that directives stay, but for the pragmas of what goes and idle macros of CUDA's."""
    text, tokens = list(syntax.source.text), syntax.tokens
    places = [slice(tokens.starts[index], tokens.ends[index]) for run in runs for index in run]
    spans = [range(*syntax.span(run)) for run in runs]
    pragmas = (one for one in syntax.directives if one.kind == "pragma")
    places += (slice(one.start, one.end) for one in pragmas if any(one.start in span for span in spans))
    for line, macro in syntax.macros.items():
        words = [macro.name, *syntax.texts[macro.body.start : macro.body.stop]]
        if macro.name not in kept_macros and any(map(_VENDOR_NAME.match, words)):
            places.append(slice(line.start, line.end))
    for place in places:
        text[place] = re.sub(r"[^\r\n]", " ", syntax.source.text[place])
    for include in reversed([one for one in syntax.includes if one.name in headers]):
        text[include.start : include.end] = (
            "<cuda_bf16.h>" if _BRINGS_HALVES.match(include.name) else "<stddef.h>"
        )
    return "".join(text)
