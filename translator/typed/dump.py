"""The IR as text, for tests and for debugging.

    if (i < n) out[i] = __expf(x);   ->   if (i < n)
                                            out[i] = @fast_math.__expf<f32>(x)

`(type)x` is a cast that was written, and `type~x` one that C++ makes by itself.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_INDENT = "  "


def dump(kernels: Iterable[n.Function]) -> str:
    """Return the records and static variables that the kernels use, and then their functions, callees first."""
    functions, printer = callees_first(kernels), _Printer()
    used = (part for function in functions for part in walk.expressions(function.body))
    variables = dict.fromkeys(part.variable for part in used if isinstance(part, n.Ref))
    statics = [printer.declaration(v, v.value) for v in variables if v.space is not t.Space.PRIVATE]
    bodies = ["\n".join(printer.function(function)) for function in functions]
    records = [
        printer.record(record) for record in printer.records
    ]  # The list grows with their members' types.
    return "\n\n".join(filter(None, ["\n".join([*records, *statics]), *bodies])) + "\n"


class _Printer:
    def __init__(self) -> None:
        self.records: list[t.Record] = []
        self._names: dict[object, str] = {}
        self._in_file, self._in_function = Counter[str](), Counter[str]()

    def _name(self, named: n.Variable | n.Function | t.Record) -> str:
        """Namesakes are numbered: `i`, `i.2`."""
        if named not in self._names:
            is_local = isinstance(named, n.Variable) and named.space is t.Space.PRIVATE
            (self._in_function if is_local else self._in_file)[named.name] += 1
            count = self._in_file[named.name] + self._in_function[named.name]
            self._names[named] = named.name if count == 1 else f"{named.name}.{count}"
        return self._names[named]

    def _type(self, type_: t.Type) -> str:
        if isinstance(type_, t.Pointer):
            return "*" + " ".join([*type_.qualifiers, self._type(type_.to)])
        if isinstance(type_, t.Array):
            return f"[{type_.length}]{self._type(type_.of)}"
        if isinstance(type_, t.Scalar):
            return type_.name
        self.records += [type_] * (type_ not in self.records)
        return self._name(type_)

    def record(self, record: t.Record) -> str:
        members = ", ".join(f"{f.name}: {self._type(f.type)} at {f.offset}" for f in record.fields)
        keyword = "union" if record.is_union else "struct"
        return f"{keyword} {self._name(record)} {{{members}}} size {record.size} align {record.alignment}"

    def _typed(self, variable: n.Variable) -> str:
        return f"{self._name(variable)}: {' '.join([*variable.qualifiers, self._type(variable.type)])}"

    def declaration(self, variable: n.Variable, start: n.Expr | None) -> str:
        keyword = "let" if variable.space is t.Space.PRIVATE else str(variable.space.name).lower()
        return f"{keyword} {self._typed(variable)}" + (f" = {self._value(start)}" if start else "")

    def function(self, function: n.Function) -> Iterator[str]:
        self._in_function.clear()
        head = f"{'kernel' if function.is_kernel else 'function'} {self._name(function)}"
        result = "" if function.result == t.VOID else f" -> {self._type(function.result)}"
        yield f"{head}({', '.join(map(self._typed, function.parameters))}){result}"
        yield from self._block(function.body)

    def _block(self, body: list[n.Stmt]) -> Iterator[str]:
        return (_INDENT + line for statement in body for line in self._statement(statement))

    def _statement(self, statement: n.Stmt) -> Iterator[str]:
        expression, bodies = statement.expression, statement.bodies
        match statement:
            case n.Comment():
                yield from statement.text.splitlines()
            case n.Declare():
                yield self.declaration(statement.variable, expression)
            case n.Evaluate() if expression:
                yield self._value(expression)
            case n.Goto() | n.Label():
                yield f"{type(statement).__name__.lower()} {statement.label}"
            case n.Loop():
                yield "loop" if statement.unroll is None else f"loop unroll {statement.unroll or 'all'}"
                start = self._section("start", bodies[0])
                test = [f"while {self._value(expression)}"] if expression else []
                work = [*self._section("do", bodies[1]), *self._section("step", bodies[2])]
                yield from (
                    _INDENT + line for line in start + (work + test if statement.tests_last else test + work)
                )
            case _:
                keyword = "if" if isinstance(statement, n.If) else type(statement).__name__.lower()
                yield f"{keyword} {self._value(expression)}" if expression else keyword
                yield from self._block(bodies[0] if bodies else [])
                yield from self._section("else", bodies[1] if bodies[1:] else [])

    def _section(self, title: str, body: list[n.Stmt]) -> list[str]:
        return [title, *self._block(body)] if body else []

    def _operand(self, operand: n.Expr) -> str:
        text = self._value(operand)
        is_infix = isinstance(operand, n.Operation | n.Assign | n.Select) and len(operand.operands) > 1
        return f"({text})" if is_infix else text

    def _postfixed(self, operand: n.Expr) -> str:
        is_prefix = (
            isinstance(operand, n.Cast | n.Address | n.Element | n.Operation) and len(operand.operands) == 1
        )
        return f"({self._value(operand)})" if is_prefix else self._operand(operand)

    def _list(self, expression: n.Expr) -> str:
        return ", ".join(map(self._value, expression.operands))

    def _value(self, expression: n.Expr) -> str:
        operands = expression.operands
        match expression:
            case n.String():
                return expression.text
            case n.Literal():
                suffix = "" if expression.type == t.INT else f":{self._type(expression.type)}"
                number = f"{expression.digits or expression.value}{suffix}"
                return f"{expression.name}={number}" if expression.name else number
            case n.Ref():
                return self._name(expression.variable)
            case n.Operation() | n.Assign() if len(operands) == 2:
                return f" {expression.operator} ".join(map(self._operand, operands))
            case n.Operation() | n.Assign():
                operator, operand = expression.operator, self._operand(operands[0])
                return operand + operator[1:] if operator.startswith("p") else operator + operand
            case n.Select():
                return "{} ? {} : {}".format(*map(self._operand, operands))
            case n.Cast():
                form = "{}~{}" if expression.is_implicit else "({}){}"
                return form.format(self._type(expression.type), self._operand(operands[0]))
            case n.Address():
                return f"&{self._operand(operands[0])}"
            case n.Element() if len(operands) == 2:
                return f"{self._postfixed(operands[0])}[{self._value(operands[1])}]"
            case n.Element():
                return f"*{self._operand(operands[0])}"
            case n.Member():
                return f"{self._postfixed(operands[0])}.{expression.field.name}"
            case n.Aggregate():
                chosen = f".{expression.chosen.name} = " if expression.chosen else ""
                return f"{self._type(expression.type)}{{{chosen}{self._list(expression)}}}"
            case n.Call():
                return f"{self._name(expression.function)}({self._list(expression)})"
            case n.IntrinsicCall(intrinsic=intrinsic):
                name = intrinsic.op.name.lower() + f".{intrinsic.name}" * (
                    intrinsic.name != intrinsic.op.names
                )
                return f"@{name}<{self._type(expression.type)}>({self._list(expression)})"
            case n.ExternalCall():
                return f"extern {expression.name}<{self._type(expression.type)}>({self._list(expression)})"
        return f"({self._list(expression)})"
