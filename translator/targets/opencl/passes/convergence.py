"""Mask each function that holds a collective call, callers first. A callee gets its caller's mask as a parameter.

if (i < n) f(x);   ->   bool taken = i < n; f(x, taken);
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count

from translator.cuda.intrinsics import Trait
from translator.targets.opencl.builtins import IS_ACTIVE
from translator.targets.opencl.passes.hoisting import Scope
from translator.targets.opencl.passes.masks import Masking
from translator.typed.analysis.calls import callees_first, summarize
from translator.typed.analysis.uniformity import Uniformity
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

_WHOLE_GROUP = "whole_group"
"""Marks a body in `include/` that every thread runs, active or not, and that needs no masks of its own."""
_MOST_ROUNDS = 32
"""After these, every variable is taken to vary. That is always safe, and else each might take a round."""


@dataclass
class _Callers:
    calls: list[tuple[n.Call, Scope | None]] = field(default_factory=list)
    varying: set[n.Variable] = field(default_factory=set)


def converge(kernels: list[n.Function], library: Callable[[str], n.Function]) -> Mapping[n.Function, Refusal]:
    """Return the functions that cannot be masked, and why."""
    callers: dict[n.Function, _Callers] = defaultdict(_Callers)
    refused = {}
    for function in reversed(callees_first([library("any_lane"), *kernels])):
        if Trait.COLLECTIVE not in function.traits:
            continue
        _drop_restrict(function)
        mask = _add_mask(function, callers[function].calls)
        if _WHOLE_GROUP in function.annotations:
            _pass_mask_on(function, mask, callers)
            continue
        try:
            _mask(function, Masking(function, library, Uniformity(callers[function].varying), mask), callers)
        except Refusal as refusal:
            refusal.span = refusal.span or function.span
            refused[function] = refusal
    return refused


def _drop_restrict(function: n.Function) -> None:
    """Drop `restrict` where other threads' stores must show after a barrier: a compiler takes it to rule them out."""
    for parameter in function.parameters if Trait.BARRIER in function.traits else ():
        is_read_only = isinstance(parameter.type, t.Pointer) and "const" in parameter.type.qualifiers
        if not (function.is_kernel and is_read_only):
            parameter.qualifiers = tuple(word for word in parameter.qualifiers if word != "restrict")


def _add_mask(function: n.Function, calls: list[tuple[n.Call, Scope | None]]) -> n.Variable | None:
    if not any(scope for _, scope in calls):
        return None
    for call, scope in calls:
        call.operands.append(b.ref(scope.mask) if scope else b.number(1, t.BOOL))
        call.operands[-1].span = call.span
    function.parameters.append(n.Variable("active", t.BOOL))
    return function.parameters[-1]


def _pass_mask_on(function: n.Function, mask: n.Variable | None, callers: dict[n.Function, _Callers]) -> None:
    always = b.number(1, t.BOOL)

    def fill_in(part: n.Expr) -> n.Expr:
        if isinstance(part, n.Call) and _WHOLE_GROUP in part.function.annotations:
            callers[part.function].calls.append((part, Scope(mask, None) if mask else None))
        if isinstance(part, n.ExternalCall) and part.name == IS_ACTIVE:
            return b.ref(mask) if mask else always
        if part.operands[:1] == [always]:  # The bodies use it only before `&&` and `?`.
            return b.explicit(part.operands[1])
        return part

    walk.replace_expressions(function.body, fill_in)


def _mask(function: n.Function, masking: Masking, callers: dict[n.Function, _Callers]) -> None:
    uniformity = masking.uniformity
    uniformity.escape(function)
    own = {
        *function.parameters,
        *(s.variable for s in walk.statements(function.body) if isinstance(s, n.Declare)),
    }
    learned, rounds = None, count(1)
    while learned != (learned := (len(uniformity.varying & own), len(masking.split_loops))):
        body = masking.run()
        if next(rounds) == _MOST_ROUNDS:
            uniformity.varying |= own
    function.body = body
    if masking.root.is_partial or masking.hoisting.has_masks:
        for declared in masking.hoisting.cleared:
            if declared.expression is None and not isinstance(declared.variable.type, t.Array):
                declared.expression = b.zero(declared.variable.type)
    summarize(function)
    for call, scope in masking.hoisting.calls:
        callee = callers[call.function]
        callee.calls.append((call, scope))
        callee.varying.update(uniformity.varying_parameters(call))
