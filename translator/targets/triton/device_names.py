"""What a name of CUDA's becomes in a kernel. Device code has no rules, so this asks the tables."""

from translator.cuda.intrinsics import Op
from translator.targets.triton import builtins
from translator.typed.lowering.intrinsics import by_name

_FIXED = {
    "__global__": "a @triton.jit function, and a launcher with the kernel's name",
    "<<<": "the launcher's arguments grid, block and shared_bytes",
    "__shared__": "global memory that the launcher allocates for each block (UC214)",
    "__constant__": "a tensor that a function of the variable's name returns",
    "__managed__": "a tensor that a function of the variable's name returns",
    "__device__": "a @triton.jit function, or inlined code; a variable is a tensor",
    "warpSize": "32",
}


def describe(name: str) -> str | None:
    """Return None for a name that is unknown."""
    intrinsic = by_name(name)
    if name in _FIXED or intrinsic is None:
        return _FIXED.get(name)
    op = intrinsic.op
    if op in builtins.REFUSED:
        return f"not translated (UC112). {builtins.REFUSED[op]}"
    if op is Op.MATH:
        table = builtins.DOUBLE_MATH if name == intrinsic.name else builtins.FLOAT_MATH
        return table.get(intrinsic.name)
    spelling = builtins.FLOAT_MATH.get(name[2:-1]) if op is Op.FAST_MATH else builtins.SPELLINGS.get(op)
    return spelling or "written out with Triton's operators"
