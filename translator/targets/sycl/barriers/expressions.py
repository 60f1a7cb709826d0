"""Which expressions an inactive work-item may evaluate as they stand."""

from translator.source.tokens import is_word
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.keywords import TYPE_KEYWORDS
from translator.targets.sycl.barriers.plan import Plan

_TOUCHES_MEMORY = ASSIGNMENTS | {"[", "->", "++", "--"}
_PURE_CALLS = TYPE_KEYWORDS | {"sizeof", "min", "max", "static_cast", "reinterpret_cast", "size_t"}


def is_speculatable(plan: Plan, run: range) -> bool:
    """Return whether an expression reads no memory, divides by no variable and changes nothing."""
    return not any(_may_trap_or_write(plan, index, run) for index in run)


def is_defined_for_all(plan: Plan, run: range) -> bool:
    """Return whether inactive work-items have the same values for an expression as if they were active."""
    return plan.maybe_undefined.isdisjoint(plan.context.view.expand(plan.context.texts[run.start : run.stop]))


def _may_trap_or_write(plan: Plan, index: int, run: range) -> bool:
    context, texts = plan.context, plan.context.texts
    text, is_called = texts[index], context.expressions.is_called(index)
    if text == "*":
        return index == run.start or context.expressions.is_dereference(index)
    if text in ("/", "%"):
        divisor = range(index + 1, context.syntax.brackets.partner.get(index + 1, index + 1) + 1)
        return not plan.variables.isdisjoint(context.view.expand(texts[divisor.start : divisor.stop]))
    if context.view.is_macro(text):
        words = context.view.expand([text])
        divides = not words.isdisjoint("/%") and (is_called or not words.isdisjoint(plan.variables))
        return divides or not words.isdisjoint(_TOUCHES_MEMORY | plan.analysis.graph.names)
    if text == ">":
        return is_called and _PURE_CALLS.isdisjoint(texts[run.start : index])
    return text in _TOUCHES_MEMORY or (is_word(text) and is_called and text not in _PURE_CALLS)
