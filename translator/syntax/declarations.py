"""Find the declaration around any token of a file: in a block, a class, a parameter list or a macro's body."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from translator.source.tokens import is_word, within
from translator.syntax.brackets import Brackets
from translator.syntax.declarators import Declaration, Declarator, Place, read_declaration, split_list
from translator.syntax.directives import CONTINUES_CONDITION, Directive, Macro
from translator.syntax.keywords import (
    ACCESS_KEYWORDS,
    ATTRIBUTES,
    CONTROL_KEYWORDS,
    FOLLOWS_PARAMETERS,
    MEMORY_SPACES,
    TAG_KEYWORDS,
)
from translator.syntax.outline import Function
from translator.syntax.statements import is_statement_macro

_BEFORE_A_NAME = frozenset({"*", "&", "&&", "...", ">", ",", "{", "}", "[", "]", ")", "::", "##"})
_AFTER_A_NAME = frozenset("=;,)[]({}:>")
_BEFORE_A_STATEMENT = frozenset({"", ";", "{", "}", ")", "else"})
_LABELS = ACCESS_KEYWORDS | {"case", "default"}
_MAY_END_A_STATEMENT = MEMORY_SPACES | TAG_KEYWORDS | {";", "{", "(", ":", "else", "do", "template"}

_Item = tuple[range, Place | None]
"""A statement, a parameter or an argument. The place is None for an enumerator or a lambda's capture."""


