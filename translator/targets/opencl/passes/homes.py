"""Where the objects that a kernel reads and writes may lie, for passes that run before the final inference."""

from collections import defaultdict

from translator.targets.opencl.passes.spaces import Shapes, solve
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir.types import Space


def homes_of(kernel: n.Function) -> dict[n.Function, dict[n.Expr, int]]:
    """For each of the user's functions and each lvalue in it, the spaces over all its calls."""
    solutions = solve(b.callees_first([kernel]), Shapes(Space.GLOBAL))
    homes: dict[n.Function, dict[n.Expr, int]] = defaultdict(lambda: defaultdict(int))
    seen: set[tuple[n.Function, tuple[int, ...]]] = set()

    def visit(function: n.Function, interface: list[int]) -> None:
        if function.is_library or (function, tuple(interface)) in seen:
            return
        seen.add((function, tuple(interface)))
        solution = solutions[function]
        values = solution.given(interface)
        for part in b.expressions(function.body):
            root = b.root_of(part)
            if isinstance(part, n.Call):
                visit(part.function, [values[slot] for slot in solution.of_call[part]])
            elif isinstance(root, n.Ref):
                homes[function][part] |= int(root.variable.space)
            elif isinstance(root, n.Element):
                homes[function][part] |= values[solution.of[root.operands[0]][0]]

    visit(kernel, [int(Space.GLOBAL)] * len(solutions[kernel].interface))
    return homes
