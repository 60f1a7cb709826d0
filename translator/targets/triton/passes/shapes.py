"""Which variables are vectors, with an element for each thread, and which are scalars.

Every hardware thread has its own copy of a scalar, and Triton takes the copies to be equal. So a load is a scalar only
if all threads make it, from memory that the kernel never writes. OpenCL's analysis may be more generous.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import VECTORS
from translator.typed.ir import types as t

ANYWHERE = f.Var("anywhere", t.Pointer(t.UCHAR))
"""The root of a pointer that was made from a number, or loaded."""


class Roots:
    """The parameters and storage that each pointer may point into."""

    def __init__(self, body: f.Body) -> None:
        assignments = [
            s for s in f.statements(body) if isinstance(s, f.Assign) and isinstance(s.target.type, t.Pointer)
        ]
        self._of: dict[f.Var, set[f.Var]] = {statement.target: set() for statement in assignments}
        size = -1
        while size != (size := sum(map(len, self._of.values()))):
            for statement in assignments:
                self._of[statement.target] |= self.of(statement.value)

    def of(self, pointer: f.Expr) -> set[f.Var]:
        if isinstance(pointer, f.Var):
            return self._of.get(pointer, {pointer})
        found = [self.of(operand) for operand in pointer.args if isinstance(operand.type, t.Pointer)]
        return set[f.Var]().union(*found) if found else {ANYWHERE}


def accesses(body: f.Body) -> list[f.Op]:
    """The loads, stores and atomics. The address is the first operand."""
    return [
        x
        for x in f.operations_in(body)
        if f.Does.MASK in x.does and x.args and isinstance(x.args[0].type, t.Pointer)
    ]


@dataclass
class Shapes:
    body: f.Body
    varying: set[f.Var] = field(default_factory=lambda: set(VECTORS))
    splits: set[f.Stmt] = field(default_factory=set)
    """The branches and loops at which threads may part."""
    depths: dict[f.Stmt, int] = field(default_factory=dict)
    """How many of those are around each statement."""
    declaration_depths: dict[f.Var, int] = field(default_factory=lambda: defaultdict(int))
    """And around each variable's declaration."""
    has_only_masks: bool = False
    """Whether every branch counts as one that threads part at."""

    def __post_init__(self) -> None:
        self.roots = Roots(self.body)
        stores = (part for part in accesses(self.body) if f.Does.WRITE in part.does)
        self._written = {root for part in stores for root in self.roots.of(part.args[0])}
        size = -1
        while size != (size := len(self.varying)):
            self._follow(self.body, 0, None)

    def varies(self, value: f.Expr, depth: int) -> bool:
        if not isinstance(value, f.Op):
            return value in self.varying
        if f.Does.AGREE in value.does:
            return False
        if f.Does.VARY in value.does or (
            f.Does.READ in value.does and (depth or self._may_change(value.args[0]))
        ):
            return True
        return any(self.varies(operand, depth) for operand in value.args)

    def _may_change(self, address: f.Expr) -> bool:
        roots = self.roots.of(address)
        return ANYWHERE in roots or not self._written.isdisjoint({*roots, ANYWHERE})

    def _follow(self, body: f.Body, depth: int, counter: f.Var | None) -> None:
        for statement in body:
            self.depths[statement] = depth
            varies = self.varies(statement.value, depth)
            if isinstance(statement, f.Declare):
                self.declaration_depths.update(dict.fromkeys(statement.variables, depth))
            elif isinstance(statement, f.Assign):
                if varies or (
                    depth > self.declaration_depths[statement.target] and statement.target is not counter
                ):
                    self.varying.add(statement.target)
            elif statement.bodies:
                if varies or self.has_only_masks:
                    self.splits.add(statement)
                for inner in statement.bodies:
                    own = statement.counter if isinstance(statement, f.Loop) else None
                    self._follow(inner, depth + (statement in self.splits), own)