class Declarations:
    """Each pair of brackets is split into items, and each item is read, when first asked about."""

    def __init__(
        self,
        brackets: Brackets,
        directives: Iterable[Directive],
        macros: Iterable[Macro],
        functions: Iterable[Function],
    ) -> None:
        self._brackets, self._texts = brackets, brackets.texts
        self._outermost = [brackets.tokens.code, *(macro.body for macro in macros)]
        self._later_arms = [line.code_after for line in directives if line.kind in CONTINUES_CONDITION]
        self._functions = {function.parameters: function for function in functions}
        self._items: dict[int, list[_Item]] = {}
        self._read: dict[range, Declaration | None] = {}

    def at(self, index: int) -> Declaration | None:
        """Return the declaration that a token is directly in, and not within brackets of."""
        outermost = self._outermost[max(bisect_right(self._outermost, index, key=_start) - 1, 0)]
        if index not in outermost:
            return None
        opener = self._brackets.enclosing(index)
        key = outermost.start - 1 if opener is None else opener
        if key not in self._items:
            self._items[key] = list(self._split(opener, outermost))
        items = self._items[key]
        position = bisect_right(items, index, key=lambda item: item[0].start) - 1
        if position < 0 or index not in (run := items[position][0]):
            return None
        if run not in self._read:
            place = items[position][1]
            self._read[run] = read_declaration(self._brackets, run, place) if place else self._lone_name(run)
        return self._read[run]

    def named_at(self, index: int) -> tuple[Declaration, Declarator] | None:
        """Return the declaration whose name a token is: `p` in `T *p = q;`, but not in `x = t * p;`."""
        texts, before, after = self._texts, self._texts[index - 1], self._texts[index + 1]
        if not (before in _BEFORE_A_NAME or is_word(before)) or not (
            after in _AFTER_A_NAME or is_word(after)
        ):
            return None
        places, opener = [index], self._brackets.enclosing(index)
        is_nested = (
            opener and texts[opener] == "(" and before != "," and texts[self._brackets.after(opener)] in "(["
        )
        if opener and (is_nested or texts[opener] == "["):  # `(*name)[3]`, or `auto [name, other]`.
            places.append(opener)
        for declaration in filter(None, map(self.at, places)):
            position = bisect_right(declaration.declarators, index, key=lambda one: one.name) - 1
            if position >= 0 and declaration.declarators[position].name == index:
                return declaration, declaration.declarators[position]
        return None

    def of_name(self, name: str, run: range) -> list[tuple[Declaration, Declarator]]:
        """Return every declaration of a name within a run."""
        return list(filter(None, map(self.named_at, self._brackets.tokens.find_within(name, run))))

    def specified_by(self, index: int) -> list[Declarator]:
        """Return the declarators that a specifier applies to: `a` and `b` for `__shared__ int a, b;`."""
        if (declaration := self.at(index)) is None:
            return []
        if index in declaration.specifiers:
            return declaration.declarators
        return [one for one in declaration.declarators if index in one.run]

    def initialized_by(self, index: int) -> tuple[Declaration, Declarator] | None:
        """Return the declaration whose `= value` starts at a token."""
        declaration = self.at(index) if self._texts[index - 1] == "=" else None
        if declaration is None:
            return None
        position = bisect_right(declaration.declarators, index, key=lambda one: one.initializer.start) - 1
        is_found = position >= 0 and declaration.declarators[position].initializer.start == index
        return (declaration, declaration.declarators[position]) if is_found else None

    def scope_end(self, declaration: Declaration) -> int | None:
        """Return where a local declaration goes out of scope; None if no bracket closes it."""
        brackets, texts = self._brackets, self._texts
        opener = brackets.enclosing(declaration.run.start)
        if opener is not None and self._opens_enumeration(opener):
            opener = brackets.enclosing(opener)
        if opener is None or (end := brackets.partner.get(opener)) is None:
            return None
        if texts[opener] == "{":
            return end
        while texts[end] not in ("{", ";", ""):  # A parameter or a loop's variable lives through the body.
            end = brackets.after(end)
        return brackets.partner.get(end, end)

    def _lone_name(self, run: range) -> Declaration | None:
        """Read an enumerator, or a lambda's capture that has an initializer."""
        texts, nothing = self._texts, range(run.start, run.start)
        name = run.start + (texts[run.start] == "&")
        if not is_word(texts[name]):
            return None
        mark, value = ("=", range(name + 2, run.stop)) if texts[name + 1] == "=" else ("", nothing)
        declarator = Declarator(
            name, range(run.start, name + 1), nothing, 0, False, name > run.start, False, mark, value
        )
        return Declaration(run, nothing, frozenset(), [declarator])

    def _split(self, opener: int | None, outermost: range) -> Iterable[_Item]:
        brackets, texts = self._brackets, self._texts
        if opener is None:
            return self._statements(outermost)
        closer = brackets.partner.get(opener, outermost.stop)
        if texts[opener] == "{" and not self._opens_enumeration(opener):
            return self._statements(range(opener + 1, closer))
        if texts[opener - 1] in CONTROL_KEYWORDS:
            return self._control_head(opener, closer)
        if (
            texts[opener] == "(" and len(brackets.split(opener, closer, ";")) > 1
        ):  # A macro is given statements.
            return self._statements(range(opener + 1, closer))
        items = split_list(brackets, opener, closer)
        if texts[opener] == "{":
            return ((run, None) for run in items)
        if texts[opener] == "[":
            return (
                (run, None) for run in items if "=" in texts[run.start + 1 : min(run.start + 3, run.stop)]
            )
        if self._opens_parameters(opener, closer):
            return ((part, Place.PARAMETER) for run in items for part in self._by_arm(run))
        may_declare = opener in self._functions or texts[opener - 2] in _BEFORE_A_STATEMENT
        return ((run, self._doubtful(run) if may_declare else Place.EXPRESSION) for run in items)

    def _by_arm(self, run: range) -> Iterator[range]:
        """Split a parameter that `#if` and `#else` each spell in their own way."""
        cuts = [run.start, *within(self._later_arms, run[1:]), run.stop] if run else []
        return (range(start, stop) for start, stop in pairwise(cuts))

    def _doubtful(self, run: range) -> Place:
        """Return how to read a run in a macro or a possible prototype: `a b` declares, and `a * b` multiplies."""
        is_pair = len(run) > 1 and is_word(self._texts[run[0]]) and is_word(self._texts[run[1]])
        return Place.STATEMENT if is_pair else Place.EXPRESSION

    def _control_head(self, opener: int, closer: int) -> Iterator[_Item]:
        parts, keyword = self._brackets.split(opener, closer, ";"), self._texts[opener - 1]
        for position, run in enumerate(parts):
            starts = position == 0 and (keyword == "for" or len(parts) > 1)
            yield (
                run,
                Place.PARAMETER if keyword == "catch" else Place.STATEMENT if starts else Place.EXPRESSION,
            )

    def _opens_enumeration(self, opener: int) -> bool:
        texts, index = self._texts, opener - 1
        while texts[opener] == "{" and (is_word(texts[index]) or texts[index] in (":", "::")):
            if texts[index] == "enum":
                return True
            index -= 1
        return False

    def _opens_parameters(self, opener: int, closer: int) -> bool:
        """Tell parameters from arguments. `dim3 block(rows * warpSize);` only looks like a prototype."""
        texts = self._texts
        if function := self._functions.get(opener):
            declared = function.declared
            returns_no_class = "void" in declared.specifiers or texts[declared.index - 1] in ("*", "&")
            return bool(function.body) or declared.is_member or returns_no_class
        has_body = texts[closer + 1] in ("{", "->", "mutable") or texts[closer + 1] in FOLLOWS_PARAMETERS
        is_lambda = "]" in texts[opener - 2 : opener]
        if texts[closer + 1] == "->" and not is_lambda:
            return False
        is_loop_macro = is_word(texts[opener - 1]) and texts[opener - 2] in _BEFORE_A_STATEMENT
        initializes_member = texts[opener - 2] in (",", ":") and not texts[opener - 1].isupper()
        return has_body and not is_loop_macro and not initializes_member

    def _statements(self, run: range) -> Iterator[_Item]:
        """Split a run at each `;`, and after blocks, labels, template heads and the heads of `if` and loops."""
        brackets, texts = self._brackets, self._texts
        start = index = run.start
        seen = set[str]()
        while index < run.stop:
            if (text := texts[index]) not in _MAY_END_A_STATEMENT:
                index = brackets.after(index) if text == "[" else index + 1
                continue
            stop = following = brackets.after(index)
            if text == "template" and texts[index + 1] == "<" and (angle := brackets.close_angle(index + 1)):
                yield from ((item, Place.PARAMETER) for item in split_list(brackets, index + 1, angle))
                stop, following = start, angle + 1
            elif text == ";":
                stop = index
            elif text in MEMORY_SPACES and text in seen and texts[index - 1] not in ("]", "__host__"):
                stop = following = index  # Another declaration, after a macro that ends this one.
            elif not self._ends_statement(start, index, seen):
                seen.add(text)
                index = following
                continue
            if start < stop:
                part = range(start, min(stop, run.stop))
                yield part, Place.STATEMENT if text in ";{" else Place.EXPRESSION
            start, index, seen = following, following, set()
        if rest := range(start, run.stop):
            yield rest, Place.EXPRESSION if texts[run.stop] else self._doubtful(rest)

    def _ends_statement(self, start: int, index: int, seen: set[str]) -> bool:
        """Return whether a new statement starts after this token and all that it opens."""
        texts, text, before = self._texts, self._texts[index], self._texts[index - 1]
        if text == "(":
            is_macro = index == start + 1 and is_statement_macro(self._brackets, start)
            return is_macro or before in CONTROL_KEYWORDS
        if text == ":":
            return index == start + 1 or texts[start] in _LABELS or before in ACCESS_KEYWORDS
        if text == "{":
            head = self._brackets.partner.get(index - 1, 0) - 1 if before == ")" else None
            is_function = before in FOLLOWS_PARAMETERS or (head is not None and texts[head] not in ATTRIBUTES)
            is_class = not seen.isdisjoint(TAG_KEYWORDS) and not (is_function and before != "final")
            after = texts[self._brackets.after(index)]
            return index == start or (not is_class and (is_word(after) or after in ("[", "::", "{", "~")))
        return text in ("else", "do")


def _start(run: range) -> int:
    return run.start


def parameters(brackets: Brackets, opener: int) -> list[Declaration]:
    """Return the parameters of a function or a template, given the `(` or `<`. `(void)` has none."""
    is_template = brackets.texts[opener] == "<"
    closer = brackets.close_angle(opener) if is_template else brackets.partner.get(opener)
    runs = split_list(brackets, opener, closer or opener)
    found = (read_declaration(brackets, run, Place.PARAMETER) for run in runs)
    return [one for one in found if one and brackets.texts[one.run.start : one.run.stop] != ["void"]]


def parameter_names(brackets: Brackets, opener: int) -> list[str]:
    """Return each parameter's name, or "" where it has none."""
    found = parameters(brackets, opener)
    return [brackets.texts[one.declarators[0].name] if one.declarators else "" for one in found]


def parameter_types(brackets: Brackets, opener: int) -> tuple[str, ...]:
    """Return each parameter as it is written, without its name and its default value."""
    types = []
    for parameter in parameters(brackets, opener):
        names = [one.name for one in parameter.declarators]
        words = [brackets.texts[at] for at in parameter.run if at not in names]
        types.append(" ".join(words[: words.index("=")] if "=" in words else words))
    return tuple(types)
