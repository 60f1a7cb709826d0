"""One function, with one choice of address spaces, as pycparser's nodes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from pycparser import c_ast

from translator.targets.opencl import sub_groups
from translator.targets.opencl.builtins import builtin_for
from translator.targets.opencl.printing.declarations import (
    FP64,
    INT64_ATOMICS,
    INT64_EXTENDED_ATOMICS,
    Declarations,
    Spaces,
)
from translator.targets.opencl.printing.generator import Comment, CompoundLiteral, IfMacro, Node
from translator.targets.opencl.printing.literals import literal_text
from translator.targets.opencl.printing.names import unreserved
from translator.typed.analysis.address_spaces import Slots, Solution
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.ir.types import Space
from translator.typed.refusal import Refusal

_BASE_ATOMICS = frozenset({"atom_add", "atom_sub", "atom_xchg", "atom_cmpxchg"})
_ZERO = c_ast.Constant("int", "0")


class MixesConstant(Refusal):
    """A pointer may point to `__constant` memory and to other memory. Unless a string is why, having no tables cures it."""


@cache
def single_space(spaces: int) -> Space:
    """Choose one address space: global if nothing was assigned to the pointer, and generic if it has several."""
    if spaces & Space.CONSTANT and spaces != Space.CONSTANT:
        message = "a pointer here may point to a string or to other memory, which OpenCL C forbids."
        raise MixesConstant(f"{message} Use one pointer for each.")
    return Space.GENERIC if spaces & (spaces - 1) else Space(spaces or Space.GLOBAL)


def _call(name: str, arguments: list[Node]) -> Node:
    return c_ast.FuncCall(c_ast.ID(name), c_ast.ExprList(arguments))


@dataclass
class BodyPrinter:
    file: Declarations
    solution: Solution
    values: list[int]
    """Each slot's spaces."""
    callee: Callable[[n.Function, list[int]], tuple[str, list[Spaces]]]
    """The name of a function's clone for an interface, and the spaces of its parameters."""
    table: Callable[[n.Variable], str]
    names: dict[n.Variable, str] = field(default_factory=dict)

    def spaces(self, slots: Slots) -> Spaces:
        return tuple([single_space(self.values[slot]) for slot in slots]) if slots else ()

    def spaces_of(self, subject: n.Expr | n.Variable) -> Spaces:
        return self.spaces(self.solution.of.get(subject, ()))

    def declare(self, variable: n.Variable) -> Node:
        extents = [self.value(extent) for extent in variable.extents]
        spaces = self.spaces_of(variable)
        self.file.declare(None, variable.type, spaces)  # Its types take their names first.
        name = self.names[variable] = self.file.names.local(variable.name)
        is_shared = variable.space is Space.SHARED
        qualifiers = ["__local"] * is_shared + [
            word for word in variable.qualifiers if word != "const" or not is_shared
        ]
        declared = self.file.declare(name, variable.type, spaces, qualifiers, extents, is_shared)
        declared.storage = [f"__attribute__((aligned({variable.alignment})))"] * bool(variable.alignment)
        return declared

    def block(self, body: list[n.Stmt]) -> list[Node]:
        with self.file.names.scope():
            return self.statements(body)

    def statements(self, body: list[n.Stmt]) -> list[Node]:
        nodes = []
        for position, statement in enumerate(body):
            nodes += self._statement(statement)
            if isinstance(
                statement, n.Case | n.Label
            ):  # In C a label needs a statement, and not a declaration.
                following = next((s for s in body[position + 1 :] if not isinstance(s, n.Comment)), None)
                nodes += [c_ast.EmptyStatement()] * (following is None or isinstance(following, n.Declare))
        return nodes

    def _statement(self, statement: n.Stmt) -> list[Node]:
        expression, bodies = statement.expression, statement.bodies
        match statement:
            case n.Evaluate() if expression:
                return [self.value(expression)]
            case n.Declare(variable=variable):
                declared = self.declare(variable)
                declared.init = self.initializer(expression, self.spaces_of(variable)) if expression else None
                return [declared]
            case n.Comment():
                return [Comment(statement.text, statement.trails)]
            case n.Loop():
                with self.file.names.scope():
                    return self._loop(statement)
            case n.Block():
                return [c_ast.Compound(self.block(bodies[0]))]
            case n.Goto():
                return [c_ast.Goto(unreserved(statement.label))]
            case n.Label():
                return [c_ast.Label(unreserved(statement.label), None)]
        if expression is None:
            bare = {n.Return: c_ast.Return(None), n.Break: c_ast.Break(), n.Continue: c_ast.Continue()}
            return [bare.get(type(statement)) or c_ast.Default([])]
        match statement:
            case n.If() if macro := sub_groups.macro_for(expression):
                return [IfMacro(macro, *map(self.block, bodies))]
            case n.If():
                return [c_ast.If(self.condition(expression), *map(self.block, bodies))]
            case n.Switch():
                return [c_ast.Switch(self.value(expression), self.block(bodies[0]))]
            case n.Case():
                return [c_ast.Case(self.value(expression), [])]
            case n.Return():
                return [c_ast.Return(self.converted(expression, self.spaces(self.solution.result)))]
        return [self.value(expression)]

    def _loop(self, loop: n.Loop) -> list[Node]:
        start = self.statements(loop.bodies[0])
        test = self.condition(loop.expression) if loop.expression else None
        step = self.statements(loop.bodies[2])
        body = self.block(loop.bodies[1])
        pragma = [] if loop.unroll is None else [c_ast.Pragma(f"unroll {loop.unroll or ''}".strip())]
        if loop.tests_last:
            return [*pragma, c_ast.DoWhile(test, body)]
        stepped = c_ast.ExprList(step) if step else None
        if all(isinstance(statement, n.Evaluate) for statement in loop.bodies[0]):
            return [*pragma, c_ast.For(c_ast.ExprList(start) if start else None, test, stepped, body)]
        if len(start) == 1 and isinstance(start[0], c_ast.Decl):
            return [*pragma, c_ast.For(start[0], test, stepped, body)]
        return [c_ast.Compound([*start, *pragma, c_ast.For(None, test, stepped, body)])]

    def initializer(self, start: n.Expr, spaces: Spaces) -> Node:
        if not isinstance(start, n.Aggregate):
            return self.converted(start, spaces)
        type_, shapes = start.type, self.file.shapes
        if isinstance(type_, t.Array):
            return c_ast.InitList([self.initializer(item, spaces) for item in start.operands] or [_ZERO])
        assert isinstance(type_, t.Record)
        self.file.record(type_, spaces)
        items = []
        for member, item in zip(
            [start.chosen] if start.chosen else type_.fields, start.operands, strict=False
        ):
            is_opaque = shapes.is_linked(type_)
            own = (
                (shapes.opaque,) * shapes.count(member.type)
                if is_opaque
                else spaces[shapes.of_field(type_, member)]
            )
            node = self.initializer(item, own)
            is_named = start.chosen or type_ in self.file.padded
            items.append(
                c_ast.NamedInitializer([c_ast.ID(self.file.members[member])], node) if is_named else node
            )
        return c_ast.InitList(items or [_ZERO])

    def converted(self, value: n.Expr, wanted: Spaces, is_arm: bool = False) -> Node:
        """Print a value for the wanted spaces.

        A pointer changes space only by becoming generic, or if it must be null.
        """
        node = self.value(value)
        if (
            not isinstance(value.type, t.Pointer)
            or isinstance(value, n.Literal)
            or self.spaces_of(value)[0] == wanted[0]
        ):
            return node
        if wanted[0] != Space.GENERIC:
            return self._cast(value.type, wanted, self._cast(t.ULONG, (), node))
        return self._cast(value.type, wanted, node) if is_arm else node

    def _cast(self, type_: t.Type, spaces: Spaces, node: Node) -> Node:
        return c_ast.Cast(self.file.declare(None, type_, spaces), node)

    def condition(self, test: n.Expr) -> Node:
        while isinstance(test, n.Cast) and test.type == t.BOOL and not t.is_float(test.operands[0].type):
            test = test.operands[0]
        return self.value(test)

    def value(self, expression: n.Expr) -> Node:
        operands = expression.operands
        if expression.type is t.DOUBLE:
            self.file.features.add(FP64)
            self.file.has_double_values = True
        if isinstance(expression, n.Ref):  # The commonest nodes come first, since `match` is slow.
            return c_ast.ID(self.names.get(expression.variable) or self.table(expression.variable))
        if isinstance(expression, n.Operation):
            return self._operation(expression)
        if isinstance(expression, n.Literal):
            if expression.name:
                return c_ast.ID(self.file.constant(expression))
            return c_ast.Constant("int", literal_text(expression))
        match expression:
            case n.Cast():
                return self._conversion(expression)
            case n.Element():
                base, *index = map(self.value, operands)
                return c_ast.ArrayRef(base, *index) if index else c_ast.UnaryOp("*", base)
            case n.Member():
                return self._member(expression)
            case n.Assign(operator=operator) if len(operands) == 2:
                target = self.value(operands[0])
                is_copy = operator == "="
                source = (
                    self.converted(operands[1], self.spaces_of(operands[0]))
                    if is_copy
                    else self.value(operands[1])
                )
                return c_ast.Assignment(operator, target, source)
            case n.Assign():
                return c_ast.UnaryOp(expression.operator, self.value(operands[0]))
            case n.Address():
                node = c_ast.UnaryOp("&", self.value(operands[0]))
                is_bool = isinstance(operands[0], n.Ref) and operands[0].type == t.BOOL
                return self._cast(expression.type, self.spaces_of(expression), node) if is_bool else node
            case n.Select():
                arms = (self.converted(arm, self.spaces_of(expression), is_arm=True) for arm in operands[1:])
                return c_ast.TernaryOp(self.condition(operands[0]), *arms)
            case n.Aggregate():
                spaces = self.spaces_of(expression)
                return CompoundLiteral(
                    self.file.declare(None, expression.type, spaces), self.initializer(expression, spaces)
                )
            case n.Call():
                name, wanted = self.callee(
                    expression.function, [self.values[s] for s in self.solution.of_call[expression]]
                )
                return _call(name, list(map(self.converted, operands, wanted)))
            case n.IntrinsicCall() | n.ExternalCall():
                name, needs_cast = builtin_for(expression)
                node = self._builtin(name, expression)
                return self._cast(expression.type, (), node) if needs_cast else node
        return c_ast.ExprList(list(map(self.value, operands)))

    def _member(self, access: n.Member) -> Node:
        owner = access.operands[0]
        assert isinstance(owner.type, t.Record)
        self.file.name_members(owner.type)
        is_arrow = isinstance(owner, n.Element) and len(owner.operands) == 1
        node = self.value(owner.operands[0] if is_arrow else owner)
        return c_ast.StructRef(node, "->" if is_arrow else ".", c_ast.ID(self.file.members[access.field]))

    def _conversion(self, cast: n.Cast) -> Node:
        operand = cast.operands[0]
        node = self.value(operand)
        if cast.type == t.BOOL:
            return c_ast.BinaryOp("!=", node, _ZERO)
        return node if cast.is_implicit else self._cast(cast.type, self.spaces_of(cast), node)

    def _operation(self, operation: n.Operation) -> Node:
        operands = operation.operands
        nodes = list(map(self.condition if operation.operator in ("!", "&&", "||") else self.value, operands))
        if len(nodes) == 1:
            return c_ast.UnaryOp(operation.operator, *nodes)
        if not isinstance(operands[0].type, t.Pointer) or not isinstance(operands[1].type, t.Pointer):
            return c_ast.BinaryOp(operation.operator, *nodes)
        pointers = [o for o in operands if not isinstance(o, n.Literal)]
        spaces = {self.spaces_of(pointer)[0] for pointer in pointers}
        if len(spaces) > 1 and Space.GENERIC not in spaces:
            if all(
                self.values[self.solution.of[pointer][0]] for pointer in pointers
            ) and operation.operator in ("==", "!="):
                known = c_ast.ID("false" if operation.operator == "==" else "true")
                return c_ast.ExprList(
                    [*(node for node, o in zip(nodes, operands, strict=True) if walk.has_effects(o)), known]
                )
            nodes = [self.converted(operand, self.spaces_of(operands[0])) for operand in operands]
        return c_ast.BinaryOp(operation.operator, *nodes)

    def _builtin(self, name: str, builtin: n.Expr) -> Node:
        arguments = list(map(self.value, builtin.operands))
        if name.endswith(")"):
            return c_ast.ID(name)
        if not name.startswith("atom"):
            return _call(name, arguments)
        if name.startswith("atom_"):
            self.file.features.add(INT64_ATOMICS if name in _BASE_ATOMICS else INT64_EXTENDED_ATOMICS)
        space = self.spaces_of(builtin.operands[0])[0]
        if space in (Space.GLOBAL, Space.SHARED):
            return _call(name, arguments)
        if space != Space.GENERIC or walk.has_effects(builtin.operands[0]):
            raise Refusal(
                "an atomic here works on memory that is not plainly global or shared. Use `+=` on locals."
            )
        local, global_ = (
            self._cast(builtin.operands[0].type, (to,), arguments[0]) for to in (Space.SHARED, Space.GLOBAL)
        )
        test = _call("to_local", arguments[:1])
        return c_ast.TernaryOp(
            test, _call(name, [local, *arguments[1:]]), _call(name, [global_, *arguments[1:]])
        )
