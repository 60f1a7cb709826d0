"""Kernels that need fp64 only because of a literal."""

import re
from collections.abc import Iterator

from translator.analysis.calls import Edge
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.targets.sycl.file_analysis import FileAnalysis

_DOUBLE_LITERAL = re.compile(r"(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+")
_DOUBLES = frozenset("double double1 double2 double3 double4 cuDoubleComplex".split())
_ARITHMETIC = frozenset("+ - * / += -= *= /= < > <= >=".split())


def warn_of_double_literals(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report the file's first `x * 0.5` in a kernel with no other double. A template may well be used with double."""
    context = analysis.context
    if not analysis.device_functions:
        return
    with_doubles = analysis.graph.reaching(_DOUBLES.__contains__, Edge.MENTION)
    for index in context.tokens.find(*filter(_DOUBLE_LITERAL.fullmatch, context.tokens.distinct)):
        function = context.syntax.function_at(index)
        if function is None or "template" in function.declared.specifiers:
            continue
        if not _meets_a_variable(context, index) or not context.names.runs_on_device(index):
            continue
        if function.declared.name in analysis.graph.names and function.declared.name not in with_doubles:
            text = context.texts[index]
            message = (
                f"{text}: this literal makes the kernel need fp64, which some GPUs lack. "
                f"Write {text}f if float is exact enough."
            )
            yield context.finding(index, Code.NEEDS_FP64, message)
            return


def _meets_a_variable(context: Context, index: int) -> bool:
    """Return whether a literal is an operand of arithmetic. Anywhere else the compiler converts it."""
    return any(
        operator in _ARITHMETIC and other != "return" and (is_word(other) or other in (")", "]"))
        for operator, other in context.expressions.binary_neighbours(index)
    )
