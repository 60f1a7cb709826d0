"""Pass device and shared variables down as pointers, since OpenCL C 1.2 has no writable globals and has local
memory only in kernels.

    __device__ int total; void f() { ++total; }   ->   void f(int *total) { ++*total; }
"""

from dataclasses import replace

from translator.typed.analysis.calls import callees_first
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def pass_globals_as_parameters(kernels: list[n.Function]) -> dict[n.Function, list[n.Variable]]:
    """Return the variables that have become each kernel's last parameters."""
    passed: dict[n.Function, list[n.Variable]] = {}
    for function in callees_first(kernels):
        own = (part.variable for part in walk.expressions(function.body) if isinstance(part, n.Ref))
        inherited = (variable for callee in function.callees for variable in passed[callee])
        used = [v for v in dict.fromkeys([*own, *inherited]) if v.space in (t.Space.GLOBAL, t.Space.SHARED)]
        declared = [v for v in used if function.is_kernel and v.space is t.Space.SHARED and t.size_of(v.type)]
        passed[function] = sorted((v for v in used if v not in declared), key=lambda variable: variable.space)
        if used:
            _rewrite(function, declared, passed)
    return {kernel: passed[kernel] for kernel in kernels}


def _pointer_type(variable: n.Variable) -> t.Pointer:
    type_ = variable.type
    return t.Pointer(type_.of if isinstance(type_, t.Array) else type_, variable.qualifiers)


def _rewrite(
    function: n.Function, declared: list[n.Variable], passed: dict[n.Function, list[n.Variable]]
) -> None:
    parameters = {v: n.Variable(v.name, _pointer_type(v)) for v in passed[function]}
    array_pointers: dict[n.Expr, n.Expr] = {}

    def pointer_to(variable: n.Variable) -> n.Expr:
        if variable in parameters:
            return b.ref(parameters[variable])
        if isinstance(variable.type, t.Array):
            return n.Cast(_pointer_type(variable), [b.ref(variable)], is_implicit=True)
        return b.address(b.ref(variable))

    def change(part: n.Expr) -> n.Expr:
        if isinstance(part, n.Ref) and part.variable in parameters:
            pointer = pointer_to(part.variable)
            if not isinstance(part.type, t.Array):
                return b.dereference(pointer)
            whole = b.dereference(n.Cast(t.Pointer(part.type, part.variable.qualifiers), [pointer]))
            array_pointers[whole] = pointer
            return whole
        if isinstance(part, n.Call):
            return replace(part, operands=[*part.operands, *map(pointer_to, passed[part.function])])
        if isinstance(part, n.Element | n.Cast) and (first := array_pointers.get(part.operands[0])):
            return first if isinstance(part, n.Cast) else replace(part, operands=[first, *part.operands[1:]])
        return b.address(part.operands[0]) if isinstance(part, n.Address) else part

    walk.replace_expressions(function.body, change)
    function.parameters += parameters.values()
    function.body[:0] = (n.Declare(variable=variable) for variable in declared)
    walk.inherit_spans(function)
