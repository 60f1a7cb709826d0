"""Turns preprocessed CUDA or HIP into plain C++ that calls the runtime, line for line."""

from translator.simulator.fronts import Front
from translator.simulator.lowering.calls import lower_device_calls, remove_markers
from translator.simulator.lowering.declarations import device_functions
from translator.simulator.lowering.element_types import note_element_types
from translator.simulator.lowering.launches import lower_kernel, lower_launches
from translator.simulator.lowering.linkage import keep_device_names_private
from translator.simulator.lowering.lockstep import add_positions
from translator.simulator.lowering.ptx import lower_ptx
from translator.simulator.lowering.rotations import exempt_rotations
from translator.simulator.lowering.sides import merge_sides
from translator.simulator.lowering.tokens import parse, render
from translator.simulator.lowering.variables import lower_variables
from translator.simulator.preprocessed import Preprocessed, WholeProgram


def lower(
    host: Preprocessed, device: Preprocessed | None, front: Front, whole: WholeProgram, *, sanitize: bool
) -> str:
    unit = parse(host)
    if device:
        unit = merge_sides(unit, parse(device))
    functions = list(device_functions(unit))
    add_positions(unit, functions, front.converging_calls if whole.converges else frozenset())
    for function in functions:
        lower_ptx(function.body, allowed=not front.compiles_all_units)
        lower_device_calls(function)
        exempt_rotations(function)
    lower_launches(unit, {function.name for function in functions if function.is_kernel})
    if host.has_runtime:
        note_element_types(unit)
    lower_variables(unit, sanitize)
    for function in functions:
        if function.is_kernel:
            lower_kernel(function)
    keep_device_names_private(unit, whole.imported)
    remove_markers(unit)
    return render(unit)
