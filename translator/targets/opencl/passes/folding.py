"""Make the code easier to read, and change nothing that it does.

This runs last, since other passes treat the user's functions and the library's differently.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from translator.cuda.intrinsics import Op
from translator.targets.opencl.passes.accessors import Accessor, as_accessor, without_detour, written_out
from translator.targets.opencl.passes.c_rules import cast_const_away, copy_in_order
from translator.targets.opencl.passes.global_ids import as_global_id
from translator.targets.opencl.passes.references import take_by_value, value_at
from translator.targets.opencl.passes.temporaries import Temporaries
from translator.typed.analysis.calls import callees_first, summarize
from translator.typed.analysis.stores import Stores
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def fold(kernels: list[n.Function]) -> None:
    functions, folding = callees_first(kernels), _Folding()
    calls = defaultdict[n.Function, list[n.Call]](list)
    for function in functions:
        for part in walk.expressions(function.body) if function.callees else ():
            if isinstance(part, n.Call):
                calls[part.function].append(part)
    for function in functions:
        folding.fold_calls(function)
        if not function.is_kernel:
            folding.by_value[function] = take_by_value(function, calls[function], folding.stores)
            folding.accessors[function] = as_accessor(function)
        _restore_const(function)
        cast_const_away(function)


@dataclass
class _Folding:
    """What is known of the functions so far."""

    stores: Stores = field(default_factory=Stores)
    by_value: dict[n.Function, list[int]] = field(default_factory=dict)
    accessors: dict[n.Function, Accessor | None] = field(default_factory=dict)
    makers: dict[tuple[n.Function, bool], n.Function] = field(default_factory=dict)

    def fold_calls(self, function: n.Function) -> None:
        temporaries = Temporaries(function, self.makers)

        def change(part: n.Expr) -> n.Expr:
            if not isinstance(part, n.Call):
                return as_global_id(without_detour(temporaries.expression(part)))
            for at in self.by_value[part.function]:
                part.operands[at] = temporaries.expression(value_at(part.operands[at]))
            copy_in_order(part, self.stores)
            accessor = self.accessors[part.function]
            return written_out(part, accessor, self.stores) if accessor else part

        if function.callees or temporaries.has_any or Op.BLOCK_SIZE in function.ops:
            walk.replace_expressions(function.body, change)
            temporaries.statements(function.body)
            summarize(function)


def _restore_const(function: n.Function) -> None:
    """Keep a number `const` unless a mask has split its declaration, or its address is taken."""
    starts = (s for s in walk.statements(function.body) if isinstance(s, n.Declare) and s.expression)
    declared = [*function.parameters, *(statement.variable for statement in starts)]
    constant = {
        variable for variable in declared if variable.is_const and isinstance(variable.type, t.Scalar)
    }
    for part in walk.expressions(function.body) if constant else ():
        if isinstance(part, n.Assign | n.Address) and isinstance(part.operands[0], n.Ref):
            constant.discard(part.operands[0].variable)
    for variable in constant:
        variable.qualifiers = ("const", *variable.qualifiers)
