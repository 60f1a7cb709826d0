"""What another option or rule can change, so that a run with it need not redo every file.

A macro or a rule bears only on the files that hold its name, on those that see them, and on names that are pasted.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.rules.table import RuleTable
from translator.syntax.conditions import Macros

_MOST_SUBJECTS = 200


class Choices(NamedTuple):
    """Those that may differ between two runs which share their findings."""

    user_rules: tuple[tuple[str, str], ...]
    macros: Macros
    arch: int
    target_version: object
    include_dirs: tuple[str, ...]
    definitions: tuple[str, ...]
    units: frozenset[str]

    @classmethod
    def of(cls, target: Target, settings: Settings) -> Self:
        return cls(target.user_rules, *(getattr(settings, name) for name in cls._fields[1:]))


class Effect(NamedTuple):
    words: frozenset[str] = frozenset()
    """A file that holds one counts as changed."""
    changes: tuple[tuple[str, object], ...] = ()
    """Each a table and a key, as in `Reads`."""


def effect_between(old: Choices, new: Choices, target: Target) -> Effect | None:
    """None if it may be anything."""
    words, changes = {name for name, _ in old.macros.items() ^ new.macros.items()}, []
    if old.arch != new.arch:
        words.update(target.rules.macros)
    if old.target_version != new.target_version:
        changes.append(("settings", "target_version"))
    if old.user_rules != new.user_rules:
        before, after = (RuleTable.from_texts((), choices.user_rules) for choices in (old, new))
        if (subjects := before.differing_names(after)) is None or len(subjects) > _MOST_SUBJECTS:
            return None
        words.update(word for subject in subjects for word in re.findall(r"\w+", subject))
        changes += (("spellings", piece) for subject in subjects for piece in _pieces(f"^{subject}$"))
    return Effect(frozenset(words), tuple(changes))


def _pieces(name: str) -> Iterator[str]:
    return (name[start:stop] for stop in range(len(name) + 1) for start in range(stop))
