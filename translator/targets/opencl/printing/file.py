"""A .cl file's code, printed again until its address spaces and refused kernels are settled."""

from collections.abc import Mapping
from dataclasses import dataclass

from translator.targets.opencl.printing.declarations import GENERIC, Declarations
from translator.targets.opencl.printing.functions import Kernel, NeedsGeneric, Printer, types_hint
from translator.typed.analysis.address_spaces import Shapes, solve
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.ir.types import Space
from translator.typed.refusal import Refusal


@dataclass
class ClFile:
    code: str
    kernels: list[Kernel]
    features: set[str]
    refused: dict[n.Function, Refusal]
    constant_bytes: int
    has_double_values: bool
    """Whether some expression is a double. A declaration alone needs fp64 too."""


def print_file(passed: Mapping[n.Function, list[n.Variable]], takes_offsets: bool) -> ClFile:
    """Print the kernels. `passed` has each one, and the variables that its last parameters point to."""
    punned = _punned_types(callees_first(passed))
    opaque, has_generic, refused = Space.GLOBAL, False, dict[n.Function, Refusal]()
    while True:
        kernels = [kernel for kernel in passed if kernel not in refused]
        shapes = Shapes(opaque)
        printer = Printer(
            Declarations(shapes, has_generic, punned), solve(callees_first(kernels), shapes), takes_offsets
        )
        made = [Kernel(k, printer.file.names.kernel(k.name, [types_hint(k)])) for k in kernels]
        try:
            for kernel in made:
                printer.kernel(kernel, passed[kernel.function])
        except NeedsGeneric:
            opaque = Space.GENERIC
        except Refusal as refusal:
            refused[kernel.function] = refusal
        else:
            code = printer.text()
            if has_generic or GENERIC not in printer.file.features:
                return ClFile(
                    code,
                    made,
                    printer.file.features,
                    refused,
                    printer.constant_bytes,
                    printer.file.has_double_values,
                )
            has_generic = True


def _punned_types(functions: list[n.Function]) -> set[t.Type]:
    """The types that the user reads other types' bytes as. OpenCL compilers must be told that these may alias."""
    own = (
        part for function in functions if not function.is_library for part in walk.expressions(function.body)
    )
    casts = (
        (part.operands[0].type, part.type)
        for part in own
        if isinstance(part, n.Cast) and not part.is_implicit
    )
    pairs = (
        (t.innermost(a.to), t.innermost(z.to))
        for a, z in casts
        if isinstance(a, t.Pointer) and isinstance(z, t.Pointer)
    )
    return {z for a, z in pairs if a != z and a not in (t.VOID, t.ALIGNED_BYTES) and t.size_of(z) > 1}
