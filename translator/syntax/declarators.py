"""The one reader of declarations: `static const float a = 1, *b[2]` gives its specifiers and two declarators.

Types are not known, so the place where a run of tokens stands decides whether `a * b` declares `b`.
"""

from dataclasses import dataclass
from enum import Enum, auto

from translator.source.tokens import is_word
from translator.syntax.brackets import Brackets
from translator.syntax.keywords import (
    ASM_KEYWORDS,
    ATTRIBUTES,
    BUILTIN_TYPES,
    EXECUTION_SPACES,
    FOLLOWS_PARAMETERS,
    MEMORY_SPACES,
    STATEMENT_KEYWORDS,
    TAG_KEYWORDS,
    TYPE_KEYWORDS,
)

SPECIFIERS = TYPE_KEYWORDS.union(
    EXECUTION_SPACES,
    MEMORY_SPACES,
    "static extern constexpr constinit register typedef typename inline mutable thread_local friend virtual "
    "explicit __forceinline__ __noinline__ __grid_constant__".split(),
)
_GIVES_A_TYPE = frozenset({"decltype", "typeof", "__typeof__"})
_DECLARES_NO_VARIABLE = frozenset({"using", "namespace", "static_assert"})
_NEVER_A_NAME = STATEMENT_KEYWORDS | ASM_KEYWORDS | _DECLARES_NO_VARIABLE | {"operator", "this"}
_OPERATORS = frozenset({"*", "&", "&&", "..."})
_OPENS = frozenset("([{<")
_STARTS_INITIALIZER = frozenset("=:({")
_FOLLOWS_TEMPLATE_ARGUMENTS = _OPERATORS | {"(", "::", "{", ",", ")", ">", ";"}
_JOINS_COMPARISONS = frozenset({"?", "&&", "||"})


class Place(Enum):
    STATEMENT = auto()
    """Whatever can be a declaration is one."""
    PARAMETER = auto()
    """It is a declaration, with or without a name."""
    EXPRESSION = auto()
    """A condition or an argument: it is a declaration only if it has a keyword or an initializer."""


@dataclass(slots=True)
class Declarator:
    name: int
    run: range
    """All but the initializer: `*b[2]`."""
    bounds: range
    """The subscripts right after the name, so it is empty for all but an array."""
    rank: int
    """How many such subscripts there are."""
    is_pointer: bool
    is_reference: bool
    is_const: bool
    """Whether the variable itself is constant, rather than what it points to."""
    initialized_by: str
    """`=`, `(`, `{`, the `:` of a range-for or a bit-field, or nothing. A function's parameters count as `(`."""
    initializer: range
    """What follows the `=` or `:`, or the brackets with what they hold."""


@dataclass(slots=True)
class Declaration:
    run: range
    """Without the `;`."""
    specifiers: range
    words: frozenset[str]
    """The tokens of the specifiers, without template arguments, attributes' arguments and a class's body."""
    declarators: list[Declarator]
    """A structured binding has one for each name, all with the same initializer."""
    may_be_function: bool = False
    """True for a function, a constructor or an operator, and also for `T name(argument)`."""


