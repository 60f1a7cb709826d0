"""What a name of CUDA's becomes in a kernel. Device code has no rules, so this asks the stand-in headers."""

from functools import cache

from translator.rewrite.settings import DEFAULT_ARCH, Settings
from translator.targets.opencl.headers import HEADERS
from translator.typed.front import stand_ins
from translator.typed.front.kinds import K
from translator.typed.front.parse import parse
from translator.typed.lowering.builtins import MATHEMATICS
from translator.typed.lowering.types import LIBRARY_PREFIX

_HEADERS = ("cuda_fp16.h", "cuda_bf16.h")
_KINDS = (K.FUNCTION, K.FUNCTION_TEMPLATE, K.VARIABLE)
_QUALIFIERS = {
    "__global__": "__kernel",
    "__shared__": "__local, declared in the kernel and passed down",
    "__constant__": "a __global argument, or __constant if it is const",
    "__device__": "a plain function, or a __global argument",
}


def describe(name: str) -> str | None:
    mathematical = MATHEMATICS.get(name) or MATHEMATICS.get(name.removesuffix("f"))
    return _QUALIFIERS.get(name) or mathematical or _declared().get(name) or _made_on_demand(name)


def _made_on_demand(name: str) -> str | None:
    return _helper(name) if stand_ins.is_made_on_demand(name) else None


def _helper(name: str) -> str:
    return f"{LIBRARY_PREFIX}{name.lstrip('_')}, a function written into the .cl file"


@cache
def _declared() -> dict[str, str]:
    texts = stand_ins.rendered(HEADERS, set(), set(_HEADERS), set(), DEFAULT_ARCH)
    parsed = parse(
        HEADERS,
        "/names.cu",
        texts | {"/names.cu": "".join(f"#include <{name}>\n" for name in _HEADERS)},
        Settings(),
    )
    known: dict[str, str] = {}
    for found in parsed.top_level:
        is_own = (
            found.kind in _KINDS
            and stand_ins.is_stand_in(found.place.file)
            and not found.place.file.startswith(stand_ins.DECLARATIONS)
        )
        mark = next(iter(found.annotations), "") if is_own else "refuse:"
        if mark.startswith(("cl:", "index:")):
            known.setdefault(found.name, mark.rpartition(":")[2].removeprefix("()"))
        elif not mark.startswith("refuse:"):
            known.setdefault(found.name, "32" if found.name == "warpSize" else _helper(found.name))
    parsed.close()
    return known
