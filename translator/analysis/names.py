"""What a name means at one place in a file: a local, a member, one of the user's globals, or not theirs."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from translator.analysis.facts import Name
from translator.analysis.view import View
from translator.lazy import cached_property
from translator.source.tokens import is_word
from translator.syntax.declarators import Declaration, Declarator
from translator.syntax.file import FileSyntax
from translator.syntax.keywords import DEVICE_SPACES, TYPE_KEYWORDS
from translator.syntax.lambdas import Lambda, lambda_from_macro
from translator.syntax.outline import Declared
from translator.syntax.taken import Taken


class _Cover:
    """The indices that lie in any of some runs, which come in the order of their starts."""

    def __init__(self, runs: Iterable[range]) -> None:
        listed = list(runs)
        self._starts = [run.start for run in listed]
        self._reach = list(accumulate((run.stop for run in listed), max, initial=0))

    def __contains__(self, index: int) -> bool:
        return index < self._reach[bisect_right(self._starts, index)]


class Names:
    def __init__(self, syntax: FileSyntax, view: View) -> None:
        self._syntax = syntax
        self._view = view
        self._spaces: dict[int, frozenset[str]] = {}
        self._local_scopes: dict[tuple[str, int], _Cover] = {}
        self._locals: dict[tuple[str, range], list[tuple[Declaration, Declarator]]] = {}
        self._declarations: dict[str, tuple[frozenset[str], list[Name]]] = {}

    def is_local(self, index: int) -> bool:
        """Return whether a parameter or local variable of this name is in scope."""
        syntax, name = self._syntax, self._syntax.texts[index]
        macro = syntax.macro_at(index)
        if macro and name in (macro.parameters or ()):
            return True
        function = syntax.function_at(index)
        run = range(function.start, function.end) if function else macro.body if macro else range(0)
        if index not in run or (function and index == function.declared.index):
            return False
        if (name, run.start) not in self._local_scopes:
            own_name = function.declared.index if function else None
            places = (at for at in syntax.tokens.find_within(name, run) if at != own_name)
            scopes = (
                range(at, syntax.declarations.scope_end(declaration) or run.stop)
                for at in places
                if (declaration := self.declaration_of(at))
            )
            self._local_scopes[name, run.start] = _Cover(scopes)
        return index in self._local_scopes[name, run.start]

    def in_own_scope(self, index: int) -> bool:
        """Return whether one of the user's namespaces or classes supplies this unqualified name."""
        scopes, _ = self._scoped_and_global(self._syntax.texts[index])
        if not scopes:
            return False
        if index in self._declared_in_scopes or not scopes.isdisjoint(self._opened):
            return True
        return not scopes.isdisjoint(self._view.expand(self._syntax.scope_at(index)))

    def global_declarations(self, index: int) -> list[Name]:
        return self._scoped_and_global(self._syntax.texts[index])[1]

    def _scoped_and_global(self, word: str) -> tuple[frozenset[str], list[Name]]:
        """Return the namespaces and classes that declare a word, and its distinct declarations outside them."""
        if word not in self._declarations:
            names = self._view.declarations(word)
            scopes = frozenset(name.scope[-1] for name in names if name.scope)
            outside = (
                name if self._view.surely_includes(name.path) else name._replace(taken=Taken.MAYBE)
                for name in names
                if not name.scope
            )
            self._declarations[word] = scopes, list(dict.fromkeys(outside))
        return self._declarations[word]

    @cached_property
    def _opened(self) -> frozenset[str]:
        return frozenset(part for name in self._view.used_namespaces for part in name.split("::"))

    def declaration_of(self, index: int) -> Declaration | None:
        """Return the declaration whose name a token is. `MACRO call(x);` is none: the macro has its own `;`."""
        syntax = self._syntax
        if (found := syntax.declarations.named_at(index)) is None:
            return None
        declaration, declarator = found
        before = syntax.texts[index - 1]
        if declarator.initialized_by == "(" and is_word(before) and before not in TYPE_KEYWORDS:
            starts_line = syntax.source.line_end(syntax.tokens.ends[index - 1]) < syntax.tokens.starts[index]
            if starts_line or self._view.is_macro(before) or syntax.directive_at(index):
                return None
        return declaration

    def declared_types(self, index: int) -> list[frozenset[str]]:
        """Return the words of the type in each declaration that a name may refer to, with aliases expanded.

        A local pointer or array has `*` among them. The list is empty where no declaration is in sight.
        """
        syntax, name = self._syntax, self._syntax.texts[index]
        macro, function = syntax.macro_at(index), syntax.function_at(index)
        if macro and name in (macro.parameters or ()):
            return []
        found: list[frozenset[str]] = []
        if syntax.expressions.is_unqualified(index) and (function or macro):
            run = range(function.start, function.end) if function else macro.body if macro else range(0)
            if (name, run) not in self._locals:
                self._locals[name, run] = syntax.declarations.of_name(name, run)
            found = [
                declaration.words | ({"*"} if one.is_pointer or one.rank else set())
                for declaration, one in self._locals[name, run]
                if one.name <= index <= (syntax.declarations.scope_end(declaration) or run.stop)
            ]
        if not found and (function or not macro):
            found = [declared.words for declared in self._view.declarations(name)]
        return [self._view.expand(words) for words in found]

    def spaces(self, index: int) -> frozenset[str] | None:
        """Return the execution spaces of the code at a token; None outside functions, as in most macros."""
        function = self._syntax.function_at(index)
        if function is None:
            return None
        if index in self._in_device_lambdas:
            return frozenset({"__device__"})
        if function.start not in self._spaces:
            self._spaces[function.start] = self._spaces_of(function.declared)
        return self._spaces[function.start]

    def _spaces_of(self, declared: Declared) -> frozenset[str]:
        spaces = self._view.spaces(declared.specifiers)
        if not spaces and declared.scope:  # A method's specifiers may stand only in its class.
            same = (
                name
                for name in self._view.declarations(declared.name)
                if name.scope[-1:] == declared.scope[-1:]
            )
            spaces = self._view.spaces(frozenset[str]().union(*(name.words for name in same)))
        return spaces or frozenset({"__host__"})

    def runs_on_device(self, index: int) -> bool:
        return bool((self.spaces(index) or frozenset()) & DEVICE_SPACES)

    def may_run_on_host(self, index: int) -> bool:
        spaces = self.spaces(index)
        return spaces is None or "__host__" in spaces

    @cached_property
    def _declared_in_scopes(self) -> frozenset[int]:
        return frozenset(declared.index for declared in self._syntax.outline.declared if declared.scope)

    @cached_property
    def device_lambdas(self) -> list[Lambda]:
        """The lambdas that are marked `__device__`, directly or through a macro."""
        texts = self._syntax.texts
        every = sorted([*self._syntax.lambdas, *self._lambdas_from_macros()], key=lambda one: one.run.start)
        marked = (found for found in every if found.specifiers)
        return [
            found
            for found in marked
            if "__device__" in self._view.spaces(frozenset(texts[at] for at in found.specifiers))
        ]

    def _lambdas_from_macros(self) -> Iterator[Lambda]:
        syntax, view = self._syntax, self._view
        heads = {
            macro.name
            for macro in view.macros_with(frozenset("["))
            if "{" not in macro.words
            and any(
                (one.body or ())[:2] in (("[", "="), ("[", "&"), ("[", "]"))
                for one in view.definitions(macro.name)
            )
        }
        uses = filter(syntax.is_code, syntax.tokens.find_any(heads))
        return filter(None, (lambda_from_macro(syntax.brackets, use) for use in uses))

    @cached_property
    def _in_device_lambdas(self) -> _Cover:
        return _Cover(found.body for found in self.device_lambdas)
