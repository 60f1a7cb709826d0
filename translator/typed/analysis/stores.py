"""What functions and expressions may change, beyond the variables that only they can see."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from translator.cuda.intrinsics import Trait
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_Target = n.Variable | None
"""A private variable, `self` for the object that it points to, or None for any other effect."""


@dataclass
class Stores:
    _beyond: dict[n.Function, set[_Target]] = field(default_factory=dict)

    def is_pure(self, function: n.Function) -> bool:
        return not self._of_function(function)

    def has_effects(self, expression: n.Expr) -> bool:
        """Return whether an expression does more than read memory and fill its own temporaries."""
        targets = (target for part in walk.parts(expression) for target in self._of_node(part))
        return not all(target and target.is_temporary for target in targets)

    def _of_function(self, function: n.Function) -> set[_Target]:
        if function not in self._beyond:
            targets = (target for part in walk.expressions(function.body) for target in self._of_node(part))
            self._beyond[function] = {target for target in targets if target is None or _is_self(target)}
        return self._beyond[function]

    def _of_node(self, part: n.Expr) -> Iterator[_Target]:
        if walk.is_volatile(part):
            yield None
        elif isinstance(part, n.Assign):
            yield _holder(part.operands[0])
        elif isinstance(part, n.Call):
            for target in self._of_function(part.function):
                yield _pointee(part.operands[0]) if target in part.function.parameters[:1] else None
        elif isinstance(part, n.IntrinsicCall | n.ExternalCall):
            pointers = [operand for operand in part.operands if isinstance(operand.type, t.Pointer)]
            yield from map(_pointee, pointers)
            if Trait.EFFECT in walk.traits_of([part]) and not (pointers and isinstance(part, n.ExternalCall)):
                yield None


def _is_self(variable: n.Variable) -> bool:
    return variable.name == "self" and variable.is_reference


def _holder(place: n.Expr) -> _Target:
    root = walk.root_of(place)
    if isinstance(root, n.Ref):
        return root.variable if root.variable.space is t.Space.PRIVATE else None
    return _pointee(root.operands[0]) if isinstance(root, n.Element) else None


def _pointee(pointer: n.Expr) -> _Target:
    if isinstance(pointer, n.Cast):
        inner = pointer.operands[0]
        return _holder(inner) if isinstance(inner.type, t.Array) else _pointee(inner)
    if isinstance(pointer, n.Address):
        return _holder(pointer.operands[0])
    return pointer.variable if isinstance(pointer, n.Ref) and _is_self(pointer.variable) else None
