"""The arms of `#if` groups, and which of them the compiler will take."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from translator.source.limits import CONDITION_DEPTH, CONDITION_TOKENS
from translator.source.tokens import Tokens, is_word
from translator.syntax.conditions import DEFINED, UNDEFINED, Macros, integer_value, parse_condition
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION, Directive, condition_text
from translator.syntax.taken import Taken

_OPPOSITE = (Taken.ALWAYS, Taken.MAYBE, Taken.NEVER)


@dataclass(slots=True, eq=False, repr=False)
class Arm:
    directive: Directive | None
    """None for the file as a whole."""
    parent: "Arm | None"
    taken_by_pass: tuple[Taken, ...]
    is_guard: bool = False
    previous: "Arm | None" = None
    """The arm before it in its group."""
    taken: Taken = field(init=False)
    """Whether any pass of the compiler, host or device, takes this arm."""

    def __post_init__(self) -> None:
        self.taken = max(self.taken_by_pass)


@dataclass(eq=False, repr=False)
class _Group:
    """An `#if` whose `#endif` is still to come."""

    opening: Directive
    outer: Arm
    still_open: list[Taken]
    """For each pass, whether it gets as far as the next arm."""


@dataclass(eq=False, repr=False)
class Arms:
    whole_file: Arm
    unmatched: list[Directive] = field(default_factory=list)
    has_doubt: bool = False
    """Whether any arm is not always taken."""
    _offsets: list[int] = field(default_factory=list)
    _arms: list[Arm] = field(default_factory=list)

    def at(self, offset: int) -> Arm:
        """Return the innermost arm around an offset. A condition belongs to the arm around its group."""
        position = bisect_right(self._offsets, offset)
        return self._arms[position - 1] if position else self.whole_file

    def enter(self, offset: int, arm: Arm) -> None:
        self._offsets.append(offset)
        self._arms.append(arm)
        self.has_doubt |= arm.taken is not Taken.ALWAYS


def read_arms(tokens: Tokens, directives: Sequence[Directive], passes: Sequence[Macros]) -> Arms:
    arm = Arm(None, None, (Taken.ALWAYS,) * len(passes))
    arms = Arms(arm)
    known = [dict(macros) for macros in passes]
    groups: list[_Group] = []
    guard = _include_guard(tokens, directives)
    for directive in directives:
        kind = directive.kind
        if kind in ("define", "undef"):
            _learn(tokens, directive, arm, known)
            continue
        if kind in OPENS_CONDITION:
            groups.append(_Group(directive, arm, list(arm.taken_by_pass)))
            CONDITION_DEPTH.check(len(groups), directive.start)
        elif kind not in CONTINUES_CONDITION and kind != "endif":
            continue
        if not groups:
            arms.unmatched.append(directive)
        elif kind == "endif":
            arm = groups.pop().outer
            arms.enter(directive.start, arm)
        else:
            group, is_guard = groups[-1], directive is guard
            holds = [Taken.ALWAYS if is_guard else _holds(tokens, directive, macros) for macros in known]
            previous = None if arm is group.outer else arm
            arm = Arm(directive, group.outer, tuple(map(min, group.still_open, holds)), is_guard, previous)
            fails = map(_OPPOSITE.__getitem__, holds)
            group.still_open = list(map(min, group.still_open, fails))
            arms.enter(directive.start, group.outer)
            arms.enter(directive.end, arm)
    arms.unmatched += [group.opening for group in groups]
    return arms


def condition_value(tokens: Tokens, directive: Directive, macros: Macros) -> int | None:
    if directive.kind == "else":
        return 1
    operand = tokens.texts[directive.operand.start : directive.operand.stop]
    if directive.kind.endswith("def"):
        if not operand or operand[0] not in macros:
            return None
        return int((macros[operand[0]] == UNDEFINED) == directive.kind.endswith("ndef"))
    if len(operand) == 1 and not is_word(operand[0]):
        return integer_value(operand[0])
    if macros.keys().isdisjoint(operand) and "0" not in operand and any(map(is_word, operand)):
        return None  # Spares the parser for most conditions.
    CONDITION_TOKENS.check(len(operand), directive.start)
    expression = parse_condition(condition_text(tokens, directive))
    return expression.value(macros) if expression else None


def _holds(tokens: Tokens, directive: Directive, macros: Macros) -> Taken:
    value = condition_value(tokens, directive, macros)
    return Taken.MAYBE if value is None else Taken.ALWAYS if value else Taken.NEVER


def _learn(tokens: Tokens, directive: Directive, arm: Arm, known: list[dict[str, int | str]]) -> None:
    name = tokens.texts[directive.operand.start]
    value: int | str | None = UNDEFINED
    if directive.kind == "define":
        value = integer_value(tokens.texts[directive.operand[1]]) if len(directive.operand) == 2 else None
    for macros, taken in zip(known, arm.taken_by_pass, strict=True):
        if taken is Taken.ALWAYS:
            macros[name] = DEFINED if value is None else value
        elif taken is Taken.MAYBE:
            macros.pop(name, None)


def _include_guard(tokens: Tokens, directives: Sequence[Directive]) -> Directive | None:
    """Return the `#ifndef X` that, with `#define X` next, wraps all the file's code."""
    lines = [directive for directive in directives if directive.kind != "pragma"]
    if len(lines) < 3 or lines[1].kind != "define" or lines[0].code_after != tokens.code.start:
        return None
    test = [text for text in tokens.texts[lines[0].operand.start : lines[0].operand.stop] if text not in "()"]
    name = tokens.texts[lines[1].operand.start]
    if (lines[0].kind, test) not in (("ifndef", [name]), ("if", ["!", "defined", name])):
        return None
    depth = 0
    for line in lines:
        depth += (line.kind in OPENS_CONDITION) - (line.kind == "endif")
        if depth == 0:
            return lines[0] if line is lines[-1] and line.code_after == tokens.code.stop else None
    return None
