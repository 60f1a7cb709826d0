"""Lets the scheduler run lanes as the hardware does: together where their paths meet.

Device code reports its position (statement, loop round, call), so the scheduler can tell which lanes are
behind. Statements that touch watched memory run in lock step, and loops that wait on it give way to others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from translator.simulator.lowering.declarations import Declaration
from translator.simulator.lowering.tokens import Node, group, split, text_at, walk
from translator.simulator.lowering.watched import Watched, reaching, touches, watched_names

_NESTED = "::uncuda_sim::Nested uncuda_nested;"
_LOCK_STEP = "::uncuda_sim::lock_step();"
_BRANCH = "__extension__ "  # the space tells our statement expressions from the user's
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})
_HEADS = frozenset({"if", "switch", "for", "while", "catch"})
_ENDS_OPERAND = {
    "?": (":",),
    ":": (",", ";"),
    "&&": ("&&", "||", "?", ":", ",", ";"),
    "||": ("||", "?", ":", ",", ";"),
}
_CONSTANT_CONTEXTS = frozenset(
    {"constexpr", "static_assert", "using", "typedef", "static", "__shared__", "enum"}
)


def add_positions(unit: list[Node], functions: list[Declaration], converging_calls: frozenset[str]) -> None:
    watching = list(zip(functions, watched_names(unit, functions), strict=True))
    if not converging_calls and not any(touches(it.body.items, names.lock_step) for it, names in watching):
        return
    serials = count(1)
    converging = reaching(functions, converging_calls)
    for function, names in watching:
        if not function.says("constexpr"):
            entry = "::uncuda_sim::start_kernel();" if function.is_kernel else _NESTED
            _Positions(serials, names, converging).function(function.body, entry)


@dataclass
class _Positions:
    serials: Iterator[int]
    watched: Watched
    converging: set[str]

    def function(self, body: Node, entry: str) -> None:
        self._block(body)
        body.items.insert(0, Node(entry))

    def _block(self, block: Node) -> None:
        items, done, index = block.items, [], 0
        while index < len(items) and not block.host_only:
            statement, index = self._statement(items, index)
            done += statement
        block.items = done or items

    def _mark(self, code: Sequence[Node]) -> list[Node]:
        step = _LOCK_STEP if touches(code, self.watched.lock_step) else ""
        return [Node(f"::uncuda_sim::at({next(self.serials)}); {step}")]

    def _statement(self, items: list[Node], start: int) -> tuple[list[Node], int]:
        if start >= len(items):
            return [], start
        first = items[start]
        if first.text == "{":
            self._block(first)
            return [first], start + 1
        if length := _prefix_length(items, start):
            rest, end = self._statement(items, start + length)
            return [*items[start : start + length], *rest], end
        if first.text == "do":
            return self._do_loop(items, start)
        if first.text in _HEADS:
            return self._headed(items, start)
        end = next((at + 1 for at in range(start, len(items)) if items[at].text == ";"), len(items))
        return self._simple(items[start:end]), end

    def _headed(self, items: list[Node], start: int) -> tuple[list[Node], int]:
        keyword = items[start].text
        body_start = start + 2 + (text_at(items, start + 1) == "constexpr")
        head = items[start:body_start]
        mark = [] if keyword == "catch" else self._mark(head)
        if len(head) == 2:
            self._expression(head[1].items)
        body, end = self._statement(items, body_start)
        if keyword in ("for", "while"):
            counted = keyword == "for" and bool(split(head[-1].items, ";")[-1])
            return [*mark, *head, self._round(body, head if counted else [*head, *body])], end
        statement = [*mark, *head, group("{", *body)]
        if keyword == "if" and text_at(items, end) == "else":
            otherwise, after = self._statement(items, end + 1)
            return [*statement, items[end], group("{", *otherwise)], after
        return statement, end

    def _do_loop(self, items: list[Node], start: int) -> tuple[list[Node], int]:
        mark = self._mark([])
        body, end = self._statement(items, start + 1)
        tail = items[end : end + 3]
        self._expression(tail)
        return [*mark, items[start], self._round(body, [*body, *tail]), *tail], end + 3

    def _round(self, body: list[Node], watched: list[Node]) -> Node:
        poll = "::uncuda_sim::poll();" if touches(watched, self.watched.volatile) else ""
        return group("{", f"{_NESTED} {poll}", group("{", *body))

    def _simple(self, statement: list[Node]) -> list[Node]:
        words = {node.text for node in statement}
        if len(statement) == 1 or not words.isdisjoint(_CONSTANT_CONTEXTS) or _defines_class(statement):
            return statement
        mark = self._mark(statement)
        self._expression(statement)
        writes = [at for at, node in enumerate(statement) if node.text in _ASSIGNMENTS]
        if (
            not writes
            or _is_declaration(statement)
            or not touches(statement[: writes[-1]], self.watched.lock_step)
        ):
            return [*mark, *statement]
        value = statement[writes[-1] + 1 : -1]
        may_read = len(value) > 1 or (text_at(value, 0) != "{" and touches(value, self.watched.lock_step))
        if may_read and "," not in words and "?" not in {node.text for node in statement[: writes[-1]]}:
            statement[writes[-1] + 1 : -1] = [Node("::uncuda_sim::in_lock_step"), group("(", *value)]
        return [*mark, *statement, Node(_LOCK_STEP)]

    def _expression(self, items: list[Node]) -> None:
        """Instrument an expression: a lambda as a function, and an operand that only some lanes evaluate as a
        branch.
        """
        index, in_lambda = 0, False
        while index < len(items):
            node = items[index]
            if node.text == "{" and in_lambda:
                self.function(node, _NESTED)
                in_lambda = False
            elif node.items and text_at(items, index - 1) != _BRANCH:
                self._expression(node.items)
            in_lambda = (in_lambda and node.text != "constexpr") or _introduces_lambda(items, index)
            if node.text in _ENDS_OPERAND and not in_lambda:
                self._branch(items, index)
            index += 1

    def _branch(self, items: list[Node], operator: int) -> None:
        text = items[operator].text
        if text == ":" and not any(node.text == "?" for node in items[:operator]):
            return
        end, open_questions, angles = operator + 1, 0, 0
        while end < len(items):
            word = items[end].text
            if not open_questions and word in (*_ENDS_OPERAND[text], ":") and not (word == "," and angles):
                break
            open_questions += {"?": 1, ":": -1}.get(word, 0)
            angles += (word == "<" and items[end - 1].text in self.converging) - (word == ">" and angles > 0)
            end += 1
        operand = items[operator + 1 : end]
        is_declarator = any(node.text == "=" for node in operand)  # auto &&name = ...
        if not is_declarator and self._calls_converging(operand):
            self._expression(operand)
            body = group("{", f"::uncuda_sim::Branch uncuda_branch({next(self.serials)});", *operand, ";")
            items[operator + 1 : end] = [Node(_BRANCH), group("(", body)]

    def _calls_converging(self, operand: list[Node]) -> bool:
        nodes = list(walk(operand))
        return any(
            node.text in self.converging and text_at(nodes, at + 1) in ("(", "<")
            for at, node in enumerate(nodes)
        )


def _prefix_length(items: list[Node], start: int) -> int:
    """Return the length of the labels, attributes and pragmas before a statement."""
    first = items[start]
    if first.text == "case":
        return next((at + 1 - start for at in range(start, len(items)) if items[at].text == ":"), 1)
    if first.is_name and text_at(items, start + 1) == ":":
        return 2
    is_hint = (
        first.text == "["
        and len(first.items) == 1
        and text_at(first.items[0].items, 0) in ("likely", "unlikely")
    )
    return int(bool(first.verbatim) or first.text == "try" or is_hint)


def _is_declaration(statement: list[Node]) -> bool:
    target = split(statement, "=")[0]
    return (
        len(target) > 1
        and target[0].is_name
        and (target[1].is_name or target[1].text in ("*", "&", "<", "::"))
    )


def _defines_class(statement: list[Node]) -> bool:
    return statement[0].text in ("struct", "class", "union") and any(node.text == "{" for node in statement)


def _introduces_lambda(items: list[Node], index: int) -> bool:
    before = text_at(items, index - 1)
    follows_operand = before in ("(", "[", ">", "&") or (before.isidentifier() and before != "return")
    return items[index].text == "[" and not follows_operand and text_at(items[index].items, 0) != "["
