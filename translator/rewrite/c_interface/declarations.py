"""CUDA's declarations that C files can use, each with the names that it declares."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from translator.analysis.closure import closure
from translator.rewrite.support import environment, runtime_types
from translator.source.scanner import COMMENT

WORD = re.compile(r"\b[A-Za-z_]\w*")
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_STATEMENT = re.compile(rf"^#.*|^\w(?:[^;{{]|{_BRACES})*;", re.MULTILINE)
_NAMES = re.compile(
    r"#define (\w+) |(?:enum|struct) (\w+) \{|typedef[^(]*?(?:\(\*(\w+)\).*|(\w+);$)|(?!#)[^(]*?(\w+)\(",
    re.DOTALL,
)
_ALIGNED = re.compile(r"aligned\((\d+)")
_ENUMERATOR = re.compile(r"(\w+) ?=")


class Declaration(NamedTuple):
    name: str
    text: str
    header: str
    """CUDA's header that has it."""

    @property
    def is_prototype(self) -> bool:
        return self.text.endswith(");") and not self.text.startswith(("typedef", "struct"))

    @property
    def names(self) -> list[str]:
        """Its own name, and those of its enumerators."""
        return [self.name, *_ENUMERATOR.findall(self.text)] if self.text.startswith("enum") else [self.name]


@cache
def declarations() -> Mapping[str, Declaration]:
    """Return each name's declaration, in an order in which C can read them."""
    types = runtime_types()
    of_runtime = list(_read(f"#include <cuda_runtime.h>\n{COMMENT.sub('', types).replace('#include', '#')}"))
    own = list(_read(environment("c").get_template("api.h.j2").render()))
    every = {name: one for one in (*of_runtime, *own) for name in one.names}
    # The runtime's other types are of no use without their functions.
    constants = (one for one in of_runtime if one.text.startswith("#"))
    wanted = set(with_all_they_name((one.name for one in (*own, *constants)), every))
    return {name: one for name, one in every.items() if one in wanted}


@cache
def alignments() -> Mapping[str, int]:
    """Return the alignment of each vector that has more than its elements', and of each alias of one."""
    found = {}
    for name, one in declarations().items():
        source = declarations().get(one.text.split()[1], one) if one.text.startswith("typedef") else one
        if size := _ALIGNED.search(source.text):
            found[name] = int(size[1])
    return found


def with_all_they_name(names: Iterable[str], known: Mapping[str, Declaration]) -> list[Declaration]:
    """Return the declarations of these names, and those that they rest on."""
    reached = closure(names, lambda name: WORD.findall(known[name].text) if name in known else ())
    return list(dict.fromkeys(one for name, one in known.items() if name in reached))


def _read(text: str) -> Iterator[Declaration]:
    header = ""
    for statement in _STATEMENT.findall(text):
        if statement.startswith("#include"):
            header = statement.split()[1].strip("<>")
        elif found := _NAMES.match(statement):
            yield Declaration(next(filter(None, found.groups())), statement, header)
