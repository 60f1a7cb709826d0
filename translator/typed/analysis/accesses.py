"""The address spaces that a kernel's loads and stores may touch."""

from collections import defaultdict

from translator.typed.analysis.address_spaces import Shapes, solve
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import walk
from translator.typed.ir.types import Space


def spaces_of_accesses(kernel: n.Function) -> dict[n.Function, dict[n.Expr, int]]:
    """Return, for each lvalue in each of the user's functions, its spaces over all calls from this kernel."""
    solutions = solve(callees_first([kernel]), Shapes(Space.GLOBAL))
    spaces: dict[n.Function, dict[n.Expr, int]] = defaultdict(lambda: defaultdict(int))
    seen: set[tuple[n.Function, tuple[int, ...]]] = set()

    def visit(function: n.Function, interface: list[int]) -> None:
        if function.is_library or (function, tuple(interface)) in seen:
            return
        seen.add((function, tuple(interface)))
        solution = solutions[function]
        values = solution.given(interface)
        for part in walk.expressions(function.body):
            root = walk.root_of(part)
            if isinstance(part, n.Call):
                visit(part.function, [values[slot] for slot in solution.of_call[part]])
            elif isinstance(root, n.Ref):
                spaces[function][part] |= int(root.variable.space)
            elif isinstance(root, n.Element):
                spaces[function][part] |= values[solution.of[root.operands[0]][0]]

    visit(kernel, [int(Space.GLOBAL)] * len(solutions[kernel].interface))
    return spaces
