"""The statements of one function as Python, and the names of its variables."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field, replace

from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import BLOCK, IN_BLOCK, THREAD, THREAD_INDEX, THREADS
from translator.targets.triton.passes.scoping import mentioned
from translator.targets.triton.printing.expressions import Expressions, Level
from translator.targets.triton.printing.literals import comment_lines, literal
from translator.targets.triton.printing.names import local_name

INDENT = "    "
LAUNCH_VARIABLES = (*BLOCK, THREADS, THREAD, *THREAD_INDEX, IN_BLOCK)


@dataclass
class Writer:
    taken: set[str]
    varying: set[f.Var]
    formula_name: Callable[[str], str]
    names: dict[f.Var, str] = field(default_factory=lambda: {one: one.name for one in LAUNCH_VARIABLES})
    constants: dict[tuple[str, str], str] = field(default_factory=dict)
    """The name in Python of each named constant, by its own name and its value."""
    _free: dict[tuple[str, f.Kind, bool], list[str]] = field(default_factory=dict)
    """The names of variables that have ended. Triton lets a name keep only one type and shape."""

    def __post_init__(self) -> None:
        self.taken |= set(self.names.values())
        self.expressions = Expressions(self.name_of, self.varying, {*BLOCK, THREADS})

    def name_of(self, subject: f.Var | f.Const | str) -> str:
        if isinstance(subject, str):
            return self.formula_name(subject)
        if isinstance(subject, f.Const):
            key = subject.name, literal(subject)
            if key not in self.constants:
                self.constants[key] = local_name(subject.name, self.taken)
            return self.constants[key]
        if subject not in self.names:
            free = self._free.get(self._key(subject))
            self.names[subject] = free.pop() if free else local_name(subject.name, self.taken)
        return self.names[subject]

    def _key(self, variable: f.Var) -> tuple[str, f.Kind, bool]:
        return variable.name, variable.type, variable in self.varying

    def constant_lines(self) -> list[str]:
        return [f"{name}: tl.constexpr = {value}" for (_, value), name in self.constants.items()]

    def lines(self, body: f.Body, outer: Set[f.Var] = frozenset()) -> list[str]:
        """`outer` holds the variables that outlive this body."""
        uses = [mentioned(statement) for statement in body]
        last = {variable: position for position, found in enumerate(uses) for variable in found}
        own = {x.target for x in body if isinstance(x, f.Assign) and x.target not in self.names} - outer
        made: list[str] = []
        for position, statement in enumerate(body):
            if isinstance(statement, f.Comment):
                comment = comment_lines(statement.text)
                if statement.trails and len(comment) == 1 and made and made[-1] and "#" not in made[-1]:
                    made[-1] += f"  {comment[0]}"
                elif statement.text or (made and made[-1]):
                    made += comment
            else:
                made += self._statement(statement, outer | own)
            for variable in (x for x in uses[position] if x in own and last[x] == position):
                self._release(variable)
        return made[:-1] if made and not made[-1] else made

    def _release(self, variable: f.Var) -> None:
        self._free.setdefault(self._key(variable), []).append(self.names[variable])

    def _block(self, head: str, body: f.Body, outer: Set[f.Var]) -> list[str]:
        inner = [*self.lines(body, outer), *["pass"] * (not f.code(body))]
        return [head, *(line and INDENT + line for line in inner)]

    def _statement(self, statement: f.Stmt, outer: Set[f.Var]) -> Iterator[str]:
        text = self.expressions.text
        match statement:
            case f.Assign() | f.Effect():
                loads: list[f.Assign] = []
                value = _without_inner_loads(statement.value, loads, self)
                for load in loads:
                    yield self._assignment(load.target, load.value)
                yield (
                    self._assignment(statement.target, value)
                    if isinstance(statement, f.Assign)
                    else text(value).code
                )
                for load in loads:
                    self._release(load.target)
            case f.If():
                yield from self._block(f"if {text(statement.value).code}:", statement.bodies[0], outer)
                if f.code(otherwise := statement.bodies[1]):
                    shown = [x for x in otherwise if not isinstance(x, f.Declare)]
                    if len(shown) == 1 and isinstance(shown[0], f.If):
                        head, *rest = self._statement(shown[0], outer)
                        yield from (f"el{head}", *rest)
                    else:
                        yield from self._block("else:", otherwise, outer)
            case f.Loop():
                yield from self._block(
                    f"while {self.expressions.tensor(statement.value).code}:", statement.bodies[0], outer
                )
            case f.Range():
                bounds = [self.expressions.typed(bound).code for bound in statement.value.args]
                bounds = bounds[bounds[0] == "0" : 2] if bounds[2] == "1" else bounds
                self.expressions.numbers.add(statement.target)
                yield from self._block(
                    f"for {self.name_of(statement.target)} in range({', '.join(bounds)}):",
                    statement.bodies[0],
                    outer,
                )
                self._release(statement.target)

    def _assignment(self, target: f.Var, value: f.Expr) -> str:
        printer = self.expressions
        code = printer.vector(value) if target in self.varying else printer.typed(value).code
        name = self.name_of(target)
        if f.is_op(value, "+", "-", "*", "offset") and value.args[0] is target:
            operand = printer.typed(value.args[1]) if value.name == "offset" else printer.text(value.args[1])
            return f"{name} {'+' if value.name == 'offset' else value.name}= {operand.at(Level.COMPARISON)}"
        return f"{name} = {code}"


def _without_inner_loads(value: f.Expr, loads: list[f.Assign], writer: Writer) -> f.Expr:
    """Give each load of a long statement a line and a name, such as `x_i`."""
    found = [part for part in f.operations(value) if part.name == "tl.load" and part is not value]
    if len(found) + f.is_op(value, "tl.load", "tl.store") < 2:
        return value
    named: dict[f.Expr, f.Var] = {}

    def change(part: f.Expr) -> f.Expr:
        if f.is_op(part, "tl.load") and part not in named:
            words = [x.name for x in _in_order(part.args[0]) if isinstance(x, f.Var)]
            named[part] = f.Var("_".join(words if len(words) == 2 else [*words[:1], "value"]), part.type)
            if writer.expressions.is_vector(part):
                writer.varying.add(named[part])
            loads.append(f.Assign(part, target=named[part]))
        return named.get(part, part)

    assert isinstance(value, f.Op)
    return replace(value, args=tuple(f.changed(operand, change) for operand in value.args))


def _in_order(value: f.Expr) -> list[f.Expr]:
    return [value, *(part for operand in value.args for part in _in_order(operand))]
