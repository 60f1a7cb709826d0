"""A target's rules, indexed by subject. A mapping is parsed only when some file uses its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from functools import cached_property

from translator.cuda import version
from translator.rules.model import DecidedMacro, Guard, Library, Rule, Version
from translator.rules.statements import Statement, group_rule, mapping_rule, parse_version
from translator.source.memory import remembered

_STATEMENT = re.compile(r"^[^\s#].*(?:\n[ \t]+\S.*)*", re.MULTILINE)
_SINCE = re.compile(r"\ssince\s+(\d+\.\d+)")
_MAPPING_SUBJECT = re.compile(
    r"(?!(?:library|claims|feature|macro|guard|keep|unsupported)\b)(?:namespace\s+)?(<[^>]+>|[\w:*.]+)"
)


_Entry = Rule | tuple[str, str, int, Library]
"""A rule of a group, or the fields of a `Statement` that is still to be parsed."""


class RuleTable:
    def __init__(self) -> None:
        self.features: dict[str, frozenset[str]] = {}
        self.macros: dict[str, DecidedMacro] = {}
        self.guards: dict[str, Guard] = {}
        self._claims: dict[str, Library] = {}
        self._entries: dict[str, tuple[_Entry, ...]] = {}
        self._unclaimed: set[str] = set()
        self._headers: dict[str, tuple[Rule, ...]] = {}
        self._parsed: dict[str, tuple[Rule, ...]] = {}

    @classmethod
    def from_texts(
        cls, texts: Iterable[tuple[str, str]], users: Iterable[tuple[str, str]] = ()
    ) -> "RuleTable":
        """Each file is a name and a text. The user's come first."""
        own = _indexed(tuple(texts), is_users=False)
        return _indexed(files, is_users=True)._before(own) if (files := tuple(users)) else own

    def _before(self, later: "RuleTable") -> "RuleTable":
        both = RuleTable()
        both.macros, both.guards = self.macros | later.macros, self.guards | later.guards
        both._claims = self._claims | later._claims
        both.features = self.features | later.features
        for name in self.features.keys() & later.features.keys():
            both.features[name] |= self.features[name]
        both._entries = self._entries | later._entries
        for subject in self._entries.keys() & later._entries.keys():
            both._entries[subject] = self._entries[subject] + later._entries[subject]
        return both

    def _read(self, origin: str, text: str, is_users: bool) -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        library, line, done = Library(origin, False, is_users), 1, 0
        for match in _STATEMENT.finditer(text):
            line, done = line + text.count("\n", done, match.start()), match.start()
            if subject := _MAPPING_SUBJECT.match(match[0]):
                self._enter(subject[1], (match[0], origin, line, library))
            else:
                library = self._add(Statement(match[0], origin, line, library))

    def _enter(self, subject: str, entry: _Entry) -> None:
        self._entries[subject] = (*self._entries.get(subject, ()), entry)

    def _add(self, statement: Statement) -> Library:
        """Index a statement that is no mapping, and return the library that the next one belongs to."""
        library, tree = statement.library, statement.parse()
        words = [str(child).strip('"') if child else "" for child in tree.children]
        match tree.data:
            case "library":
                return Library(words[0], bool(words[1]), library.is_users)
            case "claims":
                self._claims[words[0][1:-1]] = library
                if library.is_users:  # The rest are tested, and slow to compile.
                    _check_patterns(statement, [words[0][1:-1], _any_of(self._claims)])
            case "feature":
                self.features[words[0]] = self.features.get(words[0], frozenset()).union(words[1].split())
            case "macro":
                value: int | str = int(words[1]) if words[1].isdigit() else words[1]
                if value == "version":
                    value = version.WITH_LIBRARIES.get(words[0], value)
                if isinstance(value, str) and value != "arch":
                    raise statement.error(f"the value of a macro is a number or arch, not {value}")
                self.macros[words[0]] = DecidedMacro(value, words[2], words[3])
            case "guard":
                self.guards[words[0]] = Guard(words[1], library)
            case "mapping":  # One that the quick pattern missed, such as `keep::a -> b`.
                self._enter(words[1], (statement.text, statement.origin, statement.line, library))
            case _:
                rule, subjects = group_rule(tree, library)
                for name in subjects:
                    self._enter(name, rule)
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
                replace(entry, subject=subject) if isinstance(entry, Rule) else _mapping(*entry)
                for entry in self._entries[subject]
            )
        return self._parsed[subject]

    def of_library(self, name: str) -> Iterator[Rule]:
        """Yield the first rule for each of a library's subjects, without parsing those of other libraries."""
        for subject, (entry, *_) in self._entries.items():
            if (entry.library if isinstance(entry, Rule) else entry[-1]).name == name:
                yield self[subject][0]

    def for_header(self, name: str) -> tuple[Rule, ...]:
        """The rules of the header itself, or else of the longest `<prefix*>` that it matches."""
        if name not in self._headers:
            prefix = next(filter(name.startswith, self._header_prefixes), None)
            self._headers[name] = self[f"<{name}>"] or (() if prefix is None else self[f"<{prefix}*>"])
        return self._headers[name]

    def versions(self) -> set[Version]:
        """Return the versions of the target from which some rule holds, without parsing the rules."""
        entries = [entry for group in self._entries.values() for entry in group]
        written = (
            found for entry in entries if not isinstance(entry, Rule) for found in _SINCE.findall(entry[0])
        )
        return {*map(parse_version, written), *(e.since for e in entries if isinstance(e, Rule) and e.since)}

    def claimant(self, word: str) -> Library | None:
        """The library whose naming pattern a word follows."""
        if not self._any_claim.fullmatch(word):
            return None
        return next(library for pattern, library in self._claims.items() if re.fullmatch(pattern, word))

    def claimed(self, words: Set[str]) -> set[str]:
        """Those of some words that follow a library's naming pattern, and have no rule."""
        unseen = words - self._unclaimed
        claimed = set(filter(self._any_claim.fullmatch, unseen))
        self._unclaimed.update(unseen - claimed)
        return claimed - self.names

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(subject for subject in self._entries if not subject.startswith("<"))

    def names_with(self, piece: str) -> list[str]:
        """The names that hold a piece of text."""
        found, names, end = [], self._all_names, 0
        while (at := names.find(piece, end)) >= 0 and end < len(names):
            end = names.index(" ", at) + 1
            found.append(names[names.rfind(" ", 0, at) + 1 : end - 1])
        return found

    @cached_property
    def _all_names(self) -> str:
        return "".join(f"{name} " for name in sorted(self.names))

    @cached_property
    def heads(self) -> frozenset[str]:
        """The first word of each subject."""
        return frozenset(name.partition("::")[0] for name in self.names)

    @cached_property
    def fields(self) -> frozenset[str]:
        """The subjects that are written `.name`, without the dot."""
        return frozenset(name[1:] for name in self.names if name[0] == ".")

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
        return re.compile(_any_of(self._claims))


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"


def _check_patterns(statement: Statement, patterns: Iterable[str]) -> None:
    try:
        for pattern in patterns:
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise statement.error(f"this pattern is no regular expression: {error}") from None


@remembered
def _indexed(files: tuple[tuple[str, str], ...], is_users: bool) -> RuleTable:
    table = RuleTable()
    for origin, text in files:
        table._read(origin, text, is_users)
    return table


@remembered
def _mapping(text: str, origin: str, line: int, library: Library) -> Rule:
    return mapping_rule(Statement(text, origin, line, library))
