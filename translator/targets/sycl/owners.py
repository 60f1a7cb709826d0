"""Kernel parameters whose class has a destructor or a copy constructor. CUDA runs neither on the device."""

from collections.abc import Iterator

from translator.analysis.closure import closure
from translator.analysis.view import View
from translator.rewrite.changes import Change
from translator.rewrite.hazards.bodies import NUMBERS
from translator.syntax.declarations import parameters
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.deduction import deduced_positions
from translator.targets.sycl.file_analysis import FileAnalysis

_NUMBERS = NUMBERS | {"const"}
_STANDARD_OWNERS = frozenset(
    "vector string shared_ptr unique_ptr function map unordered_map set list deque".split()
)


def pass_owners_as_bytes(analysis: FileAnalysis) -> Iterator[Change]:
    """`void k(Array a)` becomes `void k(Array &&a)`, to which a launch gives a copy of the bytes."""
    context = analysis.context
    for kernel in context.syntax.outline.functions:
        if "__global__" not in context.view.spaces(kernel.declared.specifiers):
            continue
        for position, parameter in enumerate(parameters(context.syntax.brackets, kernel.parameters)):
            named = parameter.declarators[0] if parameter.declarators else None
            rest = context.texts[parameter.specifiers.stop : named.run.stop if named else parameter.run.stop]
            if not {"*", "&", "&&", "[", "..."}.isdisjoint(rest) or parameter.words <= _NUMBERS:
                continue
            if named and position in deduced_positions(context.syntax, kernel):
                is_owner = _may_deduce_owner(analysis, kernel, context.texts[named.name])
            else:
                types = [
                    word
                    for word in _named_types(context.view, parameter.words)
                    if context.view.declarations(word)
                ]
                is_owner = bool(types) and not analysis.once(_owners).isdisjoint(types)
            if is_owner:
                yield (
                    context.insert_before(named.name, "&&")
                    if named
                    else context.insert_after(parameter.specifiers[-1], " &&")
                )


def _named_types(view: View, words: frozenset[str]) -> frozenset[str]:
    """Return the words of a type. In `Array::size_type` that is the member alone, and not its class."""
    declared = (name for word in words for name in view.declarations(word))
    return frozenset(name.name for name in declared if name.kind is Kind.TYPE and name.is_member) or words


def _owners(analysis: FileAnalysis) -> frozenset[str]:
    """Return the classes that manage their lifetime, and those that hold or derive from one."""
    view = analysis.context.view
    holders: dict[str, set[str]] = {}
    for name in (name for facts in view.facts for name in facts.names):
        if name.kind is Kind.TYPE or (
            name.kind is Kind.VARIABLE and name.is_member and "static" not in name.words
        ):
            for word in _named_types(view, name.words):
                holders.setdefault(word, set()).add(name.name if name.kind is Kind.TYPE else name.scope[-1])
    standard = {
        holder for word in _STANDARD_OWNERS for holder in holders.get(word, ()) if not view.declarations(word)
    }
    own = standard.union(*(facts.device.owners for facts in view.facts))
    return closure(own, lambda word: holders.get(word, ()))


def _may_deduce_owner(analysis: FileAnalysis, kernel: Function, parameter: str) -> bool:
    """Return whether a kernel's `T a` may be given an owner, since device code uses a member of such a class.

    A kernel with several declarations is left alone, because all of them would have to change alike.
    """
    context, owners = analysis.context, analysis.once(_owners)
    if not owners or len(context.view.functions(kernel.declared.name)) != 1:
        return False
    uses = context.tokens.find_within(parameter, range(kernel.parameters, kernel.end))
    members = (name for at in uses for name in context.view.declarations(context.expressions.member_of(at)))
    scopes = [
        *(name.scope for name in members),
        *(function.scope for function in analysis.graph.functions(analysis.graph.names)),
    ]
    return any(not owners.isdisjoint(scope[-1:]) for scope in scopes)
