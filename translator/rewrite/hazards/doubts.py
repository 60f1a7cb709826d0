"""What the tokens of a function do not show, and so may differ between threads for all that they can tell.

int row; locate(row); Place here; DECLARE_INDEX;   ->   `row`, `here` and the macro's words are in doubt
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from translator.analysis.calls import CallGraph, Edge
from translator.analysis.facts import Name
from translator.analysis.project import View
from translator.cuda.intrinsics import INTRINSICS
from translator.rewrite.hazards.bodies import Bodies
from translator.rewrite.hazards.callers import Callers, Given
from translator.rewrite.hazards.inert import is_inert_function, is_inert_macro
from translator.rewrite.hazards.plain_reads import VECTORS, block_uses, field_reads, is_in_component
from translator.rewrite.hazards.references import decays, is_bound_by_operator, may_bind
from translator.rewrite.hazards.thread_words import is_varying_word
from translator.source.tokens import is_word
from translator.syntax.assembly import read_assembly
from translator.syntax.declarations import parameters
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.file import FileSyntax
from translator.syntax.keywords import (
    ASM_KEYWORDS,
    ATTRIBUTES,
    BUILTIN_TYPES,
    STATEMENT_KEYWORDS,
    TYPE_KEYWORDS,
)
from translator.syntax.outline import Function, Kind

_CHANGES = ASSIGNMENTS | ASM_KEYWORDS | {"++", "--", "&"}
_BY_VALUE = STATEMENT_KEYWORDS.union(
    TYPE_KEYWORDS,
    ATTRIBUTES,
    "constexpr min max abs printf assert static_cast reinterpret_cast const_cast size_t dim3".split(),
)
_KEYWORDS = STATEMENT_KEYWORDS | BUILTIN_TYPES | {"const"}
_ONLY_MEMBERS = frozenset({"operator()", "operator[]", "operator="})


def _is_fixed(name: Name) -> bool:
    """Return whether a name is a macro, a type or a constant."""
    is_constant = not name.words or not name.words.isdisjoint(("const", "constexpr"))
    return (
        name.kind is not Kind.FUNCTION
        and (name.kind is not Kind.VARIABLE or is_constant)
        and not name.is_member
    )


def _is_plain_data(view: View, words: frozenset[str]) -> bool:
    """Return whether these words of a type name just a vector or an enumeration, which has no constructor of the user's."""
    types = words - TYPE_KEYWORDS - {"constexpr", "typedef", "enum"}
    return bool(types) and all(word in VECTORS or "enum" in view.expand([word]) for word in types)


def is_constant_in(syntax: FileSyntax, name: str, function: Function) -> bool:
    """Return whether a function declares a name only as a number that is `constexpr` or a parameter of its template."""
    declared = syntax.declarations.of_name(name, range(function.start, function.end))
    return bool(declared) and all(
        ("constexpr" in declaration.words or one.name < function.declared.index)
        and not (one.is_pointer or one.is_reference or "auto" in declaration.words)
        for declaration, one in declared
    )


def _may_vary(graph: CallGraph, word: str) -> bool:
    # A function's words are not gathered for every target.
    is_unread = any(not function.words for function in graph.definitions(word))
    return is_unread or is_varying_word(word) or word in ASM_KEYWORDS or word == "volatile"


