"""How SYCL spells the CUDA that inline PTX is lowered to."""

from functools import partial

from translator.rewrite.passes.assembly import Spellings, lower_inline_ptx

_ITEM = "uncuda/item.hpp"
_SPELLINGS: Spellings = {
    "threadIdx": ("uncuda::flat_local_id()", _ITEM),
    "blockDim": ("uncuda::flat_local_range()", _ITEM),
    "blockIdx": ("uncuda::group_id()", _ITEM),
    "gridDim": ("uncuda::group_range()", _ITEM),
    "__syncthreads": ("uncuda::barrier", _ITEM),
    "__threadfence": ("uncuda::fence", _ITEM),
    "__threadfence_block": ("uncuda::fence_block", _ITEM),
    "__threadfence_system": ("uncuda::fence_system", _ITEM),
    "__builtin_trap": ("uncuda::trap", "uncuda/extensions.hpp"),
    "clock64": None,
}

lower_ptx = partial(lower_inline_ptx, spellings=_SPELLINGS)
