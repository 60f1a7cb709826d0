"""The bytes that a device variable or a constant table starts with."""

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flattening import expressions
from translator.targets.triton.flattening.state import Builder, Frame, Local, Plan
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import initializers, state
from translator.typed.module import Module
from translator.typed.refusal import Refusal


def contents_of(module: Module, kernel: n.Function, variable: n.Variable) -> bytes:
    """Zeros at the end may be left out."""
    start, unit = variable.value, module.unit
    declaration = unit.declarations[variable]
    place = unit.start_of(declaration)
    unknown = Refusal(f"uncuda cannot work out what {variable.name} starts as. Set it from the host.", place)
    if declaration.definition is None and start is None:
        raise Refusal(f"{variable.name} is not defined in the sources. Add the file that defines it.", place)
    if start is None and declaration.initializer is not None:
        frame = state.Frame(unit, kernel, is_constant=True)
        start, construction = initializers.initial_value(frame, b.ref(variable), declaration.initializer)
        if construction or any(isinstance(part, n.Ref) for part in walk.parts(start)):
            raise unknown
    builder, data = Builder(module, lambda _: None, Plan(), [Frame(kernel, set())]), bytearray()
    waiting = [(0, start)] if start else []
    for offset, node in waiting:
        if isinstance(node, n.Aggregate):
            parts = zip(expressions.aggregate_parts(node), node.operands, strict=True)
            waiting += ((offset + at, operand) for (at, _), operand in parts)
            continue
        for at, scalar in expressions.value(builder, node).items():
            known = (
                None
                if isinstance(scalar, Local)
                else a.constant(a.bitcast(scalar, a.UNSIGNED[t.size_of(scalar.type)]))
            )
            if known is None:
                raise unknown
            data += bytes(max(offset + at + t.size_of(known.type) - len(data), 0))
            data[offset + at : offset + at + t.size_of(known.type)] = int(known.value).to_bytes(
                t.size_of(known.type), "little"
            )
    return bytes(data)
