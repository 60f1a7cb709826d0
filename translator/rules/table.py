"""A target's rules, indexed by subject. A mapping is parsed only when some file uses its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

from translator.rules.model import DecidedMacro, Guard, Library, Rule
from translator.rules.statements import Statement, group_rule, mapping_rule

_STATEMENT = re.compile(r"^[^\s#].*(?:\n[ \t]+\S.*)*", re.MULTILINE)
_MAPPING_SUBJECT = re.compile(
    r"(?!(?:library|claims|feature|macro|guard|keep|unsupported)\b)(?:namespace\s+)?(<[^>]+>|[\w:*.]+)"
)


class RuleTable:
    def __init__(self) -> None:
        self.features: dict[str, frozenset[str]] = {}
        self.macros: dict[str, DecidedMacro] = {}
        self.guards: dict[str, Guard] = {}
        self._claims: dict[str, Library] = {}
        self._entries: dict[str, list[Statement | Rule]] = defaultdict(list)
        self._parsed: dict[str, tuple[Rule, ...]] = {}

    @classmethod
    def from_texts(cls, texts: Iterable[tuple[str, str]]) -> Self:
        table = cls()
        for origin, text in texts:
            library, line, done = Library(origin, is_implicit=False), 1, 0
            for match in _STATEMENT.finditer(text):
                line, done = line + text.count("\n", done, match.start()), match.start()
                library = table._add(Statement(match[0], origin, line, library))
        return table

    def _add(self, statement: Statement) -> Library:
        """Index a statement, and return the library that the next one belongs to."""
        library = statement.library
        if subject := _MAPPING_SUBJECT.match(statement.text):
            self._entries[subject[1]].append(statement)
            return library
        tree = statement.parse()
        words = [str(child).strip('"') if child else "" for child in tree.children]
        match tree.data:
            case "library":
                return Library(words[0], is_implicit=bool(words[1]))
            case "claims":
                self._claims[words[0][1:-1]] = library
            case "feature":
                self.features[words[0]] = self.features.get(words[0], frozenset()).union(words[1].split())
            case "macro":
                value = int(words[1]) if words[1].isdigit() else words[1]
                self.macros[words[0]] = DecidedMacro(value, words[2], words[3])
            case "guard":
                self.guards[words[0]] = Guard(words[1], library)
            case _:
                rule, subjects = group_rule(tree, library)
                for name in subjects:
                    self._entries[name].append(rule)
        return library

    def __contains__(self, subject: str) -> bool:
        return subject in self._entries

    def __iter__(self) -> Iterator[Rule]:
        return (rule for subject in self._entries for rule in self[subject])

    def __getitem__(self, subject: str) -> tuple[Rule, ...]:
        """The rules for a subject, in the order in which they are tried."""
        if subject not in self._entries:
            return ()
        if subject not in self._parsed:
            self._parsed[subject] = tuple(
                mapping_rule(entry) if isinstance(entry, Statement) else replace(entry, subject=subject)
                for entry in self._entries[subject]
            )
        return self._parsed[subject]

    def for_header(self, name: str) -> tuple[Rule, ...]:
        """The rules of the header itself, or else of the longest `<prefix*>` that it matches."""
        if f"<{name}>" in self._entries:
            return self[f"<{name}>"]
        if not name.startswith(self._header_prefixes):
            return ()
        return self[f"<{next(filter(name.startswith, self._header_prefixes))}*>"]

    def claimant(self, word: str) -> Library | None:
        """The library whose naming pattern a word follows."""
        if not self._any_claim.fullmatch(word):
            return None
        return next(library for pattern, library in self._claims.items() if re.fullmatch(pattern, word))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(subject for subject in self._entries if not subject.startswith("<"))

    @cached_property
    def heads(self) -> frozenset[str]:
        """The first word of each subject."""
        return frozenset(name.partition("::")[0] for name in self.names)

    @cached_property
    def members(self) -> dict[str, frozenset[str]]:
        """For each namespace, the words that follow it in some subject."""
        found = defaultdict(set)
        for parts in (name.split("::") for name in self.names if "::" in name):
            for depth in range(1, len(parts)):
                found["::".join(parts[:depth])].add(parts[depth])
        return {namespace: frozenset(words) for namespace, words in found.items()}

    @cached_property
    def _header_prefixes(self) -> tuple[str, ...]:
        return tuple(
            sorted((name[1:-2] for name in self._entries if name.endswith("*>")), key=len, reverse=True)
        )

    @cached_property
    def _any_claim(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?:{pattern})" for pattern in self._claims) or "(?!)")
