"""The carry flag, which outlives an `asm` statement. Here it becomes a variable of the enclosing function."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from translator.rewrite.context import Context
from translator.syntax.keywords import ASM_KEYWORDS
from translator.syntax.outline import Function

_FIRST_CARRY_INSTRUCTION = re.compile(r"\b(?:(?P<sets>add|sub|mad\.lo|mad\.hi)\.cc|addc|subc|madc)\.")


def sets_carry_first(text: str) -> bool | None:
    """Return whether PTX sets the carry before it reads it; None if it does neither."""
    first = _FIRST_CARRY_INSTRUCTION.search(text)
    return bool(first["sets"]) if first else None


@dataclass
class CarryPlan:
    functions: list[Function] = field(default_factory=list)
    """Those that declare the variable."""
    sharing: set[int] = field(default_factory=set)
    """The statements that use it, by their first token. Any other keeps a carry of its own."""
    unset: list[int] = field(default_factory=list)
    """Statements and macro calls that read a carry which their function never set."""


def plan_carry(context: Context, statements: Mapping[int, str]) -> CarryPlan:
    """Decide which statements share a carry variable. `statements` holds the PTX of each `asm`, by its first token."""
    plan, syntax = CarryPlan(), context.syntax
    events = {at: sets for at, text in statements.items() if (sets := sets_carry_first(text)) is not None}
    calls = _macro_calls(context) if _macros_pass_carry(context) else None
    by_function = defaultdict(list)
    for at, sets in sorted((events | (calls or {})).items()):
        if function := syntax.function_at(at):
            by_function[function].append((at, sets))
        elif calls is not None and syntax.macro_at(at):
            plan.sharing.add(at)
        elif not sets:
            plan.unset.append(at)
    for function, within in by_function.items():
        if not within[0][1]:
            plan.unset.append(within[0][0])
        if any(not sets or at not in events for at, sets in within):
            plan.functions.append(function)
            plan.sharing.update(at for at, _ in within)
    return plan


def _macro_sets_first(words: Iterable[str]) -> bool | None:
    """Return whether a macro sets the carry anywhere; None if it has no carry. Its words have no order."""
    outcomes = {sets_carry_first(word) for word in words if word.endswith('"')} - {None}
    return any(outcomes) if outcomes else None


def _macros_pass_carry(context: Context) -> bool:
    """Return whether some macro, like `ADDC(d, a, b)`, relies on a carry from whatever came before it."""
    macros = context.view.macros_with(ASM_KEYWORDS)
    return any(_macro_sets_first(name.words) is False for name in macros)


def _macro_calls(context: Context) -> dict[int, bool]:
    view = context.view
    macros = {
        word: _macro_sets_first(view.expand([word])) for word in context.tokens.words if view.is_macro(word)
    }
    return {
        at: sets
        for word, sets in macros.items()
        if sets is not None
        for at in context.tokens.find(word)
        if context.syntax.function_at(at)
    }
