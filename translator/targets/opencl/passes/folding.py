"""Make the code easier to read, and change nothing that it does.

This runs last, since other passes treat the user's functions and the library's differently.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from translator.cuda.intrinsics import Op
from translator.targets.opencl.passes.accessors import Accessor, as_accessor, without_detour, written_out
from translator.targets.opencl.passes.global_ids import as_global_id
from translator.targets.opencl.passes.references import take_by_value, value_at
from translator.targets.opencl.passes.temporaries import Temporaries
from translator.typed.analysis.calls import callees_first, summarize
from translator.typed.analysis.stores import Stores
from translator.typed.ir import build as b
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
        _cast_const_away(function)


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
            _copy_in_order(part, self.stores)
            accessor = self.accessors[part.function]
            return written_out(part, accessor, self.stores) if accessor else part

        if function.callees or temporaries.has_any or Op.BLOCK_SIZE in function.ops:
            walk.replace_expressions(function.body, change)
            temporaries.statements(function.body)
            summarize(function)


def _copy_in_order(call: n.Call, stores: Stores) -> None:
    """`f(a.b, change(&a))` becomes `f(((void)0, a.b), change(&a))`, since clang copies a plain struct last of all."""
    for at, operand in enumerate(call.operands[:-1]):
        is_plain = isinstance(operand.type, t.Record) and isinstance(operand, n.Ref | n.Member | n.Element)
        if is_plain and any(map(stores.has_effects, call.operands[at + 1 :])):
            call.operands[at] = b.sequence(n.Cast(t.VOID, [b.number(0)], span=operand.span), operand)


def _cast_const_away(function: n.Function) -> None:
    """Cast a pointer to const that is written through, as `mutable` and a reference's `const_cast` allow."""
    for part in walk.expressions(function.body):
        if isinstance(part, n.Assign) and isinstance(root := walk.root_of(part.operands[0]), n.Element):
            type_ = root.operands[0].type
            if isinstance(type_, t.Pointer) and "const" in type_.qualifiers:
                others = tuple(word for word in type_.qualifiers if word != "const")
                root.operands[0] = n.Cast(t.Pointer(type_.to, others), [root.operands[0]])
                root.operands[0].span = root.span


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
