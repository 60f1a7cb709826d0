"""Find where a file uses CUDA's names, as opposed to the user's own that are spelled alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from translator.analysis.names import Names
from translator.analysis.view import View
from translator.lazy import cached_property
from translator.rewrite.job import Job
from translator.rules.model import Action, Rule
from translator.source.tokens import is_word
from translator.syntax.file import FileSyntax
from translator.syntax.outline import Kind
from translator.syntax.taken import Taken


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but frozen ones are slow to make.
class Use:
    name: str
    """In full, with aliases resolved."""
    first: int
    last: int
    rules: tuple[Rule, ...]
    """Those that may apply here, in order; never empty."""
    is_overloaded: bool = False
    """Whether the user declares a function of this name too."""

    @property
    def plain_rule(self) -> Rule:
        """The rule that applies where no call pattern does."""
        for rule in self.rules:
            if rule.arguments is None:
                return rule
        return self.rules[-1]


class UseFinder:
    def __init__(self, job: Job, syntax: FileSyntax, view: View, names: Names) -> None:
        self._job, self._syntax, self._view, self._names = job, syntax, view, names
        self._rules = job.target.rules
        self._texts, self._expressions = syntax.texts, syntax.expressions
        self._enabled: dict[str, tuple[Rule, ...]] = {}

    def find(self) -> list[Use]:
        opened = frozenset[str]().union(*(self._rules.members[name] for name in self._open_namespaces))
        words = self._syntax.tokens.words
        wanted = {
            *filter(self._matters, words & self._rules.heads),
            *words & opened,
            *words.intersection(self._aliases),
        }
        uses: list[Use] = []
        for index in self._syntax.tokens.find_any(wanted):
            if not self._is_scoped_enumerator(index):
                uses += self._uses_at(index) if self._starts_name(index) else ()
            elif use := self._use(self._texts[index], index, index):
                first = self._expressions.qualified_start(index)
                while uses and uses[-1].first >= first:
                    uses.pop()
                uses.append(Use(use.name, first, index, use.rules))
        return [*uses, *self._member_uses()]

    def _is_scoped_enumerator(self, index: int) -> bool:
        """Return whether a name follows that of CUDA's enum or an alias of it, as in `cudaError_t::cudaSuccess`."""
        expressions, word = self._expressions, self._texts[index]
        if expressions.is_unqualified(index) or expressions.is_called(index):
            return False
        owner = (
            self._texts[expressions.qualified_start(index)]
            if expressions.follows(index, ")", "::")
            else expressions.qualifier(index)
        )
        if not is_word(owner) or self._is_namespace(owner):
            return False
        if not self._rules.claimant(word) or any(name.scope for name in self._view.declarations(word)):
            return False
        is_enum = any(
            name in self._rules and self._rules.claimant(name) for name in self._view.expand([owner])
        )
        return self._syntax.is_code(index) and (
            is_enum or owner == "decltype" or self._names.is_local(index - 2)
        )

    def _matters(self, word: str) -> bool:
        """Return False for the many names that are kept and ask for nothing that the file lacks."""
        return word in self._rules.members or any(
            rule.action is not Action.KEEP
            or rule.advice
            or rule.since
            or not all(map(self._view.includes_standard_header, rule.needs))
            for rule in self._rules[word]
        )

    def _member_uses(self) -> Iterator[Use]:
        """Yield the uses of members of CUDA's structs, which are known by name alone unless the user has one too."""
        members = self._view.project.files[self._view.path].members
        wanted = {name for name in members & self._rules.fields if not self._view.declarations(name)}
        for index in self._syntax.tokens.find_any(wanted):
            subject = f".{self._texts[index]}"
            rules = tuple(filter(self._job.enables, self._rules[subject]))
            if rules and self._expressions.is_member(index):
                yield Use(subject[1:], index, index, rules)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """The user's aliases of CUDA's namespaces."""
        prefixes = ["", *(f"{name}::" for name in sorted(self._view.used_namespaces))]
        return {
            alias: prefix + written
            for alias, written in self._view.namespace_aliases.items()
            for prefix in prefixes
            if prefix + written in self._rules.members
        }

    @cached_property
    def _open_namespaces(self) -> list[str]:
        used = {self._aliases.get(name, name) for name in self._view.used_namespaces}
        inner = {f"{outer}::{name}" for outer in used & self._rules.members.keys() for name in used}
        return sorted((used | inner) & self._rules.members.keys())

    def _starts_name(self, index: int) -> bool:
        expressions = self._expressions
        owner = expressions.qualifier(index)
        if owner and (not expressions.has_blank_before_scope(index) or self._is_namespace(owner)):
            return False
        return self._syntax.is_code(index) and not (
            expressions.is_member(index) or expressions.is_pasted(index)
        )

    def _is_namespace(self, word: str) -> bool:
        is_known = word == "std" or word in self._rules.members or word in self._view.namespace_aliases
        return is_known or any(name.kind is Kind.NAMESPACE for name in self._view.declarations(word))

    def _uses_at(self, first: int) -> Iterator[Use]:
        """Yield the longest qualified name that has a rule. If that is kept, its namespace may still be renamed."""
        texts, last = self._texts, self._expressions.qualified_end(first)
        head = texts[first]
        if last == first and not self._open_namespaces:
            if use := self._use(head, first, first):
                yield use
            return
        if last > first and head in self._aliases:
            prefixes, shortest = [self._aliases[head]], first + 2
        else:
            opened = (
                f"{name}::{head}" for name in self._open_namespaces if head in self._rules.members[name]
            )
            prefixes, shortest = [head, *opened], first
        for end in range(last, shortest - 1, -2):
            for prefix in prefixes:
                name = prefix + "".join(texts[first + 1 : end + 1])
                if use := self._use(name, first, end):
                    yield use
                    if use.rules[-1].action is not Action.KEEP:
                        return
                    break

    def _use(self, name: str, first: int, last: int) -> Use | None:
        subject = name if name in self._rules or last == first else f"{name.rpartition('::')[0]}::*"
        if subject not in self._enabled:
            self._enabled[subject] = tuple(filter(self._job.enables, self._rules[subject]))
        rules = self._enabled[subject]
        for rule in rules:
            if rule.where or rule.is_namespace:
                rules = tuple([rule for rule in rules if self._may_apply(rule, first, last)])
                break
        if not rules:
            return None
        rule = rules[0]
        if rule.action is Action.KEEP and not (rule.advice or rule.since):  # At worst a needless #include.
            return Use(name, first, last, rules) if rule.needs or "::" in name else None
        if self._texts[first - 1] != "::" and (
            self._names.is_local(first) or self._names.in_own_scope(first)
        ):
            return None
        if last > first or rule.is_namespace:  # Users reopen CUDA's namespaces to add to them.
            is_own = self._names.global_declarations(first) and rule.library not in self._libraries
            is_hidden = is_own and not rule.library.is_users and self._texts[first] not in self._aliases
            return None if is_hidden else Use(name, first, last, rules)
        return self._unless_declared(Use(name, first, last, rules))

    def _may_apply(self, rule: Rule, first: int, last: int) -> bool:
        if rule.is_namespace and not self._expressions.names_namespace(range(first, last + 1)):
            return False
        return not rule.where or not (
            ("called" in rule.where and not self._expressions.is_called(last))
            or ("unconditional" in rule.where and self._syntax.taken(first) is not Taken.ALWAYS)
            or ("nvcc" in rule.where and not self._view.is_nvcc_code)
            or ("host" in rule.where and not self._names.may_run_on_host(first))
            or ("device" in rule.where and not self._names.runs_on_device(first))
        )

    @cached_property
    def _libraries(self) -> frozenset[object]:
        return self._job.libraries(self._view.system_headers)

    @cached_property
    def _declared_here(self) -> frozenset[int]:
        return frozenset(declared.index for declared in self._syntax.outline.declared)

    def _unless_declared(self, use: Use) -> Use | None:
        """Weigh the user's global declarations of a name that CUDA has too."""
        declared, rule = self._names.global_declarations(use.first), use.plain_rule
        if not declared:
            return use
        if rule.library.is_users:  # The declaration itself follows only a change of name.
            is_rename = rule.new_name is not None and "::" not in rule.new_name
            return use if is_rename or use.first not in self._declared_here else None
        if not rule.library.is_implicit and rule.library not in self._libraries:
            return None
        macro = self._syntax.macro_at(use.first)
        in_own_macro = macro is not None and macro.name == use.name and use.first in macro.body
        # A macro over a name that is merely renamed is renamed with it, and goes on wrapping the call.
        follows_rename = rule.new_name is not None and "::" not in rule.new_name and not rule.needs
        for name in declared:
            is_hiding = name.kind is not Kind.FUNCTION and name.taken is Taken.ALWAYS
            repeats_typedef = name.kind is Kind.TYPE and not name.words.isdisjoint(self._rules.names)
            repeats_handle = repeats_typedef and any(
                word.startswith("CU") and word.endswith("_st") for word in name.words
            )
            is_renamed_too = repeats_handle or (
                follows_rename and (name.kind is Kind.MACRO or repeats_typedef)
            )
            if is_hiding and not is_renamed_too and not (name.kind is Kind.MACRO and in_own_macro):
                return None
        is_overloaded = any(name.kind is Kind.FUNCTION for name in declared)
        is_supplied = any(
            name.path == self._view.path or not self._is_foreign(name.path) for name in declared
        )
        if rule.action is Action.REFUSE and is_supplied and (is_overloaded or not in_own_macro):
            return None  # The user supplies what the target lacks.
        return Use(use.name, use.first, use.last, use.rules, is_overloaded)

    def _is_foreign(self, path: str) -> bool:
        """Return whether a header is included only under some `#if`, and gives CUDA's names to another vendor's."""
        macros = self._view.project.interface(path).macros
        is_doubtful = not self._view.surely_includes(path)
        return is_doubtful and any(name.name in self._rules and name.is_vendor_alias for name in macros)
