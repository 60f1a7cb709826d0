"""The variables that describe a launch, and a flat function with its parameters."""

from dataclasses import dataclass, field

from translator.targets.triton.flat.nodes import Body, Expr, Kind, Op, Var
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

WARP = 32
_MOST_THREADS = 1024


def _number(name: str, low: int, high: int) -> Var:
    return Var(name, t.INT, is_fixed=True, bounds=(low, high))


THREADS = _number("THREADS", WARP, _MOST_THREADS)
"""The length of the vectors: the block's size, rounded up to a power of two."""
BLOCK = tuple(_number(f"BLOCK_{axis}", 1, _MOST_THREADS) for axis in "XYZ")
THREAD = _number("thread", 0, _MOST_THREADS - 1)
THREAD_INDEX = tuple(_number(f"thread_{axis}", 0, _MOST_THREADS - 1) for axis in "xyz")
IN_BLOCK = Var("in_block", t.BOOL, is_fixed=True)
"""False for the elements that only fill the vector up."""
VECTORS = frozenset({THREAD, *THREAD_INDEX, IN_BLOCK})
DYNAMIC_BYTES = Var("dynamic_bytes", t.INT, is_fixed=True)
BLOCK_NUMBER = Op("_block_number", t.LONG)


@dataclass(eq=False)
class Parameter:
    source: n.Variable
    fields: list[tuple[int, Var, t.Type]]
    """Each scalar that it is passed as, with its offset and its type in C."""


@dataclass(eq=False)
class Storage:
    """Memory that the launcher supplies."""

    pointer: Var
    source: n.Variable | None
    space: t.Space
    count: Expr | None = None
    """How many elements each block has, unless all share it."""


@dataclass(eq=False)
class Kernel:
    source: n.Function
    parameters: list[Parameter]
    storage: list[Storage]
    body: Body
    varying: set[Var] = field(default_factory=set)


@dataclass(eq=False)
class Formula:
    """A device function that only computes a number from numbers, and so stays a function."""

    source: n.Function
    name: str
    parameters: dict[int, Var]
    """Those that the result depends on, by position."""
    body: Body
    result: Expr

    @property
    def type(self) -> Kind:
        return self.result.type
