"""One run's fixed inputs: the same for every file."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import lru_cache
from posixpath import basename

from translator.analysis.files import is_cuda_file
from translator.analysis.project import Project
from translator.analysis.watched import Reads, WatchedMap, WatchedSet
from translator.rewrite.settings import Settings
from translator.rewrite.target_facts import TargetFacts
from translator.rules.model import Library, Rule
from translator.rules.table import RuleTable
from translator.source.file import SourceFile
from translator.syntax.conditions import DEFINED, UNDEFINED, Macros
from translator.syntax.file import FileSyntax

_HEADER_TEST = re.compile(r"__has_include *\([^()\n]*\)")


def compiler_passes(
    target: TargetFacts, settings: Settings, source: SourceFile, more: Macros
) -> tuple[Macros, Macros]:
    """Return the macros known while a file is compiled for the host, and for the device."""
    device: dict[str, int | str] = {name: settings.value_of(m) for name, m in target.rules.macros.items()}
    device |= {**target.macros, **more, **settings.macros}
    if "__has_include" in source.text:
        tests = filter(target.fails_header_test, _HEADER_TEST.findall(source.text))
        device |= {"__has_include": DEFINED, **dict.fromkeys(tests, 0)}
    if is_cuda_file(source.path):
        device |= {"__CUDACC__": DEFINED, "__NVCC__": DEFINED, "__cplusplus": DEFINED}
    device_only = (name for name, macro in target.rules.macros.items() if macro.value == "arch")
    return device | dict.fromkeys(device_only, UNDEFINED), device


@lru_cache(maxsize=256)
def _absent_guards(rules: RuleTable, present: frozenset[Library]) -> Macros:
    absent = (
        name for name, g in rules.guards.items() if not g.library.is_implicit and g.library not in present
    )
    return dict.fromkeys(absent, UNDEFINED)


def renamed_files(output_paths: Mapping[str, str]) -> dict[str, str]:
    return {basename(old): basename(new) for old, new in sorted(output_paths.items()) if old != new}


@dataclass(frozen=True, eq=False, repr=False)
class Job:
    target: TargetFacts
    settings: Settings
    project: Project
    output_paths: Mapping[str, str]
    features: frozenset[str]
    """Those of the target's of which the project shows a sign."""
    renamed_files: Mapping[str, str]
    """Old base name -> new base name."""
    other_paths: Set[str] = frozenset()
    """The tree's files that are not source, whose names no output may take."""
    unit_facts: Mapping[str, object] = field(default_factory=dict)
    """What the target's unit step found in each compiled file."""
    texts: Mapping[str, SourceFile] = field(default_factory=dict)
    """Every file that was read, for a pass that asks the typed front end."""
    syntax: Mapping[str, FileSyntax] = field(default_factory=dict)
    """What this process read of some of those files before their project was known."""

    def watched(self, reads: Reads) -> "Job":
        """Return the job for one file, recording each look-up: the cache redoes the file if any of them changes."""
        return Job(
            self.target,
            self.settings,
            self.project.watched(reads),
            WatchedMap("output_paths", self.output_paths, reads),
            self.features,
            WatchedMap("renamed_files", self.renamed_files, reads),
            WatchedSet("other_paths", self.other_paths, reads),
            WatchedMap("unit_facts", self.unit_facts, reads),
            WatchedMap("texts", self.texts, reads),
            self.syntax,
        )

    def libraries(self, headers: frozenset[str]) -> frozenset[Library]:
        for_header = self.target.rules.for_header
        return frozenset([rule.library for rules in map(for_header, headers) for rule in rules])

    def absent_guards(self, headers: frozenset[str]) -> Macros:
        """Return the guards of libraries that are not among `headers`, so that code for those libraries is dead."""
        return _absent_guards(self.target.rules, self.libraries(headers))

    def enables(self, rule: Rule) -> bool:
        return rule.is_enabled(self.features)

    def header_rule(self, name: str) -> Rule | None:
        rules = self.target.rules.for_header(name)
        return next(filter(self.enables, rules), None) if rules else None
