"""What a file declares outside function bodies, read from tokens in one quick walk.

Bodies are skipped whole, so a statement macro or a split construct inside one cannot derail the walk.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

from translator.source.tokens import is_word
from translator.syntax.brackets import OPENERS, Brackets
from translator.syntax.declarators import holds_value, read_declaration
from translator.syntax.keywords import (
    ACCESS_KEYWORDS,
    ATTRIBUTES,
    CLASS_KEYWORDS,
    FOLLOWS_PARAMETERS,
    STATEMENT_KEYWORDS,
    TYPE_KEYWORDS,
)
from translator.syntax.statements import is_statement_macro

_NOT_A_NAME = TYPE_KEYWORDS | STATEMENT_KEYWORDS | ATTRIBUTES | CLASS_KEYWORDS
_LONGEST_HEAD = 400
_MOST_SPECIFIERS = 200  # Or else each name of a long list would hold all those before it.
_BEARS_ON_PARAMETERS = frozenset({"operator", "=", ":", "->", "("})
_STOPS = frozenset(";{}([<:")

Scope = tuple[str, ...]
"""The names of the enclosing namespaces and classes, outermost first."""


class Kind(Enum):
    MACRO = auto()
    NAMESPACE = auto()
    TYPE = auto()
    FUNCTION = auto()
    VARIABLE = auto()


# These are never changed; but there are many, and frozen ones are slow to make.
@dataclass(slots=True, unsafe_hash=True)
class Declared:
    name: str
    kind: Kind
    index: int
    scope: Scope
    specifiers: frozenset[str] = frozenset()
    """The words before a function's or variable's name; a class's bases; an alias's type, with `typedef`."""
    is_member: bool = False
    rank: int = 0


@dataclass(slots=True, unsafe_hash=True)
class Function:
    declared: Declared
    start: int
    parameters: int
    """The `(` of the parameter list."""
    body: int | None
    end: int
    """The closing `}` or `;`."""

    @property
    def is_structor(self) -> bool:
        """Whether it is a constructor or a destructor."""
        return self.declared.scope[-1:] == (self.declared.name,)


@dataclass(slots=True, unsafe_hash=True)
class Block:
    """The braces of a namespace or class."""

    scope: Scope
    is_class: bool
    opener: int
    closer: int


@dataclass(eq=False, repr=False)
class Outline:
    brackets: Brackets
    declared: list[Declared] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    _before_class: dict[int, list[str]] = field(default_factory=dict)
    """The specifiers that precede a class's keyword, by its closing brace."""

    def __post_init__(self) -> None:
        self._words = self.brackets.tokens.words

    def read(self, run: range) -> None:
        """Add the declarations of a run of tokens: the file's code, or a macro's body."""
        texts, partner = self.brackets.texts, self.brackets.partner
        open_blocks = [Block((), False, run.start - 1, run.stop)]
        start = index = run.start
        while index < run.stop:
            text = texts[index]
            if text not in _STOPS:
                index += 1
                continue
            block = open_blocks[-1]
            ends_statement = text in ";}"
            if text == ";":
                self._declaration(start, index, block)
            elif text == "}" and index >= block.closer:
                open_blocks.pop()
            elif text == ":":
                ends_statement = texts[index - 1] in ACCESS_KEYWORDS
            elif text == "<" and texts[index - 1] == "template":
                index = self.brackets.close_angle(index) or index
            elif text in "([":
                closer = partner.get(index, index)
                ends_statement = index == start + 1 and is_statement_macro(self.brackets, start)
                index = closer
            elif text == "{":
                closer = partner.get(index, run.stop - 1)
                head = self._top_level(start, index)
                if inner := self._block(head, index, closer, block):
                    open_blocks.append(inner)
                    ends_statement = True
                else:
                    ends_statement = self._definition(head, index, closer, block)
                    ends_statement |= len(head) > _LONGEST_HEAD  # Or else it is read again at each brace.
                    index = closer
            index += 1
            if ends_statement:
                start = index

    def _top_level(self, start: int, stop: int) -> list[int]:
        """Return the tokens of a declaration, with each bracketed group and template argument list as its opener."""
        texts, partner, indices, index = self.brackets.texts, self.brackets.partner, [], start
        while index < stop:
            indices.append(index)
            if (text := texts[index]) in OPENERS:
                index = partner.get(index, index)
            elif text == "<" and "operator" not in (texts[index - 1], texts[index - 2]):
                index = self.brackets.close_angle(index) or index
            index += 1
        return indices

    def _block(self, head: list[int], opener: int, closer: int, outer: Block) -> Block | None:
        texts = self.brackets.texts
        words = [texts[index] for index in head]
        if len(words) >= 2 and words[-2] == "extern" and words[-1].startswith('"'):
            return Block(outer.scope, False, opener, closer)
        if "namespace" in words:
            names = [index for index in head[words.index("namespace") + 1 :] if is_word(texts[index])]
            scope = outer.scope
            for index in names:
                self.declared.append(Declared(texts[index], Kind.NAMESPACE, index, scope))
                scope += (texts[index],)
            self.blocks.append(Block(scope, False, opener, closer))
            return self.blocks[-1]
        if CLASS_KEYWORDS.isdisjoint(words) or "enum" in words or "=" in words:
            return None
        bases = words.index(":") if ":" in words else len(words)
        if "(" in words[:bases] and self._parameters(head[:bases]) == head[bases - 1]:
            return None
        if words[-1] in FOLLOWS_PARAMETERS - {"final"}:
            return None
        names = [index for index in head[:bases] if self._is_name(index) and texts[index] != "final"]
        name = texts[names[-1]] if names and texts[names[-1]] != "typedef" else ""
        if name:
            self._add(names[-1], Kind.TYPE, outer, frozenset(words[bases:]))
        self._before_class[closer] = list(takewhile(lambda word: word not in CLASS_KEYWORDS, words))
        self.blocks.append(Block((*outer.scope, name), True, opener, closer))
        return self.blocks[-1]

    def _definition(self, head: list[int], opener: int, closer: int, block: Block) -> bool:
        """Read a function's or an enumeration's braces. Return whether they end the declaration."""
        texts, parameters = self.brackets.texts, self._parameters(head)
        if parameters is None and "enum" in (words := [texts[index] for index in head]):
            self._enumeration(head[words.index("enum") + 1 :], opener, closer, block)
        if parameters is None or texts[closer + 1] in (",", "{"):  # `Type() : member{1} {`
            return not head
        self._function(head, parameters, opener, closer, block)
        return True

    def _enumeration(self, head: list[int], opener: int, closer: int, block: Block) -> None:
        texts = self.brackets.texts
        name = next((index for index in head if self._is_name(index)), None)
        if name is not None:
            self._add(name, Kind.TYPE, block, frozenset({"enum"}))
            if texts[head[0]] in CLASS_KEYWORDS:
                block = Block((*block.scope, texts[name]), True, opener, closer)
        for item in self.brackets.split(opener, closer):
            if item and self._is_name(item.start):
                self._add(item.start, Kind.VARIABLE, block)

    def _declaration(self, start: int, end: int, block: Block) -> None:
        texts, head = self.brackets.texts, self._top_level(start, end)
        words = [texts[index] for index in head]
        if not words or words[0] in STATEMENT_KEYWORDS:
            return
        if "using" in words or words[0] == "namespace":
            if "=" in words:
                equals = words.index("=")
                self._add(head[equals - 1], Kind.TYPE, block, frozenset(["typedef", *words[equals + 1 :]]))
            return
        if len(words) == 2 and words[0] in CLASS_KEYWORDS:
            return  # It may well be a library's struct that is declared ahead.
        follows_class, earlier = start - 1 in self._before_class, self._before_class.get(start - 1, [])
        kind = Kind.TYPE if "typedef" in words or "typedef" in earlier else None
        parameters = self._parameters(head)
        is_variable = (
            parameters is not None and parameters > start + 1 and holds_value(self.brackets, parameters)
        )
        if parameters is not None and not kind and not is_variable:
            if parameters > start + 1 or block.is_class:
                self._function(head, parameters, None, end, block)
            return
        declaration = read_declaration(self.brackets, range(start, end), has_type=follows_class)
        for one in declaration.declarators if declaration else ():
            name = one.name
            specifiers = self._words.intersection(words[: min(bisect_left(head, name), _MOST_SPECIFIERS)])
            if not kind:
                specifiers |= self._words.intersection(earlier[:_MOST_SPECIFIERS])
            elif one.is_reference:
                specifiers |= {"&"}
            self._add(name, kind or Kind.VARIABLE, block, specifiers, one.rank)

    def _parameters(self, head: list[int]) -> int | None:
        """Return the `(` of the parameter list, if this head declares a function."""
        texts, found = self.brackets.texts, None
        for position, index in enumerate(head):
            if (text := texts[index]) not in _BEARS_ON_PARAMETERS:
                continue
            before = texts[index - 1]
            if text == "operator":
                rest = head[position + 2 :]
                return next((later for later in rest if texts[later] == "("), None)
            if text == "=" or (found is not None and text in (":", "->")):
                break
            if text != "(" or position == 0 or texts[index + 1] in ("*", "&"):
                continue
            names_function = self._is_name(index - 1) or before == ">"
            if names_function and (found is None or not before.isupper()):
                found = index
        return found

    def _function(self, head: list[int], parameters: int, body: int | None, end: int, block: Block) -> None:
        texts = self.brackets.texts
        before = head[: bisect_left(head, parameters)]
        words = [texts[index] for index in before]
        if "operator" in words:
            position = words.index("operator")
            name = "".join(texts[before[position] : parameters])
        else:
            position = len(words) - 1
            while position and words[position] not in self._words:
                position -= 1
            name = words[position]
        index, specifiers = before[position], self._words.intersection(words[:position])
        qualifiers: list[str] = []
        if self._is_name(parameters + 1) and texts[parameters + 2 : parameters + 4] == [")", "("]:
            # `KERNEL(name)(int *a)`, or `T (min)(T a)`.
            specifiers, index, parameters = specifiers | {name}, parameters + 1, parameters + 3
            name, position = texts[index], 0
        elif texts[following := self.brackets.after(parameters)] == "(" and "operator" not in words:
            parameters = following  # `JOIN(name, _kernel)(int *a)`
        elif position == 0 and body is not None and not block.is_class:
            specifiers = frozenset({name})  # With no type before it, this is a macro that writes the head.
        while position >= 2 and texts[before[position - 1]] == "::":
            position -= 3 if texts[before[position - 2]] == "<" else 2
            qualifiers.insert(0, texts[before[max(position, 0)]])
        is_member = block.is_class and "friend" not in specifiers
        declared = Declared(name, Kind.FUNCTION, index, (*block.scope, *qualifiers), specifiers, is_member)
        self.declared.append(declared)
        self.functions.append(Function(declared, head[0], parameters, body, end))

    def _is_name(self, index: int) -> bool:
        text = self.brackets.texts[index]
        return text in self._words and text not in _NOT_A_NAME

    def _add(
        self, index: int, kind: Kind, block: Block, specifiers: frozenset[str] = frozenset(), rank: int = 0
    ) -> None:
        name = self.brackets.texts[index]
        self.declared.append(Declared(name, kind, index, block.scope, specifiers, block.is_class, rank))
