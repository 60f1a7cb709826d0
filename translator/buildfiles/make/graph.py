"""Which files each rule makes, from which, and whether a plain `make` gets to it."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field

from translator.analysis.closure import closure
from translator.buildfiles.editing import Word
from translator.buildfiles.make.functions import UNKNOWN, stem_of, wildcard
from translator.buildfiles.make.reading import Line, Makefile
from translator.buildfiles.make.syntax import Recipe, Rule

_LONGEST_NAME = 255
_SUFFIX_RULE = re.compile(r"(\.(?:cu|cpp|cc|cxx|c|C))(\.\w+)?")


@dataclass(eq=False)
class Step:
    """A rule with its variables expanded."""

    line: Line
    rule: Rule
    targets: list[str]
    prerequisites: list[str]
    pattern: str = ""
    """The target's pattern, in a pattern, static pattern or suffix rule."""
    recipes: list[Line] = field(default_factory=list)
    made: dict[str, list[str]] = field(default_factory=dict)
    """Each file that it is known to make, with all of that file's prerequisites."""

    @property
    def is_implicit(self) -> bool:
        return bool(self.pattern) and not self.rule.pattern

    def prerequisites_of(self, target: str) -> list[str] | None:
        folder, name = (
            posixpath.split(target) if self.is_implicit and "/" not in self.pattern else ("", target)
        )
        if (stem := stem_of(self.pattern, name)) is None:
            return None
        return [
            posixpath.join(folder, word.replace("%", stem, 1)) if "%" in word else word
            for word in self.prerequisites
        ]


class Graph:
    def __init__(self, makefile: Makefile) -> None:
        self.makefile = makefile
        self.steps: dict[Rule, Step] = {}
        for line in makefile.lines:
            if isinstance(line.statement, Rule):
                self.steps[line.statement] = self._step(line, line.statement)
            elif isinstance(line.statement, Recipe) and line.statement.rule:
                self.steps[line.statement.rule].recipes.append(line)
        self.prerequisites: dict[str, list[str]] = defaultdict(list)
        self._add_explicit_steps()
        self.unmade: list[str] = []
        """Names with no recipe, which are sources or left to make's own rules."""
        self._add_implicit_steps()
        self.first_goal = next(filter(self._is_goal, self.steps.values()), None)
        goals = makefile.defaults.words("$(.DEFAULT_GOAL)") or (
            self.first_goal and self.first_goal.targets[:1]
        )
        self._built = closure(goals or (), lambda name: self.prerequisites.get(name, ()))

    def is_built(self, line: Line) -> bool:
        """Whether a plain `make` may use this line."""
        statement = line.statement
        rule = statement.rule if isinstance(statement, Recipe) else statement
        step = self.steps.get(rule) if isinstance(rule, Rule) else None
        if line.taken is False or step is None:
            return line.taken is not False
        is_traced = not any(UNKNOWN in name for name in self._built)
        return not self._built.isdisjoint(step.made or step.targets) or (step.is_implicit and not is_traced)

    def source_of(self, name: str) -> str | None:
        return self.makefile.port.find(self.makefile.folder, name)

    def _names(self, words: list[Word]) -> list[str]:
        makefile = self.makefile
        names: list[str] = []
        for name in makefile.variables.words(" ".join(word.text for word in words)):
            found = wildcard(makefile.port, makefile.folder, name) if "*" in name else []
            names += (name.removeprefix("./") for name in found or [name])
        return names[: names.index("|")] if "|" in names else names

    def _step(self, line: Line, rule: Rule) -> Step:
        targets, prerequisites = self._names(rule.targets), self._names(rule.words)
        if len(targets) == 1 and (suffixes := _SUFFIX_RULE.fullmatch(targets[0])):
            return Step(line, rule, [], [f"%{suffixes[1]}"], f"%{suffixes[2] or ''}")
        patterns = [name for name in self._names(rule.pattern) or targets if "%" in name]
        plain = [name for name in targets if "%" not in name]
        return Step(line, rule, plain, prerequisites, patterns[0] if patterns else "")

    def _add_explicit_steps(self) -> None:
        # The rule with the recipe gives the first prerequisite.
        for step in sorted(self.steps.values(), key=lambda step: not step.recipes):
            for target in step.targets:
                own = step.prerequisites_of(target) if step.pattern else step.prerequisites
                self.prerequisites[target] += own or []
                step.made[target] = self.prerequisites[target]

    def _add_implicit_steps(self) -> None:
        steps = [step for step in self.steps.values() if step.recipes]
        implicit = [step for step in steps if step.is_implicit]
        seen = {target for step in steps for target in step.targets}
        waiting = [name for target, names in self.prerequisites.items() for name in (target, *names)]
        for name in waiting:
            if name in seen:
                continue
            seen.add(name)
            for step in implicit:
                own = step.prerequisites_of(name)
                if own and self._can_be_had(own[0], name):
                    step.made[name] = self.prerequisites[name] = [*own, *self.prerequisites[name]]
                    waiting += (other for other in own if len(other) < _LONGEST_NAME)
                    break
            else:
                self.unmade.append(name)

    def _can_be_had(self, prerequisite: str, target: str) -> bool:
        is_object_of_program = prerequisite.endswith(".o") and "." not in posixpath.basename(target)
        return (
            is_object_of_program or prerequisite in self.prerequisites or bool(self.source_of(prerequisite))
        )

    @staticmethod
    def _is_goal(step: Step) -> bool:
        is_special = not step.targets or (step.targets[0].startswith(".") and "/" not in step.targets[0])
        return not is_special and step.line.taken is not False
