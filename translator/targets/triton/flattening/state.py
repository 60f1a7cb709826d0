"""The state of flattening one kernel, and the values that it handles."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import Formula, Storage
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir.span import Span
from translator.typed.module import Module
from translator.typed.refusal import Refusal

_MOST_STATEMENTS = 20_000


class Again(Exception):
    """The plan has changed, so the kernel must be flattened anew."""


@dataclass
class Plan:
    """What earlier attempts found out."""

    unrolled: set[n.Loop] = field(default_factory=set)
    in_memory: set[n.Variable] = field(default_factory=set)
    """The local variables that cannot be taken apart."""


@dataclass(eq=False)
class Object:
    """A local variable or a temporary, as one variable for each scalar in it."""

    source: n.Variable | None
    name: str
    type: t.Type
    is_temporary: bool
    declared: list[f.Var]
    cells: dict[int, f.Var] = field(default_factory=dict)
    """By offset. They are made at the first access."""
    contents: dict[f.Var, "Local | None"] = field(default_factory=dict)
    """For each cell that was written, the local that it points to."""


@dataclass(frozen=True)
class Local:
    """A pointer into an object. It exists only while translating."""

    object: Object
    offset: int = 0
    indices: tuple[tuple[f.Expr, int], ...] = ()
    """What is added to the offset at run time: each index, with its stride in bytes."""


Scalar = f.Expr | Local
Value = dict[int, Scalar]
"""The scalars that make up a value, by offset."""


class Place(NamedTuple):
    address: Scalar
    type: t.Type
    is_volatile: bool = False


@dataclass
class Frame:
    """One inlined call."""

    function: n.Function
    changed: set[n.Variable]
    """The variables that are assigned, or whose address is taken."""
    values: dict[n.Variable, Scalar] = field(default_factory=dict)
    addresses: dict[n.Variable, Scalar] = field(default_factory=dict)
    returns: f.Scope = field(default_factory=f.Scope)
    result: Place | None = None
    result_of: Callable[[n.Expr], n.Expr] = lambda returned: returned
    breaks: list[f.Scope] = field(default_factory=list)
    continues: list[f.Scope] = field(default_factory=list)
    labels: dict[str, f.Scope] = field(default_factory=dict)


@dataclass
class Builder:
    module: Module
    formula_of: Callable[[n.Function], Formula | None]
    plan: Plan
    frames: list[Frame] = field(default_factory=list)
    body: f.Body = field(default_factory=list)
    storage: dict[object, Storage] = field(default_factory=dict)
    unrollable: dict[f.Var, n.Loop] = field(default_factory=dict)
    """The counters of the loops around that have few turns."""
    copies: int = 1
    """How often the loops around would repeat a statement, if all were unrolled."""
    span: Span | None = None
    _count: int = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def emit(self, statement: f.Stmt) -> None:
        self._count += 1
        if self._count > _MOST_STATEMENTS:
            raise Refusal("this is too long for Triton once its calls are inlined. Split the kernel.")
        statement.span = self.span
        self.body.append(statement)

    @contextmanager
    def nested(self) -> Iterator[f.Body]:
        outer, self.body = self.body, []
        try:
            yield self.body
        finally:
            self.body = outer

    def define(self, value: f.Expr, name: str = "value", is_temporary: bool = True) -> f.Var:
        variable = f.Var(name, value.type, is_temporary, True, value, known=a.constant(value))
        variable.bounds = a.bounds(value) if a.is_integer(value.type) else None
        self.emit(f.Assign(value, target=variable))
        return variable

    def hold(self, value: f.Expr, name: str = "value") -> f.Expr:
        """Return the same value in a form that is cheap to repeat, and that no later statement changes."""
        if isinstance(value, f.Op) and value.name in ("cast", "bitcast"):
            return a.rebuilt(value, (self.hold(value.args[0], name),))
        is_invariant = isinstance(value, f.Const) or (isinstance(value, f.Var) and value.is_fixed)
        return value if is_invariant else self.define(value, value.name if isinstance(value, f.Var) else name)

    def hold_scalar(self, value: Scalar, name: str = "value") -> Scalar:
        return value if isinstance(value, Local) else self.hold(value, name)

    def hold_all(self, value: Value) -> Value:
        return {offset: self.hold_scalar(part) for offset, part in value.items()}

    def move_to_memory(self, local: Local) -> Exception:
        if local.object.source is None:
            return Refusal("uncuda cannot follow this pointer to a temporary. Store the value in a variable.")
        self.plan.in_memory.add(local.object.source)
        return Again()

    def expression(self, value: Scalar) -> f.Expr:
        """Return a scalar that exists at run time."""
        if isinstance(value, Local):
            raise self.move_to_memory(value)
        return value