def read_declaration(
    brackets: Brackets, run: range, place: Place = Place.STATEMENT, has_type: bool = False
) -> Declaration | None:
    """Return what a run declares, or None for an expression. With `has_type`, the run follows a class's body."""
    texts, index, words = brackets.texts, run.start, []
    if not run:
        return None
    if texts[index] in _DECLARES_NO_VARIABLE:
        return _using(texts, run)
    is_certain, is_builtin = has_type or place is Place.PARAMETER, False
    while index < run.stop:
        text = texts[index]
        if text in ("class", "typename") and place is Place.PARAMETER and _is_type_parameter(texts, index):
            has_type, end = True, index + 1
            words.append(text)
        elif text in SPECIFIERS:
            is_certain, is_builtin = True, is_builtin or text in BUILTIN_TYPES
            has_type, end = has_type or is_builtin, index + 1 + texts[index + 1].startswith('"')
            words.append(text)
        elif text == "template":
            end = ((texts[index + 1] == "<" and brackets.close_angle(index + 1)) or index) + 1
        elif text in TAG_KEYWORDS:
            is_certain, has_type, end = True, True, _after_class(brackets, index, run.stop, words)
        elif (end := _after_attributes(brackets, index)) > index:
            has_type = has_type or text in _GIVES_A_TYPE
            words.append(text)
        elif _starts_name(text):
            end = _after_name(brackets, index)
            if _is_macro_specifier(brackets, end, run.stop) and (words or is_certain):
                end = brackets.after(end)
            elif has_type and _is_declared_name(brackets, index, end, run.stop, is_builtin):
                break
            has_type = True
            words += _outside_angles(brackets, index, end)
        else:
            break
        index = end
    index = min(index, run.stop)
    is_cast = is_builtin and len(words) == 1 and texts[index] in ("(", "{") and not _nests(brackets, index)
    if not (has_type or is_certain) or (is_cast and place is not Place.PARAMETER):
        return None
    declarators = _declarators(brackets, range(index, run.stop), frozenset(words))
    first = declarators[0] if declarators else None
    if not is_certain and not (first and _is_plausible(texts, first, place)):
        return None
    specifiers = range(run.start, index)
    while texts[index] in _OPERATORS:
        index += 1
    may_be_function = texts[index] in ("(", "~", "operator")
    if first:
        may_be_function = first.initialized_by == "(" and not holds_value(brackets, first.initializer.start)
    return Declaration(run, specifiers, frozenset(words), declarators, may_be_function)


def holds_value(brackets: Brackets, opener: int) -> bool:
    """Return whether parentheses start with what no parameter does, as in `int n(7)`."""
    text = brackets.texts[opener + 1]
    return text[:1].isdigit() or text in ("-", "true", "false", "nullptr")


def split_list(brackets: Brackets, opener: int, closer: int) -> list[range]:
    """Return the items of a parameter list, in which a comma within `map<K, V> m` does not separate."""
    items, index = [], opener + 1
    while index < closer:
        items.append(range(index, _item_end(brackets, index, closer)))
        index = items[-1].stop + 1
    return items


def alignment_in(brackets: Brackets, keyword: int) -> range:
    """Return the `16` of `alignas(16)` or `__attribute__((aligned(16)))`; an empty run if there is none."""
    opener = keyword + 4 if brackets.texts[keyword] == "__attribute__" else keyword + 1
    return range(opener + 1, brackets.after(opener) - 1) if brackets.texts[opener] == "(" else range(0)


def _using(texts: list[str], run: range) -> Declaration:
    """Read `using name = type`, or a statement of that family that declares no name."""
    name, nothing = run.start + 1, range(0)
    is_alias = texts[run.start] == "using" and texts[name + 1] == "="
    alias = Declarator(
        name, range(name, name + 1), nothing, 0, False, False, False, "=", range(name + 2, run.stop)
    )
    return Declaration(run, range(run.start, name), frozenset([texts[run.start]]), [alias] * is_alias)


def _is_type_parameter(texts: list[str], keyword: int) -> bool:
    """Tell the `class T` of a template's head from `class T *p` and `typename T::type n`."""
    return texts[keyword + 1] == "..." or texts[keyword + 2] in (",", ">", "=")


def _is_plausible(texts: list[str], first: Declarator, place: Place) -> bool:
    """Return whether a run with no keyword is a declaration. `ok && f(x);` is taken for an expression."""
    if place is Place.EXPRESSION:
        return first.initialized_by in ("=", "{")
    return texts[first.run.start] != "&&" or first.initialized_by in ("=", "{", ":")


def _declarators(brackets: Brackets, run: range, words: frozenset[str]) -> list[Declarator]:
    found, start = list[Declarator](), run.start
    while start < run.stop:
        found += _declarator(brackets, start, run.stop, words)
        start = _item_end(brackets, start, run.stop)
        if not found or brackets.texts[start] != ",":
            break
        start += 1
    return found


