"""What a Makefile may compile and define, for any goal, in the arms that its variables choose."""

import re
from collections.abc import Iterator, Mapping

from translator.buildfiles.make.functions import UNKNOWN
from translator.buildfiles.make.reading import Makefile, text_of
from translator.buildfiles.make.syntax import Assignment, Directive, Recipe, Rule, Statement
from translator.buildfiles.make.variables import names_in
from translator.buildfiles.port import Port
from translator.buildfiles.reach import Build, Reach, Switch
from translator.source.file import SourceFile

_DEFINES = re.compile(r"""(?<![\w-])(?:-D|--define-macro[ =])\s*["']?(\S+)""")
_NAMES_FILES_ITSELF = re.compile(r"\b(?:xargs|cmake)\b|-exec\b")
_EVALUATED = re.compile(r"\$[({]eval\b[^\n]*|^\s*define\b.*?^\s*endef", re.MULTILINE | re.DOTALL)
_BEARS_ON_SOURCES = re.compile(r":(?!=)|\.(?:cu|c|cc|cpp|cxx|o)\b|(?i:src|source|obj)")
_LITERAL = re.compile(r"(?<![\w$({])\w+(?![\w:])")


def make_build(port: Port, source: SourceFile, parsed: dict[SourceFile, list[Statement]]) -> Build:
    plain = Makefile(port, source, parsed)
    text = "\n".join({line.source.path: line.source.text for line in plain.lines}.values())

    evaluated = " ".join(_EVALUATED.findall(text)) if re.search(r"\$[({]eval\b", text) else ""
    is_opaque = _NAMES_FILES_ITSELF.search(text) or _BEARS_ON_SOURCES.search(evaluated)

    def read(given: Mapping[str, str]) -> Reach:
        makefile = Makefile(port, source, parsed, given=given) if given else plain
        if makefile.unread:
            return Reach.of(["*"], ["*"])
        names = ["*"] if is_opaque else (name.replace(UNKNOWN, "*") for name in _names(makefile))
        return Reach.of(names, ["*"] if "-D" in evaluated else _macros(makefile))

    return Build(port, [plain.folder], text, list(dict.fromkeys(_switches(plain))), read)


def _switches(makefile: Makefile) -> Iterator[Switch]:
    """Yield `GPU=1` for `ifeq ($(GPU), 1)` and for `ifdef GPU`."""
    for statement in (line.statement for line in makefile.lines):
        if isinstance(statement, Directive) and statement.keyword.startswith(("if", "else")):
            text = re.sub(r"^if\w+", "", text_of(statement)).strip()
            if text.isidentifier():
                yield text, "1"
            values = _LITERAL.findall(re.sub(r"\$[({][\w-]+", "", text))
            yield from ((name, value) for name in names_in(text) for value in (*values, "1"))


def _names(makefile: Makefile) -> Iterator[str]:
    """Yield the prerequisites and the words of the recipes, of each rule that has a target."""
    words = makefile.defaults.words
    for line in (line for line in makefile.lines if line.taken is not False):
        statement = line.statement
        rule = statement.rule if isinstance(statement, Recipe) else statement
        targets = words(" ".join(word.text for word in rule.targets)) if isinstance(rule, Rule) else []
        if isinstance(statement, Rule) and targets:
            makes_any_program = any(target.endswith("%") for target in targets) or targets == [".cu"]
            yield from ("*",) * makes_any_program
            yield from (*targets, *words(text_of(statement)))
        elif isinstance(statement, Recipe) and (targets or rule is None):
            for word in words(text_of(statement)):
                name = re.sub(r"\$\{?\w+\}?", "*", word).strip("\"';")
                is_source = re.search(r"\.(?:cu|c|cc|cpp|cxx)$", name)
                if is_source or not re.search(rf"[*?[{UNKNOWN}]", name):
                    yield name


def _macros(makefile: Makefile) -> Iterator[str]:
    for line in makefile.lines:
        if line.taken is not False and isinstance(line.statement, Assignment | Recipe):
            text = text_of(line.statement)
            for value in _DEFINES.findall(" ".join([text, *makefile.defaults.expand(text)])):
                yield from re.findall(r"(?:^|,)(?:-D)?([\w*]+)", value.replace(UNKNOWN, "*"))
