"""One run's fixed inputs: the same for every file, and sent once to each worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename

from translator.analysis.files import is_cuda_file
from translator.analysis.project import Project
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.rules.model import Library, Rule
from translator.syntax.conditions import DEFINED, UNDEFINED, Macros


def compiler_passes(target: Target, settings: Settings, path: str, more: Macros) -> tuple[Macros, Macros]:
    """The macros known while a file is compiled for the host, and for the device."""
    device: dict[str, int | str] = {name: settings.value_of(m) for name, m in target.rules.macros.items()}
    device |= {**target.macros, **more, **settings.macros}
    if is_cuda_file(path):
        device |= {"__CUDACC__": DEFINED, "__NVCC__": DEFINED, "__cplusplus": DEFINED}
    device_only = (name for name, macro in target.rules.macros.items() if macro.value == "arch")
    return device | dict.fromkeys(device_only, UNDEFINED), device


@dataclass(frozen=True)
class Job:
    target: Target
    settings: Settings
    project: Project
    output_paths: Mapping[str, str]
    unit_facts: Mapping[str, object] = field(default_factory=dict)
    """What the target's unit step found in each compiled file."""

    @cached_property
    def features(self) -> frozenset[str]:
        words = self.project.words
        return frozenset(name for name, signs in self.target.rules.features.items() if signs & words)

    @cached_property
    def renamed_files(self) -> Mapping[str, str]:
        """Old base name -> new base name."""
        return {basename(old): basename(new) for old, new in sorted(self.output_paths.items()) if old != new}

    def libraries(self, headers: frozenset[str]) -> frozenset[Library]:
        return frozenset(rule.library for name in headers for rule in self.target.rules.for_header(name))

    def absent_guards(self, headers: frozenset[str]) -> Macros:
        """The guards of libraries that are not among `headers`, so that code for those libraries is dead."""
        present = self.libraries(headers)
        guards = self.target.rules.guards.items()
        return {
            name: UNDEFINED for name, g in guards if not g.library.is_implicit and g.library not in present
        }

    def enables(self, rule: Rule) -> bool:
        return rule.when <= self.features and self.features.isdisjoint(rule.unless)

    def header_rule(self, name: str) -> Rule | None:
        return next(filter(self.enables, self.target.rules.for_header(name)), None)
