"""pycparser's printer, with comments, and with braces and parentheses where people put them."""

from dataclasses import dataclass
from typing import Any

from pycparser import c_ast
from pycparser.c_generator import CGenerator

Node = Any


@dataclass
class CompoundLiteral:
    """`(type){...}`. The arguments of pycparser's own node change from one release to the next."""

    type: Node
    init: Node


_INDENT = "  "
_LONGEST_LINE = 110
_POSTFIX = (c_ast.ID, c_ast.Constant, c_ast.ArrayRef, c_ast.StructRef, c_ast.FuncCall)
_UNARY = (*_POSTFIX, c_ast.UnaryOp, c_ast.Cast, CompoundLiteral)
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
_EASILY_MISREAD = frozenset({"|", "^", "&", "<<", ">>"})


@dataclass
class Comment:
    """A comment, which pycparser has no node for. With no text it is a blank line."""

    text: str
    trails: bool = False


@dataclass
class IfMacro:
    """`#if`, with its `#else`."""

    macro: str
    yes: list[Node]
    no: list[Node]


def _indented(lines: list[str]) -> list[str]:
    return [_INDENT + line if line and not line.startswith(("#if", "#e")) else line for line in lines]


class Generator(CGenerator):  # type: ignore[misc, unused-ignore]
    def text(self, node: Node) -> str:
        return str(self.visit(node))

    def _within(self, node: Node, tight: tuple[type, ...]) -> str:
        is_negative = (
            isinstance(node, c_ast.Constant) and node.value.startswith("-") and c_ast.BinaryOp not in tight
        )
        return self.text(node) if isinstance(node, tight) and not is_negative else f"({self.text(node)})"

    def _item(self, node: Node) -> str:
        return f"({self.text(node)})" if isinstance(node, c_ast.ExprList) else self.text(node)

    def visit_BinaryOp(self, n: Node) -> str:
        def side(operand: Node, is_left: bool) -> str:
            if not isinstance(operand, c_ast.BinaryOp):
                return self._within(operand, (*_UNARY, c_ast.BinaryOp))
            lead = _PRECEDENCE[operand.op] - _PRECEDENCE[n.op]
            is_unclear = operand.op != n.op and (n.op in _EASILY_MISREAD or operand.op == "&&")
            is_bare = (lead > 0 or (lead == 0 and is_left)) and not is_unclear
            return self.text(operand) if is_bare else f"({self.text(operand)})"

        return f"{side(n.left, True)} {n.op} {side(n.right, False)}"

    def visit_UnaryOp(self, n: Node) -> str:
        if n.op.startswith("p"):
            return self._within(n.expr, _POSTFIX) + str(n.op[1:])
        operand = self._within(n.expr, _UNARY)
        return f"{n.op}({operand})" if operand[0] == n.op[-1] != "*" else f"{n.op}{operand}"

    def visit_Cast(self, n: Node) -> str:
        return f"({self.text(n.to_type)}){self._within(n.expr, _UNARY)}"

    def visit_TernaryOp(self, n: Node) -> str:
        simple = (*_UNARY, c_ast.BinaryOp)
        last = self._within(n.iffalse, (*simple, c_ast.TernaryOp))
        return f"{self._within(n.cond, simple)} ? {self._within(n.iftrue, simple)} : {last}"

    def visit_Assignment(self, n: Node) -> str:
        return f"{self.text(n.lvalue)} {n.op} {self._item(n.rvalue)}"

    def visit_ExprList(self, n: Node) -> str:
        return ", ".join(map(self._item, n.exprs))

    def visit_CompoundLiteral(self, n: Node) -> str:
        return f"({self.text(n.type)}){self.text(n.init)}"

    def visit_NamedInitializer(self, n: Node) -> str:
        return f".{n.name[0].name} = {self._item(n.expr)}"

    def visit_InitList(self, n: Node) -> str:
        items = list(map(self._item, n.exprs))
        if sum(map(len, items)) + 2 * len(items) < _LONGEST_LINE:
            return f"{{{', '.join(items)}}}"
        rows = [""]
        for item in items:
            rows += [""] * bool(rows[-1] and len(rows[-1]) + len(item) > _LONGEST_LINE - 8)
            rows[-1] += f"{item}, "
        return "\n".join(["{", *_indented([line for row in rows for line in row.rstrip().split("\n")]), "}"])

    def declaration(self, declared: Node, start: Node = None) -> str:
        return self.text(declared) + (f" = {self._item(start)}" if start is not None else "")

    def lines(self, nodes: list[Node]) -> list[str]:
        lines: list[str] = []
        for node in nodes:
            if (
                isinstance(node, Comment)
                and node.trails
                and lines
                and lines[-1].endswith(";")
                and "//" not in lines[-1]
            ):
                lines[-1:] = f"{lines[-1]}  {node.text}".split("\n")
            elif isinstance(node, c_ast.EmptyStatement) and lines:
                lines[-1] += ";"
            elif not isinstance(node, Comment) or node.text or (lines and lines[-1]):
                lines += self._statement(node)
        return lines[:-1] if lines and not lines[-1] else lines

    def block(self, head: str, body: list[Node]) -> list[str]:
        return [*f"{head} {{".lstrip().split("\n"), *_indented(self.lines(body)), "}"]

    def _statement(self, node: Node) -> list[str]:
        if isinstance(node, Comment):
            return node.text.split("\n")
        if isinstance(node, IfMacro):
            return [f"#if {node.macro}", *self.lines(node.yes), "#else", *self.lines(node.no), "#endif"]
        if isinstance(node, c_ast.Compound):
            return self.block("", node.block_items)
        if isinstance(node, c_ast.If):
            return self._if(node)
        if isinstance(node, c_ast.For):
            start, test, step = (
                self._simple(part) if part else "" for part in (node.init, node.cond, node.next)
            )
            head = (
                f"for ({start}; {test}; {step})".replace("; ; )", ";;)")
                if start or step or not test
                else f"while ({test})"
            )
            return self.block(head, node.stmt)
        if isinstance(node, c_ast.DoWhile):
            return [*self.block("do", node.stmt)[:-1], f"}} while ({self.text(node.cond)});"]
        if isinstance(node, c_ast.Switch):
            return self.block(f"switch ({self.text(node.cond)})", node.stmt)
        if isinstance(node, c_ast.Case | c_ast.Default | c_ast.Label):
            word = "default" if isinstance(node, c_ast.Default) else getattr(node, "name", None)
            return [f"{word or 'case ' + self.text(node.expr)}:"]
        text = self._simple(node)
        return (text if text.endswith(";") or isinstance(node, c_ast.Pragma) else f"{text};").split("\n")

    def _simple(self, node: Node) -> str:
        if isinstance(node, c_ast.Decl) and node.init is not None:
            start, node.init = node.init, None
            return self.declaration(node, start)
        return self.text(node)

    def _if(self, node: Node) -> list[str]:
        lines = self.block(f"if ({self.text(node.cond)})", node.iftrue)
        if len(node.iffalse) == 1 and isinstance(node.iffalse[0], c_ast.If):
            first, *rest = self._if(node.iffalse[0])
            return [*lines[:-1], f"}} else {first}", *rest]
        if node.iffalse:
            return lines[:-1] + self.block("} else", node.iffalse)
        is_short = (
            len(lines) == 3 and lines[1].endswith(";") and len(lines[0] + lines[1]) < _LONGEST_LINE - 30
        )
        is_one_statement = len(node.iftrue) == 1 and not isinstance(
            node.iftrue[0], c_ast.Decl | c_ast.If | Comment
        )
        return [lines[0][:-1] + lines[1].strip()] if is_short and is_one_statement else lines
