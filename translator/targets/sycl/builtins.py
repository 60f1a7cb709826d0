"""What the rules cannot see of device calls: a flat launch, the types of arguments, and macros that kernels use."""

import re
from collections.abc import Iterator

from translator.cuda.intrinsics import INTRINSICS, Op, names_of
from translator.rewrite.changes import Change
from translator.source.tokens import is_word
from translator.syntax.keywords import BUILTIN_TYPES
from translator.syntax.outline import Function
from translator.targets.sycl.file_analysis import FileAnalysis

FLAT_INDICES = {Op.THREAD_INDEX: "uncuda::flat_local_id()", Op.BLOCK_SIZE: "uncuda::flat_local_range()"}
_SYCL = ("uncuda/extensions.hpp",)
_IN_SYCL = frozenset(
    "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs floor lgamma log "
    "log10 log1p log2 logb rint round rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc atan2 copysign fdim fmax fmin "
    "fmod hypot nextafter pow remainder fma".split()
)
_NOT_IN_DEVICE_LIBRARY = frozenset(
    name + suffix for name in ("lround", "llround", "lrint", "llrint", "nearbyint") for suffix in ("", "f")
)
_REAL_LITERAL = re.compile(r"(?:\d*\.\d*(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)([fF]?)")


def place_in_flat_launches(analysis: FileAnalysis) -> Iterator[Change]:
    """`threadIdx` becomes `uncuda::flat_local_id()` in code that may be launched as one row."""
    context = analysis.context
    indices = names_of(*FLAT_INDICES)
    for use in context.uses:
        if use.name in indices:
            function, macro = context.syntax.function_at(use.first), context.syntax.macro_at(use.first)
            name = function.declared.name if function else macro.name if macro else ""
            is_lambda = function is not None and name not in analysis.graph.names
            if analysis.layouts.may_be_flat("operator()" if is_lambda else name):
                yield context.replace(
                    use.first, use.last, FLAT_INDICES[INTRINSICS[use.name].op], needs=("uncuda/item.hpp",)
                )


def print_from_device(analysis: FileAnalysis) -> Iterator[Change]:
    """`std::printf`, and `printf` in a macro that kernels use, become `uncuda::printf`. The rules see neither."""
    context = analysis.context
    for index in context.tokens.find("printf"):
        first = index - 2 * (context.expressions.qualifier(index) == "std")
        is_missed = first < index or not context.names.runs_on_device(index)
        if is_missed and context.expressions.is_unqualified(first) and analysis.may_run_on_device(index):
            yield context.replace(first, index, "uncuda::printf", needs=_SYCL)


def call_standard_math(analysis: FileAnalysis) -> Iterator[Change]:
    """`std::lround(x)` becomes `uncuda::lround(x)` in device code, where DPC++ lacks it."""
    context = analysis.context
    for index in context.tokens.find_any(_NOT_IN_DEVICE_LIBRARY):
        if context.expressions.qualifier(index) == "std" and analysis.may_run_on_device(index):
            first, name = context.expressions.qualified_start(index), context.texts[index]
            yield context.replace(first, index, f"uncuda::{name}", needs=("uncuda/math.hpp",))


def call_sycl_math(analysis: FileAnalysis) -> Iterator[Change]:
    """`sqrtf(x)` becomes `sycl::sqrt(x)` where all the arguments plainly have the type that it must be given."""
    context = analysis.context
    for use in context.uses:
        called = (use.plain_rule.new_name or "").removeprefix("uncuda::")
        name = called if called in _IN_SYCL else called.removesuffix("f")
        function = context.syntax.function_at(use.first)
        if (
            name in _IN_SYCL
            and function
            and not use.is_overloaded
            and context.names.runs_on_device(use.first)
        ):
            arguments = context.syntax.brackets.arguments(use.last + 1) or []
            types = {_type_of(analysis, function, run) for run in arguments}
            if types == {"float"} or (types == {"double"} and name == called):
                yield context.replace(use.first, use.last, f"sycl::{name}", needs=_SYCL)


def _type_of(analysis: FileAnalysis, function: Function, run: range) -> str:
    """Return float or double for arithmetic on literals and on variables of the function; else ""."""
    context, texts, types, index = analysis.context, analysis.context.texts, set(), run.start
    while index < run.stop:
        text = texts[index]
        if literal := _REAL_LITERAL.fullmatch(text):
            types.add("float" if literal[1] else "double")
        elif is_word(text):
            types.add(analysis.once(_declared_type, range(function.parameters, function.end), text))
            index = context.expressions.subscripted(index)[-1]
        elif not text.isdigit() and text not in "+-*/()":
            return ""
        index += 1
    return "" if "" in types or not types else "double" if "double" in types else "float"


def _declared_type(analysis: FileAnalysis, run: range, name: str) -> str:
    """Return float or double, if every declaration of a name in a run has that type or points to it; else ""."""
    declared = analysis.context.syntax.declarations.of_name(name, run)
    types = {" ".join(declaration.words & BUILTIN_TYPES) for declaration, _ in declared}
    return types.pop() if types in ({"float"}, {"double"}) else ""
