"""Matching brackets, also where `#if` arms each open their own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from translator.source.limits import BRACKET_DEPTH
from translator.source.tokens import Tokens, is_word, within
from translator.syntax.arms import Arms
from translator.syntax.directives import CONTINUES_CONDITION, OPENS_CONDITION, Directive
from translator.syntax.taken import Taken

OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_NEVER_IN_TEMPLATE_ARGUMENTS = frozenset({"", ";", ")", "]", "}", "{"})
_FOLLOWS_TEMPLATE_ARGUMENTS = frozenset({"(", ")", ",", "::", "{", ">", "*", "&", ""})
_LONGEST_TEMPLATE_ARGUMENTS = 2000
_DEEPEST_TEMPLATE_ARGUMENTS = 64
_LANDMARKS = OPENERS | CLOSERS | {"", ";", ","}
_STARTS_ARM = OPENS_CONDITION | CONTINUES_CONDITION


@dataclass(eq=False, repr=False)
class Brackets:
    tokens: Tokens
    texts: list[str]
    partner: dict[int, int] = field(default_factory=dict)
    depth_at: dict[Directive, int] = field(default_factory=dict)
    """How many brackets are open around each directive."""
    unmatched: list[int] = field(default_factory=list)
    """Brackets in code that lack a partner; empty where uneven `#if` arms make that guesswork."""
    has_uneven_macro: bool = False
    _enclosing: dict[int, int | None] = field(default_factory=dict)
    """The opener around each landmark that a search has passed, so that none is passed twice."""

    def after(self, index: int) -> int:
        """Return the next token, past all that this one opens. Never an earlier one, so a scan of any text ends."""
        partner = self.partner.get(index, index)
        return (partner if partner > index else index) + 1

    def close_angle(self, opener: int) -> int | None:
        """Return the `>` that closes a `<`, if it is read as the start of template arguments."""
        depth, index = 0, opener
        while index < opener + _LONGEST_TEMPLATE_ARGUMENTS:
            text = self.texts[index]
            if text in _NEVER_IN_TEMPLATE_ARGUMENTS:
                break
            if text == "<" and self.texts[index + 1] == "<":
                index += 1
            elif text == "<" and (index == opener or is_word(self.texts[index - 1])):
                if (depth := depth + 1) > _DEEPEST_TEMPLATE_ARGUMENTS:
                    break
            elif text == ">" and (depth := depth - 1) == 0:
                return index
            index = self.after(index) if text in OPENERS else index + 1
        return None

    def split(self, opener: int, closer: int, separator: str = ",") -> list[range]:
        """Return the arguments between two brackets. A comma within `name<...>` does not separate."""
        texts, parts, first, index = self.texts, [], opener + 1, opener + 1
        while index < closer:
            if texts[index] == separator:
                parts.append(range(first, index))
                first = index + 1
            elif texts[index] == "<" and is_word(texts[index - 1]):
                end = self.close_angle(index)
                if end and end < closer and texts[end + 1] in _FOLLOWS_TEMPLATE_ARGUMENTS:
                    index = end
            index = self.after(index) if texts[index] in OPENERS else index + 1
        return [*parts, range(first, closer)] if parts or first < closer else []

    def arguments(self, opener: int) -> list[range] | None:
        """Return the arguments of the call whose `(` is at `opener`; None if there is no such call."""
        if self.texts[opener] != "(" or opener not in self.partner:
            return None
        return self.split(opener, self.partner[opener])

    def enclosing(self, index: int) -> int | None:
        """Return the nearest opening bracket around a token."""
        texts, known, passed, before = self.texts, self._enclosing, [], index - 1
        while True:
            while (text := texts[before]) not in _LANDMARKS:
                before -= 1
            if text in OPENERS or not text or before in known:
                break
            passed.append(before)
            before = min(self.partner.get(before, before), before) - 1
        opener = known.get(before, before if text else None)
        for landmark in passed:
            known[landmark] = opener
        return opener


class _Alternatives(int):
    """The first of some open brackets that alternative arms each opened for the same closer."""

    every: tuple[int, ...]


_Stack = list[int]


@dataclass(eq=False, repr=False)
class _Group:
    before: _Stack
    after: list[_Stack] = field(default_factory=list)
    arm_is_dead: bool = False


def match_brackets(tokens: Tokens, directives: Sequence[Directive], arms: Arms) -> Brackets:
    places = tokens.find(*OPENERS, *CLOSERS)
    brackets = _match_places(tokens, directives, arms, places)
    if brackets.unmatched and (loose := _loose_in_arguments(tokens, directives)):
        again = _match_places(tokens, directives, arms, [index for index in places if index not in loose])
        return brackets if again.unmatched else again
    return brackets


def _loose_in_arguments(tokens: Tokens, directives: Sequence[Directive]) -> set[int]:
    """Return the braces and square brackets that lack a partner within a macro's arguments, as in `TEXT({)`."""
    texts, loose = tokens.texts, set[int]()
    macros = {texts[line.operand.start] for line in directives if line.kind == "define"}
    groups: list[tuple[str, list[int]]] = [("", [])]
    for index in within(tokens.find(*OPENERS, *CLOSERS), tokens.code):
        callee, unpaired = groups[-1]
        if texts[index] == "(":
            groups.append((texts[index - 1], []))
        elif texts[index] == ")" and len(groups) > 1:
            loose.update(unpaired if callee in macros or callee.isupper() else ())
            groups.pop()
        elif unpaired and texts[unpaired[-1]] == _OPENER_OF.get(texts[index]):
            unpaired.pop()
        else:
            unpaired.append(index)
    return loose