def _declarator(brackets: Brackets, start: int, stop: int, words: frozenset[str]) -> list[Declarator]:
    """Read one declarator, which only for a structured binding has more than one name."""
    texts, index, operators, nesting = brackets.texts, start, set(), 0
    names, is_builtin = list[int](), not words.isdisjoint(BUILTIN_TYPES)
    while index < stop and not names:
        text = texts[index]
        if text in _OPERATORS or text in SPECIFIERS:
            operators.add(text)
            index += 1
        elif (end := _after_attributes(brackets, index)) > index:
            index = end
        elif _nests(brackets, index):
            index, nesting = index + 1, nesting + 1
        elif text == "[" and "auto" in words:
            end = brackets.after(index)
            names, index = [at for at in range(index, end) if is_word(texts[at])], end
        elif _starts_name(text):
            end = _after_name(brackets, index)
            if _is_declared_name(brackets, index, end, stop, is_builtin):
                pieces = _top_level(
                    brackets, index, end
                )  # The last word of `Box<T>::name` or `prefix##name`.
                names = [at for at in pieces if at == index or is_word(texts[at])][-1:]
            index = end
        else:
            return []
    bounds = range(index, _after_subscripts(brackets, index))
    index = bounds.stop
    for _ in range(nesting):  # `(*name)[3]` or `(*name)(int)`.
        index += texts[index] == ")"
        index = brackets.after(index) if texts[index] == "(" else _after_subscripts(brackets, index)
    run, index = range(start, min(index, stop)), _after_attributes(brackets, index)
    while index < stop and texts[index].isupper() and is_word(texts[index]):  # A macro for an attribute.
        index = brackets.after(index + 1) if texts[index + 1] == "(" else index + 1
    mark = texts[index] if index < stop and texts[index] in _STARTS_INITIALIZER else ""
    if (
        not names
        or not texts[names[-1] + 1]
        or (index < stop and not mark and texts[index] not in (",", ";"))
    ):
        return []  # An expression goes on, or the user of a macro supplies the rest.
    if mark in ("(", "{"):
        value = range(index, min(brackets.after(index), stop))
    else:
        value = range(index + 1, _item_end(brackets, index, stop)) if mark else range(run.stop, run.stop)
    is_pointer, is_reference = "*" in operators, "&" in operators or "&&" in operators
    is_const = "constexpr" in words or "const" in (texts[names[0] - 1 : names[0]] if is_pointer else words)
    rank = len(_top_level(brackets, bounds.start, bounds.stop))
    return [
        Declarator(name, run, bounds, rank, is_pointer, is_reference, is_const, mark, value) for name in names
    ]


def _starts_name(text: str) -> bool:
    return text == "::" or (is_word(text) and text not in _NEVER_A_NAME)


def _after_name(brackets: Brackets, index: int) -> int:
    """Skip a name such as `ns::Box<int>::type` or `prefix##name`."""
    texts = brackets.texts
    index += texts[index] == "::"
    while is_word(texts[index]) and texts[index] != "operator":
        index += 1 + (texts[index] == "template")
        if texts[index] == "<":
            index = _after_angles(brackets, index) or index
        if texts[index] not in ("::", "##"):
            break
        index += 1 + (texts[index] == "##" and texts[index + 1][:1].isdigit())
    return index


def _is_declared_name(brackets: Brackets, start: int, end: int, stop: int, is_builtin: bool) -> bool:
    """Return whether a name after a type is the declared one, rather than a macro among the specifiers."""
    texts, following = brackets.texts, _after_attributes(brackets, end)
    if following >= stop:
        return True
    if is_word(text := texts[following]):  # `float x ALIGNED;`, but `float RESTRICT x;`.
        is_last = following + 1 >= stop or texts[following + 1] in (",", ";", "=")
        return is_builtin and is_last and text.isupper() and texts[start].islower()
    return text not in _OPERATORS and not _nests(brackets, following)


def _is_macro_specifier(brackets: Brackets, opener: int, stop: int) -> bool:
    """Return whether these are the parentheses of a macro such as `ALIGN(16) float x` or `VECTOR(4) x`."""
    texts = brackets.texts
    if (
        texts[opener] != "("
        or (after := brackets.after(opener)) >= stop
        or texts[after] in FOLLOWS_PARAMETERS
    ):
        return False
    return is_word(texts[after]) or texts[after] == "*"


