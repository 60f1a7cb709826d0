"""What a name of CUDA's becomes in a kernel. Device code has no rules, so this asks the tables and the headers."""

from functools import cache

from translator.cuda.intrinsics import INTRINSICS, Op, Trait
from translator.rewrite.settings import DEFAULT_ARCH, Settings
from translator.targets.opencl.builtins import BUILTINS, builtin_for
from translator.targets.opencl.headers import HEADERS
from translator.typed.front import cuda_headers
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.front.parse import parse
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.lowering.intrinsics import by_name, intrinsic_of
from translator.typed.lowering.types import LIBRARY_PREFIX, Types

_FIXED = {
    "__global__": "__kernel",
    "__shared__": "__local, declared in the kernel and passed down",
    "__constant__": "a __global argument, or __constant if it is const",
    "__device__": "a plain function, or a __global argument",
    "warpSize": "32",
}


def describe(name: str) -> str | None:
    """Return None for a name that is unknown or refused."""
    intrinsic = by_name(name)
    if name in _FIXED:
        return _FIXED[name]
    if intrinsic and intrinsic.op in (Op.MATH, Op.MATH_WITH_OUTPUT):
        return intrinsic.name
    if name in INTRINSICS and Trait.VARIABLE in INTRINSICS[name].traits:
        return BUILTINS[INTRINSICS[name].op].name
    return _helper(name) if name in cuda_headers.MADE_ON_DEMAND else _declared().get(name)


def _helper(name: str) -> str:
    return f"{LIBRARY_PREFIX}{name.lstrip('_')}, a function written into the .cl file"


@cache
def _declared() -> dict[str, str | None]:
    """Describe the first overload of each intrinsic that the headers declare."""
    texts = cuda_headers.rendered(HEADERS, set(), set(HEADERS.extended), set(), DEFAULT_ARCH)
    main = "".join(f"#include <{name}>\n" for name in HEADERS.extended)
    parsed = parse(HEADERS, "/names.cu", texts | {"/names.cu": main}, Settings(), lists_precompiled=True)
    known: dict[str, str | None] = {}
    for found in (
        inner for top in parsed.top_level for inner in (top.children if top.kind == K.LINKAGE else [top])
    ):
        is_own = found.kind in (K.FUNCTION, K.FUNCTION_TEMPLATE) and cuda_headers.is_own_header(
            found.place.file
        )
        if is_own and intrinsic_of(found) and not known.get(found.name):
            known[found.name] = _helper(found.name) if found.definition else _builtin(found)
    parsed.close()
    return known


def _builtin(function: Cursor) -> str | None:
    intrinsic, types = intrinsic_of(function), Types()
    if intrinsic is None or intrinsic.op not in BUILTINS:
        return None
    operands = [b.zero(types.lower(parameter.type)) for parameter in function.arguments]
    return builtin_for(n.IntrinsicCall(types.lower(function.result_type), operands, intrinsic)).name
