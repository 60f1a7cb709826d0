"""Warp calls on sub-groups, which a macro turns on when the .cl file is built."""

from collections.abc import Iterable

from translator.cuda.intrinsics import Trait
from translator.targets.opencl.builtins import NAMESPACE
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import walk

SWITCH, ATTRIBUTE = "UNCUDA_SUB_GROUPS", "UNCUDA_WARPS"
_MACROS = {
    f"{NAMESPACE}has_sub_groups": SWITCH,
    f"{NAMESPACE}is_cpu": "UNCUDA_CPU",
    f"{NAMESPACE}has_halves": "UNCUDA_FP16",
}
_ONE_WARP = "one_warp"
"""Marks a body in `include/` that waits for the whole block only if there are no sub-groups."""
_DEFINITIONS = f"""\
// Define {SWITCH} where each warp is a full sub-group. Without it, warp calls go through local memory.
#if {SWITCH}
#define {ATTRIBUTE} __attribute__((intel_reqd_sub_group_size(32)))
#else
#define {ATTRIBUTE}
#endif
"""


def definitions_for(code: str) -> str:
    return _DEFINITIONS * (f"{ATTRIBUTE} __kernel" in code)


def macro_for(condition: n.Expr | None) -> str | None:
    """Return the macro that decides a condition of `include/` when the file is built, if one does."""
    return _MACROS.get(condition.name) if isinstance(condition, n.ExternalCall) else None


def has_warp_calls(kernel: n.Function) -> bool:
    return any(_ONE_WARP in function.annotations for function in callees_first([kernel]))


def reaches_beyond_warp(body: Iterable[n.Stmt]) -> bool:
    """Return whether code holds a collective call that waits for other warps even with sub-groups."""
    waiting, seen = [body], set[n.Function]()
    while waiting:
        for part in walk.expressions(waiting.pop()):
            if Trait.COLLECTIVE not in walk.traits_of([part]):
                continue
            if not isinstance(part, n.Call):
                return True
            if _ONE_WARP not in part.function.annotations and part.function not in seen:
                seen.add(part.function)
                waiting.append(part.function.body)
    return False