def _nests(brackets: Brackets, index: int) -> bool:
    """Return whether a `(` starts a declarator like `(*name)[3]` or `(CALLBACK *name)(int)`."""
    texts = brackets.texts
    if texts[index] != "(" or texts[brackets.after(index)] not in ("(", "["):
        return False
    return texts[index + 1] in _OPERATORS or (texts[index + 1].isupper() and texts[index + 2] == "*")


def _after_class(brackets: Brackets, index: int, stop: int, words: list[str]) -> int:
    """Skip `struct name`, with any bases and body, and add its keyword and name to `words`."""
    texts = brackets.texts
    words.append(texts[index])
    index = _after_attributes(brackets, index + 1 + (texts[index + 1] in TAG_KEYWORDS))
    end = body = _after_name(brackets, index)
    words += _outside_angles(brackets, index, end)
    if texts[body] == "(" or (is_word(texts[body]) and texts[index].isupper()):  # A macro for an attribute.
        body = _after_name(brackets, brackets.after(body) if texts[body] == "(" else body)
    body += texts[body] == "final"
    if texts[body] == ":":
        body = next((at for at in _top_level(brackets, body, stop) if texts[at] == "{"), body)
    return brackets.after(body) if texts[body] == "{" else end


def _after_attributes(brackets: Brackets, index: int) -> int:
    texts = brackets.texts
    while True:
        if texts[index] in ATTRIBUTES and texts[index + 1] == "(":
            index = brackets.after(index + 1)
        elif texts[index] == "[" == texts[index + 1]:
            index = brackets.after(index)
        else:
            return index


def _after_subscripts(brackets: Brackets, index: int) -> int:
    while brackets.texts[index] == "[" != brackets.texts[index + 1]:
        index = brackets.after(index)
    return index


def _after_angles(brackets: Brackets, opener: int) -> int | None:
    """Skip template arguments; None where the `<` compares."""
    texts = brackets.texts
    if not is_word(texts[opener - 1]) or (closer := brackets.close_angle(opener)) is None:
        return None
    is_followed = is_word(texts[closer + 1]) or texts[closer + 1] in _FOLLOWS_TEMPLATE_ARGUMENTS
    if not is_followed or "=" in texts[opener:closer]:
        return None
    is_plain = _JOINS_COMPARISONS.isdisjoint(texts[opener:closer])
    return closer + 1 if is_plain or _is_surely_template(texts, opener, closer) else None


def _is_surely_template(texts: list[str], opener: int, closer: int) -> bool:
    """Tell `const A<x && y> v` and `std::conditional_t<x || y, T, U> v` from `a < x && y > v`."""
    first = opener - 1
    while texts[first - 1] == "::" and is_word(texts[first - 2]):
        first -= 2
    is_parenthesized = (
        texts[opener + 1] == "(" and texts[opener:closer].count("(") == 1 and texts[closer - 1] == ")"
    )
    is_type = texts[first - 1] in SPECIFIERS or (texts[first] == "std" and texts[opener - 1].endswith("_t"))
    return is_parenthesized or is_type or texts[closer + 1] == "::"


def _top_level(brackets: Brackets, index: int, stop: int) -> list[int]:
    """Return the tokens of a run, with each bracketed group and template argument list as its opener."""
    indices = []
    while index < stop:
        indices.append(index)
        index = _skip(brackets, index) if brackets.texts[index] in _OPENS else index + 1
    return indices


def _outside_angles(brackets: Brackets, start: int, stop: int) -> list[str]:
    return [brackets.texts[at] for at in _top_level(brackets, start, stop)]


def _skip(brackets: Brackets, index: int) -> int:
    return (brackets.texts[index] == "<" and _after_angles(brackets, index)) or brackets.after(index)


def _item_end(brackets: Brackets, index: int, stop: int) -> int:
    texts = brackets.texts
    while index < stop and (text := texts[index]) not in (",", ";"):
        index = _skip(brackets, index) if text in _OPENS else index + 1
    return min(index, stop)
