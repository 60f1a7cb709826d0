"""The order of the passes."""

from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import IN_BLOCK, Kernel
from translator.targets.triton.passes.addresses import keep_loaded_addresses_as_integers
from translator.targets.triton.passes.block_reductions import reduce_blocks
from translator.targets.triton.passes.cleaning import clean
from translator.targets.triton.passes.exits import remove_exits
from translator.targets.triton.passes.masks import apply_masks
from translator.targets.triton.passes.scoping import sink_declarations
from translator.targets.triton.passes.shapes import Shapes
from translator.targets.triton.passes.warp_reductions import reduce_warps


def finish_kernel(kernel: Kernel) -> None:
    keep_loaded_addresses_as_integers(kernel.body)
    kernel.body = clean(remove_exits(kernel.body))
    reduce_warps(kernel.body)
    sink_declarations(kernel.body)
    reduce_blocks(kernel, Shapes(kernel.body))
    kernel.body = clean(kernel.body)
    sink_declarations(kernel.body)
    shapes = Shapes(kernel.body)
    kernel.body, kernel.varying = clean(apply_masks(shapes)), shapes.varying
    used = {variable for statement in f.statements(kernel.body) for variable in f.variables(statement.value)}
    kernel.storage = [one for one in kernel.storage if one.pointer in used]


def finish_formula(body: f.Body, result: f.Expr) -> tuple[f.Body, f.Expr, set[f.Var]]:
    """Return a formula as assignments alone, so that it serves for scalars and vectors, and what its result needs."""
    body = clean([*remove_exits(body), f.Effect(result)])
    sink_declarations(body)
    *body, returned = clean(apply_masks(Shapes(body, has_only_masks=True)))
    kept, needed = [], f.variables(returned.value)
    for statement in reversed(body):
        if isinstance(statement, f.Assign):
            if statement.target not in needed:
                continue
            needed = needed - {statement.target} | f.variables(statement.value)
        kept.append(statement)
    assert IN_BLOCK not in needed
    return kept[::-1], returned.value, needed
