"""What the tokens of a function do not show, and so may differ between threads for all that they can tell.

int row; locate(row); Place here; DECLARE_INDEX;   ->   `row`, `here` and the macro's words are in doubt
"""

from collections.abc import Iterable, Iterator

from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.callers import Callers, Given
from translator.rewrite.hazards.loans import Loans
from translator.rewrite.hazards.plain_reads import block_uses, field_reads
from translator.rewrite.hazards.unseen_code import UnseenCode
from translator.source.tokens import is_word
from translator.syntax.assembly import read_assembly
from translator.syntax.declarations import parameters
from translator.syntax.file import FileSyntax
from translator.syntax.keywords import ASM_KEYWORDS, BUILTIN_TYPES, STATEMENT_KEYWORDS
from translator.syntax.outline import Function, Kind

_KEYWORDS = STATEMENT_KEYWORDS | BUILTIN_TYPES | {"const"}


def is_constant_in(syntax: FileSyntax, name: str, function: Function) -> bool:
    """Return whether a function declares a name only as a number that is `constexpr` or a parameter of its template."""
    declared = syntax.declarations.of_name(name, range(function.start, function.end))
    return bool(declared) and all(
        ("constexpr" in declaration.words or one.name < function.declared.index)
        and not (one.is_pointer or one.is_reference or "auto" in declaration.words)
        for declaration, one in declared
    )


class Doubts:
    def __init__(self, bodies: Bodies, callers: Callers) -> None:
        self._bodies, self._context = bodies, bodies.context
        self._loans, self._unseen = Loans(bodies), UnseenCode(bodies)
        self._callers = callers
        self._changed: dict[Function, frozenset[str]] = {}

    def changed_unseen(self, function: Function) -> frozenset[str]:
        """Return the variables that may get a value other than by an assignment to their name in the function."""
        if function not in self._changed:
            self._changed[function] = self._find_changed(function)
        return self._changed[function]

    def _find_changed(self, function: Function) -> frozenset[str]:
        context, texts = self._context, self._context.texts
        run = range(function.body or 0, function.end)
        words, blocks = set(texts[run.start : run.stop]), set(block_uses(self._bodies, function))

        def uses(wanted: Iterable[str]) -> Iterator[int]:
            return (at for word in wanted for at in context.tokens.find_within(word, run))

        own = (word for word in words if is_word(word) and word not in _KEYWORDS)
        names = {
            word for word in own if any(at not in blocks and self._loans.escapes(at) for at in uses([word]))
        }
        names.update(self._loans.changed_by_macros(run))
        for keyword in uses(words & ASM_KEYWORDS):
            assembly = read_assembly(context.syntax.brackets, keyword)
            outputs = (one for one in (assembly.bindings if assembly else ()) if one.constraint[:1] in "=+")
            names.update(texts[one.expression.start] for one in outputs)
        for one in context.syntax.lambdas_within(run):
            names.update(texts[at] for at in context.expressions.assigned_names(one.body))
        if self._bodies.is_lambda(function) or function.declared.scope:
            names.update(texts[at] for at in run if self._is_from_around(at, function))
        return frozenset(name for name in names if not is_constant_in(context.syntax, name, function))

    def places(self, function: Function, given: Given = lambda *_: None) -> set[int]:
        """Return the tokens of a function whose value is in doubt."""
        context, texts, view = self._context, self._context.texts, self._context.view
        run, names = range(function.body or 0, function.end), set(self.changed_unseen(function))
        names.update(self._callers.unknown_parameters(function, given))
        names.update(self._with_unseen_default(function))
        if context.tokens.has_within("goto", run):
            names.update(texts[at] for at in context.expressions.assigned_names(run))
        for one in context.syntax.lambdas_within(run):
            named = context.syntax.declarations.initialized_by(one.run.start)
            names.update([texts[named[1].name]] if named else [])
        plain, found = {*block_uses(self._bodies, function), *field_reads(self._bodies, function)}, set[int]()
        for word in filter(self._unseen.may_run, set(texts[run.start : run.stop])):
            uses = context.tokens.find_within(word, run)
            if view.is_macro(word) and not names.isdisjoint(view.expand([word])):
                found.update(uses)
            elif word in names:
                found.update(filter(context.expressions.is_unqualified, uses))
            found.update(
                at for at in uses if at not in found and at not in plain and self._unseen.runs_at(at)
            )
        return found

    def _with_unseen_default(self, function: Function) -> Iterator[str]:
        """Yield the parameters whose default value may run code that differs between threads."""
        texts, brackets = self._context.texts, self._context.syntax.brackets
        for parameter in (
            parameters(brackets, function.parameters) if texts[function.parameters] == "(" else ()
        ):
            for one in parameter.declarators:
                if any(
                    self._unseen.may_run(texts[at]) and self._unseen.runs_at(at) for at in one.initializer
                ):
                    yield texts[one.name]

    def _is_from_around(self, index: int, function: Function) -> bool:
        """Return whether a token is a variable that a lambda captures, or a member of the object."""
        context = self._context
        if not is_word(text := context.texts[index]) or not context.expressions.is_unqualified(index):
            return False
        if found := self._bodies.declaration_of(index):
            return found[1].name < function.start and found[0].words.isdisjoint(("constexpr", "__shared__"))
        fields = (
            name for name in context.view.declarations(text) if name.is_member and name.kind is not Kind.TYPE
        )
        return text == "this" or any(name.words and "static" not in name.words for name in fields)
