"""Zero the variables that are passed to a warp call, and that some lanes may never have set.

CUDA lets a lane pass an unset value that no lane reads. A driver's compiler takes it as proof that the lane cannot
get there, and drops the test before it.

    int t; if (lane == 0) t = f(); t = __shfl_sync(~0u, t, 0);   ->   int t = 0; if (lane == 0) ...
"""

from collections import defaultdict

from translator.analysis.closure import closure
from translator.cuda.intrinsics import Trait
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def zero_unset_operands(kernels: list[n.Function]) -> None:
    for function in callees_first(kernels):
        if function.is_library or Trait.COLLECTIVE not in function.traits:
            continue
        unset = [
            s for s in walk.statements(function.body) if isinstance(s, n.Declare) and s.expression is None
        ]
        passed = _reaching_collectives(function) if unset else ()
        for statement in unset:
            if statement.variable in passed and statement.variable.space is t.Space.PRIVATE:
                statement.expression = b.zero(statement.variable.type)
        walk.inherit_spans(function)


def _variables(expression: n.Expr | None) -> set[n.Variable]:
    return {part.variable for part in walk.parts(expression) if isinstance(part, n.Ref)}


def _reaching_collectives(function: n.Function) -> frozenset[n.Variable]:
    """Return the variables that a collective is passed, and those that are copied into them."""
    passed, sources = set[n.Variable](), defaultdict[n.Variable, set[n.Variable]](set)
    for statement in walk.statements(function.body):
        if isinstance(statement, n.Declare):
            sources[statement.variable] |= _variables(statement.expression)
    for part in walk.expressions(function.body):
        if type(part) in walk.CALLS and Trait.COLLECTIVE in walk.traits_of([part]):
            passed |= _variables(part)
        elif isinstance(part, n.Assign) and isinstance(root := walk.root_of(part.operands[0]), n.Ref):
            sources[root.variable] |= _variables(part)
    return closure(passed, sources.__getitem__)
