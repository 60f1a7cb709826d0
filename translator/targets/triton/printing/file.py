"""A whole module: its variables, formulas, kernels and launchers, and then its support code."""

import json
import struct
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import Formula, Kernel
from translator.targets.triton.flattening import layout
from translator.targets.triton.printing import kernels as printing
from translator.targets.triton.printing.bodies import INDENT
from translator.targets.triton.printing.literals import STRUCT_CODES, dtype_name, literal
from translator.targets.triton.printing.names import module_name
from translator.targets.triton.printing.support import support_for
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering.types import LIBRARY_PREFIX


class Entry(NamedTuple):
    kernel: Kernel
    name: str
    """Its launcher's."""
    source_name: str


class Printed(NamedTuple):
    text: str
    variables: Mapping[n.Variable, str]
    """The function that gives each device variable's tensor."""


def print_file(
    file: str,
    entries: Sequence[Entry],
    formulas: Iterable[Formula],
    contents: Mapping[n.Variable, bytes],
    taken: set[str],
) -> Printed:
    """`taken` holds the launchers' names."""
    variables = {variable: module_name(variable.name, taken) for variable in contents}
    by_mark = {formula.name: formula for formula in formulas}
    called = _called([entry.kernel.body for entry in entries], by_mark)
    names = {
        mark: module_name(by_mark[mark].source.name.removeprefix(LIBRARY_PREFIX), taken) for mark in called
    }
    parts = [_variable(variable, name, contents[variable]) for variable, name in variables.items()]
    in_kernels = set(names.values())
    parts += (
        printing.print_formula(by_mark[mark], names[mark], in_kernels, names.__getitem__) for mark in called
    )
    for kernel, name, source_name in entries:
        jit_name = module_name(
            f"{name.removesuffix('_')}_{'jit' if name.endswith('kernel') else 'kernel'}", taken
        )
        parts.append(printing.print_kernel(kernel, jit_name, in_kernels, names.__getitem__))
        parts.append(
            printing.print_launcher(
                kernel, name, jit_name, source_name, {jit_name, *variables.values()}, variables
            )
        )
    imports, support = support_for(parts)
    support[0] = f"# Support code.\n\n\n{support[0]}"
    about = json.dumps(
        f"The kernels of {file}, in Triton. A block is one program, and its threads are one vector."
    )
    return Printed("\n\n\n".join([f'""{about}""\n\n{imports}', *parts, *support]) + "\n", variables)


def _called(bodies: Iterable[f.Body], formulas: Mapping[str, Formula]) -> dict[str, None]:
    """Return the formulas that some code reaches, each after those that it calls."""
    found: dict[str, None] = {}
    for name in dict.fromkeys(
        part.name for body in bodies for part in f.operations_in(body) if part.name in formulas
    ):
        found |= _called([[*formulas[name].body, f.Effect(formulas[name].result)]], formulas) | {name: None}
    return found


def _variable(variable: n.Variable, name: str, start: bytes) -> str:
    unit = layout.unit_of(variable.type)
    stored = t.SHORT if unit == f.BFLOAT else unit
    start = start.rstrip(b"\0")
    start += bytes(-len(start) % unit.size)
    numbers = [
        literal(f.Const(stored, x)) for (x,) in struct.iter_unpack(f"<{STRUCT_CODES[stored.name]}", start)
    ]
    arguments = [
        f'"{name}"',
        "device",
        f"torch.{dtype_name(stored)}",
        str(t.size_of(variable.type) // unit.size),
    ]
    rows = textwrap.wrap(", ".join(numbers), 96, break_long_words=False, break_on_hyphens=False)
    lines = (
        ["start = [", *(INDENT + row for row in rows), "]"]
        if len(rows) > 1
        else [f"start = [{row}]" for row in rows]
    )
    lines.append(
        f"return _variable({', '.join(arguments + ['start'] * bool(rows))}){'.view(torch.bfloat16)' * (unit != stored)}"
    )
    what = "constant table" if variable.value else "variable"
    about = json.dumps(f"The tensor that holds the {what} {variable.host_name or variable.name} on a device.")
    return printing.function_text([], name, ["device"], [f'""{about}""', *lines])
