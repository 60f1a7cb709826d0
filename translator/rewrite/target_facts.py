"""The part of a target that its passes may read: its names, rules and macros."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from translator.rules.model import Action
from translator.rules.table import RuleTable
from translator.syntax.conditions import Macros

_HEADER_TEST = re.compile(r"__has_include\(<(.+)>\)")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TargetFacts:
    name: str
    """That of its package, and of its folder of templates."""
    title: str
    platform: str
    """What the versions in `since` are versions of."""
    suffix: str
    """What `.cu` becomes."""
    prelude: str
    """The header that stands in for all that nvcc includes unasked."""
    rules_folders: tuple[Path, ...]
    """Of the rules for one name, those of an earlier folder are tried first."""
    macros: Macros
    """What the target's compiler is known to define, or to leave undefined."""
    user_rules: tuple[tuple[str, str], ...] = ()
    """The name and text of each of the user's rule files, which come before the target's own."""

    @cached_property
    def rules(self) -> RuleTable:
        files = (path for folder in self.rules_folders for path in sorted(folder.glob("*.rules")))
        own = ((path.name, path.read_text(encoding="utf-8")) for path in files)
        return RuleTable.from_texts(own, self.user_rules)

    def fails_header_test(self, text: str) -> bool:
        """Return whether a text is `__has_include(<name>)`, for a header of CUDA's that has no counterpart here."""
        test = _HEADER_TEST.fullmatch(text.replace(" ", ""))
        rules = self.rules.for_header(test[1]) if test else ()
        return bool(rules) and all(rule.action is Action.REFUSE for rule in rules)
