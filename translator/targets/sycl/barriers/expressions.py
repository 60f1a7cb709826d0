"""Which expressions an inactive work-item may evaluate as they stand."""

from translator.source.tokens import is_word
from translator.syntax.expressions import ASSIGNMENTS
from translator.syntax.keywords import TYPE_KEYWORDS
from translator.syntax.outline import Kind
from translator.targets.sycl.barriers.objects import may_run_operator
from translator.targets.sycl.barriers.plan import Plan

_TOUCHES_MEMORY = ASSIGNMENTS | {"[", "->", "++", "--"}
_CONSTANT = frozenset({"const", "constexpr"})
_PURE_CALLS = TYPE_KEYWORDS | {"sizeof", "min", "max", "static_cast", "reinterpret_cast", "size_t"}


def is_speculatable(plan: Plan, run: range) -> bool:
    """Return whether an expression reads no memory, divides by no variable and changes nothing."""
    may_trap = any(_may_trap_or_write(plan, index, run) for index in run)
    return not may_trap and not may_run_operator(plan.analysis, run)


def is_defined_for_all(plan: Plan, run: range) -> bool:
    """Return whether inactive work-items have the same values for an expression as if they were active."""
    return plan.maybe_undefined.isdisjoint(plan.context.view.expand(plan.context.texts[run.start : run.stop]))


def _divisor(plan: Plan, operator: int, run: range) -> range:
    """Return the right operand of `/` or `%`: a token or a bracket, or else all that follows, as for `-n` or a cast."""
    texts, stop = plan.context.texts, plan.context.syntax.brackets.after(operator + 1)
    goes_on = texts[stop] in ("(", "<", "::") or texts[stop][:1].isalnum() or is_word(texts[stop])
    return range(operator + 1, run.stop if goes_on or texts[operator + 1] in ("-", "+", "!", "~") else stop)


def _may_vary(plan: Plan, run: range) -> bool:
    """Return whether an operand names a local, a member or a global that is no constant."""
    view = plan.context.view
    words = view.expand(plan.context.texts[at] for at in run if not plan.context.expressions.is_member(at))
    declared = (name for word in words for name in view.declarations(word) if name.kind is Kind.VARIABLE)
    return not plan.variables.isdisjoint(words) or any(
        name.words.isdisjoint(_CONSTANT) or (name.is_member and "static" not in name.words)
        for name in declared
        if name.words
    )


def _may_trap_or_write(plan: Plan, index: int, run: range) -> bool:
    context, texts = plan.context, plan.context.texts
    text, is_called = texts[index], context.expressions.is_called(index)
    if text == "*":
        return index == run.start or context.expressions.is_dereference(index)
    if text in ("/", "%"):
        return _may_vary(plan, _divisor(plan, index, run))
    if text in plan.references and context.expressions.is_unqualified(index):
        return True
    if context.view.is_macro(text):
        words = context.view.expand([text])
        divides = not words.isdisjoint("/%") and (is_called or not words.isdisjoint(plan.variables))
        return divides or not words.isdisjoint(_TOUCHES_MEMORY | plan.analysis.graph.names)
    if text == ">":
        return is_called and _PURE_CALLS.isdisjoint(texts[run.start : index])
    return text in _TOUCHES_MEMORY or (is_word(text) and is_called and text not in _PURE_CALLS)