def _match_places(
    tokens: Tokens, directives: Sequence[Directive], arms: Arms, places: Sequence[int]
) -> Brackets:
    brackets = Brackets(tokens, tokens.texts)
    stack: _Stack = []
    groups: list[_Group] = []
    done, uneven = tokens.code.start, False
    for directive in directives:
        if done < directive.code_after:
            strays = _match(brackets, within(places, range(done, directive.code_after)), stack)
            if strays and arms.at(directive.start - 1).taken is not Taken.NEVER:
                brackets.unmatched += strays
            done = directive.code_after
        if groups and (directive.kind in CONTINUES_CONDITION or directive.kind == "endif"):
            group = groups[-1]
            if not group.arm_is_dead:
                group.after.append(stack)
                uneven = uneven or stack != group.before
            stack = _merge(groups.pop()) if directive.kind == "endif" else list(group.before)
        elif directive.kind in OPENS_CONDITION:
            groups.append(_Group(list(stack)))
        if groups and directive.kind in _STARTS_ARM:
            groups[-1].arm_is_dead = arms.at(directive.end).taken is Taken.NEVER
        brackets.depth_at[directive] = len(stack)
        if directive.kind in ("define", "if", "elif"):
            own: _Stack = []
            if _match(brackets, within(places, directive.operand), own) or own:
                brackets.has_uneven_macro = True
    brackets.unmatched += _match(brackets, within(places, range(done, tokens.code.stop)), stack)
    brackets.unmatched += map(int, stack)
    if uneven:
        brackets.unmatched.clear()
    return brackets


def _merge(group: _Group) -> _Stack:
    if not group.after:
        return group.before
    alike = [stack for stack in group.after if len(stack) == len(group.after[0])]
    return [_joined(level) for level in zip(*alike, strict=True)] if len(alike) > 1 else alike[0]


def _joined(entries: Sequence[int]) -> int:
    each = (entry.every if isinstance(entry, _Alternatives) else (entry,) for entry in entries)
    every = tuple(dict.fromkeys(chain.from_iterable(each)))
    if len(every) == 1:
        return every[0]
    joined = _Alternatives(every[0])
    joined.every = every
    return joined


def _match(brackets: Brackets, run: Sequence[int], stack: _Stack) -> list[int]:
    """Pair a run of brackets, and return those that turned out to have no partner."""
    texts, partner, strays, deepest = brackets.texts, brackets.partner, [], BRACKET_DEPTH.most
    for index in run:
        text = texts[index]
        if text in OPENERS:
            stack.append(index)
            if len(stack) > deepest:
                BRACKET_DEPTH.check(len(stack), brackets.tokens.starts[index])
            continue
        while text == "}" and stack and texts[stack[-1]] != "{":
            strays.append(int(stack.pop()))
        if not stack or texts[stack[-1]] != _OPENER_OF[text]:
            strays.append(index)
        elif type(opener := stack.pop()) is _Alternatives:
            for first in opener.every:
                partner[first], partner[index] = index, first
        else:
            partner[opener] = index
            partner[index] = opener
    return strays
