"""The operators, constructors and destructors that an inactive work-item would run with no call in sight."""

from collections.abc import Iterable

from translator.analysis.calls import Edge
from translator.analysis.facts import FunctionFact
from translator.cuda.intrinsics import Trait, names_with
from translator.rewrite.hazards.bodies import Bodies
from translator.source.tokens import is_word
from translator.syntax.vectors import VECTOR_TYPES
from translator.targets.sycl.file_analysis import FileAnalysis

_EFFECTS = names_with(Trait.EFFECT) | {"printf", "assert"}
_FOLLOWS_A_POINTER = frozenset({"*", "[", "->"})
_CONVERSION = ""

_Owners = dict[str, set[str]]
"""For an operator's first token, the classes of its operands. "" stands for a vector or a template's parameter."""


def may_run_operator(analysis: FileAnalysis, run: range) -> bool:
    """Return whether an expression may use an operator of the user's that touches memory, or converts by one."""
    operators = analysis.once(_operators)
    symbols = operators.keys() & {_CONVERSION, *analysis.context.texts[run.start : run.stop]}
    return _holds_object(analysis, run, {owner for symbol in symbols for owner in operators[symbol]})


def may_convert(analysis: FileAnalysis, run: range) -> bool:
    """Return whether an expression may be an object that reads memory when it is converted."""
    return _holds_object(analysis, run, analysis.once(_operators).get(_CONVERSION, set()))


def has_effects(analysis: FileAnalysis, classes: frozenset[str], is_given_pointer: bool) -> bool:
    """Return whether making or destroying an object may touch memory outside it, also if its operands are zeros."""
    graph = analysis.graph
    structors = [f for name in classes for f in graph.definitions(name) if f in graph.functions([name])]
    return _reaches_effect(analysis, (word for f in structors for word in f.words - classes)) or any(
        (is_given_pointer and "*" in function.parameter_list)
        or (function.is_destructor and not function.words.isdisjoint(_FOLLOWS_A_POINTER))
        for function in structors
    )


def class_with_effects(analysis: FileAnalysis, is_given_pointer: bool) -> str:
    """Return some class of which `has_effects` holds, or ""."""
    classes = sorted(analysis.context.view.constructors & analysis.graph.names)
    return next((name for name in classes if has_effects(analysis, frozenset([name]), is_given_pointer)), "")


def _reaches_effect(analysis: FileAnalysis, words: Iterable[str]) -> bool:
    reached = analysis.graph.reachable(words, Edge.MENTION)
    return not reached.isdisjoint(_EFFECTS) or any(
        variable.function is None and variable.space in ("device", "managed")
        for word in reached
        for variable in analysis.context.view.variables(word)
    )


def _holds_object(analysis: FileAnalysis, run: range, owners: set[str]) -> bool:
    if not owners:
        return False
    bodies = analysis.once(_bodies)
    types = (words for words in map(bodies.object_type, run) if words is not None)
    return any(
        owner in words if owner and _is_cudas(words) else bodies.may_be_of(words, owner)
        for words in types
        for owner in owners
    )


def _is_cudas(words: frozenset[str]) -> bool:
    """Return whether a type is a vector or a half, and so no template's parameter."""
    return any(word in VECTOR_TYPES or "half" in word or "bfloat" in word for word in words)


def _bodies(analysis: FileAnalysis) -> Bodies:
    return Bodies(analysis.context, analysis.graph)


def _operators(analysis: FileAnalysis) -> _Owners:
    found: _Owners = {}
    for function in analysis.graph.functions(sorted(analysis.graph.names)):
        if (symbol := _symbol(function)) is None:
            continue
        named = (*function.scope[-1:], *function.parameter_list.split())
        classes = set(filter(analysis.context.view.is_class, named))
        words = analysis.graph.reachable(function.words, Edge.MENTION) if classes else frozenset()
        if not words.isdisjoint(_FOLLOWS_A_POINTER) or _reaches_effect(analysis, function.words):
            found.setdefault(symbol, set()).update(classes or [""])
    return found


def _symbol(function: FunctionFact) -> str | None:
    """Return the first token of an operator. Calls and subscripts have none, as they are never run anyway."""
    rest = function.name.removeprefix("operator").strip()
    if rest == function.name or rest in ("", "()", "[]", "->") or not function.is_defined:
        return None
    if is_word(rest[0]):
        return _CONVERSION if function.scope and not function.parameter_types else None
    return rest[0] if rest in ("<<", ">>") else rest
