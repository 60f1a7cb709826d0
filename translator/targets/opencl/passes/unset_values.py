"""Zero the variables that are passed to a warp call, and that some lanes may never have set.

CUDA lets a lane pass an unset value that no lane reads. A driver's compiler takes it as proof that the lane cannot
get there, and drops the test before it.

    int t; if (lane == 0) t = f(); t = __shfl_sync(~0u, t, 0);   ->   int t = 0; if (lane == 0) ...
"""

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
        calls = (p for p in walk.expressions(function.body) if Trait.COLLECTIVE in walk.traits_of([p]))
        passed = {part.variable for call in calls for part in walk.parts(call) if isinstance(part, n.Ref)}
        for statement in walk.statements(function.body):
            if not isinstance(statement, n.Declare) or statement.expression is not None:
                continue
            if statement.variable in passed and statement.variable.space is t.Space.PRIVATE:
                statement.expression = b.zero(statement.variable.type)
                walk.inherit_spans([statement], function.span)
