"""Tell libclang's errors in host code from the others. Host code is left out, so its libraries need not be there.

cublasHandle_t handle;   torch::Tensor forward(torch::Tensor x) { ... }   ->   no diagnostic
"""

from bisect import bisect_right
from dataclasses import replace

from translator.rewrite.device_only import DeviceCode
from translator.syntax.outline import Declared, Kind
from translator.typed.front.parse import Error, Parsed
from translator.typed.front.sources import Sources

_MAY_REACH_KERNELS = frozenset(
    "const constexpr typedef __device__ __constant__ __managed__ __shared__".split()
)


def without_host_errors(sources: Sources, parsed: Parsed) -> Parsed:
    return replace(parsed, errors=[error for error in parsed.errors if not _is_the_hosts(sources, error)])


def _is_the_hosts(sources: Sources, error: Error) -> bool:
    span = sources.at(error.place)
    if span.file not in sources.prepared:
        return False
    device = sources.files[span.file]
    tokens, outline = device.context.tokens, device.context.syntax.outline
    index = bisect_right(tokens.starts, span.start, tokens.code.start, tokens.code.stop) - 1
    if around := next((one for one in outline.functions if one.start <= index <= one.end), None):
        return device.spaces(around) <= {"__host__"} and "constexpr" not in around.declared.specifiers
    line = device.context.source.position
    on_line = [one for one in outline.declared if line(tokens.starts[one.index])[0] == line(span.start)[0]]
    return bool(on_line) and all(_is_host_variable(device, one) for one in on_line)


def _is_host_variable(device: DeviceCode, declared: Declared) -> bool:
    words = device.context.view.expand(declared.specifiers)
    return declared.kind is Kind.VARIABLE and not declared.is_member and words.isdisjoint(_MAY_REACH_KERNELS)
