"""Kernel parameters whose class has a destructor or a copy constructor. CUDA runs neither on the device."""

from collections.abc import Iterator

from translator.analysis.closure import closure
from translator.analysis.device_facts import deduced_positions
from translator.rewrite.changes import Change
from translator.syntax.declarations import parameters
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.file_analysis import FileAnalysis

_STANDARD_OWNERS = frozenset(
    "vector string shared_ptr unique_ptr function map unordered_map set list deque".split()
)


def pass_owners_as_bytes(analysis: FileAnalysis) -> Iterator[Change]:
    """`void k(Array a)` becomes `void k(Array &&a)`, to which a launch gives a copy of the bytes."""
    context = analysis.context
    for kernel in context.syntax.outline.functions:
        if "__global__" not in context.view.spaces(kernel.declared.specifiers):
            continue
        if not (owners := analysis.once(_owners)):
            return
        deduced = (
            deduced_positions(context.syntax, kernel) if _may_deduce_owner(analysis, kernel, owners) else []
        )
        for position, parameter in enumerate(parameters(context.syntax.brackets, kernel.parameters)):
            named = parameter.declarators[0] if parameter.declarators else None
            rest = context.texts[parameter.specifiers.stop : named.run.stop if named else parameter.run.stop]
            is_owner = position in deduced or not owners.isdisjoint(context.view.expand(parameter.words))
            if is_owner and {"*", "&", "&&", "[", "..."}.isdisjoint(rest):
                yield (
                    context.insert_before(named.name, "&&")
                    if named
                    else context.insert_after(parameter.specifiers[-1], " &&")
                )


def _owners(analysis: FileAnalysis) -> frozenset[str]:
    """Return the classes that manage their lifetime, and those that hold or derive from one."""
    view = analysis.context.view
    holders: dict[str, set[str]] = {}
    for name in (name for facts in view.facts for name in facts.names):
        if name.kind is Kind.TYPE or (
            name.kind is Kind.VARIABLE and name.is_member and "static" not in name.words
        ):
            for word in name.words:
                holders.setdefault(word, set()).add(name.name if name.kind is Kind.TYPE else name.scope[-1])
    standard = {
        holder for word in _STANDARD_OWNERS for holder in holders.get(word, ()) if not view.declarations(word)
    }
    own = standard.union(*(facts.device.owners for facts in view.facts))
    return closure(own, lambda word: holders.get(word, ()))


def _may_deduce_owner(analysis: FileAnalysis, kernel: Function, owners: frozenset[str]) -> bool:
    """Return whether a template may be given one: device code can use it, and no other declaration must match."""
    view = analysis.context.view
    if "template" not in kernel.declared.specifiers or len(same := view.functions(kernel.declared.name)) != 1:
        return False
    members = (name for word in same[0].words for name in view.declarations(word) if name.is_member)
    scopes = [*(name.scope for name in members), *(f.scope for f in analysis.graph.functions if f.scope)]
    return any(scope[-1] in owners for scope in scopes)
