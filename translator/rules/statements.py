"""Parse one statement of a .rules file."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from translator.cuda import version
from translator.errors import UsageError
from translator.rules.model import Action, Advice, Arguments, Hole, Library, Rule
from translator.source.codes import Code
from translator.syntax.grammar import parser

if TYPE_CHECKING:
    from lark import Tree

_HOLE = re.compile(r"\$(\.\.\.|[A-Za-z_]\w*)")
_ADVICE_CODES = {"note": Code.SLOWER, "warn": Code.BEHAVES_DIFFERENTLY, "error": Code.NEEDS_REWORK}


class Statement(NamedTuple):
    text: str
    origin: str
    line: int
    library: Library

    def error(self, message: str, line: int = 1) -> UsageError:
        return UsageError(f"{self.origin}:{self.line + line - 1}: {message}")

    def parse(self) -> "Tree[Any]":
        from lark import UnexpectedInput

        try:
            return parser("rules").parse(self.text)
        except UnexpectedInput as error:
            where = error.get_context(self.text).splitlines()[0].strip()
            raise self.error(f"this is not a rule: {where}", max(error.line, 1)) from None


def mapping_rule(statement: Statement) -> Rule:
    namespace, subject, pattern, target, options = statement.parse().children
    rule = Rule(str(subject), Action.REPLACE, statement.library, is_namespace=namespace is not None)
    parameters = []
    if pattern is not None:
        bracket, *words = (str(token) for token in pattern.children if token is not None)
        parameters = [word for word in words[:-1] if word != ","]
        has_rest = "..." in parameters
        rule = replace(rule, arguments=Arguments(bracket, len(parameters) - has_rest, has_rest))
    code = str(target).strip("`")
    if code == "$version" and pattern is None:
        code = str(version.WITH_LIBRARIES.get(rule.subject, code))
    replacement = _replacement(statement, code, parameters)
    return _with_options(replace(rule, replacement=replacement), options)


def group_rule(tree: "Tree[Any]", library: Library) -> tuple[Rule, list[str]]:
    """The rule that a `keep` or `unsupported` statement gives all its subjects, and those subjects."""
    *advice, options, subjects = tree.children
    rule = Rule("", Action.KEEP, library)
    if advice:
        rule = replace(rule, action=Action.REFUSE, advice=_advice(Code.UNSUPPORTED, advice[0]))
    return _with_options(rule, options), str(subjects).split()


def _replacement(statement: Statement, code: str, parameters: list[str]) -> tuple[str | Hole, ...]:
    pieces = _HOLE.split(" ".join(code.split()))
    used = pieces[1::2]
    for name in used:
        if name not in parameters:
            raise statement.error(f"${name} is not one of the pattern's arguments")
        if used.count(name) > 1:
            raise statement.error(f"${name} is used twice, which would evaluate the argument twice")
    return tuple(
        Hole(parameters.index(piece), piece == "...") if position % 2 else piece
        for position, piece in enumerate(pieces)
        if piece
    )


def _advice(code: Code, tree: "Tree[Any]") -> Advice:
    because, instead = (" ".join(str(text).strip('"').split()) for text in tree.children)
    return Advice(code, because, instead)


def _with_options(rule: Rule, options: "Tree[Any]") -> Rule:
    values: dict[str, list[Any]] = {}
    for option in options.children:
        values.setdefault(str(option.data), []).extend(option.children)

    def words(key: str) -> tuple[str, ...]:
        return tuple(map(str, values.get(key, ())))

    advice = [_advice(code, tree) for key, code in _ADVICE_CODES.items() for tree in values.get(key, ())]
    return replace(
        rule,
        since=next(map(parse_version, words("since")), None),
        needs=tuple(header.strip("<>") for header in words("needs")),
        defines=words("define"),
        when=frozenset(words("when")),
        unless=frozenset(words("unless")),
        where=frozenset(words("where")),
        collides="collides" in values,
        is_typedef="typedef" in values,
        advice=advice[0] if advice else rule.advice,
    )


def parse_version(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)(?:\.(\d+)(?:\.\d+)?)?", text)
    if not match:
        raise UsageError(f"{text!r} is not a version: write it like 6.3")
    return int(match[1]), int(match[2] or 0)
