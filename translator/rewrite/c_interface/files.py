"""Write the two files of a project's C interface, with only what its C files name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from translator.rewrite.c_interface import HEADER
from translator.rewrite.c_interface.declarations import (
    WORD,
    Declaration,
    alignments,
    declarations,
    with_all_they_name,
)
from translator.rewrite.c_interface.names import c_name, goes_through_interface, host_rules
from translator.rewrite.support import environment, is_support_header
from translator.rules.model import Action, Rule
from translator.rules.table import RuleTable

_PARAMETER = re.compile(r"(?<=[ *])(\w+)[,)]")


@dataclass(frozen=True)
class Interface:
    rules: RuleTable
    features: frozenset[str]
    words: frozenset[str]
    """Those of the files that a C compiler reads."""

    @cached_property
    def _names(self) -> list[str]:
        """CUDA's names among the words, and those that an earlier translation has left in their place."""
        names = self.words & self.rules.heads
        if any(word.lower().startswith("uncuda_") for word in self.words):
            names |= {name for name in declarations() if c_name(name, ()) in self.words}
        return [name for name in sorted(names) if self._is_ours(name)]

    @cached_property
    def _declared(self) -> list[Declaration]:
        return with_all_they_name(self._names, declarations()) if self._names else []

    def functions(self) -> str:
        """Return the CUDA file that defines the functions; "" if there are none."""
        prototypes = [one for one in self._declared if one.is_prototype]
        lines = [f"#include <{header}>" for header in dict.fromkeys(one.header for one in self._declared)]
        for one in prototypes:
            head = one.text.removesuffix(";").replace(one.name, self._spelled(one.name), 1)
            call = f"{one.name}({', '.join(_PARAMETER.findall(one.text))})"
            lines += "", f'extern "C" __attribute__((weak)) {head} {{', f"    return {call};", "}"
        return (
            "\n".join(
                [
                    "// The functions that c.h declares. They are weak, since two libraries may each have a copy.",
                    *lines,
                    "",
                ]
            )
            if prototypes
            else ""
        )

    def header(self) -> str:
        ours = [one for one in self._declared if self._is_ours(one.name)]
        header_rules = self._header_rules(one.header for one in self._declared)
        unaligned = [name for name in sorted(self.words & alignments().keys()) if not self._is_ours(name)]
        theirs = [
            *(one for one in self._declared if one not in ours),
            *map(declarations().__getitem__, unaligned),
        ]
        native = self._header_rules(one.header for one in theirs)
        plain = {
            name: min(self._enabled(name), key=lambda rule: bool(rule.arguments)) for name in self._names
        }
        needs = [_written(rule) for rule in header_rules] + [
            one for rule in plain.values() for one in rule.needs
        ]
        return (
            environment("c")
            .get_template(f"{HEADER.rpartition('/')[2]}.j2")
            .render(
                native=[
                    (rule.defines, _written(rule)) for rule in native if not is_support_header(_written(rule))
                ],
                support=filter(is_support_header, dict.fromkeys(needs)),
                in_cxx=[line for name, rule in plain.items() for line in self._in_cxx(name, rule)],
                in_c=map(self._in_c, ours),
                aligned={self._spelled(name): alignments()[name] for name in unaligned},
            )
        )

    def _in_cxx(self, name: str, rule: Rule) -> Iterator[str]:
        """In C++ a name is a macro for the usual translation, so that types and overloads are the same everywhere."""
        if rule.arguments is None and rule.action is Action.REPLACE:
            yield f"#define {self._spelled(name)} {''.join(map(str, rule.replacement))}"
        elif rule.action is not Action.KEEP:
            yield f'extern "C" {WORD.sub(lambda word: self._spelled_in_cxx(word[0], name), declarations()[name].text)}'

    def _spelled_in_cxx(self, word: str, function: str) -> str:
        is_type = word != function and word in declarations()
        return (is_type and self._enabled(word)[0].new_name) or self._spelled(word)

    def _in_c(self, declaration: Declaration) -> str:
        own = {name: c_name(name, self._enabled(name)) for name in declaration.names}
        text = WORD.sub(lambda word: own.get(word[0]) or self._spelled(word[0]), declaration.text)
        if text.startswith(("enum", "struct")):
            return f"typedef {text.removesuffix(';')} {self._spelled(declaration.name)};"
        return text.removesuffix(";") if text.startswith("static") else text

    def _spelled(self, word: str) -> str:
        if word not in declarations():
            return word
        rules = self._enabled(word)
        return c_name(word, rules) if self._is_ours(word) else (rules and rules[0].new_name) or word

    def _is_ours(self, name: str) -> bool:
        return goes_through_interface(name, self.rules, self.features)

    def _enabled(self, name: str) -> list[Rule]:
        return host_rules(name, self.rules, self.features)

    def _header_rules(self, headers: Iterable[str]) -> list[Rule]:
        choices = map(self.rules.for_header, dict.fromkeys(headers))
        return [next(rule for rule in rules if rule.is_enabled(self.features)) for rules in choices]


def _written(header_rule: Rule) -> str:
    return str(header_rule.replacement[0]).strip("<>")
