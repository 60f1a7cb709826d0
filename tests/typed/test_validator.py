"""The validator finds each kind of damage to a valid kernel."""

import pytest

from tests.typed.lowering import lowered
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.validate import problems

TEXT = """
    __device__ int f(int x) { return x; }
    __global__ void k(int *a) { int i = f(1); if (i) *a = 2; }
"""


def store(kernel):
    return kernel.body[1].bodies[0][0].expression


DAMAGE = {
    "Assign has no valid span": lambda k: setattr(store(k), "span", None),
    "If has no valid span": lambda k: setattr(k.body[1], "span", None),
    "Assign has 1 operands": lambda k: store(k).operands.pop(),
    "Call has 0 operands": lambda k: k.body[0].expression.operands.pop(),
    "Assign has a float for a int": lambda k: setattr(store(k).operands[1], "type", t.FLOAT),
    "Call has a long for a int": lambda k: setattr(k.body[0].expression.operands[0], "type", t.LONG),
    "Assign stores to a value that is no lvalue": lambda k: store(k).operands.reverse(),
    "Ref uses a, which is not declared here": lambda k: k.parameters.clear(),
    "Declare declares i again": lambda k: k.body.append(k.body[0]),
    "If has 1 bodies": lambda k: k.body[1].bodies.pop(),
    "Call calls f, which is not among the callees": lambda k: k.callees.clear(),
    "Break is outside a loop": lambda k: k.body.append(n.Break(span=k.span)),
    "Goto has no label end": lambda k: k.body.append(n.Goto(label="end", span=k.span)),
    "Return does not give a void": lambda k: k.body.append(n.Return(store(k), span=k.span)),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_damage_is_found(problem):
    (kernel,), _ = lowered(TEXT)
    DAMAGE[problem](kernel)
    assert [found.split(": ", 2)[2] for found in problems([kernel])] == [problem]
