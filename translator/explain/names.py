"""What a CUDA name becomes on each target, read from the rules themselves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from translator.configuration.reading import nearest
from translator.errors import UsageError
from translator.explain.constructs import construct_lines, constructs
from translator.rewrite.bundled import bundled_path
from translator.rewrite.settings import Settings
from translator.rewrite.support import is_support_header, spell_header, support_files
from translator.rewrite.target import Target
from translator.rules.model import Action, Hole, Rule
from translator.rules.table import RuleTable
from translator.source.includes import included_headers
from translator.toolchains.libraries import Library, libraries_with

_PLACES = {
    "nvcc": "in code that nvcc compiles",
    "host": "in host code",
    "device": "in device code",
    "unconditional": "outside any undecided #if",
    "called": "where it is called",
}
_LABEL_WIDTH = 8


def name_lines(name: str, targets: Sequence[Target]) -> Iterator[str]:
    name = name.strip().removesuffix("()")
    if (construct := re.sub(r"\.[xyz]$", "", name)) in constructs():
        yield from construct_lines(construct, targets)
        return
    found = [_rules_for(name, target.rules) for target in targets]
    answers = [_answer(name, rules, target) for target, rules in zip(targets, found, strict=True)]
    if not any(answers):
        known = {*constructs(), *(subject for target in targets for subject in target.rules.names)}
        close = nearest(name, (word for word in known if abs(len(word) - len(name)) < 6), 3)
        raise UsageError(
            f"there is no rule for {name!r}." + (f" Did you mean {', '.join(close)}?" if close else "")
        )
    yield f"{name} ({next((rules[0].library.name for rules in found if rules), 'device code')})"
    for target, lines in zip(targets, answers, strict=True):
        for number, line in enumerate(lines or [_without_rule(name, target)]):
            yield f"  {'' if number else target.name:{_LABEL_WIDTH}}{line}"


def _answer(name: str, rules: Sequence[Rule], target: Target) -> list[str]:
    lines = [line for rule in rules for line in _rule_lines(rule, target)]
    is_kept = all(rule.action is Action.KEEP for rule in rules)
    if is_kept and (in_kernels := target.describe_in_kernels(name)):
        lines.append(f"in kernels: {in_kernels}")
    return lines


def _rules_for(name: str, rules: RuleTable) -> list[Rule]:
    """Return a name's reachable rules, in the order in which they are tried."""
    subjects = (name, f".{name}", f"{name.rpartition('::')[0]}::*")
    found = next((rules[subject] for subject in subjects if subject in rules), ())
    reached = []
    for rule in found or rules.for_header(name.strip('<>"')):
        reached.append(rule)
        if not (rule.arguments or rule.when or rule.unless or rule.where or rule.is_namespace):
            break
    if "::" in name and all(rule.action is Action.KEEP for rule in reached):
        return _in_its_namespace(name, rules) or reached
    return reached


def _in_its_namespace(name: str, rules: RuleTable) -> list[Rule]:
    """Return the rules of the name's namespace, since a member that keeps its name moves with that."""
    namespace = name
    while "::" in namespace:
        namespace = namespace.rpartition("::")[0]
        if renames := [rule for rule in rules[namespace] if rule.is_namespace]:
            return [
                replace(rule, replacement=(*rule.replacement, name[len(namespace) :])) for rule in renames
            ]
    known = (
        rule
        for member in sorted(rules.members.get(namespace, ()))
        for rule in rules[f"{namespace}::{member}"]
    )
    return [Rule(name, Action.KEEP, rule.library) for rule in known][:1]


def _without_rule(name: str, target: Target) -> str:
    if target.rules.claimant(name):
        return "not translated: there is no rule for it (UC102)"
    return "no rule changes it" + "; `uncuda check` tells whether a kernel can use it" * bool(
        target.unit_step
    )


def _rule_lines(rule: Rule, target: Target) -> Iterator[str]:
    conditions = [
        *(_PLACES[place] for place in sorted(rule.where)),
        *(f"in a project with {_signs(feature, target)}" for feature in sorted(rule.when)),
        *(f"in a project without {_signs(feature, target)}" for feature in sorted(rule.unless)),
    ]
    yield ", ".join([_outcome(rule), *conditions])
    if rule.needs:
        yield f"  includes {', '.join(map(spell_header, rule.needs))}"
    if _is_bundled(rule, target):
        yield f"  from uncuda's own {rule.library.name}, which is translated into the support headers"
    for library in _libraries(rule, target):
        yield f"  calls {library.name}: to get it, {library.remedy}"
    if rule.since:
        yield f"  needs {target.platform} {rule.since[0]}.{rule.since[1]} or later"
    if advice := rule.advice:
        yield f"  {advice.code.severity}: {advice.because}. {advice.instead}."


def _is_bundled(rule: Rule, target: Target) -> bool:
    headers = (
        one.subject for one in target.rules.of_library(rule.library.name) if one.subject.startswith("<")
    )
    is_on = rule.action is not Action.REFUSE and not rule.when and not rule.library.is_implicit
    return is_on and any(bundled_path(target, frozenset(), header.strip("<>")) for header in headers)


def _libraries(rule: Rule, target: Target) -> list[Library]:
    """Return the libraries whose headers a rule includes, itself or through support headers."""
    written = [str(part).strip("<>") for part in rule.replacement if rule.subject.startswith("<")]
    headers = [*written, *rule.needs]
    rendered = (
        name for name in headers if is_support_header(name) and not bundled_path(target, frozenset(), name)
    )
    texts = support_files(target.name, rendered, Settings().arch).values()
    return libraries_with(
        target.name, [*headers, *(one.name for text in texts for one in included_headers(text))]
    )


def _signs(feature: str, target: Target) -> str:
    words = sorted(target.rules.features.get(feature, [feature]))
    return " or ".join(words[:2]) + " or the like" * (len(words) > 2)


def _outcome(rule: Rule) -> str:
    if rule.action is not Action.REPLACE:
        return "unchanged" if rule.action is Action.KEEP else "not translated"
    new = "".join(map(_spelled, rule.replacement)) or "removed"
    if rule.arguments is None:
        return new
    holes = [*map(Hole, range(rule.arguments.count)), *[Hole(0, is_rest=True)] * rule.arguments.has_rest]
    closer = ")" if rule.arguments.bracket == "(" else ">"
    return f"{rule.subject}{rule.arguments.bracket}{', '.join(map(_spelled, holes))}{closer} -> {new}"


def _spelled(part: str | Hole) -> str:
    if isinstance(part, str):
        return part
    return "..." if part.is_rest else f"${part.position + 1}"
