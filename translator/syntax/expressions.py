"""Named questions about a token's part in an expression, so that no pass counts tokens to either side."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from translator.source.tokens import is_word
from translator.syntax.brackets import Brackets
from translator.syntax.keywords import CONTROL_KEYWORDS, STATEMENT_KEYWORDS, TAG_KEYWORDS, TYPE_KEYWORDS

ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^=".split())
_STEPS = ("++", "--")
_STARTS_A_CHANGE = ASSIGNMENTS.union(_STEPS, "<>")
_SELECTS = (".", "->")
_JOINS_NAMES = (*_SELECTS, "::", "##")
_NOT_AN_OPERAND = STATEMENT_KEYWORDS | {"const", "volatile"}
_ENDS_A_HEAD = frozenset("const volatile noexcept mutable constexpr & && __host__ __device__".split())
_LONGEST_TYPE = 40
_BEFORE_A_VALUE = frozenset("= ( , { ? : ) return".split())
_AFTER_A_VALUE = frozenset("; , ) } :".split())
_BEFORE_A_STATEMENT = frozenset({";", "{", "}", "else"})
_NOT_A_QUALIFIER = (
    STATEMENT_KEYWORDS | TYPE_KEYWORDS | {"using", "namespace", "typename", "typedef", "public"}
)


class Call(NamedTuple):
    """The parentheses of `name<T>(a, b)`, and its arguments."""

    opener: int
    closer: int
    arguments: list[range]


class Expressions:
    def __init__(self, brackets: Brackets) -> None:
        self._brackets, self._texts = brackets, brackets.texts

    def spells(self, index: int, *texts: str) -> bool:
        """Return whether the tokens from `index` on are these."""
        return self._texts[index : index + len(texts)] == list(texts)

    def follows(self, index: int, *texts: str) -> bool:
        """Return whether the tokens that end just before `index` are these."""
        return self._texts[max(index - len(texts), 0) : index] == list(texts)

    def is_member(self, index: int) -> bool:
        """Return whether a name follows `.` or `->`, and is no trailing return type."""
        before = self._texts[index - 1]
        return before == "." or (before == "->" and not self._is_return_type(index))

    def _is_return_type(self, index: int) -> bool:
        """Return whether a name after `->` stands as in `auto f() -> T;` or `[](int) -> T {`."""
        texts, arrow = self._texts, index - 1
        if texts[arrow - 1] != ")":
            return texts[arrow - 1] in _ENDS_A_HEAD
        after = self.template_end(self.qualified_end(index)) + 1
        while texts[after] in ("*", "&", "&&", "const"):
            after += 1
        start = self.operand_before(arrow).start
        start = next((at for at in range(max(start - 3, 0), start) if texts[at] == "operator"), start)
        while start > 0 and (is_word(texts[start - 1]) or texts[start - 1] == "::"):
            start -= 1
        return texts[after] == "{" or not {"auto", "noexcept"}.isdisjoint(
            takewhile("(".__ne__, texts[start:arrow])
        )

    def is_unqualified(self, index: int) -> bool:
        """Return whether a name follows none of `.`, `->` and `::`."""
        return self._texts[index - 1] not in (".", "->", "::")

    def is_called(self, index: int) -> bool:
        return self._texts[index + 1] == "("

    def is_cast_to(self, index: int) -> bool:
        """Return whether a type's name stands as in `(T)x`, `T(x)` or `static_cast<T>(x)`."""
        texts = self._texts
        if texts[index - 1] == "(" and texts[index + 1] == ")":
            return self.ends_type(index + 1)
        is_constructed = texts[index + 1] == "(" and texts[index + 2] not in (")", "*", "&")
        return is_constructed or (self.follows(index, "static_cast", "<") and texts[index + 1] == ">")

    def is_pasted(self, index: int) -> bool:
        """Return whether a macro joins a token to another, or makes a string of it."""
        return self._texts[index - 1] in ("##", "#") or self._texts[index + 1] == "##"

    def pasted_pieces(self, index: int) -> range:
        """Return every piece of the `a##b##c` that a token is a piece of."""
        first = last = index
        while self._texts[first - 1] == "##" and self._texts[first - 2]:
            first -= 2
        while self._texts[last + 1] == "##" and self._texts[last + 2]:
            last += 2
        return range(first, last + 1, 2)

    def qualifier(self, index: int) -> str:
        """Return the token before `::name`, which is `>` for a template; "" for a plain or a global name."""
        owner = self._texts[index - 2] if self._texts[index - 1] == "::" else ""
        return owner if owner == ">" or (is_word(owner) and owner not in _NOT_A_QUALIFIER) else ""

    def has_blank_before_scope(self, index: int) -> bool:
        """Return whether a name is written `Type ::name`, where the blank may part a type from a global name."""
        return not self._brackets.tokens.touch(index - 2) and self._brackets.tokens.touch(index - 1)

    def qualified_start(self, index: int) -> int:
        """Return the first token of `a::b::name`, `decltype(a)::name` or `::name`."""
        while self._texts[index - 1] == "::":
            if self._texts[keyword := self._brackets.partner.get(index - 2, 1) - 1] == "decltype":
                return keyword
            index -= 1 + is_word(self.qualifier(index))
        return index

    def qualified_end(self, index: int) -> int:
        """Return the last word of the qualified name that starts at `index`."""
        while self._texts[index + 1] == "::" and is_word(self._texts[index + 2]):
            index += 2
        return index

    def qualified_name(self, index: int) -> str:
        """Return the qualified name that starts at `index`, without a leading `::`."""
        index += self._texts[index] == "::"
        return "".join(self._texts[index : self.qualified_end(index) + 1])

    def namespace_alias(self, keyword: int) -> tuple[str, str] | None:
        """Return the two names of `namespace short = some::name`."""
        is_alias = self._texts[keyword + 2] == "="
        return (self._texts[keyword + 1], self.qualified_name(keyword + 3)) if is_alias else None

    def names_namespace(self, run: range) -> bool:
        """Return whether a name stands before `::`, after `namespace`, or as the value of a namespace alias."""
        texts, first = self._texts, run.start - (self._texts[run.start - 1] == "::")
        is_aliased = texts[first - 1] == "=" and texts[first - 3] == "namespace"
        return texts[run.stop] == "::" or (
            texts[run.stop] != "=" and (is_aliased or texts[first - 1] == "namespace")
        )

    def member_names(self) -> frozenset[str]:
        """Return all the words that follow `.` or `->`."""
        texts = self._texts
        return frozenset([texts[at + 1] for at in self._brackets.tokens.find_unordered(*_SELECTS)])

    def lone_arguments(self) -> frozenset[str]:
        """Return all the tokens that are a whole argument of some call."""
        texts, marks = self._texts, self._brackets.tokens.find_unordered("(", ",")
        return frozenset([texts[at + 1] for at in marks if texts[at + 2] in {",", ")"}])

    def possible_function_values(self) -> list[int]:
        """Return each token that stands where a function may be named without a call, as in `T<f>` or `= &f;`."""
        marks = self._brackets.tokens.find("<", "=", "&", "::")
        return [at + 1 for at in marks if self._texts[at + 2] in (">", ",", ";", "}")]

    def member_of(self, index: int) -> str:
        """Return the `x` of `name.x`, or ""."""
        return self._texts[index + 2] if self._texts[index + 1] == "." else ""

    def object_start(self, index: int) -> int:
        """Return the first word of a chain of names such as `a.b->c::name`."""
        while not self.is_unqualified(index) and is_word(self._texts[index - 2]):
            index -= 2
        return index

    def operand_before(self, index: int) -> range:
        """Return the postfix expression that ends just before a token: `a.b[i]`, `f<T>(x)`, `(*p)` or `T{1}`."""
        texts, partner, start = self._texts, self._brackets.partner, index
        while True:
            last = start - 1
            if texts[last] in (")", "]", "}") and last in partner:
                opener = partner[last]
                if texts[opener - 1] in CONTROL_KEYWORDS or (texts[last] == "}" and start != index):
                    break
                if texts[last] == ")" and texts[start] == "(" and not is_word(texts[opener - 1]):
                    break  # A cast.
                start = opener
            elif (
                texts[last] == ">" and texts[start] in ("(", "{", "::") and (angle := self._open_angle(last))
            ):
                start = angle
            elif is_word(texts[last]) and texts[last] not in _NOT_AN_OPERAND:
                start = last - (texts[last - 1] == "template")
                if texts[start - 1] not in _JOINS_NAMES:
                    break
                start -= 1
            else:
                break
        return range(start - (texts[start - 1] == "typename"), index)

    def _open_angle(self, closer: int) -> int | None:
        nearby = range(closer - 1, max(closer - _LONGEST_TYPE, 0), -1)
        before = takewhile(lambda at: self._texts[at] not in ("&&", "||", "?", ";"), nearby)
        return next(
            (at for at in before if self._texts[at] == "<" and self.template_end(at - 1) == closer), None
        )

    def object_of(self, index: int) -> range:
        """Return the `a[i]` of `a[i].name` or `a[i]->name`; nothing for a designator or any other name."""
        return self.operand_before(index - 1) if self.is_member(index) else range(0)

    def last_name(self, run: range) -> int | None:
        """Return the name whose declaration gives an operand its type: `b` in `a.b[i]`, and `f` in `f<T>(x)`."""
        texts, index = self._texts, run.stop - 1
        while index in run and texts[index] in (")", "]", "}", ">"):
            opener = self._open_angle(index) if texts[index] == ">" else self._brackets.partner.get(index)
            index = (opener or 0) - 1
        return index if index in run and is_word(texts[index]) else None

    def is_declared_ahead(self, index: int) -> bool:
        """Return whether a name that follows `struct` is all of a forward declaration."""
        return self._texts[index + 1] == ";" and self._texts[index - 2] in ("", ";", "{", "}")

    def ends_type(self, closer: int) -> bool:
        """Return whether a `)` before a brace ends the type of a compound literal or a `decltype`."""
        before = self._texts[self._brackets.partner.get(closer, closer) - 1]
        return before in ("decltype", "return") or not (is_word(before) or before in ("]", ">", ")"))

    def may_be_qualified(self, index: int) -> bool:
        """Return whether `::` may go before a name: it is no label, capture or tag, and follows no other name."""
        texts, before = self._texts, self._texts[index - 1]
        is_label = before == "goto" or (texts[index + 1] == ":" and before in _BEFORE_A_STATEMENT)
        joins_type = texts[index + 1] == "::" and (
            before == ">" or (is_word(before) and before not in _NOT_A_QUALIFIER)
        )
        is_defined = before in TAG_KEYWORDS and texts[index + 1] in (";", "{", ":")
        return not (is_label or joins_type or is_defined or before == "~")

    def starts_binding(self, keyword: int) -> bool:
        """Return whether an `auto` starts a structured binding."""
        following = (
            text for text in self._texts[keyword + 1 : keyword + 4] if text not in ("const", "&", "&&")
        )
        return next(following, "") == "["

    def class_body(self, keyword: int) -> int | None:
        """Return the `{` of the class without bases that a keyword such as `union` defines."""
        index = keyword + 1
        while is_word(self._texts[index]) or self._texts[index] == "(":
            index = self._brackets.after(index)
        return index if self._texts[index] == "{" else None

    def object_or_first_argument(self, index: int) -> range:
        """Return the name before a method's `.`, or the first argument of any other call.

        For `g.f()`, `g().f()` and `f(g)` that is `g`. It is empty if the name at `index` is not called.
        """
        if (call := self.call(index)) is None:
            return range(0)
        if not self.is_member(index):
            return call.arguments[0] if call.arguments else range(0)
        end = self._brackets.partner.get(index - 2, index - 1) if self._texts[index - 2] == ")" else index - 1
        return range(end - 1, end)

    def receiver_name(self, member: int) -> int:
        """Return the `b` of `a.b[i]->member`."""
        index = member - 2
        while self._texts[index] == "]" and index in self._brackets.partner:
            index = self._brackets.partner[index] - 1
        return index

    def subscripted(self, index: int) -> range:
        """Return a name with its subscripts: `a[i][j]`."""
        end = index + 1
        while self._texts[end] == "[" and end in self._brackets.partner:
            end = self._brackets.after(end)
        return range(index, end)

    def selected(self, index: int) -> range:
        """Return a name with its subscripts and members: `a[i].b->c`."""
        end = self.subscripted(index).stop
        while self._texts[end] in _SELECTS and is_word(self._texts[end + 1]):
            end = self.subscripted(end + 1).stop
        return range(index, end)

    def template_start(self, index: int) -> int:
        """Return the name of `name<...>`, given the `>`; or else the token itself."""
        start = self._brackets.enclosing(index) or index
        angles = (
            self._brackets.tokens.find_within("<", range(start, index)) if self._texts[index] == ">" else ()
        )
        return next((at - 1 for at in reversed(angles) if self._brackets.close_angle(at) == index), index)

    def temporary_start(self, closer: int) -> int | None:
        """Return the name of `Name()` or `Name<T>{x}`, given the last bracket. It may as well be a function's."""
        name = self.template_start(self._brackets.partner.get(closer, closer) - 1)
        is_name = is_word(self._texts[name]) and self._texts[name] not in _NOT_A_QUALIFIER
        return name if is_name and self._texts[name] != "constexpr" else None

    def deciding(self, index: int, run: range) -> range:
        """Return the `a && b` of `x = a && b ? f() : 0`: what decides whether a token of the run is evaluated."""
        stop = None
        while index > run.start and not (stop and self._texts[index - 1] in ASSIGNMENTS):
            index = min(index - 1, self._brackets.partner.get(index - 1, index))
            stop = stop or (index if self._texts[index] in ("?", "&&", "||") else None)
        return range(index, stop or index)

    def template_arguments(self, index: int) -> list[range]:
        """Return those that follow a name."""
        return self._brackets.split(index + 1, self.template_end(index))

    def template_end(self, index: int) -> int:
        """Return the `>` of `name<...>`, or else the name itself."""
        return (self._texts[index + 1] == "<" and self._brackets.close_angle(index + 1)) or index

    def is_template_argument(self, index: int) -> bool:
        start = self._brackets.enclosing(index) or index
        angles = self._brackets.tokens.find_within("<", range(start, index))
        return any((self._brackets.close_angle(angle) or 0) > index for angle in reversed(angles))

    def call(self, index: int) -> Call | None:
        """Return the call of the name at `index`."""
        opener = self.template_end(index) + 1
        arguments = self._brackets.arguments(opener)
        return None if arguments is None else Call(opener, self._brackets.partner[opener], arguments)

    def callee_around(self, index: int) -> int | None:
        """Return the token before the parentheses that a token stands directly within."""
        opener = self._brackets.enclosing(index)
        return opener - 1 if opener and self._texts[opener] == "(" else None

    def callee_name_around(self, index: int) -> str:
        callee = self.callee_around(index)
        return "" if callee is None else self._texts[callee]

    def is_whole_argument(self, run: range) -> bool:
        return self._texts[run.start - 1] in ("(", ",") and self._texts[run.stop] in (")", ",")

    def is_launch_setting(self, run: range) -> bool:
        """Return whether a run is all of the first or the last item between `<<<` and `>>>`."""
        is_first = self.follows(run.start, "<", "<", "<") and self._texts[run.stop] == ","
        return is_first or (self._texts[run.start - 1] == "," and self.spells(run.stop, ">", ">", ">"))

    def is_whole_operand(self, run: range) -> bool:
        """Return whether a run, or its address, is all of an argument, an initializer or a choice of `?:`."""
        before = self._texts[run.start - 1 - (self._texts[run.start - 1] == "&")]
        return before in _BEFORE_A_VALUE and self._texts[run.stop] in _AFTER_A_VALUE

    def is_addressed(self, index: int) -> bool:
        """Return whether a unary `&` stands before a token. After `)`, it may follow a cast, and so counts."""
        earlier = self._texts[index - 2]
        ends_operand = earlier == "]" or (
            (earlier[-1:].isalnum() or is_word(earlier)) and earlier != "return"
        )
        return self._texts[index - 1] == "&" and not ends_operand

    def is_dereference(self, index: int) -> bool:
        """Return whether a `*` reads through a pointer, rather than multiplies or ends a type."""
        texts, before = self._texts, self._texts[index - 1]
        if before == ")":  # It is unary after a cast, and at the start of a statement.
            is_cast = texts[index - 2] == "*" or texts[index - 2] in TYPE_KEYWORDS
            return is_cast or self.starts_statement(index)
        follows_operand = before not in STATEMENT_KEYWORDS and (
            before[-1:].isalnum() or before[-1:] in ("_", "]", ".")
        )
        return not follows_operand and texts[index + 1] not in (")", ">")

    def starts_statement(self, index: int) -> bool:
        texts, opener = self._texts, self._brackets.partner.get(index - 1, 1)
        is_body = texts[index - 1] == ")" and texts[opener - 1] in ("if", "for", "while")
        return is_body or texts[index - 1] in _BEFORE_A_STATEMENT

    def is_assigned(self, run: range) -> bool:
        """Return whether an operand is the target of an assignment or an increment."""
        before, after = self._texts[run.start - 1], self._texts[run.stop]
        return (
            before in _STEPS or after in _STEPS or after in ASSIGNMENTS or self._is_shift_assignment(run.stop)
        )

    def assigned_names(self, run: range) -> Iterator[int]:
        """Yield the variable at the root of each target of an assignment or increment: `a` for `a.b[i] += 1`."""
        texts, partner = self._texts, self._brackets.partner
        for index in run:
            if (text := texts[index]) not in _STARTS_A_CHANGE:
                continue
            if text in _STEPS and is_word(texts[index + 1]):
                yield index + 1
            elif text in _STEPS or text in ASSIGNMENTS or self._is_shift_assignment(index):
                root = index - 1
                while texts[root] == "]" or self.is_member(root):
                    root = partner.get(root, root) - 1 if texts[root] == "]" else root - 2
                if is_word(texts[root]):
                    yield root

    def assigned_value(self, run: range) -> range | None:
        """Return the `value` of a run that is `name = value`."""
        return run[2:] if self._texts[run.start + 1] == "=" else None

    def shift_by_difference(self, index: int) -> tuple[range, range] | None:
        """Return `~v` and `n` where a token is the `32` of `~v >> (32 - n)`, or of such a shift to the left."""
        is_shift = self.follows(index, ">", ">", "(") or self.follows(index, "<", "<", "(")
        if not is_shift or self._texts[index + 1] != "-":
            return None
        value = range(index - 4 - (self._texts[index - 5] in ("~", "-")), index - 3)
        return value, range(index + 2, self._brackets.partner.get(index - 1, index))

    def binary_neighbours(self, index: int) -> tuple[tuple[str, str], ...]:
        """Return, for the left and the right of a token, the next token and the one beyond it."""
        return tuple((self._texts[index + step], self._texts[index + 2 * step]) for step in (-1, 1))

    def _is_shift_assignment(self, index: int) -> bool:
        """Return whether `<<=` or `>>=` starts here. The lexer reads each as two tokens."""
        return self._texts[index] + self._texts[index + 1] in ("<<=", ">>=")
