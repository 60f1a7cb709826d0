"""Names that Python and Triton leave free, as close to the user's as may be."""

import keyword
import re
from collections.abc import Set
from itertools import chain, count

from translator.targets.triton.printing.support import global_names

# What a kernel or a launcher uses itself, and what Triton takes as the option of a launch.
_IN_FUNCTIONS = frozenset(
    "grid block shared_bytes launch range float self backend params options specialization specialize_impl warmup "
    "debug stream device device_type num_warps num_ctas num_stages maxnreg sanitize_overflow enable_fp_fusion "
    "enable_reflect_ftz interpreter_semantic tl triton torch libdevice".split()
)
_IN_MODULE = frozenset(
    "range float interpreter_semantic tl triton torch libdevice grid block shared_bytes launch".split()
)


def _unique(wanted: str, reserved: Set[str], taken: Set[str]) -> str:
    stem = re.sub(r"\W", "_", wanted, flags=re.ASCII).lstrip("_")
    stem = stem if stem.isidentifier() else f"v{stem}"
    first = f"{stem}_" if keyword.iskeyword(stem) or stem in reserved else stem
    return next(name for name in chain([first], (f"{stem}_{n}" for n in count(2))) if name not in taken)


def module_name(wanted: str, taken: set[str]) -> str:
    taken.add(name := _unique(wanted, _IN_MODULE | global_names(), taken))
    return name


def local_name(wanted: str, taken: set[str]) -> str:
    taken.add(name := _unique(wanted, _IN_FUNCTIONS, taken))
    return name
