"""A kernel's parameters, in the types that OpenCL lets the host pass."""

from dataclasses import dataclass

from pycparser import c_ast

from translator.targets.opencl.printing.bodies import BodyPrinter
from translator.targets.opencl.printing.generator import Node
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir.types import Space


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    kind: str
    """pointer, value, variable (a pointer to a device variable) or local (dynamic shared memory)."""
    size: int
    """Of the value, or of the variable."""


def pass_argument(
    printer: BodyPrinter,
    parameter: n.Variable,
    variable: n.Variable | None,
    parameters: list[str],
    start: list[Node],
    takes_offsets: bool,
) -> Argument:
    """Adds to the kernel's parameters, and to its first statements where OpenCL forbids the type there."""
    type_, spaces, text = parameter.type, printer.spaces_of(parameter), printer.file.generator.text
    space = variable.space if variable else Space.GLOBAL
    declared = printer.declare(parameter)
    name = own = printer.names[parameter]
    if isinstance(type_, t.Pointer) and (spaces[0] != space or isinstance(t.innermost(type_.to), t.Pointer)):
        name, type_, spaces = printer.file.names.local(f"{own}_argument"), t.Pointer(t.VOID), (space,)
        declared.init = c_ast.Cast(
            printer.file.declare(None, parameter.type, printer.spaces_of(parameter)), c_ast.ID(name)
        )
    elif isinstance(type_, t.Record) and t.holds_pointer(type_):
        name, whole = printer.file.names.local(f"{own}_bytes"), printer.file.spell(type_, spaces)
        type_, spaces = _bytes_of(type_), ()
        declared.init = c_ast.ID(
            f"((union {{ {printer.file.spell(type_, ())} bytes; {whole} value; }}){{{name}}}).value"
        )
    qualifiers = [word for word in parameter.qualifiers if word in ("const", "restrict")]
    parameters.append(text(printer.file.declare(name, type_, spaces, qualifiers, is_stored=True)))
    spelled = printer.file.spell(type_, spaces)
    if takes_offsets and isinstance(type_, t.Pointer) and not variable:
        parameters[-1] += f" UNCUDA_OFFSET({name})"
        start.append(c_ast.ID(f"UNCUDA_MOVE({name}, {spelled})"))
    start += [declared] * (declared.init is not None)
    if variable:
        return Argument(
            variable.name,
            spelled,
            "local" if space is Space.SHARED else "variable",
            t.size_of(variable.type),
        )
    return Argument(
        parameter.name, spelled, "pointer" if isinstance(type_, t.Pointer) else "value", t.size_of(type_)
    )


def _bytes_of(record: t.Record) -> t.Record:
    """Return a struct of plain words to pass a record in, since OpenCL C 1.2 takes no pointer within an argument."""
    word = t.ULONG if record.size % t.ULONG.size == 0 else t.UCHAR
    words = t.Field("words", t.Array(word, record.size // word.size), 0)
    return t.Record(f"{record.name}_bytes", record.size, word.size, fields=[words])