class Doubts:
    def __init__(self, bodies: Bodies, callers: Callers) -> None:
        self._bodies, self._context, self._graph = bodies, bodies.context, bodies.graph
        self._varying = self._graph.reaching(partial(_may_vary, self._graph), Edge.MENTION)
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
            word for word in own if any(at not in blocks and self._is_shared_out(at) for at in uses([word]))
        }
        for macro in uses(words & context.view.macro_names):
            names.update(
                () if is_inert_macro(self._graph, texts[macro]) else self._changed_by_macro(macro, run)
            )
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
        for word in filter(is_word, set(texts[run.start : run.stop])):
            uses = context.tokens.find_within(word, run)
            if view.is_macro(word) and not names.isdisjoint(view.expand([word])):
                found.update(uses)
            elif word in names:
                found.update(filter(context.expressions.is_unqualified, uses))
            found.update(
                at for at in uses if at not in found and at not in plain and self._runs_unseen_code(at)
            )
        return found

    def _with_unseen_default(self, function: Function) -> Iterator[str]:
        """Yield the parameters whose default value may run code that differs between threads."""
        texts, brackets = self._context.texts, self._context.syntax.brackets
        for parameter in (
            parameters(brackets, function.parameters) if texts[function.parameters] == "(" else ()
        ):
            for one in parameter.declarators:
                if any(is_word(texts[at]) and self._runs_unseen_code(at) for at in one.initializer):
                    yield texts[one.name]

    def _is_shared_out(self, index: int) -> bool:
        """Return whether this use of a thread's own variable lets other code, or another name, change it."""
        context, expressions = self._context, self._context.expressions
        if (found := self._bodies.declaration_of(index)) is None:
            return False
        declaration, one = found
        whole = expressions.selected(index)
        is_pointee = one.is_pointer and len(whole) > 1
        if one.is_const or "__shared__" in declaration.words or one.name == index or is_pointee:
            return False
        initialized = context.syntax.declarations.initialized_by(index)
        if (
            expressions.is_addressed(index)
            or decays(self._bodies, whole, one.rank)
            or is_bound_by_operator(self._bodies, whole)
            or (initialized is not None and initialized[1].is_reference)
            or (one.is_reference and one.initialized_by != "")
            or (len(whole) > 1 and expressions.is_called(whole[-1]))
        ):
            return True
        if (opener := context.syntax.brackets.enclosing(index)) is None:
            return False
        around = range(opener, context.syntax.brackets.after(opener))
        if context.texts[opener] == "(" and not one.is_pointer and expressions.is_assigned(around):
            return context.texts[around.stop] not in ("++", "--") or not is_word(
                context.texts[around.stop + 1]
            )
        is_item = context.texts[index - 1] in "(,{" and context.texts[whole.stop] in ",)}"
        return is_item and self._may_take_reference(opener, index)

    def _may_take_reference(self, opener: int, argument: int) -> bool:
        context = self._context
        callee = context.expressions.template_start(opener - 1)
        if (declared := context.syntax.declarations.named_at(callee)) is not None:
            return declared[1].is_reference or any(map(context.view.is_class, declared[0].words))
        name = context.texts[callee]
        if name in ("(", ",") and context.texts[opener] == "{":  # The `{n}` of `f({n})` may make any class.
            receivers = context.view.functions(context.expressions.callee_name_around(opener))
            return any(context.view.is_class(word) for f in receivers for word in f.parameter_list.split())
        if not is_word(name) or context.view.is_macro(name):
            return name in (")", "}") and self._bodies.object_type(callee) is not None
        is_standard = name == "swap" and context.expressions.follows(callee, "std", "::")
        if is_standard or self._bodies.declaration_of(callee):
            return True  # Whatever functions of the user's have that name.
        if is_inert_function(self._graph, name):
            return False
        return (
            may_bind(self._bodies, callee, opener, argument)
            if name in self._graph.names
            else not self._is_known(name)
        )

    def _is_known(self, name: str) -> bool:
        """Return whether the language or CUDA gives a name that is called its meaning."""
        return name in _BY_VALUE or name in INTRINSICS or name in self._context.rules or name.endswith("_t")

    def _changed_by_macro(self, index: int, run: range) -> Iterator[str]:
        context, texts, view = self._context, self._context.texts, self._context.view
        words = view.expand([texts[index]])
        may_declare = context.expressions.starts_statement(index)
        if not may_declare and words.isdisjoint(_CHANGES) and words.isdisjoint(self._graph.names):
            return
        call = context.expressions.call(index)
        arguments = enumerate(call.arguments if call else ())
        given = [
            texts[at]
            for position, one in arguments
            if not self._only_reads(texts[index], position)
            for at in one
        ]
        pasted = (
            texts[at]
            for at in run
            if "##" in words and is_word(texts[at]) and not self._bodies.declaration_of(at)
        )
        for word in filter(is_word, words.union(given, pasted)):
            constants = context.syntax.declarations.of_name(word, range(run.start, index))
            is_constant = bool(constants) and constants[-1][1].is_const
            is_outer = any(_is_fixed(one) for one in view.declarations(word))
            if not (is_constant or (is_outer and not constants) or self._is_known(word)):
                yield word

    def _only_reads(self, name: str, position: int) -> bool:
        """Return whether this file defines a macro that uses an argument just as `(x)` in arithmetic, or in an intrinsic."""
        syntax, expressions = self._context.syntax, self._context.expressions
        macros = [macro for macro in syntax.macros.values() if macro.name == name]
        if len(macros) != len(self._context.view.declarations(name)):
            return False
        for macro in macros:
            if position >= len(macro.parameters or ()) or syntax.tokens.has_within("&", macro.body):
                return False
            for at in syntax.tokens.find_within((macro.parameters or ())[position], macro.body):
                opener, callee = syntax.brackets.enclosing(at), expressions.callee_name_around(at)
                if opener is None or (is_word(callee) and not self._is_known(callee)) or callee == "for":
                    return False
                around = range(opener, syntax.brackets.after(opener))
                if syntax.texts[opener] == "{" or any(
                    map(expressions.is_assigned, (around, expressions.selected(at)))
                ):
                    return False
        return True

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

    def _runs_unseen_code(self, index: int) -> bool:
        """Return whether a token calls an unknown function, or uses an object whose class may read the thread's index."""
        context, text = self._context, self._context.texts[index]
        if text in self._graph.names or context.view.is_macro(text):
            return text in self._varying
        if (
            self._has_varying_classes
            and self._may_be_object(index)
            and not is_in_component(self._bodies, index)
        ):
            return True
        is_declared = context.syntax.declarations.named_at(index) or context.view.declarations(text)
        is_call = context.expressions.call(index) is not None
        return is_call and (
            self._bodies.object_type(index) is not None or not (is_declared or self._is_known(text))
        )

    def _may_be_object(self, index: int) -> bool:
        view = self._context.view
        words = self._bodies.object_type(index)
        if words is not None and not self._has_varying_operators and _is_plain_data(view, words):
            return False
        return view.is_class(self._context.texts[index]) or words is not None

    @cached_property
    def _has_varying_operators(self) -> bool:
        """Whether an operator that a vector or an enumeration could have may differ between threads."""
        operators = (name for name in self._graph.names if name.startswith("operator"))
        return any(name in self._varying for name in operators if name not in _ONLY_MEMBERS)

    @cached_property
    def _has_varying_classes(self) -> bool:
        """Whether any operator, constructor or default value of a member may differ between threads."""
        view = self._context.view
        implicit = (
            name for name in self._graph.names if name.startswith("operator") or name in view.constructors
        )
        return bool(view.constructed) or any(name in self._varying for name in implicit)
