"""Code that translates, but that a person must look at."""

from collections.abc import Iterator

from translator.analysis.linkage import device_symbols_from_other_units
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION
from translator.syntax.outline import Kind
from translator.syntax.taken import Taken

_USES_THE_NUMBER = frozenset({"<", ">", "<=", ">=", "==", "!=", "*"})
_CAPABILITY_ATTRIBUTES = frozenset(
    {"cudaDevAttrComputeCapabilityMajor", "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"}
)
_PROPERTY_SOURCES = frozenset({"cudaGetDeviceProperties", "hipGetDeviceProperties", "get_device_properties"})
_ALIGNED_WIDER = frozenset(
    f"{element}4{suffix}"
    for element in ("double", "long", "ulong", "longlong", "ulonglong")
    for suffix in ("", "_16a")
)
_RENUMBERED = frozenset(
    f"cublas{name}_t" for name in ("Operation", "FillMode", "DiagType", "SideMode", "ComputeType", "GemmAlgo")
)
_HIP_MACROS = frozenset({"__HIPCC__", "__HIP__", "__HIP_PLATFORM_AMD__", "__HIP_PLATFORM_HCC__", "USE_ROCM"})


def report_compute_capability(context: Context) -> Iterator[Finding]:
    """Report `properties.major >= 7`, since AMD's GPUs number their generations differently."""
    places = [use.first for use in context.uses if use.name in _CAPABILITY_ATTRIBUTES]
    if "major" in context.tokens.words and _knows_properties(context):
        members = filter(context.expressions.is_member, context.tokens.find("major"))
        rights = ((index, *context.expressions.binary_neighbours(index)[1]) for index in members)
        places += [index for index, mark, other in rights if mark in _USES_THE_NUMBER and other != "<"]
    for index in places:
        message = (
            "compute capability: AMD GPUs report their own generation here (9 for gfx90a, 11 for gfx1100). "
            "Check that this still chooses what you want."
        )
        yield context.finding(index, Code.COMPUTE_CAPABILITY, message, once=True)


def _knows_properties(context: Context) -> bool:
    view = context.view
    return not view.declarations("major") and any(
        not facts.words.isdisjoint(("cudaDeviceProp", "getCurrentDeviceProperties")) for facts in view.facts
    )


def report_renumbered_modes(context: Context) -> Iterator[Finding]:
    """Report `(cublasOperation_t)1`, since hipBLAS has other numbers for its modes."""
    for use in context.uses:
        if use.name in _RENUMBERED and context.expressions.is_cast_to(use.first):
            message = (
                f"{use.name}: hipBLAS numbers its constants otherwise, and refuses cuBLAS's numbers. "
                "Check that this value came from a named constant."
            )
            yield context.finding(use.first, Code.BEHAVES_DIFFERENTLY, message)


def report_device_linking(context: Context) -> Iterator[Finding]:
    """Report a kernel that uses a `__device__` function or variable of another file, which takes -fgpu-rdc."""
    project = context.job.project
    if len(project.units) < 2 or context.source.path not in project.units or not context.view.is_nvcc_code:
        return
    if foreign := device_symbols_from_other_units(context.view):
        places = context.tokens.find_any(foreign)
        name = context.texts[places[0]] if places else min(foreign)
        message = f"{name} is device code or data of another file. Compile and link with -fgpu-rdc."
        yield Finding(context.tokens.starts[places[0]] if places else 0, Code.NEEDS_DEVICE_LINKING, message)


def report_foreign_warp_size(context: Context) -> Iterator[Finding]:
    """Report `properties.warpSize` if a library fetched the properties. Only the project's own calls get 32."""
    if "warpSize" not in context.tokens.words or context.view.declarations("warpSize"):
        return
    if not context.job.project.words.isdisjoint(_PROPERTY_SOURCES):
        return
    for index in context.tokens.find("warpSize"):
        if context.expressions.is_member(index):
            message = (
                "these device properties come from outside the sources, so warpSize will be 64 on many AMD GPUs, "
                "while the translated kernels have 32-lane warps. Write 32 here."
            )
            yield context.finding(index, Code.NEEDS_REWORK, message)


def report_wider_alignment(context: Context) -> Iterator[Finding]:
    """Report `struct { int n; double4 v; }`, whose offsets change with HIP's 32-byte alignment."""
    if context.tokens.words.isdisjoint(_ALIGNED_WIDER):
        return
    members = [
        found for found in context.syntax.outline.declared if found.is_member and found.kind is Kind.VARIABLE
    ]
    mixed = {
        found.scope for found in members if found.specifiers and found.specifiers.isdisjoint(_ALIGNED_WIDER)
    }
    for found in members:
        if (
            found.scope in mixed
            and found.specifiers & _ALIGNED_WIDER
            and context.texts[found.index - 1] != "*"
        ):
            message = (
                f"{found.name}: HIP aligns its type to 32 bytes, not 16, which can change this struct's size and "
                "offsets. Check any files or other code that rely on them."
            )
            yield context.finding(found.index, Code.BEHAVES_DIFFERENTLY, message, once=True)


def report_hip_only_arms(context: Context) -> Iterator[Finding]:
    """Report `#ifdef __HIPCC__` in warp code. That arm is now taken, and may assume another warp size."""
    if not any("warp" in header for use in context.uses for header in use.rules[0].needs):
        return
    for index in context.tokens.find_any(_HIP_MACROS):
        directive = context.syntax.directive_at(index)
        if directive and directive.kind in OPENS_CONDITION | CONTINUES_CONDITION:
            tests_cuda_too = "__CUDACC__" in context.texts[directive.operand.start : directive.operand.stop]
            if not tests_cuda_too and context.syntax.taken(index) is not Taken.NEVER:
                message = (
                    f"{context.texts[index]}: this test now takes its HIP side, which the CUDA build never did. "
                    "Check that this side assumes 32-lane warps, as the translated warp calls do."
                )
                yield context.finding(index, Code.TARGET_ONLY_ARM, message, once=True)
