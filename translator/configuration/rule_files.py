"""The user's own rules. Unlike a target's, each is parsed at once, so that no mistake waits for its first use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from translator.configuration.custom_map import custom_map_rules
from translator.configuration.reading import check_version, nearest, read_text, suggestion
from translator.errors import UsageError
from translator.resources import TEMPLATES
from translator.rewrite.support import FOLDER, is_support_header
from translator.rewrite.target import Target
from translator.rules.table import RuleTable
from translator.source.memory import remembered
from translator.syntax.grammar import parser

VERSION = 1
_VERSION_LINE = re.compile(r"version[ \t]+(\d{1,9})")
_COMMENT = re.compile(r"""("[^"]*"|`[^`]*`|^claims[ \t]+/.*/)|(?:^|(?<=\s))#.*""", re.MULTILINE)
_STATEMENT = re.compile(r"^[ \t]*+\S.*(?:\n(?:[ \t]*+\n|(?!))*+[ \t]++\S.*)*", re.MULTILINE)
_FORMS = {
    "library": 'library "NAME"',
    "claims": "claims /regex/",
    "feature": "feature NAME: words",
    "macro": 'macro NAME = VALUE as STAND_IN reads "label"',
    "guard": "guard OLD -> NEW",
    "keep": "keep: names",
    "unsupported": 'unsupported "why" instead "advice": names',
    "namespace": "namespace old -> new",
    "version": f"version {VERSION}",
}
_MAPPING_FORM = "old -> new, or old(a, b) -> `new($b, $a)`"
_INNER_WORDS = "since needs define when unless where warn error collides typedef instead implicit as reads nvcc host device called"


def with_user_rules(target: Target, paths: Sequence[Path]) -> Target:
    if not paths:
        return target
    files = [(str(path), _statements(path)) for path in paths]
    texts = tuple((Path(name).name, "".join(f"{text}\n" for _, text in found)) for name, found in files)
    extended = replace(target, user_rules=(*texts, *target.user_rules))
    for name, statements in files:
        for line, text in statements:
            try:
                _check_meaning(extended, text)
            except UsageError as error:
                raise UsageError(f"{name}:{line}: {error}") from error
    return extended


def _statements(path: Path) -> list[tuple[int, str]]:
    return _statements_in(path, read_text(path))


@remembered
def _statements_in(path: Path, text: str) -> list[tuple[int, str]]:
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        text = custom_map_rules(path, text)
    return list(_parsed(path, _COMMENT.sub(lambda found: found[1] or "", text)))


def _parsed(path: Path, text: str) -> Iterator[tuple[int, str]]:
    line, done = 1, 0
    for found in _STATEMENT.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        statement, offset = found[0].rstrip(), 0
        try:
            if version := _VERSION_LINE.fullmatch(statement):
                check_version(int(version[1]), VERSION)
                continue
            if mistake := _syntax_mistake(statement):
                offset = mistake[0]
                raise UsageError(mistake[1])
            statement = "\n".join(filter(str.strip, statement.split("\n")))  # A blank line would end it.
            _check_alone(statement)
        except UsageError as error:
            raise UsageError(f"{path}:{line + statement.count(chr(10), 0, offset)}: {error}") from error
        yield line, statement


def _syntax_mistake(statement: str) -> tuple[int, str] | None:
    from lark import UnexpectedInput

    if statement[0].isspace():
        return 0, "this line is indented, but goes on from no statement. Start it in column 1."
    try:
        parser("rules").parse(statement)
    except UnexpectedInput as error:
        offset = error.pos_in_stream or 0
        return offset, f"this is not a rule: {statement.splitlines()[0]}. {_advice(statement, offset)}"
    return None


def _advice(statement: str, offset: int) -> str:
    first = re.match(r"\w*", statement)
    keyword, word = first[0] if first else "", re.match(r"[A-Za-z]+\b", statement[offset:])
    is_past_the_start = keyword in _FORMS or "->" in statement[:offset]
    if (
        word
        and is_past_the_start
        and (close := nearest(word[0], _INNER_WORDS.split())) not in ([], [word[0]])
    ):
        return f"Did you mean {close[0]!r}?"
    if not is_past_the_start and (close := nearest(keyword, _FORMS)):
        return f"Did you mean {close[0]!r}? Write {_FORMS[close[0]]}"
    return f"Write {_FORMS.get(keyword, _MAPPING_FORM)}"


def _check_alone(statement: str) -> None:
    try:
        table = RuleTable.from_texts([("", statement)])
        list(table)
        table.claimant("")
    except re.error as error:
        raise UsageError(f"this pattern is no regular expression: {error.msg}") from error
    except UsageError as error:
        message = re.sub(r"^:\d+: ", "", str(error))
        hole, pattern = re.match(r"\$(\w+) is not", message), re.findall(r"\w+", statement.split("->")[0])
        advice = f". {suggestion(hole[1], pattern[1:])}" if hole and pattern[1:] else ""
        raise UsageError(message + advice) from error
    for macro in table.macros.values():
        if isinstance(macro.value, str) and macro.value != "arch":
            raise UsageError(f"the value of a macro is a number or arch, not {macro.value}")


def _check_meaning(target: Target, statement: str) -> None:
    """Raise if a statement names something that neither the target nor the other rules have."""
    for rule in RuleTable.from_texts([("", statement)]):
        for feature in sorted((rule.when | rule.unless) - target.rules.features.keys()):
            raise UsageError(f"no rule declares {feature!r}. {suggestion(feature, target.rules.features)}")
        for header in filter(is_support_header, rule.needs):
            folders = (TEMPLATES / name for name in (target.name, "portable", "common"))
            known = sorted(FOLDER + path.stem for folder in folders for path in folder.glob("*.hpp.j2"))
            if header not in known:
                raise UsageError(f"{target.name} has no support header {header}. {suggestion(header, known)}")
